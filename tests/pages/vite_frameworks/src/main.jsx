import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp } from "vue";

import Basket from "./Basket.vue";
import Offer from "./Offer.svelte";
import { Seeds } from "./Seeds.jsx";

createRoot(document.querySelector("#react-root")).render(<Seeds />);
createApp(Basket).mount("#vue-root");
mount(Offer, { target: document.querySelector("#svelte-root") });
