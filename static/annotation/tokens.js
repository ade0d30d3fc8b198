// A compression is the ascending indices of the tokens that it keeps.

import { printKept } from "../compressor/print.js";
import { element } from "./dom.js";

export const everyToken = (sentence) => sentence.plan.map((_, index) => index);

export const sameTokens = (first, second) => String(first) === String(second);

export function range(from, to) {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => Math.min(from, to) + step);
}

/** `kept` with the tokens at `indices` deleted, or put back. */
export function change(kept, indices, deleting) {
  const chosen = new Set(indices);
  const others = kept.filter((index) => !chosen.has(index));
  return deleting ? others : [...others, ...chosen].sort((a, b) => a - b);
}

export function hasSpaceBefore(plan, index) {
  return index > 0 && !(plan[index - 1].tight_after || plan[index].tight_before || plan[index].joined);
}

/** The whole sentence as nodes, with each run of deleted words in a <del>. */
export function struck(sentence, kept) {
  const keep = new Set(kept ?? everyToken(sentence));
  const nodes = [];
  sentence.plan.forEach((piece, index) => {
    const space = hasSpaceBefore(sentence.plan, index) ? " " : "";
    if (keep.has(index)) nodes.push(space + piece.text);
    else if (index > 0 && !keep.has(index - 1)) nodes.at(-1).append(space + piece.text);
    else nodes.push(space, element("del", {}, piece.text));
  });
  return nodes;
}

export const printed = (sentence, kept) => printKept(sentence.plan, kept);
