// Things that an annotator may have overlooked. They never stop an answer.

/** Each hint has its `text` and the `tokens` that it is about. */
export function hintsFor(sentence, kept) {
  const keep = new Set(kept);
  return keep.size ? [...negations(sentence, keep), ...verbs(sentence, keep), ...openMarks(sentence, keep)] : [];
}

function negations({ negations, heads, plan }, keep) {
  // A negation that goes along with what it negates changes nothing.
  const dropped = negations.filter((index) => !keep.has(index) && (!heads || keep.has(heads[index])));
  return dropped.map((index) => ({
    text: `“${plan[index].text}” is deleted: does it still mean the same?`,
    tokens: [index],
  }));
}

function verbs({ verbs }, keep) {
  return verbs?.length && !verbs.some((index) => keep.has(index)) ? [{ text: "No verb is left.", tokens: [] }] : [];
}

function openMarks({ pairs, plan }, keep) {
  const broken = pairs.filter(([open, close]) => keep.has(open) !== keep.has(close));
  return broken.map(([open, close]) => {
    const kind = "([{（".includes(plan[open].text) ? "bracket" : "quotation";
    const fault = keep.has(open) ? "is left open" : "is closed but never opened";
    return { text: `A ${kind} ${fault}.`, tokens: [open, close] };
  });
}
