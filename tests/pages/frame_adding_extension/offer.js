// As password managers do, adds a frame of the extension's own when a field gets the focus.
document.addEventListener(
  "focusin",
  () => {
    const frame = Object.assign(document.createElement("iframe"), {
      src: chrome.runtime.getURL("menu.html"),
    });
    frame.style.cssText = "position: fixed; right: 0; bottom: 0";
    frame.addEventListener("load", () => {
      document.body.dataset.offered = "yes";
    });
    document.body.append(frame);
  },
  { once: true },
);
