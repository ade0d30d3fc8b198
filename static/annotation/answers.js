// The annotator's answers: what the server holds, overlaid with the edits that are still on their way to it.

import { everyToken } from "./tokens.js";

export const STATUS_LABELS = {
  "": "Not yet done",
  draft: "Not yet done",
  done: "Done",
  cannot_be_shortened: "Cannot be shortened",
  skipped: "Skipped",
};

export const isAnswered = (answer) => Boolean(answer?.status) && answer.status !== "draft";

export class Answers {
  #stored = new Map();
  #outbox;

  constructor(outbox) {
    this.#outbox = outbox;
  }

  /** Take in what the server says of a sentence, unless a later reply has overtaken it. */
  learn(id, { answer, revision, seconds }) {
    if (revision > this.#revision(id)) this.#stored.set(id, { ...answer, revision, seconds });
  }

  #revision(id) {
    return this.#stored.get(id)?.revision ?? 0;
  }

  of(sentence) {
    const known = this.#outbox.latest(sentence.id) ?? this.#stored.get(sentence.id) ?? { kept: sentence.suggestion };
    const { status = "", kept, flagged = false, comment = "", seconds = 0 } = known;
    return { status, kept: kept ?? everyToken(sentence), flagged, comment, seconds };
  }

  put(id, fields, delay = 0) {
    this.#outbox.put(id, this.#revision(id), fields, delay);
  }

  /** Settle a stuck edit: send it again on top of what is stored, or drop it. */
  resolve(edit, keepMine) {
    const mine = this.#outbox.lineage(edit).at(-1);
    this.learn(edit.sentence, this.#outbox.stuck.get(edit).current ?? {});
    this.#outbox.drop(edit);
    if (keepMine) this.put(edit.sentence, mine);
    else this.#outbox.send();
  }

  /** How many more sentences will count as answered once everything is sent. */
  get unsentProgress() {
    const ids = [...new Set(this.#outbox.edits.map((edit) => edit.sentence))];
    return ids.reduce((sum, id) => sum + isAnswered(this.#outbox.latest(id)) - isAnswered(this.#stored.get(id)), 0);
  }
}
