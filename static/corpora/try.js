// The try-it page. One answer holds every length, so the slider redraws without asking the server again.

import { keepTyped } from "../site/forms.js";
import { Asker } from "./try-asker.js";
import { Panel } from "./try-panel.js";
import { drawTree } from "./try-tree.js";

const TYPING_PAUSE_MS = 700;
const NEXT_PIN = { free: "keep", keep: "drop", drop: "free" };
const element = (id) => document.getElementById(id);
const [form, text, slider, limit, why] = ["ask", "text", "length", "limit", "why"].map(element);
const cards = [...document.querySelectorAll("[data-system]")];
const EXAMPLES = JSON.parse(element("examples").textContent);
const HINT = why.textContent;

const asker = new Asker(form.dataset.api, form.elements.csrfmiddlewaretoken.value, showStatus);
const pins = new Map(); // "sentence,token" -> "keep" or "drop"
let shown = null; // {question, answer}
let panels = [];
let rate = null; // null lets each system choose
let pointed = null; // the word that the explanation is about
let reasons = null; // the latest answer whose explanations can be used
let typing;

function showStatus(message, isError = false) {
  const status = element("status");
  status.hidden = !message;
  status.textContent = message;
  status.classList.toggle("error", isError);
}

function pinned(kind) {
  return [...pins].filter(([, each]) => each === kind).map(([place]) => place.split(",").map(Number));
}

function sameText(first, second) {
  return first?.text === second.text && first.pretokenized === second.pretokenized;
}

// A language model answers for one length at a time, and each answer may cost money.
function asksModel() {
  return form.querySelector("[data-sends]:checked") !== null;
}

async function compress() {
  clearTimeout(typing);
  const question = {
    text: text.value,
    pretokenized: element("pretokenized").checked,
    systems: new FormData(form).getAll("system"),
    project: form.dataset.project,
    careful: JSON.parse(element("careful").value),
    discourse: element("discourse").checked,
    ...(limit.value && { max_chars: Number(limit.value) }),
  };
  if (!sameText(shown?.question, question)) pins.clear();
  if (!question.text.trim() || !question.systems.length) {
    asker.forget();
    return clear(question.text.trim() ? "Choose at least one system." : "");
  }
  Object.assign(question, { keep: pinned("keep"), drop: pinned("drop") }, asksModel() && !limit.value && { rate });
  element("results").ariaBusy = "true";
  try {
    const answer = await asker.ask({ ...question, include: ["lengths", "why", "parse"] });
    if (answer) show(question, answer);
  } catch (error) {
    if (error.cause === "signed out") keepTyped(form, { refused: true });
    if (sameText(shown?.question, question)) showStatus(error.message, true);
    else clear(error.message, true);
    element("results").ariaBusy = "false";
  }
}

function clear(message, isError) {
  shown = null;
  element("results").hidden = true;
  showStatus(message, isError);
}

function show(question, answer) {
  // New pins keep the panels, and with them the focus and the place on the page.
  if (!sameText(shown?.question, question) || String(shown.question.systems) !== String(question.systems)) {
    for (const card of cards) card.hidden = !question.systems.includes(card.dataset.system);
    panels = cards.filter((card) => !card.hidden).map((card) => new Panel(card, answer.sentences, { pin, point }));
    slider.max = Math.max(...answer.sentences.map((sentence) => sentence.tokens.length));
    pointed = null;
  }
  if (question.max_chars) rate = null;
  shown = { question, answer };
  reasons = answer;
  showStatus("");
  Object.assign(element("warnings"), { textContent: answer.warnings.join(" "), hidden: !answer.warnings.length });
  Object.assign(element("results"), { hidden: false, ariaBusy: "false" });
  draw();
}

function draw() {
  const { sentences } = shown.answer;
  for (const panel of panels) panel.draw(shown.answer, rate, pins);
  slider.value = Math.round((rate ?? panels[0].rate) * slider.max);
  const share = `${Math.round(rate * 100)}%`;
  const asked = sentences.length > 1 ? `${share} of each sentence` : `${slider.value} of ${slider.max} tokens, ${share}`;
  const own = shown.question.max_chars ? `at most ${shown.question.max_chars} characters a sentence` : "each system's own";
  slider.ariaValueText = element("length-text").textContent = rate === null ? own : asked;
  slider.disabled = Boolean(shown.question.max_chars);
  element("own").disabled = rate === null;
  element("unpin").hidden = !pins.size;
  drawTrees();
  explain();
}

