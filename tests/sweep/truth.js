// What a page shows, read with none of the extension's code. The tests evaluate this file as an expression.
(() => {
  const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const chainOf = (node) => (node ? [node, ...chainOf(parentOf(node))] : []);
  const isDrawn = (element) =>
    chainOf(element)
      .find((each) => getComputedStyle(each).display !== "contents")
      .checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const MOST_WORDS = 1000;
  const STATES = [
    "value",
    "checked",
    "ariaChecked",
    "ariaExpanded",
    "ariaSelected",
    "ariaPressed",
    "ariaValueNow",
  ];
  // Clocks change by themselves, and an editor's line numbers are not its text.
  const UNJUDGED = `time, relative-time, .cm-gutters, .line-numbers, ${window.scene?.unjudged ?? "time"}`;
  // `hit`: a person can point at them. `drawn`: they are laid out, but may be covered or scrolled away.
  const truth = { hit: [], drawn: [], anywhere: [], states: [], state: window.state ?? null };
  // The sweep follows no link to another site.
  truth.foreign = [...document.links]
    .filter((link) => link.host && link.host !== location.host)
    .map((link) => link.ariaLabel ?? link.textContent.trim());
  truth.page = performance.timeOrigin;
  truth.scrolled = 0;
  const range = new Range();

  function readText(node) {
    const words = wordsIn(node.data);
    const holder = parentOf(node);
    for (const word of words) truth.anywhere.push(word);
    range.selectNodeContents(node);
    const box = range.getClientRects()[0];
    if (!words.length || !box?.width || !isDrawn(holder) || holder.closest(UNJUDGED)) return;
    truth.drawn.push(...words.slice(0, MOST_WORDS));
    const top = node.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (top && (top === node.parentElement || top === holder)) truth.hit.push(...words.slice(0, MOST_WORDS));
  }

  function read(node) {
    if (node instanceof Text) return readText(node);
    if (node instanceof Element) {
      if (node.matches("script, style")) return;
      truth.scrolled += node.scrollTop + node.scrollLeft;
      const generated = ["::before", "::after"].map((pseudo) => getComputedStyle(node, pseudo).content);
      const given = [...node.attributes].map(({ value }) => value);
      truth.anywhere.push(...wordsIn([...generated, ...given, node.value].join(" ")));
      if (node.matches("input, textarea, [role]:not([role=option], [role=progressbar])") && isDrawn(node))
        truth.states.push(STATES.map((name) => node[name]).join(""));
      if (node.shadowRoot) read(node.shadowRoot);
    }
    node.childNodes.forEach(read);
  }

  read(document.body);
  truth.scrolled += scrollX + scrollY;
  truth.states = truth.states.filter(Boolean);
  return truth;
})();
