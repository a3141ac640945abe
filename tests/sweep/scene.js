// What the libraries' scenes share. A scene is one widget on a page of its own, named in the query string.
//
// `view` is what the library mounts. Each of `fills` is [role, value, state]: the first control with that role is
// filled, and `window.state` must then be the library's own word for that value. `rows` is a table's data.
// A role may be followed by words of the control's name. `unjudged` selects text that the oracles ignore.

export const FRUITS = ["Apple", "Grapefruit", "Grape", "Mango"];
export const CITIES = Array.from({ length: 200 }, (_, at) => `City ${at}`);
export const PEOPLE = Array.from({ length: 60 }, (_, id) => ({ id, name: `Person ${id}`, age: 20 + id }));
export const ROWS = PEOPLE.map(({ name, age }) => [name, String(age)]);

export function show(scenes, mount) {
  window.scenes = Object.keys(scenes);
  const scene = (window.scene = scenes[location.search.slice(1)]);
  if (scene) mount(scene, document.querySelector("#root"));
}
