/** Scrolls the page or a region of it. */

/**
 * The nearest region that scrolls on that axis. Many applications scroll a panel, never the document.
 * @param {HTMLElement | null} from
 * @param {"x" | "y"} axis
 * @returns {Element}
 */
function scrollerFor(from, axis) {
  const root = document.scrollingElement ?? document.documentElement;
  const scrolls = (/** @type {HTMLElement} */ each) =>
    each !== document.documentElement &&
    (each !== document.body || getComputedStyle(document.documentElement).overflow !== "visible") &&
    scrollAxes(each, getComputedStyle(each))[axis];
  const own = lineage(from).find(scrolls);
  if (own) return own;
  const rootScrolls =
    axis === "y" ? root.scrollHeight > root.clientHeight + 1 : root.scrollWidth > root.clientWidth + 1;
  const central = lineage(elementAt({ x: innerWidth / 2, y: innerHeight / 2 })).find(scrolls);
  if (central && (!rootScrolls || openModal()?.contains(central))) return central;
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  return rootScrolls
    ? root
    : (queryDeep("*")
        .filter(scrolls)
        .sort((a, b) => area(b) - area(a))[0] ?? root);
}

/** @type {{scroller: Element, direction: string} | null} */
let lastScroll = null;

/** @param {{ref?: number, direction?: string, amount: number}} args */
async function scrollPage({ ref, direction, amount }) {
  const element = ref === undefined ? null : unchangedElementOf(ref);
  const sideways = direction === "left" || direction === "right";
  const scroller = scrollerFor(element, sideways ? "x" : "y");
  lastScroll = { scroller, direction: direction ?? "down" };
  const distance = direction === "up" || direction === "left" ? -amount : amount;
  await scrolling(scroller, () =>
    element && !direction
      ? element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" })
      : scroller.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" }),
  );
  // Intersection observers hear of a scroll only after its frame, so settling must begin with the next.
  await nextFrame();
}

/**
 * @param {Element} scroller
 * @param {() => void} move
 */
async function scrolling(scroller, move) {
  const before = scroller.scrollTop + scroller.scrollLeft;
  move();
  // Scroll events come with frames, and a hidden page has none.
  if (document.hidden && scroller.scrollTop + scroller.scrollLeft !== before) {
    const isRoot = scroller === document.scrollingElement;
    (isRoot ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isRoot }));
    await asInput(() => tellProbe("pump"));
  }
}

/** Read after the page has settled, as scrolling to the end often loads more. */
function scrollPosition() {
  const { scroller, direction } = lastScroll ?? { scroller: document.documentElement, direction: "down" };
  const { scrollLeft: x, scrollTop: y } = scroller;
  const room = {
    up: y,
    left: x,
    down: scroller.scrollHeight - scroller.clientHeight - y,
    right: scroller.scrollWidth - scroller.clientWidth - x,
  }[direction];
  return { x: Math.round(x), y: Math.round(y), atEnd: Math.abs(room ?? 0) <= 1 };
}
