/** An element that is upgraded after its definition has loaded gets its content with no mutation. */

import { applyTo, dispatch, isConnected, NativeEvent, page, wrap } from "./builtins.js";
import { action } from "./causes.js";
import { probeEventType } from "./channel.js";

export function followShadowRoots() {
  wrap(page.Element?.prototype, "attachShadow", (original, host, args) => {
    const root = applyTo(original, host, args);
    if (action.round > 0 && isConnected(host)) dispatch(host, new NativeEvent(probeEventType("shadow-root")));
    return root;
  });
}
