/** Every wait, with its reason. */

// The link

/** Often enough for proxies that close quiet connections. */
export const PING_EVERY_MS = 20_000;
/** After this silence the link is taken for dead. */
export const PONG_WITHIN_MS = 15_000;
/** A port that accepts and never answers is no gateway. */
export const WELCOME_WITHIN_MS = 10_000;
/** A relay says every 20 s that the gateway has yet to come. After this silence it is taken for dead. */
export const WAITING_WITHIN_MS = 35_000;
/** A gateway that is there has opened its socket by then, so one that has not may be in another's way. */
export const DIAL_WAITS_ITS_TURN_MS = 1000;
/** Doubled after each failure. */
export const FIRST_REDIAL_MS = 250;
/** A gateway that is back is found again within this. */
export const LONGEST_REDIAL_MS = 5000;
/** Reading the extension's own files at each call would slow a run of small calls. */
export const BUILD_TRUSTED_MS = 1000;
/** Seldom enough not to lock the address out. */
export const REDIAL_AFTER_REFUSAL_MS = 30_000;
/** Both browsers end a background that calls no API for 30 s. */
export const KEEP_ALIVE_MS = 20_000;

// Routines

/** A recorded effect may come this long after its action has settled. */
export const EFFECT_WITHIN_MS = 3000;
/** A run begins no step with less of its call left than this. */
export const STEP_RESERVE_MS = 6000;

// Recording

/** Editors and masks have changed their text this soon after a key. */
export const EDIT_SHOWN_WITHIN_MS = 100;
/** Not at once: a page that removes the sign at each change would then hang. */
export const SIGN_RAISED_AFTER_MS = 100;
/** A later change of the page is not put down to the person's last step. */
export const RECORDED_CHANGE_WITHIN_MS = 1500;
/** A later request is the page's own, such as a poll. This counts from the press of the button. */
export const RECORDED_REQUEST_WITHIN_MS = 2000;
/** A message waits for the site's answer. */
export const RECORDED_MESSAGE_WITHIN_MS = 10000;

// The person

/** An agent that was told "waiting" needs a turn to call again. After this it has left. */
export const AGENT_RETURNS_WITHIN_MS = 60_000;
/** An open page looks again this often for why a link is down. */
export const DIAGNOSE_EVERY_MS = 5000;
/** A gateway that is there answers /healthz well within this. */
export const HEALTH_ANSWERS_WITHIN_MS = 3000;
/** A call that is quicker would only flicker in the popup. */
export const SHOWN_RUNNING_AFTER_MS = 400;
/** A run of calls must not keep the disk busy. */
export const JOURNAL_WRITES_EVERY_MS = 200;
/** Writing to disk would compete with the call's own reply. */
export const JOURNAL_WRITES_AFTER_MS = 25;
/** The same call after a longer pause is no retry, and gets an entry of its own. */
export const REPEATS_WITHIN_MS = 600_000;
/** An open page starts a stopped background again, without spinning if that fails. */
export const PAGE_REDIAL_MS = 250;
/** A click this soon after a control has moved was aimed at what was there before. A double click is quicker. */
export const MISAIMED_WITHIN_MS = 500;
/** While the person points, outlines follow what moves on the page with no input of theirs. */
export const POINTING_REDRAWS_EVERY_MS = 200;
/** A decision that could not be stored is tried again, as the person may have made room on the disk. */
export const STORE_AGAIN_AFTER_MS = 3000;

// Calls

/** A tool stops waiting this long before its call's end, so that it can still say what it saw. */
export const REPLY_MARGIN_MS = 1500;
/** The next call in a tab waits this long for a cancelled one that is stuck in the browser. */
export const CANCELLED_CALL_ENDS_WITHIN_MS = 2000;
/** A tab with no call for this long is idle, and the debugger leaves it. Attaching anew is slow. */
export const TAB_IDLE_MS = 120_000;
/** A target that is missing, covered or moving often stops being so. */
export const READY_WITHIN_MS = 1800;
/** One stuck frame must not hold up the page. On a busy machine, a frame's first answer can take a second. */
export const FRAME_ANSWERS_WITHIN_MS = 2500;
/** A search of a document then lets other calls, and Pause, have a turn. */
export const LONGEST_SEARCH_TURN_MS = 30;
/** `browser_wait`, unless the agent gives a time. */
export const DEFAULT_WAIT_MS = 10_000;
/** No event tells that a target is ready, or covers all that `browser_wait` waits for. */
export const CONDITION_CHECK_EVERY_MS = 40;
/** A style can reveal text with no mutation, so an unchanged page is still searched again this often. */
export const TEXT_CHECK_HOLDS_MS = 300;
/** Leaves time to answer "waiting" before the call's own end. */
export const LONGEST_QUESTION_WAIT_MS = 40_000;
/** A script may await requests of its own. */
export const LONGEST_SCRIPT_MS = 30_000;
/** A script that never yields freezes the person's tab. */
export const LONGEST_LOOP_MS = 10_000;
/** A page that takes longer over an empty script is in a loop. */
export const IDLE_PAGE_ANSWERS_WITHIN_MS = 500;
/** A minimised window may never be drawn. */
export const CAPTURED_WITHIN_MS = 20_000;
/** A picture that has not come by then is taken again. */
export const CAPTURE_STALLED_AFTER_MS = 2000;
/** A page can be behind a request to sleep, and must not keep the background busy with it. */
export const LONGEST_PAGE_SLEEP_MS = 1000;

