"""The careful rules for punctuation."""

from bisect import bisect
from collections.abc import Iterator, Set
from itertools import pairwise
from typing import NamedTuple

from compressor.languages.english.tokenising import TITLES
from compressor.parsing import ParsedSentence
from compressor.punctuation import BRACKETS, DASHES, is_dash, is_mark, is_stop, pairs, sides
from compressor.rules.clauses import Clause, Finding, needs, rule, together
from compressor.rules.syntax import SUBJECTS, dependants, is_verb, words_below

_SEPARATORS = DASHES | {",", ";", ":"}
_NEVER_SET_OFF = SUBJECTS | {"ROOT", "dobj", "pobj", "attr", "acomp", "aux", "auxpass", "det", "cc", "mark", "conj"}
_CLOSED_IN_FRONT = frozenset({"advcl", "ccomp", "npadvmod", "intj", "dep", "nmod", "amod"})
_ALWAYS_SET_OFF = frozenset({"appos", "relcl", "parataxis", "acl"})
# Marks further apart than this are not kept from meeting: each would need all the phrases between them to go.
_NEAR_MARKS = 5
_SHORT_QUOTATION = 7


class _Boundary(NamedTuple):
    """From the words on either side of a mark, the paths up the tree to just below the word where they meet."""

    mark: int
    meeting: int
    left: list[int]
    right: list[int]


@rule("pair", "Quotes and brackets stay in pairs, around at least one word.")
def pair(s: ParsedSentence) -> Iterator[Finding]:
    for left, right in pairs(s.tokens):
        yield left, [*together(left, right), needs(left, *_words_between(s, left, right))]


@rule("unpaired", "A quote or bracket whose partner is in another sentence goes.")
def unpaired(s: ParsedSentence) -> Iterator[Finding]:
    paired = {index for both in pairs(s.tokens) for index in both}
    for index in sides(s.tokens):
        if index not in paired:
            possessive = s.words[index] == "'" and index and s.words[index - 1][-1] in "sSn"
            yield index, together(index, index - 1) if possessive else [(~index,)]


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
    for boundary in _boundaries(s):
        yield boundary.mark, _set_off(s, boundary)


@rule("pause", "A comma, semicolon or dash stays while the phrases on both sides of it do.")
def pause(s: ParsedSentence) -> Iterator[Finding]:
    for boundary in _boundaries(s):
        mark, meeting, left, _ = boundary
        asides = {head: opener for head in left if (opener := _opener(s, head)) is not None and opener != head}
        clauses = _between_phrases(s, boundary, asides.keys())
        # An aside that is opened before its verb is closed again, by this mark or a later one.
        if closers := [each for each in _separators(s) if mark <= each < meeting]:
            clauses += [(~head, ~opener, ~meeting, *closers) for head, opener in asides.items()]
        if clauses:
            yield mark, clauses


def _between_phrases(s: ParsedSentence, boundary: _Boundary, asides: Set[int]) -> list[Clause]:
    """`asides` are those that the mark closes. It goes with them, unless what follows must be set off too."""
    mark, meeting, left, right = boundary
    is_fronted = mark < meeting and left and s.deps[left[-1]] not in _NEVER_SET_OFF
    phrase = ((left if is_fronted else right) or [meeting])[-1]
    is_adjective = phrase < meeting and s.deps[phrase] == "amod"
    if phrase == meeting or s.deps[phrase] in _NEVER_SET_OFF or is_adjective or (right and s.deps[right[0]] == "cc"):
        return []
    is_clause = dependants(s, phrase, SUBJECTS) and not dependants(s, phrase, ("mark",))
    if not (asides <= {phrase} or is_clause or s.deps[phrase] in _ALWAYS_SET_OFF):
        return []
    # A phrase before its verb needs no opening mark once all before it has gone.
    earlier = left[-1:] if phrase in right and mark < meeting else []
    return [(*(~word for word in (phrase, meeting, *earlier)), mark)]


@rule("opening", "The output does not begin with a comma, colon, dash or stop.")
def opening(s: ParsedSentence) -> Iterator[Finding]:
    words = _words_between(s, -1, len(s))
    for mark in _separators(s) if words else ():
        yield mark, [needs(mark, *words[: bisect(words, mark)])]


@rule("closing", "The output does not end on a comma, colon or dash, with or without a stop after it.")
def closing(s: ParsedSentence) -> Iterator[Finding]:
    for mark in _separators(s):
        if not is_stop(s.words[mark]) and (later := _words_between(s, mark, len(s))):
            yield mark, [needs(mark, *later)]


@rule("dashes", "An aside keeps the dashes or brackets that set it off from the rest.")
def dashes(s: ParsedSentence) -> Iterator[Finding]:
    found = [index for index in range(len(s)) if is_dash(s.tokens, index)]
    if len(found) == 2 and (after := _tops(s, found[1], len(s))) and _words_between(s, -1, found[0]):
        first, second = found
        inside = [needs(word, first) for word in (second, *_tops(s, first, second))]
        yield first, [*inside, *((~first, ~word, second) for word in after)]
    elif len(found) == 1:
        [dash] = found
        for word in _tops(s, dash, len(s)):
            if s.heads[word] < dash and s.deps[word] not in _NEVER_SET_OFF:
                yield dash, [(~word, ~s.heads[word], dash)]
    for left, right in pairs(s.tokens):
        if s.words[left] in BRACKETS and (_words_between(s, -1, left) or _words_between(s, right, len(s))):
            yield left, [needs(word, left) for word in _words_between(s, left, right)]


