"""The careful rules for punctuation."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from compressor.languages.english.grammar import REPORTING_VERBS
from compressor.parsing import ParsedSentence
from compressor.punctuation import BRACKETS, is_dash, is_mark, is_stop, pairs, sides
from compressor.rules.boundaries import (
    NEVER_SET_OFF,
    between_commas,
    boundaries,
    held_apart,
    sentence_breaks,
    separators,
    set_off,
    tops_between,
    words_between,
)
from compressor.rules.clauses import Clause, Finding, all_together, needs, rule, together
from compressor.rules.syntax import is_order, is_verb, labelled

# Marks further apart than this are not kept from meeting: each would need all the phrases between them to go.
_NEAR_MARKS = 5
_SHORT_QUOTATION = 7


@rule("pair", "Quotes and brackets stay in pairs, around at least one word.")
def pair(s: ParsedSentence) -> Iterator[Finding]:
    for left, right in pairs(s.tokens):
        yield left, [*together(left, right), needs(left, *words_between(s, left, right))]


@rule("unpaired", "A quote or bracket whose partner is in another sentence goes.")
def unpaired(s: ParsedSentence) -> Iterator[Finding]:
    paired = {index for both in pairs(s.tokens) for index in both}
    for index in sides(s.tokens):
        if index not in paired:
            possessive = s.words[index] == "'" and index and s.words[index - 1][-1] in "sSn"
            yield index, together(index, index - 1) if possessive or _closes_word(s, index) else [(~index,)]


def _closes_word(s: ParsedSentence, index: int) -> bool:
    """The tokeniser cuts the last bracket off "person(s)"."""
    before = s.words[index - 1] if index else ""
    return any(s.words[index] == end and before.count(start) > before.count(end) for start, end in BRACKETS.items())


@rule("full_stop", "The mark that ends the sentence stays.")
def full_stop(s: ParsedSentence) -> Iterator[Finding]:
    for index in reversed(range(len(s))):
        if not is_mark(s.words[index]):
            return
        if is_stop(s.words[index]):
            yield index, [(index,)]
            return


@rule("comma", "A comma or dash stays or goes with the phrase that it sets off.")
def comma(s: ParsedSentence) -> Iterator[Finding]:
    for boundary in boundaries(s):
        yield boundary.mark, set_off(s, boundary)


@rule("pause", "A comma, semicolon or dash stays while the phrases on both sides of it do.")
def pause(s: ParsedSentence) -> Iterator[Finding]:
    for boundary in boundaries(s):
        if clauses := held_apart(s, boundary):
            yield boundary.mark, clauses
    yield from between_commas(s)
    for verb in labelled(s, ("conj", "dep")):  # "Run it, then restart", wherever the parser hangs the "then".
        first = s.heads[verb]
        marks = [mark for mark in separators(s) if first < mark < verb] if is_order(s, verb) else []
        if marks and "cc" not in s.deps[first:verb]:
            yield marks[-1], [(~first, ~verb, *marks)]
    if s.words.count(":") == 1:
        colon = s.words.index(":")
        before, after = _tops(s, -1, colon), _tops(s, colon, len(s))
        yield colon, [(~left, ~right, colon) for left in before for right in after]


@rule("opening", "The output does not begin with a comma, colon, dash or stop.")
def opening(s: ParsedSentence) -> Iterator[Finding]:
    words = words_between(s, -1, len(s))
    for mark in separators(s) if words else ():
        yield mark, [needs(mark, *words[: bisect(words, mark)])]


@rule("closing", "The output does not end on a comma, colon or dash, with or without a stop after it.")
def closing(s: ParsedSentence) -> Iterator[Finding]:
    for mark in separators(s):
        if not is_stop(s.words[mark]) and (later := words_between(s, mark, len(s))):
            yield mark, [needs(mark, *later)]


@rule("dashes", "An aside keeps the dashes or brackets that set it off from the rest.")
def dashes(s: ParsedSentence) -> Iterator[Finding]:
    found = [index for index in range(len(s)) if is_dash(s.tokens, index)]
    if len(found) == 2 and (after := _tops(s, found[1], len(s))) and words_between(s, -1, found[0]):
        first, second = found
        inside = [needs(word, first) for word in (second, *_tops(s, first, second))]
        yield first, [*inside, *((~first, ~word, second) for word in after)]
    elif len(found) == 1:
        [dash] = found
        for word in _tops(s, dash, len(s)):
            if s.heads[word] < dash and s.deps[word] not in NEVER_SET_OFF:
                yield dash, [(~word, ~s.heads[word], dash)]
    for left, right in pairs(s.tokens):
        if s.words[left] in BRACKETS and (words_between(s, -1, left) or words_between(s, right, len(s))):
            yield left, [needs(word, left) for word in words_between(s, left, right)]
            yield from _commas_in_brackets(s, left, right)


def _commas_in_brackets(s: ParsedSentence, left: int, right: int) -> Iterator[Finding]:
    """A bracket does not open with a comma. Around other brackets, this would make the search too wide."""
    if not BRACKETS.keys().isdisjoint(s.words[left + 1 : right]):
        return
    for mark in range(left + 1, right):
        if s.words[mark] == "," and (earlier := words_between(s, left, mark)):
            yield mark, [needs(mark, *earlier)]


@rule("quotation", "Quoted words keep their marks inside a sentence, and a short quotation stays whole or goes whole.")
def quotation(s: ParsedSentence) -> Iterator[Finding]:
    quotes = [(left, right) for left, right in pairs(s.tokens) if s.words[left] not in BRACKETS]
    for (_, end), (start, _) in pairwise(quotes):
        if frame := words_between(s, end, start):  # "It is," he said, "too late."
            yield end, [(~end, ~start, *frame)]
    for left, right in quotes:
        inside, tops = words_between(s, left, right), tops_between(s, left, right)
        clauses: list[Clause] = [(~word, ~s.heads[word], left) for word in tops]
        if len(inside) <= _SHORT_QUOTATION and not any(is_verb(s, word) for word in inside):
            clauses += all_together(inside)
        for verb in {s.heads[word] for word in tops if s.heads[word] > right}:
            if s.lemmas[verb] in REPORTING_VERBS:
                clauses.append(needs(verb, *inside))  # "Too late," he said.
        if s.words[right - 1] == ",":
            clauses += [(~right, ~word, right - 1) for word in words_between(s, right, len(s))[:1]]
        yield left, clauses


@rule("sentence_break", "Where a row holds two sentences and some of each stays, so does the stop between them.")
def sentence_break(s: ParsedSentence) -> Iterator[Finding]:
    for stop in sentence_breaks(s):
        before, later = _tops(s, -1, stop), words_between(s, stop, len(s))
        clauses = [(~left, ~right, stop) for left in before for right in _tops(s, stop, len(s))]
        # Only the output's first word gets a capital, so the second sentence must open with a word that has one.
        small = [index for index in later if s.words[index].islower()]
        yield stop, clauses + [(~stop, ~word, *later[: later.index(word)]) for word in small]


def _tops(s: ParsedSentence, left: int, right: int) -> list[int]:
    """The words between two marks that hang on no other word there, or that could stay without it."""
    inside = words_between(s, left, right)
    return [word for word in inside if not left < s.heads[word] < right or s.deps[word] in ("ROOT", "ccomp", "conj")]


@rule("separator", "A comma, colon or dash needs words after it, with no other such mark next to it.")
def separator(s: ParsedSentence) -> Iterator[Finding]:
    marks = separators(s)
    for position, mark in enumerate(marks):
        if not words_between(s, mark, len(s)):
            continue
        nearby = [other for other in marks[position + 1 : position + 1 + _NEAR_MARKS] if other > mark + 1]
        clauses = [needs(mark, *words_between(s, mark, len(s)))]
        yield mark, clauses + [(~mark, ~other, *words_between(s, mark, other)) for other in nearby]
