// The annotator's sentences in order. It fetches ahead, so that the next one is always here already.

const FETCH_WHEN_LEFT = { later: 25, earlier: 5 };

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
    const index = this.sentences.indexOf(sentence);
    if (index < FETCH_WHEN_LEFT.earlier) this.extend("earlier");
    if (this.sentences.length - index < FETCH_WHEN_LEFT.later) this.extend("later");
  }

  /** Resolves when the next page on that side has come, or has failed to. */
  extend(side) {
    if (this.has[side]) this.#loading[side] ??= this.#fetch(side).finally(() => delete this.#loading[side]);
    return this.#loading[side];
  }

  async #fetch(side) {
    const edge = this.sentences.at(side === "later" ? -1 : 0);
    const { status, body } = await this.#server.sentences(edge.id, side);
    if (status !== 200) return;
    const fresh = body.sentences.filter(({ id }) => !this.find(id));
    this.sentences = side === "later" ? [...this.sentences, ...fresh] : [...fresh, ...this.sentences];
    this.has[side] = body[`has_${side}`];
    this.#onPage(body);
  }

  /** Ask again about this sentence and those after it: their parses may have come, or another tab changed them. */
  async refresh(sentence) {
    const { status, body } = await this.#server.sentences(sentence.id, "later");
    if (status !== 200) return;
    for (const { id, heads, verbs } of body.sentences) Object.assign(this.find(id) ?? {}, { heads, verbs });
    this.#onPage(body);
  }
}
