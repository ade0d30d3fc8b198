// The annotator's sentences in order. It fetches ahead, so that the next one is always here already.

// Forty sentences are about a quarter of an hour's work with the network down.
const KEEP_LOADED = { later: 40, earlier: 15 };

export class Feed {
  #loading = {};
  #server;
  #onPage;

  constructor(server, start, onPage) {
    this.#server = server;
    this.#onPage = onPage;
    this.sentences = start.sentences;
    this.has = { earlier: start.has_earlier, later: start.has_later };
  }

  find(id) {
    return this.sentences.find((sentence) => sentence.id === id);
  }

  beside(sentence, side) {
    return this.sentences[this.sentences.indexOf(sentence) + (side === "later" ? 1 : -1)];
  }

  fetchAround(sentence) {
    for (const side of ["later", "earlier"]) this.#topUp(sentence, side);
  }

  async #topUp(sentence, side) {
    const index = this.sentences.indexOf(sentence);
    const loaded = side === "later" ? this.sentences.length - 1 - index : index;
    if (loaded < KEEP_LOADED[side] && (await this.extend(side))) this.#topUp(sentence, side);
  }

  /** Resolves to true when the next page on that side has brought more sentences. */
  extend(side) {
    if (this.has[side]) this.#loading[side] ??= this.#fetch(side).finally(() => delete this.#loading[side]);
    return this.#loading[side];
  }

  async #fetch(side) {
    const edge = this.sentences.at(side === "later" ? -1 : 0);
    const page = await this.#server.sentences(edge.id, side);
    if (!page) return false;
    const fresh = page.sentences.filter(({ id }) => !this.find(id));
    this.sentences = side === "later" ? [...this.sentences, ...fresh] : [...fresh, ...this.sentences];
    this.has[side] = page[`has_${side}`];
    this.#onPage(page);
    return fresh.length > 0;
  }

  /** Ask again about this sentence and those after it: their parses may have come, or another tab changed them. */
  async refresh(sentence) {
    const page = await this.#server.sentences(sentence.id, "later");
    if (!page) return;
    for (const { id, heads, verbs } of page.sentences) Object.assign(this.find(id) ?? {}, { heads, verbs });
    this.#onPage(page);
  }
}
