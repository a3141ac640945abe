/** Which of the extension's folders may import which. Every folder may import `shared/`. */

const BACKGROUND_LAYERS = [
  "(chromium|firefox)/",
  "start.js",
  "platforms/",
  "gateway/",
  "link/",
  "person/",
  "tools/",
  "routines/",
  "action/",
  "page/",
  "logins/",
  "access/",
  "tab/",
  "base/",
];
const CONTENT_LAYERS = [
  "main.js",
  "operations.js",
  "(chromium|firefox)/",
  "record/",
  "identity/",
  "act/",
  "point/",
  "input/",
  "see/",
  "aria/",
  "dom/",
];

/** Rules by which each layer of a folder imports only those listed after it. */
function oneWay(folder, layers) {
  return layers.slice(1).map((layer, at) => ({
    name: `${folder}-imports-run-one-way`,
    severity: "error",
    from: { path: `^extension/${folder}/${layer}` },
    to: { path: layers.slice(0, at + 1).map((above) => `^extension/${folder}/${above}`) },
  }));
}

export default {
  forbidden: [
    {
      name: "no-circles",
      severity: "error",
      from: {},
      to: { circular: true },
    },
    {
      name: "only-shared-is-shared",
      severity: "error",
      from: { path: "^extension/([^/]+)/" },
      to: { pathNot: "^extension/($1|shared)/" },
    },
    ...oneWay("background", BACKGROUND_LAYERS),
    ...oneWay("content", CONTENT_LAYERS),
  ],
  options: { exclude: "\\.d\\.ts$" },
};
