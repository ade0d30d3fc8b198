// The sentence's words and the cursor among them. To a screen reader it is a list in which deleted words are selected.

import { element } from "./dom.js";
import { hasSpaceBefore } from "./tokens.js";

export class Words {
  cursor = 0;
  #nodes = [];

  constructor(box) {
    this.box = box;
  }

  show({ id, plan, marks }) {
    this.#nodes = plan.map((piece, index) => {
      const className = marks.includes(index) ? "word mark" : "word";
      const node = element("span", { id: `word-${id}-${index}`, className }, piece.text);
      node.setAttribute("role", "option");
      node.dataset.index = index;
      return node;
    });
    // Inline text, not boxes, so that the browser orders right-to-left words and wraps lines as it would anywhere.
    const spaced = this.#nodes.flatMap((node, index) => (hasSpaceBefore(plan, index) ? [" ", node] : node));
    this.box.replaceChildren(...spaced);
    this.moveTo(0);
  }

  strike(kept) {
    const keep = new Set(kept);
    this.#nodes.forEach((node, index) => node.setAttribute("aria-selected", !keep.has(index)));
  }

  /** Give the class `name` to these words and to no others. */
  highlight(name, indices) {
    const chosen = new Set(indices);
    this.#nodes.forEach((node, index) => node.classList.toggle(name, chosen.has(index)));
  }

  moveTo(index) {
    this.cursor = Math.max(0, Math.min(index, this.#nodes.length - 1));
    this.highlight("cursor", [this.cursor]);
    this.box.setAttribute("aria-activedescendant", this.#nodes[this.cursor].id);
  }

  reveal() {
    this.#nodes[this.cursor].scrollIntoView({ block: "nearest" });
  }

  /** The word beside the cursor on the screen: 1 is to the right. */
  sideways(direction) {
    return this.cursor + (getComputedStyle(this.box).direction === "rtl" ? -direction : direction);
  }

  /** The nearest word on the line below the cursor (1) or above it (-1). */
  vertically(direction) {
    const boxes = this.#nodes.map((node) => node.getClientRects()[0]);
    const from = boxes[this.cursor];
    const distance = (index) => {
      const down = (boxes[index].top - from.top) * direction;
      const across = Math.abs(boxes[index].left + boxes[index].right - from.left - from.right);
      return down < from.height / 2 ? Infinity : Math.round(down / from.height) * 1e5 + across;
    };
    return boxes.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), this.cursor);
  }
}
