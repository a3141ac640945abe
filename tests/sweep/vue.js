import { createApp, ref, watchEffect } from "vue/dist/vue.esm-bundler.js";

import { CITIES, FRUITS, PEOPLE, show } from "./scene.js";

/** Each `view` is a template, in which `value` is the state. */
export function showVue(scenes, plugin, wrap = (template) => template) {
  show(scenes, ({ view, initial, data, told = (value) => value }, root) => {
    const value = ref(initial);
    watchEffect(() => (window.state = JSON.parse(JSON.stringify(told(value.value) ?? null))));
    createApp({ template: wrap(view), setup: () => ({ value, CITIES, FRUITS, PEOPLE, ...data }) })
      .use(plugin)
      .mount(root);
  });
}
