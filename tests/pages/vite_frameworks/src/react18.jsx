// Bundled by its test, with React 18 in place of the current release.
import { createRoot } from "react-dom/client";

const button = <button id="old">Reserve</button>;

createRoot(document.querySelector("#root")).render(button);
