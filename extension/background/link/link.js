/** The connection to a gateway: dialling, the login, the heartbeat and redialling. */

import { CLOSE_CODES, PROTOCOL } from "../../shared/protocol.js";
import {
  FIRST_REDIAL_MS,
  LONGEST_REDIAL_MS,
  PING_EVERY_MS,
  PONG_WITHIN_MS,
  REDIAL_AFTER_REFUSAL_MS,
  WAITING_WITHIN_MS,
  WELCOME_WITHIN_MS,
} from "../../shared/timings.js";
import { stateChanged } from "../base/state-changes.js";
import { Channel, hexDigest } from "./channel.js";
import { DialTurns } from "./dial-turns.js";
import { Messages, parse } from "./messages.js";
import { splitToken } from "./via.js";

/** @import { LinkState } from "../../shared/view.js" */
/** @import { ChannelHandlers } from "./channel.js" */

/** @type {Record<number, LinkState | undefined>} Anybody on the path can forge these, so none lasts. */
const REFUSALS = {
  [CLOSE_CODES.TRY_LATER]: "throttled",
  [CLOSE_CODES.TOKEN_REFUSED]: "refused",
  [CLOSE_CODES.BAD_ID]: "bad_id",
};

/**
 * The state that a close leads to, if it is a refusal.
 * @param {{code: number, reason?: string}} close
 * @returns {LinkState | undefined}
 */
function refusalBy({ code, reason = "" }) {
  if (code !== CLOSE_CODES.PROTOCOL_MISMATCH) return REFUSALS[code];
  return Number(/protocol (\d+)/.exec(reason)?.[1]) < PROTOCOL ? "old_gateway" : "incompatible";
}

/**
 * @typedef {object} LinkHandlers
 * @property {() => object} login Fields for the login.
 * @property {(welcome: any) => void} up
 * @property {() => void} down
 * @property {(message: any) => void} message
 */

export class Link {
  /**
   * @param {string} id The pairing's.
   * @param {LinkHandlers} handlers
   */
  constructor(id, handlers) {
    // The first pairing keeps the names under which release 1.0 stored these.
    const suffix = id === "default" ? "" : `:${id}`;
    this.keys = { replaced: `replaced${suffix}`, refusal: `refusal${suffix}`, proven: `proven${suffix}` };
    this.handlers = handlers;
    /** @type {LinkState} */
    this.state = "unpaired";
    /** @type {number | null} */
    this.retryAt = null;
    this.address = { gateway: "", token: "", browserId: "default" };
    /** @type {WebSocket | null} */
    this.socket = null;
    /** @type {WebSocket | null} While this stays open, the gateway tells its agents that the token is refused. */
    this.refusedSocket = null;
    /** @type {Channel | null} */
    this.channel = null;
    /** @type {Messages | null} Null until the handshake with the gateway. */
    this.messages = null;
    /** A digest of the address at which a gateway has shown the token's proof key. */
    this.proven = "";
    // Lets the gateway tell this browser's return from another browser's arrival.
    this.instance = crypto.randomUUID();
    this.failures = 0;
    this.turns = new DialTurns();
    /** @type {Record<"retry" | "silence" | "ping", ReturnType<typeof setTimeout> | undefined>} */
    this.timers = { retry: undefined, silence: undefined, ping: undefined };
  }

  /**
   * Takes up where the background left off: a replaced or refused link does not dial just for waking.
   * @param {Link["address"]} address
   */
  async resume(address) {
    this.address = address;
    const [local, { [this.keys.refusal]: refusal }] = await Promise.all([
      chrome.storage.local.get([this.keys.replaced, this.keys.proven]),
      chrome.storage.session.get(this.keys.refusal),
    ]);
    this.proven = String(local[this.keys.proven] ?? "");
    const last = /** @type {{state: LinkState, retryAt: number} | undefined} */ (refusal);
    // Only the date outlasts the background, and it may have been set back since.
    const wait = last ? Math.min(last.retryAt - Date.now(), REDIAL_AFTER_REFUSAL_MS) : 0;
    if (local[this.keys.replaced]) this.enter("replaced", null);
    else if (last && wait > 0) this.enter(last.state, wait);
    else this.dial();
  }

