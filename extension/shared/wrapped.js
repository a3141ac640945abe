/** Joins a pairing string that a terminal or a mail program has broken over several lines. */

const START = /(?:wss?|https?):\/\/(?=[^#]{0,300}#)/gi;
// A word after the indentation or quote marks of a continued line.
const NEXT_WORD = /^(?:\\?\s*\n[\s>│|]*|\s+)([^\s"'`<>]+)/;
const LINE_END = /^[ \t│|]*(?:\r?\n|$)/;
const GENERATED_TOKEN_LENGTH = 48;

/**
 * @param {string} start The string so far.
 * @param {string} word
 * @param {boolean} isAlone The word has a line to itself.
 */
function continues(start, word, isAlone) {
  if (word.includes("://")) return false;
  if (!/#.*token=./.test(start)) return isAlone || /[#=]/.test(word) || start.includes("#");
  if (/^&|^[^=]*&\w*(?:=|$)/.test(word) || /&\w*=?$/.test(start)) return true;
  // The dot between the two halves of a token for --via is no full stop.
  if (/token=bbv_[^.&]+\.$/.test(start)) return true;
  const digits = /(?:token=|[_.])([\da-f]+)$/.exec(start)?.[1].length ?? 0;
  if (digits === GENERATED_TOKEN_LENGTH) return isAlone && /^\.[\w.-]/.test(word);
  const moreDigits = /^[\da-f]+(?!\w)/.exec(word)?.[0].length ?? 0;
  if (digits && digits + moreDigits === GENERATED_TOKEN_LENGTH) return true;
  // A capitalised word, or one after a full stop, begins the next sentence.
  return isAlone && !/[.,;!?)\]]$/.test(start) && !/^(?:\p{Lu}\p{Ll}+\W*$|[^\w%.=+/]|--)/u.test(word);
}

/**
 * @param {string} text
 * @returns {string} The pairing string on one line, or the text as it is if it holds none with a scheme.
 */
export function unwrapPairing(text) {
  for (const { index } of text.matchAll(START)) {
    let [joined] = /^\S*[^\s\\]/.exec(text.slice(index)) ?? [""];
    let rest = text.slice(index + joined.length);
    for (let next; (next = NEXT_WORD.exec(rest));) {
      const [whole, word] = next;
      rest = rest.slice(whole.length);
      if (!continues(joined, word, whole.includes("\n") && LINE_END.test(rest))) break;
      joined += word.replace(/\\$/, "");
    }
    if (/#(?:.*&)?token=/.test(joined)) return joined;
  }
  return text;
}
