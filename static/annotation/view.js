// The parts of the workbench that only display: an answer's state, progress, and the end of the work.

import { isAnswered, STATUS_LABELS } from "./answers.js";
import { byId, plural, showOnly } from "./dom.js";

export function showAnswer(sentence, answer) {
  byId("status").textContent = STATUS_LABELS[answer.status];
  byId("status").classList.toggle("success", isAnswered(answer));
  byId("suggested").hidden = !sentence.suggested_by;
  byId("suggested").textContent = `Started from ${sentence.suggested_by}`;
  byId("flag").setAttribute("aria-pressed", answer.flagged);
  // Setting the same text would move the caret.
  if (byId("comment").value !== answer.comment) byId("comment").value = answer.comment;
  if (answer.comment) byId("comment-box").hidden = false;
}

export function showProgress(answered, size) {
  Object.assign(byId("progress"), { max: size || 1, value: answered });
  byId("progress-text").textContent = `${answered.toLocaleString("en-GB")} of ${size.toLocaleString("en-GB")} done`;
}

/** `ending` names one of the panel's parts, or is null while there is a sentence to work on. */
export function showEnding(ending, left) {
  byId("editor").hidden = byId("verdicts").hidden = Boolean(ending);
  byId("ending").hidden = !ending;
  showOnly("ending", ending);
  byId("left").textContent = plural(left, "sentence");
}