  /** @param {Link["address"]} [address] */
  reconnect(address = this.address) {
    this.address = address;
    this.failures = 0;
    chrome.storage.local.remove(this.keys.replaced);
    chrome.storage.session.remove(this.keys.refusal);
    this.hangUp();
    this.enter("connecting", null);
    this.dial();
  }

  /** The person has paired anew, perhaps with a relay that has only the token's fingerprint. */
  forgetProof() {
    this.proven = "";
    chrome.storage.local.remove(this.keys.proven);
  }

  /**
   * @param {LinkState} state
   * @param {number | null} retryInMs
   */
  enter(state, retryInMs) {
    this.state = state;
    clearTimeout(this.timers.retry);
    this.retryAt = retryInMs === null ? null : Date.now() + retryInMs;
    if (retryInMs !== null) this.timers.retry = setTimeout(() => this.dial(), retryInMs);
    stateChanged();
  }

  dial() {
    const { gateway, token, browserId } = this.address;
    if (!gateway || !token) return this.enter("unpaired", null);
    const tokens = splitToken(token);
    if (!tokens) return this.enter("refused", null);
    // A retry keeps the reason on show.
    this.enter(this.failures ? this.state : "connecting", null);
    try {
      const url = new URL(gateway);
      url.searchParams.set("browserId", browserId);
      this.socket = new WebSocket(url);
    } catch {
      return this.lose();
    }
    const { socket } = this;
    const { relayToken, gatewayToken } = tokens;
    const meetGateway = () => this.openToGateway(socket, gatewayToken, relayToken !== null);
    this.expectMessage(WELCOME_WITHIN_MS);
    this.turns.join(socket, () => this.lose());
    socket.binaryType = "arraybuffer";
    socket.onopen =
      relayToken === null ? meetGateway : () => this.openToRelay(socket, relayToken, meetGateway);
    socket.onmessage = (event) => this.channel?.receive(event.data);
    socket.onclose = (event) => {
      const lose = () => this.lose(refusalBy(event));
      if (this.channel) this.channel.afterReceived(lose);
      else lose();
    };
  }

  /**
   * @param {WebSocket} socket
   * @param {string} token
   * @param {{login: () => object, message: ChannelHandlers["message"], needsProof?: boolean}} options
   */
  openChannel(socket, token, { login, message, needsProof }) {
    const identity = { token, browserId: this.address.browserId };
    const channel = new Channel(identity, (frame) => socket.send(frame), {
      open: async (isProven) => {
        const isTrusted = needsProof ? isProven : await this.isAsProvenAsBefore(token, isProven);
        if (channel !== this.channel) return;
        if (!isTrusted) return this.lose("unproven");
        channel.send(JSON.stringify({ type: "login", auth: token, instance: this.instance, ...login() }));
      },
      message,
      fail: (cause) => this.lose(cause === "altered" ? undefined : cause),
    });
    this.channel = channel;
    channel.start();
    return channel;
  }

  /**
   * @param {WebSocket} socket
   * @param {string} token
   * @param {boolean} needsProof Behind a relay it is a gateway, which always has the token itself.
   */
  openToGateway(socket, token, needsProof) {
    const message = (/** @type {string | ArrayBuffer} */ data) => this.receive(data);
    const channel = this.openChannel(socket, token, { login: this.handlers.login, message, needsProof });
    this.messages = new Messages((data) => channel.send(data));
  }

  /**
   * The relay is told nothing of this browser, and nothing that it says is a call.
   * @param {WebSocket} socket
   * @param {string} token
   * @param {() => void} onMatch From then on, the socket leads to the gateway.
   */
  openToRelay(socket, token, onMatch) {
    const channel = this.openChannel(socket, token, {
      login: () => ({ via: "browser" }),
      message: (data) => {
        const said = typeof data === "string" ? parse(data) : undefined;
        if (said?.type === "close") this.lose(refusalBy(said));
        if (said?.type === "waiting") {
          this.failures = 0;
          this.expectMessage(WAITING_WITHIN_MS);
          this.enter("waiting", null);
        }
        if (said?.type === "matched") {
          channel.close();
          this.expectMessage(WELCOME_WITHIN_MS);
          onMatch();
        }
      },
    });
  }