function drawTrees() {
  if (!element("parse").open) return;
  const parsed = [...shown.answer.sentences.entries()].filter(([, sentence]) => sentence.parse);
  element("trees").replaceChildren();
  for (const [index, sentence] of parsed) drawTree(element("trees"), sentence, panels[0].outputs[index].kept ?? []);
}

function pin(place, next = NEXT_PIN[pins.get(place) ?? "free"]) {
  // Until the new text is answered, the words on show are not the ones that a pin would index.
  if (shown.question.text !== text.value) return;
  if (next === "free") pins.delete(place);
  else pins.set(place, next);
  draw();
  compress();
}

/** `tapped` is the word's element, if a finger chose it. */
function point(panel, sentence, token, tapped) {
  if (!tapped && pointed?.panel === panel && pointed.sentence === sentence && pointed.token === token) return;
  pointed = { panel, sentence, token, tapped };
  explain();
}

function offerPins() {
  document.querySelector(".words [aria-current]")?.removeAttribute("aria-current");
  element("pinning").hidden = !pointed?.tapped;
  if (!pointed?.tapped) return;
  pointed.tapped.ariaCurrent = "true";
  const place = `${pointed.sentence},${pointed.token}`;
  for (const button of element("pinning").children) {
    button.disabled = button.value === (pins.get(place) ?? "free");
    button.onclick = () => pin(place, button.value);
  }
}

function explain() {
  offerPins();
  if (!pointed) return void (why.textContent = HINT);
  const { panel, sentence, token } = pointed;
  const output = panel.outputs[sentence];
  const explained = reasons.sentences[sentence].systems[panel.name];
  const state = pins.get(`${sentence},${token}`);
  const word = document.createElement("strong");
  word.textContent = shown.answer.sentences[sentence].printed[token].trim();
  if (state === "drop") return why.replaceChildren(word, " is pinned to drop. Press it to let it go.");
  if (!explained.why) return why.replaceChildren(`${panel.name} gives no reasons. Press `, word, " to ask it to keep or drop the word.");
  if (!output.kept?.includes(token)) return why.replaceChildren(word, ` was deleted by ${panel.name}. Press it to keep it.`);
  if (String(explained.kept) === String(output.kept)) {
    const reason = explained.why?.find((each) => each.token === token) ?? { text: "", rules: [] };
    const rules = reason.rules.length ? ` (Rule${reason.rules.length > 1 ? "s" : ""}: ${reason.rules.join(", ")}.)` : "";
    return why.replaceChildren(word, ` stayed in ${panel.name}. ${reason.text}${rules}`);
  }
  why.replaceChildren(word, ` stayed in ${panel.name}.`);
  fetchReasons();
}

// The reasons at every length would be far larger than the rest of the answer, so they come when they are wanted.
async function fetchReasons() {
  const asked = shown;
  if (asked.explainedAt === rate || asksModel() || element("results").ariaBusy === "true") return;
  asked.explainedAt = rate;
  try {
    const answer = await asker.ask({ ...asked.question, rate, include: ["why"] });
    if (!answer || asked !== shown) return;
    reasons = answer;
    showStatus("");
    explain();
  } catch (error) {
    asked.explainedAt = undefined;
    showStatus(error.message, true);
  }
}

function setRate(value) {
  rate = value;
  pointed = null;
  draw();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await compress();
  // On a phone the results start below the screen.
  if (shown && slider.getBoundingClientRect().top > innerHeight * 0.6) element("results").scrollIntoView();
});
form.addEventListener("change", (event) => event.target !== text && compress());
element("example").addEventListener("click", () => {
  text.value = EXAMPLES[(EXAMPLES.indexOf(text.value) + 1) % EXAMPLES.length];
  compress();
});
text.addEventListener("input", () => {
  clearTimeout(typing);
  if (!asksModel()) typing = setTimeout(compress, TYPING_PAUSE_MS);
});
slider.addEventListener("input", () => setRate(slider.value / slider.max));
slider.addEventListener("change", () => {
  clearTimeout(typing);
  if (asksModel()) typing = setTimeout(compress, TYPING_PAUSE_MS);
});
element("own").addEventListener("click", () => {
  setRate(null);
  if (asksModel()) compress();
  slider.focus();
});
element("unpin").addEventListener("click", () => {
  pins.clear();
  slider.focus();
  compress();
});
element("parse").addEventListener("toggle", drawTrees);
compress();