// Pending work: how long what an action has started is awaited

/** Events that are this close together belong to one burst. */
export const BURST_MS = 100;
/** What repeats faster than this may be writing out an answer. What repeats more slowly is a clock or a poll. */
export const PACE_MS = 300;
/** A socket or a script that has shown nothing new for this long is done. */
export const QUIET_MS = 500;
/** A timer of this length or more hides a toast or ends a session, and is no part of the answer to an input. */
export const LONGEST_TIMER_MS = 1000;
/** Work that may have no end, such as a stream or a chain of timers, must make progress within this. */
export const RESPONSE_MS = 1200;
/** A new page or script may take this long to show its content. */
export const STARTUP_MS = 3000;
/** After this the reply says `busy`, whatever is still pending. */
export const LONGEST_SETTLING_MS = 5000;
/** The same for a page that is still on its way. */
export const LONGEST_LOADING_MS = 15_000;

// What follows an action

/** Pages act on a click a little later too. */
export const AFTERMATH_MS = 1500;
/** The person can take this long to choose from a context menu, and the page is not told when they do. */
export const CONTEXT_MENU_OPEN_MS = 15_000;
/** Browsers blur the time that a page reads. */
export const CLOCKS_AGREE_WITHIN_MS = 20;
/** The browser's word of a navigation can come after the page's own, and long after on a busy machine. */
export const NAVIGATION_HEARD_WITHIN_MS = 1000;
/** A navigation that moves to another process starts again there. */
export const NAVIGATION_RESUMES_WITHIN_MS = 2000;
/** A tab that has said "aborted" and is still loading is looked at again this often. */
export const TAB_STATUS_CHECK_EVERY_MS = 200;
/** A step through history that has not begun by now had no entry to go to. */
export const TRAVERSAL_WITHIN_MS = 2000;
/** A page may build a file before it offers it. */
export const DOWNLOAD_STARTS_WITHIN_MS = 3000;
/** The browser tells how a request ended apart from its body. */
export const REQUEST_END_HEARD_WITHIN_MS = 2000;
/** The browser tells a redirect's target apart from the response. */
export const REDIRECT_HEARD_WITHIN_MS = 2000;
/** The body of a response that the page has not read yet comes in a moment later. */
export const BODY_ARRIVES_WITHIN_MS = 1000;
/** The browser reports that a dialog has closed after it takes the answer. */
export const DIALOG_CLOSES_WITHIN_MS = 2000;
/** A navigation that asked for leave goes on only after the answer. */
export const LEAVING_RESUMES_WITHIN_MS = 1000;
/** A page may ask before its tab is closed. */
export const LEAVE_PROMPT_WITHIN_MS = 5000;
/** A tab that is still open by now is being kept open. */
export const TAB_CLOSES_WITHIN_MS = 10_000;

// In the page

/** An animation that ends within this is a transition, and is awaited. A longer one is decoration. */
export const SHORT_ANIMATION_MS = 2000;
/** Observers, and tasks that a click has queued, run just after the frame that draws it. */
export const CLICK_OBSERVED_WITHIN_MS = 5;
/** A hidden page draws no frames, so they are imitated at about a screen's pace. */
export const HIDDEN_FRAME_MS = 12;
/** A frame that is off screen is not drawn at all. */
export const FRAME_DRAWN_WITHIN_MS = 100;
/** A frame from another site is painted by a process of its own, which may be slow. */
export const PAINTED_WITHIN_MS = 3000;
/** After this the page stops guarding input, even if its action has not been ended. */
export const LONGEST_ARMED_MS = 60_000;
/** A moving target must still be under the pointer this long after it was aimed at. */
export const INPUT_ARRIVES_WITHIN_MS = 100;
/** An editor may take up a new selection after a timer of its own. */
export const SELECTION_HEARD_WITHIN_MS = 500;
/** The signal by which a frame makes itself known to its parent comes from another process. */
export const FRAME_SIGNAL_WITHIN_MS = 400;
/** The shortest pause that browsers grant to repeated timers. */
export const FRAME_SIGNAL_CHECK_EVERY_MS = 4;
/** A sortable list takes about this long to make room for what is dragged. */
export const LIST_MAKES_ROOM_WITHIN_MS = 300;
/** Libraries sample a dragging pointer on a timer. */
export const DRAG_REST_MS = 50;