  /**
   * An agent key is enough for the handshake. So a server that has once given the proof must always give it.
   * @param {string} token
   * @param {boolean} isProven
   */
  async isAsProvenAsBefore(token, isProven) {
    const { gateway, browserId } = this.address;
    const digest = await hexDigest(`${gateway} ${browserId} ${token}`);
    if (isProven && digest !== this.proven) {
      this.proven = digest;
      chrome.storage.local.set({ [this.keys.proven]: digest });
    }
    return isProven || digest !== this.proven;
  }

  /** @param {number} ms */
  expectMessage(ms) {
    clearTimeout(this.timers.silence);
    this.timers.silence = setTimeout(() => this.lose(), ms);
  }

  /** @param {string | ArrayBuffer} data */
  receive(data) {
    const message = this.messages?.receive(data);
    if (message?.type === "close")
      return this.lose(message.code === CLOSE_CODES.REPLACED ? "replaced" : refusalBy(message));
    if (message?.type === "welcome" && this.state !== "connected") {
      this.failures = 0;
      this.keepRefused(null);
      this.timers.ping = setInterval(() => this.ping(), PING_EVERY_MS);
      this.enter("connected", null);
      this.handlers.up(message);
    }
    if (this.state !== "connected") return;
    // Any message shows that the link is alive, a piece or its acknowledgement too.
    clearTimeout(this.timers.silence);
    this.timers.silence = undefined;
    if (message) this.handlers.message(message);
  }

  ping() {
    if (this.timers.silence === undefined) this.expectMessage(PONG_WITHIN_MS);
    this.send({ type: "ping" });
  }

  /**
   * @param {object} message Dropped if the link is down.
   * @returns {boolean} False if it is past the limit of a message, and so was not sent.
   */
  send(message) {
    return this.state !== "connected" || this.messages?.send(message) !== null;
  }

  /**
   * As `send`, but it ends when the last piece has left, or the link or the gateway has ended the transfer.
   * @param {object} message
   * @param {AbortSignal} signal Stops the pieces. The gateway drops those that it has, and this fails.
   */
  async transfer(message, signal) {
    const sending = this.state === "connected" ? this.messages?.send(message, signal) : undefined;
    if (sending === null) return false;
    if (!(await sending)) signal.throwIfAborted();
    return true;
  }

  /** @param {WebSocket | null} socket */
  keepRefused(socket) {
    this.refusedSocket?.close();
    this.refusedSocket = socket;
  }

  hangUp({ isRefused = false } = {}) {
    const { socket, channel, messages } = this;
    this.socket = this.channel = this.messages = null;
    channel?.close();
    messages?.close();
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null });
    this.keepRefused(isRefused ? socket : null);
    if (!isRefused) socket?.close();
    if (this.state === "connected") this.handlers.down();
  }

  /** @param {LinkState} [refusal] */
  lose(refusal) {
    const wasUp = ["connected", "waiting", "lost"].includes(this.state);
    this.hangUp({ isRefused: refusal === "refused" });
    this.failures++;
    if (refusal === "replaced") {
      chrome.storage.local.set({ [this.keys.replaced]: true });
      this.enter(refusal, null);
    } else if (refusal && refusal !== "unproven") {
      this.enter(refusal, REDIAL_AFTER_REFUSAL_MS);
      chrome.storage.session.set({ [this.keys.refusal]: { state: refusal, retryAt: this.retryAt } });
    } else {
      // Jitter keeps a relay's browsers from all coming back in the same instant.
      const wait = Math.min(LONGEST_REDIAL_MS, FIRST_REDIAL_MS * 2 ** this.failures);
      this.enter(refusal ?? (wasUp ? "lost" : "unreachable"), wait * (0.5 + Math.random() / 2));
    }
  }
}
