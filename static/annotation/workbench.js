// Ties the workbench together. Every command changes an answer or the place, and then everything is drawn again.

import { Answers, isAnswered } from "./answers.js";
import { enableUndo, listenForCommands } from "./commands.js";
import { DocumentPane } from "./context.js";
import { Guidelines, openHistory } from "./dialogs.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Feed } from "./feed.js";
import { Outbox } from "./outbox.js";
import { showSaving, StuckNotice } from "./saving.js";
import { Server } from "./server.js";
import { Shelf } from "./shelf.js";
import { Stopwatch } from "./stopwatch.js";
import { everyToken } from "./tokens.js";
import { UndoStack } from "./undo.js";
import { showAnswer, showEnding, showProgress } from "./view.js";

// A burst of clicks or of typing becomes one revision.
const DELAY_MS = { edit: 500, typing: 1500 };
const ASK_FOR_PARSES_MS = 5000;

const start = JSON.parse(byId("start").textContent);
const server = new Server(byId("workbench").dataset, start.csrf_cookie);
const outbox = new Outbox(server, new Shelf(start.storage), { onChange: draw, onSaved });
const answers = new Answers(outbox);
const feed = new Feed(server, start, (page) => {
  learn(page);
  draw();
});
const editor = new Editor(onEdit);
const pane = new DocumentPane(goTo);
const stuck = new StuckNotice(outbox, feed, onDecide);
const guidelines = new Guidelines(server, start.progress.guidelines, start.guidelines_seen);
const stopwatch = new Stopwatch();
const undoStacks = new Map();

let current;
let progress;
let isPastEnd = false;
let askedForParses = performance.now();

const undoStack = () => undoStacks.get(current) ?? undoStacks.set(current, new UndoStack()).get(current);

function learn(page) {
  page.sentences.forEach((sentence) => answers.learn(sentence.id, sentence));
  progress = page.progress;
  guidelines.noteLatest(progress.guidelines);
}

function onSaved(id, reply) {
  learn({ sentences: [{ id, ...reply.current }], progress: reply.progress });
  if (!reply.wanted) byId("outdated").hidden = false;
}

function draw() {
  const answer = answers.of(current);
  editor.show(current, answer.kept);
  pane.show(feed.sentences, current, answers);
  showAnswer(current, answer);
  showProgress(Math.min(progress.answered + answers.unsentProgress, progress.size), progress.size);
  showEnding(isPastEnd ? ending() : null, progress.size - progress.answered);
  showSaving(outbox);
  stuck.show();
  enableUndo(undoStack());
}

function ending() {
  if (outbox.edits.length) return "unsaved";
  if (start.calibration && progress.calibrated) return "calibrated";
  return progress.answered < progress.size ? "open" : "finished";
}

function store(changes, delay = 0) {
  const answer = { ...answers.of(current), ...changes };
  answer.status ||= "draft";
  answer.seconds = Math.round((answer.seconds + stopwatch.lap()) * 100) / 100;
  const origin = { user: start.user, guidelines_version: guidelines.version, suggested_by: current.suggested_by };
  answers.put(current.id, { ...answer, ...origin }, delay);
  draw();
}

function undoable() {
  const { status, kept } = answers.of(current);
  return { status, kept };
}

function answerWith(changes, delay) {
  undoStack().remember(undoable());
  store(changes, delay);
}

function onEdit(kept) {
  // A finished compression stays finished when it is touched up.
  const isCompression = kept.length > 0 && kept.length < current.plan.length;
  answerWith({ kept, status: answers.of(current).status === "done" && isCompression ? "done" : "draft" }, DELAY_MS.edit);
}

function onDecide(edit, keepMine) {
  answers.resolve(edit, keepMine);
  draw();
  editor.focus();
}

function finish(status, kept) {
  if (answers.of(current).status !== status) answerWith({ status, kept });
  outbox.send();
  guidelines.endWelcome();
  step("later");
}

function done() {
  const { status, kept } = answers.of(current);
  if (isAnswered({ status })) finish(status, kept);
  else if (!kept.length) editor.say("Every word is deleted. Put some back, or skip the sentence.");
  else if (kept.length === current.plan.length) editor.say("Nothing is deleted yet. If nothing can go, choose “Cannot be shortened”.");
  else finish("done", kept);
}

function travel(direction) {
  const state = undoStack()[direction](undoable());
  if (state) store(state, DELAY_MS.edit);
}

async function step(side) {
  const from = current;
  if (isPastEnd) return side === "earlier" && goTo(current);
  if (!feed.beside(from, side)) await feed.extend(side);
  if (from !== current) return;
  if (feed.beside(from, side)) return goTo(feed.beside(from, side));
  if (feed.has[side]) return editor.say("No more sentences can be fetched just now. Try again in a moment.");
  if (side === "earlier") return editor.say("This is the first sentence.");
  isPastEnd = true;
  draw();
  byId("ending").focus();
}

function goTo(sentence) {
  current = sentence;
  isPastEnd = false;
  stopwatch.lap();
  byId("comment-box").hidden = true;
  draw();
  editor.focus();
  if (byId("desk").getBoundingClientRect().top < 0) byId("desk").scrollIntoView();
  rememberPlace();
  feed.fetchAround(sentence);
  if (start.english && !sentence.heads && performance.now() - askedForParses > ASK_FOR_PARSES_MS) {
    askedForParses = performance.now();
    feed.refresh(sentence);
  }
}

function rememberPlace() {
  try {
    history.replaceState(null, "", `?sentence=${current.id}`);
  } catch {
    // Safari allows only so many a minute, and a held key can pass that.
  }
}

function openComment() {
  byId("comment-box").hidden = false;
  byId("comment").focus();
}

/** The server's idea of where to resume knows nothing of the answers that were given offline. */
function firstSentence() {
  const anchor = feed.find(start.anchor);
  const onward = feed.sentences.slice(feed.sentences.indexOf(anchor));
  return (start.resuming && onward.find((sentence) => !isAnswered(answers.of(sentence)))) || anchor;
}

const commands = {
  done,
  unshortenable: () => finish("cannot_be_shortened", everyToken(current)),
  skip: () => finish("skipped", everyToken(current)),
  flag: () => store({ flagged: !answers.of(current).flagged }),
  comment: openComment,
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  next: () => step("later"),
  previous: () => step("earlier"),
  history: () => openHistory(server, current, ({ status, kept, flagged, comment }) => answerWith({ status, kept, flagged, comment })),
  guidelines: () => guidelines.open(),
};
listenForCommands(editor, commands, (name) => !isPastEnd || ["previous", "guidelines", "help"].includes(name));

byId("comment").addEventListener("input", (event) => store({ comment: event.target.value }, DELAY_MS.typing));
byId("comment").addEventListener("keydown", (event) => {
  if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
  event.preventDefault();
  event.stopPropagation();
  editor.focus();
});
document.addEventListener("visibilitychange", () => document.hidden || feed.refresh(current));
addEventListener("beforeunload", (event) => {
  if (outbox.edits.length && (outbox.trouble || outbox.stuck.size || !outbox.shelf.isDurable)) event.preventDefault();
});

learn(start);
goTo(firstSentence());
outbox.send();