@rule("quotation", "Quoted words keep their marks inside a sentence, and a short quotation stays whole or goes whole.")
def quotation(s: ParsedSentence) -> Iterator[Finding]:
    for left, right in pairs(s.tokens):
        if s.words[left] in BRACKETS:
            continue
        inside = _words_between(s, left, right)
        tops = [word for word in inside if not left < s.heads[word] < right]
        clauses: list[Clause] = [(~word, ~s.heads[word], left) for word in tops]
        if len(inside) <= _SHORT_QUOTATION and not any(is_verb(s, word) for word in inside):
            clauses += [clause for pair in pairwise(inside) for clause in together(*pair)]
        yield left, clauses


@rule("sentence_break", "Where a row holds two sentences and some of each stays, so does the stop between them.")
def sentence_break(s: ParsedSentence) -> Iterator[Finding]:
    for stop in sentence_breaks(s):
        before, later = _tops(s, -1, stop), _words_between(s, stop, len(s))
        clauses = [(~left, ~right, stop) for left in before for right in _tops(s, stop, len(s))]
        # Only the output's first word gets a capital, so the second sentence must open with a word that has one.
        small = [index for index in later if s.words[index].islower()]
        yield stop, clauses + [(~stop, ~word, *later[: later.index(word)]) for word in small]


def sentence_breaks(s: ParsedSentence) -> list[int]:
    """The stops that have words before them, and a capital after. Some corpora leave such a stop on its word."""
    words = _words_between(s, -1, len(s))
    return [
        index
        for index, word in enumerate(s.words)
        if word in (".", "?", "!") or (word[-1] in ".?!" and _ends_sentence(s, index))
        if 0 < bisect(words, index) < len(words) and s.words[words[bisect(words, index)]][0].isupper()
    ]


def _ends_sentence(s: ParsedSentence, index: int) -> bool:
    stem = s.words[index][:-1]
    before_quote = s.words[index + 1 : index + 2] == ('"',)
    return stem.isalpha() and (before_quote or (stem.islower() and s.words[index] not in TITLES))


def _tops(s: ParsedSentence, left: int, right: int) -> list[int]:
    """The words between two marks that hang on no other word there, or that could stay without it."""
    inside = _words_between(s, left, right)
    return [word for word in inside if not left < s.heads[word] < right or s.deps[word] in ("ROOT", "ccomp", "conj")]


@rule("separator", "A comma, colon or dash needs words after it, with no other such mark next to it.")
def separator(s: ParsedSentence) -> Iterator[Finding]:
    marks = _separators(s)
    for position, mark in enumerate(marks):
        if not _words_between(s, mark, len(s)):
            continue
        nearby = [other for other in marks[position + 1 : position + 1 + _NEAR_MARKS] if other > mark + 1]
        clauses = [needs(mark, *_words_between(s, mark, len(s)))]
        yield mark, clauses + [(~mark, ~other, *_words_between(s, mark, other)) for other in nearby]


def _separators(s: ParsedSentence) -> list[int]:
    return [index for index, word in enumerate(s.words) if word in _SEPARATORS or is_stop(word)]


def _words_between(s: ParsedSentence, left: int, right: int) -> list[int]:
    return [index for index in range(left + 1, right) if not is_mark(s.words[index])]


def _boundaries(s: ParsedSentence) -> Iterator[_Boundary]:
    words = _words_between(s, -1, len(s))
    for mark in sorted(set(_separators(s)) - set(sentence_breaks(s))):
        if 0 < (place := bisect(words, mark)) < len(words):
            left, right = ([word, *s.ancestors(word)] for word in words[place - 1 : place + 1])
            meeting = next(index for index in left if index in right)
            yield _Boundary(mark, meeting, left[: left.index(meeting)], right[: right.index(meeting)])


def _set_off(s: ParsedSentence, boundary: _Boundary) -> list[Clause]:
    """Tie a mark to the phrases that it closes or opens."""
    mark, meeting, left, right = boundary
    left_side, right_side = (left or [meeting])[-1], (right or [meeting])[-1]
    if s.deps[right_side] == "cc" and right:
        return [needs(mark, right_side)]
    if s.deps[right_side] == "conj" and right:
        return [needs(mark, right_side), (~meeting, ~right_side, mark)]
    closed = {head: opener for head in left if (opener := _opener(s, head)) is not None}
    opened = [right_side] if right and _opens_aside(s, right_side, mark) else []
    owners = [*closed.values(), *opened]
    clauses = [needs(mark, *owners)] if owners else [needs(mark, left_side), needs(mark, right_side)]
    if closed:
        clauses.append(needs(mark, *closed, *opened))
    clauses.append(needs(mark, meeting))
    for head, opener in closed.items():
        if opener != head or s.deps[head] in _CLOSED_IN_FRONT:
            clauses.append((~head, ~opener, ~s.heads[head], ~right_side, mark))
    return clauses + [(~head, ~meeting, mark) for head in opened if s.deps[head] in _ALWAYS_SET_OFF]


def _opener(s: ParsedSentence, head: int) -> int | None:
    """The mark that opens an aside; or its own head, if it stands in front of its clause; or None for no aside."""
    if s.deps[head] in _NEVER_SET_OFF:
        return None
    for index in reversed(range(min(words_below(s, head), default=head))):
        if s.words[index] in _SEPARATORS:
            follows_clause = head < s.heads[head] and s.subtree(s.heads[head])[0] >= index
            return head if follows_clause else index
        if not is_mark(s.words[index]):
            return head if head < s.heads[head] and s.deps[index] in ("cc", "mark") else None
    return head


def _opens_aside(s: ParsedSentence, head: int, mark: int) -> bool:
    """Whether the mark opens this phrase: one that follows its head, or that a second mark closes."""
    words = words_below(s, head)
    if s.deps[head] in _NEVER_SET_OFF or words[0] < mark:
        return False
    return head > s.heads[head] or not _SEPARATORS.isdisjoint(s.words[words[-1] + 1 : words[-1] + 2])
