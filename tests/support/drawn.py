"""The words that a browser draws, told by where it draws them and not by the markup."""

import json
import re
from collections import Counter

from tests.support.replies import CONTROL, without_notes

# Each run of letters and digits has a range, and so a box. Runs whose boxes touch are one word.
DRAWN = r"""(() => {
    const words = [], unseen = [], range = new Range();
    const isClipped = (element, box) => {
        for (let at = element; at !== document.body; at = at.parentElement) {
            const {overflow, position} = getComputedStyle(at), frame = at.getBoundingClientRect();
            if (overflow !== "visible" && (frame.width < 2 || frame.height < 2)) return true;
            if (position === "fixed") return box.right <= 0 || box.left >= innerWidth;
        }
        return box.right + scrollX <= 0;
    };
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node, last; (node = walker.nextNode()); ) {
        const holder = node.parentElement;
        if (holder.closest("script, style, select, textarea, .cm-gutters, .CodeMirror-linenumber")) continue;
        const isVisible = holder.checkVisibility({opacityProperty: true, visibilityProperty: true})
            && !holder.matches("details:not([open])");
        for (const {0: run, index} of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
            range.setStart(node, index);
            range.setEnd(node, index + run.length);
            const boxes = range.getClientRects(), box = boxes[0];
            if (!box) continue;
            const touches = index === 0 && last && Math.abs(box.left - last.right) < 1.5
                && Math.abs(box.bottom - last.bottom) < box.height / 4;
            if (!isVisible || isClipped(holder, box)) { unseen.push(run); continue; }
            if (touches) words[words.length - 1] += run;
            else words.push(run);
            last = index + run.length === node.length ? boxes[boxes.length - 1] : null;
        }
    }
    const elements = [...document.body.querySelectorAll("*")];
    const generated = elements.flatMap((each) => ["::before", "::after"].map((pseudo) =>
        getComputedStyle(each, pseudo).content).filter((content) => content.includes('"')));
    const given = elements.flatMap((each) => [each.value, each.label,
        ...["alt", "title", "aria-label", "placeholder"].map((name) => each.getAttribute(name))]);
    const referenced = elements.flatMap((each) => each.getAttribute("aria-labelledby")?.split(" ") ?? [])
        .map((id) => document.getElementById(id)?.textContent);
    const titles = [...document.querySelectorAll("svg title")].map((each) => each.textContent);
    return {words, other: [...unseen, ...generated, ...given, ...referenced, ...titles].join(" ")};
})()"""
OUR_WORDS = re.compile(r'^ *(?:\d+|[a-z])\. |\bimg (?=")|img \[markup=".*?"\]|\[out of view\]', re.M)


def words_in(text):
    return Counter(re.findall(r"[^\W_]+", text.casefold()))


def differences(tab, snapshot):
    """Words that are drawn and not in the snapshot, and words in it that the page has nowhere.

    A word that is joined to another shows as both.
    """
    drawn = tab.evaluate(DRAWN)
    text = OUR_WORDS.sub(" ", without_notes(snapshot))
    ours = words_in(
        CONTROL.sub(
            lambda found: " ".join(["", *(json.loads(each or '""') for each in found.group(3, 4)), ""]), text
        )
    )
    shown = words_in(" ".join(drawn["words"]))
    assert shown, "The page draws no text"
    return dict(shown - ours), sorted(ours.keys() - shown.keys() - words_in(drawn["other"]).keys())
