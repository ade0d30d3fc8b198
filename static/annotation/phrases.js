import { range } from "./tokens.js";

const COMMAS = new Set([",", "--", "–", "—", "،", "，", "、"]);

/** The tokens that go when the phrase at `index` is deleted, with the marks that only set it off. */
export function phraseAt(sentence, index) {
  const core = sentence.heads ? subtree(sentence.heads, index) : betweenMarks(sentence, index);
  const pair = sentence.pairs.find((ends) => ends.includes(index));
  const phrase = withPairs(sentence, pair ? range(...pair) : core);
  return sentence.marks.includes(index) && !pair ? phrase : withCommas(sentence, phrase);
}

function subtree(heads, top) {
  const found = [top];
  for (const member of found) {
    heads.forEach((head, index) => head === member && index !== member && found.push(index));
  }
  return found.sort((a, b) => a - b);
}

/** With no parse, the best guess at a phrase is the run of words from one punctuation mark to the next. */
function betweenMarks({ marks, plan }, index) {
  if (marks.includes(index)) return [index];
  const before = marks.findLast((mark) => mark < index) ?? -1;
  const after = marks.find((mark) => mark > index) ?? plan.length;
  return range(before + 1, after - 1);
}

/** Quotes and brackets go together, and only if nothing is left between them. */
function withPairs({ pairs, marks }, phrase) {
  const chosen = new Set(phrase);
  for (const [open, close] of pairs) {
    const inside = range(open, close);
    const words = inside.filter((index) => !marks.includes(index));
    const emptied = words.length ? words.every((index) => chosen.has(index)) : chosen.has(open);
    if (emptied) inside.forEach((index) => chosen.add(index));
    else [open, close].forEach((index) => chosen.delete(index));
  }
  return chosen.size ? [...chosen].sort((a, b) => a - b) : phrase;
}

function withCommas({ plan, marks }, phrase) {
  const isComma = (index) => COMMAS.has(plan[index]?.text);
  const [first, last] = [phrase[0], phrase.at(-1)];
  const before = isComma(first) ? first : first - 1;
  const after = isComma(last) ? last : last + 1;
  const opens = isComma(before) || first === 0;
  const closes = isComma(after) || plan.every((_, index) => index <= last || marks.includes(index));
  if (!opens || !closes) return phrase;
  return [...new Set([before, ...phrase, after])].filter((index) => phrase.includes(index) || isComma(index));
}
