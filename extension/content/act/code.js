/**
 * Tells when the page has taken up a script or style sheet. The browser calls the request done well before
 * that: it compiles on another thread, while the page looks idle.
 */

const MOST_RESOURCES = 1000;
// What a worker loads leaves no trace in the page.
const LONGEST_UNHEARD_MS = 2000;
// Nothing says that a module has run, or asked for others. This is the wait for one that changes nothing.
const MODULE_MS = 400;
const COMPILING_MS_PER_BYTE = 0.002;

/**
 * @typedef {object} Code What the background has seen arrive.
 * @property {{url: string, ended: number}[]} files
 * @property {boolean} compilesLate A resource's timing is reported before it is compiled.
 */

/** @type {Map<string, {hasLoaded?: boolean, timing?: PerformanceResourceTiming, heardAt?: number}>} */
const resourcesHeard = new Map();

const resourceObserver = new PerformanceObserver((list) => list.getEntries().forEach(noteTiming));

/** @param {string} address */
function resourceAt(address) {
  const [url] = address.slice(0, 2000).split("#");
  const resource = resourcesHeard.get(url) ?? {};
  resourcesHeard.set(url, resource);
  if (resourcesHeard.size > MOST_RESOURCES) resourcesHeard.delete(resourcesHeard.keys().next().value ?? "");
  return resource;
}

/** @param {PerformanceEntry} timing */
function noteTiming(timing) {
  Object.assign(resourceAt(timing.name), { timing, heardAt: performance.now() });
}

/** @param {Event} event */
function noteLoad({ target }) {
  if (target instanceof HTMLScriptElement) resourceAt(target.src).hasLoaded = true;
  if (target instanceof HTMLLinkElement) resourceAt(target.href).hasLoaded = true;
}

/** @param {Document | ShadowRoot} root */
function watchCode(root) {
  root.addEventListener("load", noteLoad, true);
  root.addEventListener("error", noteLoad, true);
  if (root === document) resourceObserver.observe({ type: "resource", buffered: true });
}

/** @param {Document | ShadowRoot} root */
function stopWatchingCode(root) {
  root.removeEventListener("load", noteLoad, true);
  root.removeEventListener("error", noteLoad, true);
  resourceObserver.disconnect();
  resourcesHeard.clear();
}

/** @param {Code} code */
function isCompiling({ files, compilesLate }) {
  if (!files.length) return false;
  resourceObserver.takeRecords().forEach(noteTiming);
  const now = performance.now();
  const [page] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const pageAge = now - (page?.loadEventStart || page?.domContentLoadedEventStart || now);
  return files.some(({ url, ended }) => {
    const age = Date.now() - ended;
    const { hasLoaded, timing, heardAt = 0 } = resourceAt(url);
    // The page's own load has waited for what came before it.
    if (hasLoaded || age > pageAge) return false;
    if (!timing) return age < LONGEST_UNHEARD_MS;
    const hasShown = stir.at > timing.responseEnd && !gesture?.restless;
    const compiling = compilesLate ? timing.decodedBodySize * COMPILING_MS_PER_BYTE : 0;
    return !hasShown && now - heardAt < Math.min(MODULE_MS + compiling, LONGEST_QUIETING_MS);
  });
}
