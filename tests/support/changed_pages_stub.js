/** What content scripts need of the extension's APIs, for a page with no closed shadow roots. */

globalThis.chrome = {
  dom: { openOrClosedShadowRoot: (element) => element.shadowRoot },
  runtime: { async sendMessage() {} },
};
