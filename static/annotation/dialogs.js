// The guidelines, and a sentence's history.

import { byId, element, showOnly } from "./dom.js";
import { describe } from "./saving.js";

export class Guidelines {
  #server;
  #latest;
  #news;

  /** `version` is the one on this page, which answers record. `seen` is that of the last answer, if there is one. */
  constructor(server, version, seen) {
    this.#server = server;
    this.version = this.#latest = version;
    if (seen !== version) this.#announce(seen ? "changed" : "new");
  }

  noteLatest(version) {
    if (version > this.#latest) this.#announce("changed");
    this.#latest = Math.max(version, this.#latest);
  }

  endWelcome() {
    if (this.#news === "new") this.#announce(null);
  }

  #announce(news) {
    this.#news = news;
    byId("guidelines-notice").hidden = !news;
    showOnly("news", news);
  }

  async open() {
    byId("guidelines").showModal();
    const { status, body } = this.#latest > this.version ? await this.#server.guidelines() : {};
    if (status === 200) {
      byId("guidelines-text").innerHTML = body.html; // The server has escaped it.
      byId("guidelines-version").textContent = this.version = body.version;
    }
    if (this.version >= this.#latest) this.#announce(null);
  }
}

export async function openHistory(server, sentence, onRestore) {
  const list = byId("revisions");
  const only = (text) => list.replaceChildren(element("li", { className: "muted" }, text));
  only("Loading…");
  byId("history").showModal();
  const { status, body } = await server.revisions(sentence.id);
  if (status !== 200) return only("The history can't be reached just now.");
  if (!body.revisions.length) return only("Nothing is saved for this sentence yet.");
  list.replaceChildren(...body.revisions.map((revision) => revisionItem(sentence, revision, onRestore)));
}

function revisionItem(sentence, revision, onRestore) {
  const [text, notes] = describe(sentence, revision);
  const when = new Date(revision.created).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });
  notes.prepend(`${when} · `);
  const restore = () => {
    byId("history").close();
    onRestore(revision);
  };
  const button = element("button", { type: "button", className: "small", onclick: restore }, "Restore");
  return element("li", {}, text, element("div", { className: "row spread" }, notes, button));
}
