/**
 * A logged value in one line, with objects three levels deep. It runs in the page's own world, and Chromium is sent
 * its source, so it uses nothing from outside itself. It calls no getter of the page's.
 * @param {any} logged
 * @returns {string}
 */
export function describeValue(logged) {
  const [LEVELS, MOST_ENTRIES] = [3, 50];
  /** @type {(value: any, level: number) => string} */
  const describe = (value, level) => {
    if (typeof value === "string") return level ? JSON.stringify(value) : value;
    if (typeof value === "function") return `function ${value.name}`;
    if (typeof value !== "object" || value === null || value instanceof RegExp) return String(value);
    if (value instanceof Date) return value.toJSON() ?? String(value);
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Error) {
      const stack = level ? "" : (value.stack ?? "").trimEnd();
      return stack.includes(value.message) && /^\s+at /m.test(stack) ? stack : `${value}\n${stack}`.trimEnd();
    }
    const isList = Array.isArray(value) || value instanceof Set;
    if (level === LEVELS) return isList ? "[…]" : "{…}";
    const keys = value instanceof Map || value instanceof Set ? Array.from(value.keys()) : Object.keys(value);
    const entries = keys.slice(0, MOST_ENTRIES).map((key) => {
      const own =
        value instanceof Map
          ? { value: value.get(key) }
          : value instanceof Set
            ? { value: key }
            : Object.getOwnPropertyDescriptor(value, key);
      const shown = own && "value" in own ? describe(own.value, level + 1) : "(getter)";
      return isList ? shown : `${describe(key, LEVELS)}:${shown}`;
    });
    const inner = entries.join(",") + (keys.length > MOST_ENTRIES ? ",…" : "");
    return isList ? `[${inner}]` : `{${inner}}`;
  };
  try {
    return describe(logged, 0);
  } catch {
    return "[object Object]";
  }
}
