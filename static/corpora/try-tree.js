// Draws a dependency parse: the words in a row, and a labelled arc from each head to its dependant.

const [LEVEL, GAP, MARGIN, NARROWEST] = [22, 14, 12, 44];

function add(parent, name, attributes = {}, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

/** Each arc rises one level above the highest of those under it. */
function stackArcs(heads) {
  const arcs = heads
    .map((head, token) => ({ head, token, left: Math.min(head, token), right: Math.max(head, token), level: 1 }))
    .filter((arc) => arc.left < arc.right)
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  arcs.forEach((arc, position) => {
    for (const lower of arcs.slice(0, position)) {
      if (lower.left < arc.right && arc.left < lower.right) arc.level = Math.max(arc.level, lower.level + 1);
    }
  });
  return arcs;
}

/** Add the drawing to `parent`, which must be on show: the words are measured. Those not `kept` are struck through. */
export function drawTree(parent, { printed, parse }, kept) {
  const words = printed.map((text) => text.trim());
  const frame = Object.assign(document.createElement("div"), { className: "tree", tabIndex: 0, role: "img" });
  const inWords = (head, token) => `${words[token]}: ${head === token ? "root" : `${parse.relations[token]} of ${words[head]}`}`;
  frame.ariaLabel = parse.heads.map(inWords).join("; ");
  const svg = add(parent.appendChild(frame), "svg");
  const arcs = stackArcs(parse.heads);
  const base = MARGIN + LEVEL * Math.max(0, ...arcs.map((arc) => arc.level));
  const kind = (token) => (kept.includes(token) ? "" : "deleted");
  const labels = words.map((word, token) => add(svg, "text", { y: base + 20, class: `word ${kind(token)}` }, word));
  let edge = 0;
  const centres = labels.map((label) => {
    const width = Math.max(NARROWEST, label.getComputedTextLength()) + GAP;
    edge += width;
    return edge - width / 2;
  });
  labels.forEach((label, token) => {
    label.setAttribute("x", centres[token]);
    add(svg, "text", { x: centres[token], y: base + 36 }, parse.pos[token]);
  });
  for (const { head, token, level } of arcs) {
    const side = Math.sign(token - head);
    const [from, to, top] = [centres[head] + 5 * side, centres[token], base - level * LEVEL];
    const d = `M${from} ${base}V${top + 8}q0 -8 ${8 * side} -8H${to - 8 * side}q${8 * side} 0 ${8 * side} 8V${base}`;
    add(svg, "path", { d: `${d}m-3 -5l3 5l3 -5`, class: kind(token) });
    add(svg, "text", { x: (from + to) / 2, y: top - 3 }, parse.relations[token]);
  }
  svg.setAttribute("width", edge);
  svg.setAttribute("height", base + 44);
}
