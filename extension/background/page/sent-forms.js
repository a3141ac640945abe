/** Remembers, until a tab's next action, that a fill made the page send its form. See content/act/commit.js. */

/** @type {WeakMap<import("../tab/state.js").TabState, string>} The name of the field that was filled. */
export const sentByFill = new WeakMap();