// Tables

/** Intersection observers hear of a scroll after the next frame, which a busy page draws late. */
export const SCROLL_OBSERVED_WITHIN_MS = 250;
/** Before a picture of all of it, a page is scrolled through for this long at most. */
export const WHOLE_PAGE_LOADS_WITHIN_MS = 5000;
/** Rows that were scrolled to may have to be fetched. */
export const ROWS_ARRIVE_WITHIN_MS = 5000;
/** A grid may put off drawing until scrolling has stopped. A gap that lasts longer is meant. */
export const ROWS_DRAWN_WITHIN_MS = 500;
/** After this the rows so far are given with a cursor, before a client gives the call up. */
export const LONGEST_TABLE_READING_MS = 38_000;

// The URL guard

/** An action can find its tab on a forbidden page just before the guard does. */
export const GUARD_NOTICES_WITHIN_MS = 1000;
/** The last allowed page may have to be loaded again. */
export const REVERT_WITHIN_MS = 5000;
/** Reverted navigations this close together are one page that keeps leaving. */
export const REVERT_STREAK_MS = 3000;

// Approvals

/** The person may be away from the screen, and the agent may be slow to call again. */
export const APPROVAL_LASTS_MS = 600_000;
/** "This time", for a site: long enough for one task. */
export const SITE_APPROVAL_LASTS_MS = 3_600_000;
/** Long enough to outlast an agent's retries, and short enough for a change of mind. */
export const REFUSAL_LASTS_MS = 60_000;
/** A one-time code with less time left could expire before the agent has sent its form. */
export const CODE_SENT_WITHIN_MS = 3000;
/** A call stops waiting for the person while it still has the time to do what they approve. */
export const APPROVED_WORK_MS = 4000;
/** The background hears of stored settings a moment after it has written them. */
export const SETTINGS_APPLY_WITHIN_MS = 5000;
/** A click or a key that comes sooner was meant for something else. */
export const APPROVAL_ARMED_AFTER_MS = 600;

// Chromium

/** A dialog that is still open by now was not dismissed by the browser, and is on the screen. */
export const DIALOG_DISMISSED_WITHIN_MS = 300;
/** In a tab behind, the browser dismisses almost every dialog, and a busy machine is late with the news. */
export const HIDDEN_DIALOG_DISMISSED_WITHIN_MS = 2000;
/** A page that hangs answers no command. */
export const DEBUGGER_READY_WITHIN_MS = 2000;
/** Each new debugger session replays the console. A message this old is not a fresh repeat. */
export const CONSOLE_REPLAY_AGE_MS = 1000;
/** Word of a pop-up's opener can come just after its first request. */
export const OPENER_HEARD_WITHIN_MS = 30;
/** The browser's word that a rule has stopped a request can come after the rule has gone. */
export const BLOCK_HEARD_WITHIN_MS = 1000;
/** For this long after real input, a page may open a tab. */
export const USER_ACTIVATION_MS = 5000;
/** By then it is known whether an agent's tab opened a new tab. */
export const OPENER_KNOWN_WITHIN_MS = 100;
/** A file that is still arriving is given up when no call has waited for it this long. It fills memory unchecked. */
export const FILE_UNAWAITED_MS = 60_000;
/** Lets the page draw between the clicks of a double click, as it can between a person's. */
export const BETWEEN_CLICKS_MS = 60;
/** A page that hangs must not keep the debugger in a tab that was taken back during a drag. */
export const DRAG_UNDONE_WITHIN_MS = 10_000;
/** Lets the page hear each move of a drag by itself. */
export const DRAG_STEP_MS = 10;

// Keys

/** A timer stands still while the computer sleeps, so the next end is not just waited for. */
export const KEY_ENDS_CHECKED_WITHIN_MS = 30000;
/** A key's last use is written to disk this often, not at every call. */
export const KEY_USE_SAVED_EVERY_MS = 10000;
/** Longer than the two clicks of a double click are apart. */
export const CONSENT_SEEN_AFTER_MS = 700;

// Firefox

/** Every process must confirm a registration, a hung tab's too. The page's own hears of it before the page. */
export const HOOKS_REGISTERED_WITHIN_MS = 1000;
/** Early hooks are registered by URL, so they must not outlast a page that never comes. */
export const HOOKED_PAGE_COMMITS_WITHIN_MS = 3000;
/** They can start a little after the commit. */
export const HOOKS_RUN_WITHIN_MS = 200;
/** The page that raised a dialog may have gone. */
export const DIALOG_ANSWER_TAKEN_WITHIN_MS = 1000;
/** A one-time address refuses at once, and some servers answer no second request until the first has ended. */
export const SECOND_REQUEST_REFUSED_WITHIN_MS = 5000;
