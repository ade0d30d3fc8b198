// Keys and buttons run the same commands. A button names its own in data-command; the help lists the keys.

import { byId } from "./dom.js";

const KEYS = {
  arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down", home: "first", end: "last",
  " ": "word", x: "forwards", delete: "forwards", backspace: "backwards", p: "phrase", r: "restore",
  z: "undo", y: "redo", enter: "done", n: "unshortenable", s: "skip", f: "flag", c: "comment",
  j: "next", pagedown: "next", k: "previous", pageup: "previous", h: "history", g: "guidelines", v: "vote", "?": "help",
};
// Holding a key down must not answer, or undo, one sentence after another.
const REPEATING = new Set(["left", "right", "up", "down", "forwards", "backwards", "next", "previous"]);

function commandFor(event) {
  // On a keyboard with other letters, take the Latin one in the same place.
  const foreign = /^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key);
  const key = (foreign ? event.code.replace(/^Key/, "") : event.key).toLowerCase();
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  return /^[1-9]$/.test(key) ? `version-${key}` : KEYS[key];
}

/** Listen within the page's main part only, so that single letters do nothing elsewhere. */
export function listenForCommands(editor, ownCommands, isAvailable = () => true) {
  const commands = { ...editor.commands, help: () => byId("help").showModal(), ...ownCommands };
  const run = (name) => {
    if (!isAvailable(name)) return;
    editor.focus();
    commands[name]();
  };

  document.addEventListener("keydown", (event) => {
    const name = commandFor(event);
    const { target } = event;
    if (!commands[name] || target.closest("textarea, input, select, dialog")) return;
    if (name !== "help" && !byId("main").contains(target)) return;
    if (["word", "done"].includes(name) && target.closest("button, a, summary")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(name)) run(name);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-command]");
    if (button) run(button.dataset.command);
    // A click on the backdrop lands on the dialog itself, outside its box.
    if (event.target.matches("dialog") && isOutside(event, event.target.getBoundingClientRect())) event.target.close();
  });
}

function isOutside({ clientX, clientY }, box) {
  return clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom;
}

export function enableUndo({ canUndo, canRedo }) {
  // Not `disabled`, which would drop the focus from a button that has just been used up.
  document.querySelector('[data-command="undo"]').setAttribute("aria-disabled", !canUndo);
  document.querySelector('[data-command="redo"]').setAttribute("aria-disabled", !canRedo);
}
