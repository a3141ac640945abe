/** Where to point at certain words in an element. */

import { elementAt } from "../dom/boxes.js";
import { ancestorsOf, encloses } from "../dom/elements.js";
import { nextFrame } from "../dom/timing.js";
import { rectsOfWords } from "../dom/words.js";
import { reaches } from "../see/surfaces.js";

/**
 * Scrolls until a point in an element's text is clear of the edges of all that scrolls around it.
 * @param {HTMLElement} element
 * @param {() => Point} place
 */
export async function showWords(element, place) {
  if (encloses(element, elementAt(place()))) return;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  for (const box of ancestorsOf(element)) {
    if (encloses(element, elementAt(place()))) break;
    const { top, height } =
      box === document.documentElement ? { top: 0, height: innerHeight } : box.getBoundingClientRect();
    (box === document.documentElement ? window : box).scrollBy({
      top: place().y - top - height / 2,
      behavior: "instant",
    });
  }
  await nextFrame();
}

/**
 * @param {HTMLElement} element
 * @param {string} words
 * @param {boolean} scroll
 * @returns {Promise<Point | null>} Null if they are its name only, or something lies over them.
 */
export async function pointOnWords(element, words, scroll) {
  if (!rectsOfWords(element, words).length) return null;
  const place = () => {
    const [{ x, y, width, height } = new DOMRect()] = rectsOfWords(element, words);
    return { x: x + width / 2, y: y + height / 2 };
  };
  if (scroll) await showWords(element, place);
  const point = place();
  return reaches(element, elementAt(point)) === "no" ? null : point;
}
