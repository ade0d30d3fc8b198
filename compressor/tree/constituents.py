"""Project a phrase-structure tree from a dependency parse: each word with dependants heads one flat phrase."""

from dataclasses import dataclass, field

from compressor.parsing import ParsedSentence

WORD = "WORD"
PHRASES = {
    **dict.fromkeys(["NOUN", "PROPN", "PRON", "DET"], "NP"),
    **dict.fromkeys(["NUM", "SYM"], "QP"),
    **dict.fromkeys(["ADP", "SCONJ"], "PP"),
    "ADJ": "ADJP",
    "ADV": "ADVP",
}


@dataclass(eq=False)
class Constituent:
    """Words `start` to `end` - 1, headed by the word at `head`."""

    label: str
    head: int
    start: int
    end: int
    parent: "Constituent | None" = field(default=None, repr=False)

    def __len__(self) -> int:
        return self.end - self.start


def project(sentence: ParsedSentence) -> list[dict[str, Constituent]]:
    """For each word, the constituents that begin at it by name, from the word itself up to the largest.

    A label that repeats at one word takes a prime (NP, NP'), so that a name picks out one constituent.
    """
    heads = _without_crossings(sentence)
    words = [Constituent(WORD, index, index, index + 1) for index in range(len(sentence))]
    phrases = {head: Constituent(_label(sentence, head), head, head, head + 1) for head in set(heads)}
    for word in words:
        node = word
        for head in _path_to_root(heads, word.head):
            if phrase := phrases.get(head):
                phrase.start, phrase.end = min(phrase.start, word.start), max(phrase.end, word.end)
                node.parent, node = phrase, phrase
    return [_beginning_at(word) for word in words]


def _beginning_at(word: Constituent) -> dict[str, Constituent]:
    named: dict[str, Constituent] = {}
    node: Constituent | None = word
    while node and node.start == word.start:
        name = node.label
        while name in named:
            name += "'"
        named[name], node = node, node.parent
    return named


def _path_to_root(heads: list[int], index: int) -> list[int]:
    path = [index]
    while heads[path[-1]] != path[-1]:
        path.append(heads[path[-1]])
    return path


def _without_crossings(sentence: ParsedSentence) -> list[int]:
    """Lift each arc that spans a word outside its head's subtree, since a phrase must be contiguous."""
    heads = list(sentence.heads)
    while True:
        above = [set(_path_to_root(heads, index)) for index in range(len(heads))]
        crossing = [
            index
            for index, head in enumerate(heads)
            if any(head not in above[between] for between in range(min(index, head) + 1, max(index, head)))
        ]
        if not crossing:
            return heads
        shortest = min(crossing, key=lambda index: abs(heads[index] - index))
        heads[shortest] = heads[heads[shortest]]


def _label(sentence: ParsedSentence, head: int) -> str:
    if sentence.deps[head] in ("prep", "agent", "dative"):
        return "PP"
    if sentence.pos[head] not in ("VERB", "AUX"):
        return PHRASES.get(sentence.pos[head], "X")
    below = {sentence.deps[child] for child in sentence.children[head]}
    if "mark" in below or sentence.deps[head] == "relcl":
        return "SBAR"
    return "S" if below & {"nsubj", "nsubjpass", "csubj", "expl"} else "VP"
