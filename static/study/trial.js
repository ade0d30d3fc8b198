// Runs the trials without page loads. It posts the same two forms that work without it, and asks for JSON.

import { post } from "./posting.js";

const byId = (id) => document.getElementById(id);
const [revealForm, scoreForm, answer] = ["reveal", "score", "answer"].map(byId);
const scales = [...scoreForm.querySelectorAll(".scale")];
// With one scale and no comment box, choosing a score is the whole answer.
const instant = scales.length === 1 && !byId("comment");

let since = performance.now();
let busy = false;
let browsingWithArrows = false;

const isRevealed = () => revealForm.hidden;

async function send(form) {
  if (busy) return;
  busy = true;
  const body = new URLSearchParams(new FormData(form));
  body.set("elapsed", Math.round(performance.now() - since));
  const scoring = form === scoreForm;
  byId("saved").textContent = scoring ? "Saving…" : "";
  const reply = await post(form.action, body, (retry) => showTrouble(scoring, retry));
  byId("trouble").hidden = true;
  if (!reply.trial) return reply.next ? location.replace(reply.next) : location.reload();
  byId("saved").textContent = scoring && !reply.notice ? "✓ Saved" : "";
  byId("notice").textContent = reply.notice;
  draw(reply.trial);
  busy = false;
}

function showTrouble(scoring, retry) {
  const what = scoring ? "Your score is not saved yet." : "The short version did not load.";
  const wasHidden = byId("trouble").hidden;
  byId("saved").textContent = scoring ? "Not saved" : "";
  byId("trouble").hidden = false;
  byId("retry").onclick = retry;
  if (!wasHidden) return;
  byId("trouble-text").textContent = `${what} We will keep trying. Your earlier scores are safe.`;
  byId("retry").focus();
}

function draw(trial) {
  const revealed = trial.compression !== null;
  if (trial.ticket !== scoreForm.ticket.value) {
    scoreForm.reset();
    scoreForm.classList.remove("chosen");
    if (byId("comment")) byId("comment").value = "";
    revealForm.ticket.value = scoreForm.ticket.value = trial.ticket;
    byId("heading").textContent = trial.heading;
    byId("progress").value = trial.done;
    write(byId("original"), trial.original, trial.language);
  }
  write(byId("compression"), trial.compression ?? "", trial.language);
  revealForm.hidden = revealed;
  answer.disabled = !revealed;
  byId(revealed ? "short-label" : "heading").focus();
  since = performance.now();
}

function write(element, text, language) {
  element.lang = language;
  element.textContent = text;
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) element.animate({ opacity: [0.6, 1] }, 150);
}

// A number goes to the scale that has the focus, or else to the first one without a score.
function chooseByKey(number) {
  const isOpen = (scale) => !scale.querySelector(":checked");
  const scale = document.activeElement.closest(".scale") ?? scales.find(isOpen) ?? scales.at(-1);
  const radio = scale.querySelector(`input[value="${number}"]`);
  if (!radio) return;
  radio.click();
  if (!instant) (scales.find(isOpen)?.querySelector("input") ?? radio).focus();
}

document.addEventListener("keydown", (event) => {
  browsingWithArrows = event.key.startsWith("Arrow");
  const isShortcut = !event.ctrlKey && !event.metaKey && !event.altKey && byId("keys").control.checked;
  if (!isShortcut || event.target.matches("textarea")) return;
  if (event.key === " " && !event.target.matches("button, a, summary, input")) {
    event.preventDefault();
    if (!isRevealed() && !event.repeat) send(revealForm);
  } else if (isRevealed() && !event.repeat && !busy) {
    // By position too: a French keyboard needs Shift for its digits.
    const number = /^[1-9]$/.exec(event.key) ?? /(?<=^Digit)[1-9]$/.exec(event.code);
    if (number) chooseByKey(number[0]);
  }
});
for (const type of ["keyup", "pointerdown"]) document.addEventListener(type, () => (browsingWithArrows = false));

scoreForm.addEventListener("click", (event) => {
  if (event.target.type !== "radio") return;
  // While a score is on its way, the page must go on showing that one.
  if (busy) return event.preventDefault();
  if (instant && !browsingWithArrows) send(scoreForm);
  else scoreForm.classList.add("chosen");
});

// The second half of a double click on a score may land on the next trial's button.
revealForm.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());

for (const form of [revealForm, scoreForm]) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form);
  });
}

addEventListener("pageshow", (event) => event.persisted && location.reload());
scoreForm.classList.toggle("instant", instant);
byId("keys").hidden = false;
