// What a page shows, read with none of the extension's code. The tests evaluate this file as an expression.
(() => {
  const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const chainOf = (node) => (node ? [node, ...chainOf(parentOf(node))] : []);
  const isDrawn = (element) =>
    chainOf(element)
      .find((each) => getComputedStyle(each).display !== "contents")
      .checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const STATES = [
    "value",
    "checked",
    "ariaChecked",
    "ariaExpanded",
    "ariaSelected",
    "ariaPressed",
    "ariaValueNow",
  ];
  // `hit`: a person can point at them. `drawn`: they are laid out, but may be covered or scrolled away.
  const truth = { hit: [], drawn: [], anywhere: [], states: [], state: window.state ?? null };
  const range = new Range();

  function readText(node) {
    const words = wordsIn(node.data);
    const holder = parentOf(node);
    truth.anywhere.push(...words);
    range.selectNodeContents(node);
    const box = range.getClientRects()[0];
    if (!words.length || !box?.width || !isDrawn(holder)) return;
    truth.drawn.push(...words);
    const top = node.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (top && (top === node.parentElement || top === holder)) truth.hit.push(...words);
  }

  function read(node) {
    if (node instanceof Text) return readText(node);
    if (node instanceof Element) {
      if (node.matches("script, style")) return;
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
  truth.states = truth.states.filter(Boolean);
  return truth;
})();
