// Edits that the server has not acknowledged yet. An edit leaves only when it has, or when the annotator drops it.
//
// Edits left by other tabs, closed or not, are sent as they are, under their own tab's name: the server counts a repeat
// once. An edit made on top of one of them `follows` it, and takes its revision as a base once that is known.

const LONGEST_RETRY_MS = 10000;

export class Outbox {
  /** Why nothing can be sent just now: "offline", "signed-out" or "server". */
  trouble = null;
  /** Edits that wait for the annotator, each with the server's reply: a conflict or a refusal. */
  stuck = new Map();
  #tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #count = 0;
  #failures = 0;
  #isSending = false;
  #timer;
  #server;
  #listeners;

  constructor(server, shelf, listeners) {
    this.#server = server;
    this.#listeners = listeners;
    this.shelf = shelf;
    this.edits = shelf.all();
    addEventListener("online", () => this.send());
    addEventListener("focus", () => this.send());
    addEventListener("pagehide", () => this.#sendAllUnheard());
    document.addEventListener("visibilitychange", () => this.send());
  }

  latest(sentence) {
    return this.edits.findLast((edit) => edit.sentence === sentence);
  }

  /** Store the edit on this device now, and send it after `delay` unless another replaces it. */
  put(sentence, base, fields, delay) {
    const under = this.latest(sentence);
    const own = this.edits.find((edit) => edit.sentence === sentence && edit.tab === this.#tab);
    const edit = { ...fields, sentence, tab: this.#tab, edit: ++this.#count, made: Date.now() };
    Object.assign(edit, { base: under?.base ?? base, follows: own ? own.follows : under?.tab });
    this.edits = [...this.edits.filter((each) => each !== own), edit];
    if (this.stuck.has(own)) this.stuck.set(edit, this.stuck.get(own));
    this.stuck.delete(own);
    this.shelf.put(edit);
    this.#sendAfter(delay);
  }

  /** The edit and those that were made on top of it, oldest first. */
  lineage(first) {
    const found = [first];
    for (const edit of this.edits) {
      if (edit.sentence === first.sentence && edit.follows === found.at(-1).tab) found.push(edit);
    }
    return found;
  }

  drop(first) {
    this.lineage(first).forEach((edit) => this.#remove(edit));
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let edit; (edit = this.#ready()[0]); ) {
      this.trouble = this.#handle(edit, await this.#server.save(edit));
      this.#failures = this.trouble ? this.#failures + 1 : 0;
      this.#listeners.onChange();
      if (this.trouble) break;
    }
    this.#isSending = false;
    if (this.trouble) this.#sendAfter(Math.min(500 * 2 ** this.#failures, LONGEST_RETRY_MS));
  }

  #sendAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), delay);
  }

  /** The page is going. If these arrive, the next visit's repeats of them do no harm. */
  #sendAllUnheard() {
    this.#ready().forEach((edit) => this.#server.save(edit));
  }

  /** For each sentence its oldest edit, unless that is stuck. */
  #ready() {
    const isOldest = (edit) => this.edits.find((each) => each.sentence === edit.sentence) === edit;
    return this.edits.filter((edit) => isOldest(edit) && !this.stuck.has(edit));
  }

  /** Act on the reply, and return the trouble if the edit must be sent again. */
  #handle(edit, { status, body }) {
    if (status === 200) this.#acknowledge(edit, body);
    else if (status === 401 || (status === 403 && !body.final)) return "signed-out";
    else if (status === 0) return "offline";
    else if (![400, 403, 404, 409].includes(status)) return "server";
    else if (this.edits.includes(edit)) this.stuck.set(edit, body);
    return null;
  }

  #acknowledge(sent, reply) {
    this.#remove(sent);
    for (const edit of this.edits) {
      if (edit.sentence !== sent.sentence || ![edit.tab, edit.follows].includes(sent.tab)) continue;
      edit.base = reply.revision;
      if (edit.tab === this.#tab) this.shelf.put(edit);
    }
    this.#listeners.onSaved(sent.sentence, reply);
  }

  #remove(edit) {
    this.edits = this.edits.filter((each) => each !== edit);
    this.stuck.delete(edit);
    this.shelf.remove(edit);
  }
}
