"""The careful rules that keep phrases grammatical."""

from collections.abc import Iterator

from compressor.languages.english.grammar import (
    CORRELATIVES,
    FIXED_PHRASES,
    SELECTED_PREPOSITIONS,
)
from compressor.parsing import ParsedSentence
from compressor.rules.clauses import Finding, all_together, needs, rule, together
from compressor.rules.cues import find
from compressor.rules.lists import coordination as coordination
from compressor.rules.syntax import (
    labelled,
    partitive_object,
    prepositional_object,
)

_CORRELATIVE_REACH = 8
_BEFORE_CLAUSES = ("punct", "cc", "mark")


@rule("article", "A singular noun or a name keeps its article, and a time its “next” or “last”.")
def article(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("det", "poss")):
        noun = s.heads[index]
        role = s.deps[noun] == "appos" and s.words[index].lower() == "the"  # "Smith, mayor of Leeds"
        if s.tags[noun] in ("NN", "NNP", "NNPS") and s.pos[index] in ("DET", "PRON") and not role:
            yield index, [needs(noun, index)]
    for noun in labelled(s, ("npadvmod",)):
        if noun and s.words[noun - 1].lower() in ("next", "last") and s.heads[noun - 1] == noun:
            yield noun - 1, [needs(noun, noun - 1)]


@rule("preposition", "A word keeps the preposition that completes it, as in “deal with” and “a number of”.")
def preposition(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("prep",)):
        head = s.heads[index]
        selected = s.pos[head] == "VERB" and index == head + 1 and s.words[index] in SELECTED_PREPOSITIONS
        if (selected or s.lemmas[head] == "be") and prepositional_object(s, head) == index:
            yield index, [needs(head, index)]
        elif index == head + 1 and (noun := partitive_object(s, head)) is not None:
            yield index, [needs(head, index) if s.pos[head] == "NOUN" else (~head, ~noun, index)]


@rule("correlative", "The two halves of “such … as”, “either … or” or “more … than” stay together.")
def correlative(s: ParsedSentence) -> Iterator[Finding]:
    lowered = s.lowered
    for index, word in enumerate(lowered):
        if word == "than":
            earlier = range(index - 1, max(-1, index - _CORRELATIVE_REACH), -1)
            first = next((i for i in earlier if s.tags[i] in ("JJR", "RBR") or lowered[i] in ("rather", "other")), None)
            if first is not None:
                yield index, together(index, first) if first == index - 1 else [needs(index, first)]
        elif word in CORRELATIVES and s.deps[index] not in ("mark", "det") and (word, s.deps[index]) != ("as", "prep"):
            following = lowered[index + 1 : index + _CORRELATIVE_REACH]
            if CORRELATIVES[word] in following:
                second = index + 1 + following.index(CORRELATIVES[word])
                yield index, together(index, second) if lowered[second] == "as" else [needs(index, second)]


@rule("fixed_phrase", "A fixed phrase such as “as well as” or “rather than” stays whole or goes whole.")
def fixed_phrase(s: ParsedSentence) -> Iterator[Finding]:
    for cue in find(s, FIXED_PHRASES):
        yield cue[0], all_together(cue)
    yield from _proportions(s)


def _proportions(s: ParsedSentence) -> Iterator[Finding]:
    """ "The harder you push, the faster it spins"."""
    halves = [
        index
        for index, word in enumerate(s.lowered[:-1])
        if word == "the" and s.tags[index + 1] in ("JJR", "RBR") and (not index or s.deps[index - 1] in _BEFORE_CLAUSES)
    ]
    if len(halves) == 2 and s.words[halves[1] - 1] == ",":
        articles = [index + 2 for index in halves if s.lowered[index + 2 : index + 3] == ("the",)]
        yield halves[0], all_together(sorted({*halves, *(index + 1 for index in halves), halves[1] - 1, *articles}))
