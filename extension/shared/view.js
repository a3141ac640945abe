/**
 * What the background and the extension's own pages say to each other. A page opens a port named
 * VIEW_PORT, gets a whole View at once and after every change, and posts Commands. One that has a
 * `requestId` gets a Reply.
 */

export const VIEW_PORT = "view";
/** In one pointing. Each pick brings a picture into the agent's context. */
export const MOST_PICKS = 10;

/** @import { Attempt, Entry } from "./journal.js" */
/** @import { KeyTerms, KeyView, StoredKeys } from "./keys.js" */
/** @import { LoginCommand, LoginsView } from "./logins.js" */
/** @import { Tier } from "./protocol.js" */
/** @import { RecordingView, RoutineCommand } from "./routines/recording.js" */

/**
 * @typedef {"unpaired" | "connecting" | "connected" | "unreachable" | "lost" | "refused" | "replaced"
 *   | "incompatible" | "old_gateway" | "unproven" | "bad_id" | "throttled" | "waiting"} LinkState
 * `waiting` has reached a relay, where the gateway has yet to come.
 * `lost` is a link that was up and went silent or closed. `replaced` lasts until a "reconnect".
 * With `incompatible` the extension is the older end. With `unproven`, what answers has not proved the token.
 */

/**
 * @typedef {object} PairingView
 * @property {string} id
 * @property {string} name The person's for it, or else its address.
 * @property {LinkState | "off"} link
 * @property {number | null} retryAt When the next attempt is due, in milliseconds since the epoch.
 * @property {string} gateway
 * @property {string} browserId
 * @property {Tier} ceiling
 * @property {Tier | null} offeredTier What the gateway allows; null while the link is down.
 * @property {Tier | null} tier The lower of that and the ceiling.
 * @property {boolean} foreignTabs Its agents may use the person's own tabs.
 * @property {(KeyView & {id: string})[]} keys
 * @property {string | null} laterVersion Of the extension that the gateway offers, if it is newer.
 * @property {Record<number, "blocked" | "unlisted" | undefined>} closedTabs Tabs on pages that are closed to
 *   its agents, by the person's list or by the gateway's.
 */

/**
 * @typedef {object} TabView
 * @property {number} id
 * @property {string} title
 * @property {string} url
 * @property {string | null} pairing Null for a tab that is left from before a restart.
 * @property {string | null} agent Null for a tab that the person shared with a pairing's every agent.
 */

/**
 * @typedef {object} ShownStep
 * @property {string} tool
 * @property {{tabId: number, title: string, host: string}} page
 * @property {string} target
 * @property {{kind: "choice" | "toggle", name: string}} [field] For a field that is not typed into.
 * @property {{name: string, value: string}[]} details
 *
 * @typedef {"once" | "always" | "no" | "never"} ApprovalAnswer
 *
 * @typedef {object} Approval What a site rule asks of the person.
 * @property {"approval"} kind
 * @property {string} id
 * @property {string} pairing
 * @property {string} agent
 * @property {boolean} isKey The agent's name is its key's, not one that it chose.
 * @property {string} site
 * @property {string} host As the address has it.
 * @property {ShownStep[]} steps None for a site's first use.
 */

/**
 * @typedef {object} Question
 * @property {"question"} kind
 * @property {string} id
 * @property {string} pairing
 * @property {string} agent
 * @property {string} message
 * @property {string} site The host of the tab that it is about, or "".
 */

/**
 * @typedef {object} PointingView
 * @property {"pointing"} kind
 * @property {string} id
 * @property {string} pairing
 * @property {string} agent "" if the person began it.
 * @property {string} message
 * @property {string} site
 * @property {number | null} tabId Null until the person has shared a tab.
 * @property {{id: string, name: string, comment: string}[]} picks
 * @property {{id: string, at: number}} [latest] The pick that was last clicked, whose comment takes the focus.
 */

/**
 * @typedef {object} ApprovedSite A site that the person has let one agent use "this time".
 * @property {string} id
 * @property {string} pairing
 * @property {string} agent
 * @property {boolean} isKey
 * @property {string} site
 * @property {number} until
 */

/**
 * @typedef {{kind: "signIn", id: string, pairing: string, site: string}} SignInRequest `site` is where access would go.
 * @typedef {Pick<Approval, "id" | "pairing" | "agent" | "isKey"> & {kind: "login", name: string, site: string, asks: boolean}} LoginRequest
 *   An agent needs a login that is locked, or one that `asks` each time.
 * @typedef {Approval | Question | PointingView | SignInRequest | LoginRequest} RequestView
 */

/**
 * @typedef {object} View
 * @property {PairingView[]} pairings Never empty.
 * @property {string} build The background's, which is older than a page's if the files were replaced since.
 * @property {boolean} paused
 * @property {boolean} hostAccess
 * @property {boolean} hasUnsaved A decision is in force, but could not be stored.
 * @property {ApprovedSite[]} approvedSites
 * @property {LoginsView} logins
 * @property {RecordingView | null} recording
 * @property {TabView[]} tabs
 * @property {Attempt[]} running Calls in progress.
 * @property {Entry[]} activity The journal's latest, newest first.
 * @property {RequestView[]} requests All that waits for the person, oldest first.
 */

/**
 * @typedef {{command: "refresh" | "pause" | "resume" | "closeAgentTabs" | "clearJournal" | "applySettings"}
 *   | LoginCommand
 *   | RoutineCommand
 *   | {command: "restoreKeys"} & StoredKeys
 *   | {command: "restoreJournal", entries: Entry[]}
 *   | {command: "endApproval", id: string}
 *   | {command: "reconnect", pairing: string}
 *   | {command: "makeKey", pairing: string, terms: KeyTerms}
 *   | {command: "revokeKey", pairing: string, name: string}
 *   | {command: "share", tabId: number, pairing: string}
 *   | {command: "point", tabId: number, pairing: string}
 *   | {command: "commentOnPick", id: string, pick: string, comment: string}
 *   | {command: "removePick", id: string, pick: string}
 *   | {command: "takeBack" | "showTab", tabId: number}
 *   | {command: "showRequest", id: string}
 *   | {command: "approve", id: string, answer: ApprovalAnswer}
 *   | {command: "answer", id: string, status: "done" | "declined"}} Command
 */

/** @typedef {{requestId: number, value?: any, problem?: string}} Reply `problem` is in English. */
