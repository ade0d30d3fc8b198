// One system's card: the text with its deletions struck through, as words to press, and the result to copy.

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };

/** As Python rounds, so that the slider and the API's `rate` agree: a half goes to the even side. */
function roundHalfEven(value) {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

function atRate(output, rate, size) {
  if (rate === null || !output.lengths) return output;
  const target = Math.max(1, roundHalfEven(rate * size));
  const distance = (each) => Math.abs(each.kept.length - target);
  return output.lengths.reduce((best, each) => (distance(each) <= distance(best) ? each : best));
}

const opensParagraph = (sentences, index) => index > 0 && sentences[index].paragraph !== sentences[index - 1].paragraph;

function badge(text, tone) {
  return Object.assign(document.createElement("span"), { className: `badge ${tone}`, textContent: text });
}

/** A rule is relaxed only when a limit or a pin leaves no other way. A system without the rules just breaks them. */
function faultsOf({ meaning_faults: faults, relaxed }) {
  return (faults ?? []).map((fault) => `${relaxed?.length ? "To do as you asked, it" : "It"} ${fault}`);
}

export class Panel {
  constructor(element, sentences, { pin, point }) {
    this.element = element;
    this.name = element.dataset.system;
    this.part("words").replaceChildren();
    this.words = sentences.flatMap(({ printed }, sentence) => {
      if (opensParagraph(sentences, sentence)) this.part("words").append(document.createElement("br"), document.createElement("br"));
      return printed.map((text, token) => this.addWord(text, sentence, token, pin, point));
    });
    this.words[0].element.tabIndex = 0;
  }

  part(name) {
    return this.element.querySelector(`[data-part="${name}"]`);
  }

  addWord(printed, sentence, token, pin, point) {
    const element = Object.assign(document.createElement("span"), { role: "button", tabIndex: -1 });
    const word = { element, sentence, token, place: `${sentence},${token}`, text: printed.trim() };
    element.textContent = word.text;
    this.part("words").append(printed.startsWith(" ") || !token ? " " : "", element);
    // A finger cannot point, so its first tap on a word only asks about it.
    let onlyAsks = false;
    element.addEventListener("pointerdown", ({ pointerType }) => (onlyAsks = pointerType !== "mouse" && !element.ariaCurrent));
    element.addEventListener("click", () => {
      if (onlyAsks) point(this, sentence, token, element);
      else pin(word.place);
      onlyAsks = false;
    });
    // Not pointerenter: a word that slides under a resting pointer was not asked about.
    element.addEventListener("pointermove", ({ pointerType }) => pointerType === "mouse" && point(this, sentence, token));
    element.addEventListener("focus", () => {
      for (const other of this.words) other.element.tabIndex = other === word ? 0 : -1;
      point(this, sentence, token);
    });
    element.addEventListener("keydown", (event) => this.onKey(event, word));
    return word;
  }

  onKey(event, word) {
    if (event.key in STEPS) {
      const index = this.words.indexOf(word) + STEPS[event.key];
      this.words[Math.max(0, Math.min(index, this.words.length - 1))].element.focus();
    } else if (event.key === " " || event.key === "Enter") word.element.click();
    else return;
    event.preventDefault();
  }

  draw({ sentences, rules }, rate, pins) {
    const whole = sentences.map((sentence) => sentence.systems[this.name]);
    this.outputs = whole.map((output, index) => atRate(output, rate, sentences[index].tokens.length));
    // A rewrite is no deletion, so none of its sentence's words is struck out.
    const kept = this.outputs.map((output, index) => new Set(output.kept === null ? sentences[index].tokens.keys() : output.kept));
    for (const { element, sentence, token, place, text } of this.words) {
      const [pin, isKept] = [pins.get(place), kept[sentence].has(token)];
      const isDeleted = pin ? pin === "drop" : !isKept;
      element.className = `${isDeleted ? "deleted" : ""} ${pin ? "pinned" : ""}`;
      element.ariaLabel = `${text}, ${pin ? `pinned to ${pin}` : isKept ? "kept" : "deleted"}`;
    }
    const count = this.outputs.reduce((sum, output) => sum + (output.length ?? output.kept?.length ?? 0), 0);
    this.rate = count / this.words.length;
    this.part("rate").textContent = `${count} of ${this.words.length} · ${Math.round(this.rate * 100)}%`;
    this.part("result").textContent = this.outputs
      .map((output, index) => (opensParagraph(sentences, index) ? "\n\n" : " ") + (output.compression ?? ""))
      .join("")
      .trim();
    this.part("marks").replaceChildren(...this.marks(whole, rate));
    const relaxed = [...new Set(this.outputs.flatMap((output) => output.relaxed ?? []))];
    this.part("relaxed").hidden = !relaxed.length;
    this.part("rules").replaceChildren(...relaxed.map((name) => Object.assign(document.createElement("li"), { textContent: rules[name] })));
  }

  *marks(whole, rate) {
    for (const error of new Set(this.outputs.flatMap((output) => output.error ?? []))) yield badge(error, "error");
    for (const fault of new Set(this.outputs.flatMap(faultsOf))) yield badge(fault, "error");
    const added = this.outputs.reduce((sum, output) => sum + (output.added_words ?? 0), 0);
    if (this.outputs.some((output) => output.kept === null)) yield badge(`a rewrite, with ${added} new word${added === 1 ? "" : "s"}`, "warning");
    if (this.outputs.some((output) => !output.lengths && output.met_length === false)) yield badge("missed the length", "warning");
    if (whole.some((output) => output.seen_in_training)) yield badge("trained on this", "warning");
    const isShortest = this.outputs.every((output, index) => output === whole[index].lengths?.[0]);
    if (isShortest && this.rate > rate + 1 / this.words.length) yield badge("as short as its rules and your pins allow", "");
  }
}
