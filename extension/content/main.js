/** Answers the background. The only content script that runs anything when it loads. */

/** @param {{point?: Point}} args */
function viewportHolds({ point = { x: 0, y: 0 } }) {
  if (point.x >= 0 && point.y >= 0 && point.x < innerWidth && point.y < innerHeight) return;
  throw new PageFailure(
    "bad_params",
    `That point is outside the viewport, which is ${innerWidth} by ${innerHeight} CSS pixels.`,
    "Scroll first, or divide a screenshot's pixels by its scale.",
  );
}

const OPERATIONS = {
  aim,
  announceToParent,
  beginGesture,
  dropFiles,
  endGesture,
  fileLinkOf,
  focusForKeys,
  focusTakesText,
  frameBelow,
  frameBoxes,
  isCollapsed,
  keepsText,
  labelPlaces,
  learnFrames,
  locate,
  lostSpacing,
  measurePage,
  nextFrame,
  noteTextBefore,
  optionMeant,
  openChanges,
  openFind,
  openMarkdown,
  openSnapshot,
  othersWithRole,
  pageFacts,
  pasteIntoEditor,
  prepareFill,
  quieten,
  readStream,
  refuseOption,
  replaceAtOnce,
  scrollPage,
  scrollPosition,
  scrollToOption,
  setFiles,
  showsText,
  stepperValue,
  stopWatching,
  syntheticClick,
  syntheticDrag,
  syntheticHover,
  syntheticInsert,
  syntheticKeys,
  throughFrame,
  untilPainted,
  untilSelectionHeard,
  uploadWays,
  verifyDrop,
  verifyFill,
  verifyPick,
  verifyTyping,
  viewportHolds,
  frameIdOfRef: (/** @type {{ref: number}} */ { ref }) => frameIdOf(elementOf(ref)),
  isRefShown: (/** @type {{ref: number}} */ { ref }) => isShown(elementOf(ref)),
  linkOf: (/** @type {{ref: number}} */ { ref }) => elementOf(ref).closest("a")?.href ?? "",
  maskTexts: (/** @type {{texts: string[]}} */ { texts }) => {
    queryDeep("input").forEach(isSecret);
    return texts.map(maskSecrets);
  },
  inputArrived: () => ({
    pointer: gesture?.verdict !== "none",
    keys: gesture?.keys ?? 0,
    text: gesture?.edited,
  }),
  pointerVerdict: () => gesture?.verdict ?? null,
};

/**
 * Runs operations one after another, so that one message does the work of several.
 * @param {{steps: [keyof typeof OPERATIONS, any][], gen: number, slot: number}} message
 */
async function perform({ steps, gen, slot }) {
  try {
    enterGeneration(gen, slot);
    watchRoot(document);
    const values = [];
    for (const [operation, args] of steps) {
      flushMutations();
      values.push((await OPERATIONS[operation](args ?? {})) ?? null);
    }
    return { values, href: location.href };
  } catch (error) {
    if (error instanceof PageFailure) return { error: error.details, href: location.href };
    const pageText = defang(squash(`${error} ${/** @type {Error} */ (error).stack ?? ""}`)).slice(0, 500);
    return {
      error: {
        code: "internal",
        message: "bbridge failed inside the page.",
        hint: "Take a new browser_snapshot.",
        pageText,
      },
    };
  }
}

addEventListener("message", hearAnnouncement, true);
// A secret is known from the moment it is typed, before any switch can show it.
addEventListener("input", hearSecretTyped, true);
chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if (!message.steps) return false;
  perform(message).then(reply);
  return true;
});
