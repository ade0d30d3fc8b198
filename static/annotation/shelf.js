// Edits in the browser's storage, where they outlive a closed tab. Each tab writes only under keys of its own.

const FORMAT = "tersely-edits-1";

export class Shelf {
  /** False if the browser forbids storage or has no room: edits then last only as long as the page. */
  isDurable = true;
  #prefix;

  constructor(scope) {
    this.#prefix = `${FORMAT}:${scope}:`;
  }

  /** Oldest first. */
  all() {
    const keys = this.#attempt(() => Object.keys(localStorage)) ?? [];
    const edits = keys.filter((key) => key.startsWith(this.#prefix)).map((key) => this.#read(key));
    return edits.filter(Boolean).sort((first, second) => first.made - second.made);
  }

  put(edit) {
    this.#attempt(() => localStorage.setItem(this.#key(edit), JSON.stringify(edit)));
  }

  /** Remove it, unless its tab has put a later edit in its place. */
  remove(edit) {
    const key = this.#key(edit);
    if (this.#read(key)?.edit <= edit.edit) this.#attempt(() => localStorage.removeItem(key));
  }

  #key({ tab, sentence }) {
    return `${this.#prefix}${tab}:${sentence}`;
  }

  #read(key) {
    return this.#attempt(() => JSON.parse(localStorage.getItem(key)));
  }

  #attempt(action) {
    try {
      return action();
    } catch {
      this.isDurable = false;
      return undefined;
    }
  }
}
