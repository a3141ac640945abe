/** Finds the credentials in addresses: a user name and password, and parameters such as `code` or `access_token`. */

const WORD_WITH_SIGN = /(?<![^\s"<>])[^\s"<>=@]*[=@][^\s"<>]*/g;
const USER_INFO = /(?<=:\\?\/\\?\/)[^/?#\\]+(?=@)/g;
// An address inside a parameter has its own separators encoded, and JSON may escape `/` and `&`.
const NAME = /([?&#;]|%3F|%26|%23|\\u0026)((?:(?!%3[DF]|%2[36])[^=?&#;/\\]){1,80})(=|%3D)/gi;
const CREDENTIAL_NAME =
  /token|key|secret|pass|pwd|auth|sess|sig|cred|jwt|otp|code|ticket|card|cvv|cvc|saml|assertion|hmac|bearer|\bsid|\bpin/i;
const ORDINARY_WORD =
  /keyword|author(?!i[sz])|design|assign|passenger|assess|credit(?!_?card)|encode|(post(al)?|zip|country|currency|lang(uage)?)[_-]?code/gi;

/**
 * @param {string} word
 * @returns {Generator<{start: number, end: number}>}
 */
function* credentialsInWord(word) {
  for (const { index, 0: text } of word.matchAll(USER_INFO)) yield { start: index, end: index + text.length };
  // A title can be an address with no scheme, and a link can be a file's name with a query.
  const path = word.search(/[/?#]/);
  let [isInQuery, done] = [false, path];
  for (const { index, 0: whole, 1: separator, 2: name, 3: equals } of path < 0 ? [] : word.matchAll(NAME)) {
    if (index < done) continue;
    isInQuery ||= /[?#]|;\w*sess/i.test(word.slice(done, index) + separator + name);
    const start = (done = index + whole.length);
    if (!isInQuery || !CREDENTIAL_NAME.test(name.replace(ORDINARY_WORD, ""))) continue;
    const boundary = equals === "=" ? /[&#;]|\\(?!\/)|\]\(|$/g : /[&#;]|%2[36]|\\(?!\/)|\]\(|$/g;
    boundary.lastIndex = start;
    done = boundary.exec(word)?.index ?? word.length;
    let end = done;
    // The sentence or the brackets around the address go on after it.
    while (done === word.length && end > start && ".,)]'`".includes(word[end - 1])) end--;
    if (end > start) yield { start, end };
  }
}

/**
 * Where the addresses in a text hold credentials that are not masked yet.
 * @param {string} text
 */
export function credentialsIn(text) {
  if (!text.includes("=") && !text.includes("@")) return [];
  const spans = [];
  for (const { index, 0: word } of text.matchAll(WORD_WITH_SIGN)) {
    if (!/[/?#]/.test(word)) continue;
    for (const { start, end } of credentialsInWord(word))
      if (!/^•+…?$/.test(word.slice(start, end))) spans.push({ start: index + start, end: index + end });
  }
  return spans;
}
