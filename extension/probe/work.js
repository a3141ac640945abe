/** Says what is still going on in the page. content/act/settle.js decides what is worth waiting for. */

import { now } from "./builtins.js";
import { action, followCauses } from "./causes.js";
import { onProbeEvent, sendProbeEvent } from "./channel.js";
import { followRequests, requestWork } from "./requests.js";
import { followSockets, socketWork } from "./sockets.js";
import { followTimers, timerWork } from "./timers.js";

export function followWork() {
  followCauses();
  followTimers();
  followRequests();
  followSockets();
  onProbeEvent("tell-work", ({ loaded }) => {
    const timers = timerWork();
    const requests = requestWork();
    const sockets = socketWork(loaded);
    sendProbeEvent("work", {
      hasBegun: action.hasWork,
      isPending: timers.isPending || requests.isPending || now() - action.postedAt < 5,
      postedAt: action.postedAt,
      awaitsAnswer: sockets.awaited,
      isUnfinished: requests.isPaused || sockets.unfinished,
      repeats: timers.repeats || action.outlastedAt > 0,
      polls: timers.polls,
      isDrawing: timers.isDrawing,
      isStarting: timers.isStarting,
      hasTalked: sockets.awaited || sockets.unfinished || sockets.over,
      hasSocket: sockets.isOpen,
      hasSilentSocket: sockets.isSilent,
      mayPush: sockets.mayPush,
    });
  });
}
