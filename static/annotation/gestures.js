// Mouse, pen and touch on the words: a click or tap, a drag across several, and the gestures for a phrase.

import { change, range } from "./tokens.js";

const LONG_PRESS_MS = 450;

export function listenToPointer(editor) {
  const box = editor.words.box;
  let drag = null;

  function wordAt(event) {
    const word = document.elementFromPoint(event.clientX, event.clientY)?.closest(".word");
    return word && box.contains(word) ? Number(word.dataset.index) : null;
  }

  function endDrag() {
    clearTimeout(drag?.timer);
    drag = null;
  }

  function phrase() {
    endDrag();
    editor.togglePhrase();
  }

  const dragged = () => change(editor.kept, range(drag.from, editor.words.cursor), drag.deleting);

  box.addEventListener("pointerdown", (event) => {
    const index = wordAt(event);
    if (index === null || !event.isPrimary || ![0, 2].includes(event.button)) return;
    editor.words.moveTo(index);
    if (event.shiftKey || event.button === 2) return phrase();
    drag = { from: index, deleting: editor.kept.includes(index), sentence: editor.sentence };
    box.setPointerCapture(event.pointerId);
    // A finger may be about to scroll, so nothing changes under it yet.
    if (event.pointerType === "touch") drag.timer = setTimeout(phrase, LONG_PRESS_MS);
    else editor.draw(dragged());
  });

  box.addEventListener("pointermove", (event) => {
    const index = wordAt(event);
    if (drag && drag.sentence !== editor.sentence) endDrag();
    if (!drag) return editor.outlinePhrase(event.shiftKey ? index : null);
    if (index === null || index === editor.words.cursor) return;
    clearTimeout(drag.timer);
    editor.words.moveTo(index);
    editor.draw(dragged());
  });

  box.addEventListener("pointerup", () => {
    const kept = drag?.sentence === editor.sentence && dragged();
    endDrag();
    if (kept) editor.edit(kept);
  });

  box.addEventListener("pointercancel", () => {
    endDrag();
    editor.draw(editor.kept);
  });

  box.addEventListener("pointerleave", () => editor.outlinePhrase(null));
  box.addEventListener("contextmenu", (event) => event.preventDefault());

  // Voice control and screen readers click with no pointer.
  box.addEventListener("click", (event) => {
    if (event.detail > 0 || event.pointerType || !event.target.matches(".word")) return;
    editor.words.moveTo(Number(event.target.dataset.index));
    editor.toggleWord();
  });
}
