/** Host names as people write them. Browsers give only the `xn--` form, and no way back (RFC 3492). */

const BASE = 36;

/** @param {string} encoded A label without its `xn--`. */
function decode(encoded) {
  const dash = encoded.lastIndexOf("-");
  const letters = [...encoded.slice(0, Math.max(dash, 0))];
  let [code, place, bias] = [128, 0, 72];
  for (let at = dash + 1, damping = 700; at < encoded.length; damping = 2) {
    const before = place;
    for (let weight = 1, step = BASE; ; step += BASE) {
      const digit = "abcdefghijklmnopqrstuvwxyz0123456789".indexOf(encoded[at++]);
      if (digit < 0) throw new RangeError("Not Punycode");
      const threshold = Math.min(Math.max(step - bias, 1), 26);
      place += digit * weight;
      if (digit < threshold) break;
      weight *= BASE - threshold;
    }
    const length = letters.length + 1;
    let delta = Math.floor((place - before) / damping);
    delta += Math.floor(delta / length);
    for (bias = 0; delta > 455; bias += BASE) delta = Math.floor(delta / 35);
    bias += Math.floor((BASE * delta) / (delta + 38));
    code += Math.floor(place / length);
    place %= length;
    letters.splice(place++, 0, String.fromCodePoint(code));
  }
  return letters.join("");
}

/** @param {string} host Labels that hold anything but letters, digits and hyphens stay as they are. */
export function readableHost(host) {
  return host.replace(/(?<=^|\.)xn--([a-z\d-]+)/g, (label, encoded) => {
    try {
      const decoded = decode(encoded);
      return /^[\p{L}\p{M}\p{N}-]+$/u.test(decoded) ? decoded : label;
    } catch {
      return label;
    }
  });
}
