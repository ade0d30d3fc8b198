"""What a comma or a dash stands between, in the tree."""

from bisect import bisect
from collections.abc import Iterator, Set
from itertools import pairwise
from typing import NamedTuple

from compressor.languages.english.tokenising import TITLES
from compressor.parsing import ParsedSentence
from compressor.punctuation import DASHES, is_mark, is_stop
from compressor.rules.clauses import Clause, needs
from compressor.rules.syntax import SUBJECTS, dependants, is_verb, words_below

_SEPARATORS = DASHES | {",", ";", ":"}
NEVER_SET_OFF = SUBJECTS | {"ROOT", "dobj", "pobj", "attr", "acomp", "aux", "auxpass", "det", "cc", "mark", "conj"}
_CLOSED_IN_FRONT = frozenset({"advcl", "ccomp", "npadvmod", "intj", "dep", "nmod", "amod"})
_ALWAYS_SET_OFF = frozenset({"appos", "relcl", "parataxis", "acl"})
_ASIDES = _ALWAYS_SET_OFF | {"advmod", "advcl", "prep", "npadvmod", "intj"}
_NEVER_LAST = frozenset({"cc", "mark", "aux", "auxpass", "det"})


class Boundary(NamedTuple):
    """From the words on either side of a mark, the paths up the tree to just below the word where they meet."""

    mark: int
    meeting: int
    left: list[int]
    right: list[int]


def boundaries(s: ParsedSentence) -> Iterator[Boundary]:
    words = words_between(s, -1, len(s))
    for mark in sorted(set(separators(s)) - set(sentence_breaks(s))):
        if 0 < (place := bisect(words, mark)) < len(words):
            left, right = ([word, *s.ancestors(word)] for word in words[place - 1 : place + 1])
            meeting = next(index for index in left if index in right)
            yield Boundary(mark, meeting, left[: left.index(meeting)], right[: right.index(meeting)])


def sentence_breaks(s: ParsedSentence) -> list[int]:
    """The stops that have words before them, and a capital after. Some corpora leave such a stop on its word."""
    words = words_between(s, -1, len(s))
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


def separators(s: ParsedSentence) -> list[int]:
    return [index for index, word in enumerate(s.words) if word in _SEPARATORS or is_stop(word)]


def words_between(s: ParsedSentence, left: int, right: int) -> list[int]:
    return [index for index in range(left + 1, right) if not is_mark(s.words[index])]


def tops_between(s: ParsedSentence, left: int, right: int) -> list[int]:
    """The words between two marks that hang on a word outside them."""
    return [word for word in words_between(s, left, right) if not left < s.heads[word] < right]


def set_off(s: ParsedSentence, boundary: Boundary) -> list[Clause]:
    """Tie a mark to the phrases that it closes or opens."""
    mark, meeting, left, right = boundary
    left_side, right_side = (left or [meeting])[-1], (right or [meeting])[-1]
    if s.deps[right_side] == "cc" and right:
        # "Jo, the mayor, and Al left" has no comma without its aside.
        asides = [opener for head in left if s.deps[head] in _ALWAYS_SET_OFF and (opener := _opener(s, head))]
        return [needs(mark, right_side), *([needs(mark, *asides)] if asides and not is_verb(s, meeting) else [])]
    if left and right and right_side < meeting and s.deps[left_side] == "amod":
        return [needs(mark, left_side), needs(mark, right_side)]  # "A cheap, stable, open system"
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


def held_apart(s: ParsedSentence, boundary: Boundary) -> list[Clause]:
    """Keep a mark while the phrases that it parts do."""
    mark, meeting, left, _ = boundary
    asides = {head: opener for head in left if (opener := _opener(s, head)) is not None and opener != head}
    clauses = _between_phrases(s, boundary, asides.keys())
    # An aside that is opened before its verb is closed again, by this mark or a later one.
    verb = s.heads[meeting] if s.deps[meeting] in SUBJECTS else meeting
    if asides and (closers := [each for each in separators(s) if mark <= each < verb]):
        clauses += [(~head, ~opener, ~verb, *closers) for head, opener in asides.items()]
    return clauses


def between_commas(s: ParsedSentence) -> Iterator[tuple[int, list[Clause]]]:
    """ "It is, apparently, too hot" has both its commas or neither, wherever the parser hangs the aside."""
    for first, second in pairwise(index for index, word in enumerate(s.words[:-1]) if word == "," and index):
        tops = tops_between(s, first, second)
        if len(tops) == 1 and s.deps[tops[0]] in _ASIDES and words_between(s, second, len(s)):
            [aside], before = tops, first - 1
            yield first, [(~aside, ~before, ~second, first), (~aside, ~(second + 1), ~first, second)]
            if s.deps[before] in _NEVER_LAST:  # "But, again, it is" cannot become "But, it is".
                yield first, [(~before, ~mark, aside) for mark in (first, second)]


def _between_phrases(s: ParsedSentence, boundary: Boundary, asides: Set[int]) -> list[Clause]:
    """`asides` are those that the mark closes. It goes with them, unless what follows must be set off too."""
    mark, meeting, left, right = boundary
    is_fronted = mark < meeting and left and s.deps[left[-1]] not in NEVER_SET_OFF
    phrase = ((left if is_fronted else right) or [meeting])[-1]
    is_adjective = phrase < meeting and s.deps[phrase] == "amod"
    if phrase == meeting or s.deps[phrase] in NEVER_SET_OFF or is_adjective or (right and s.deps[right[0]] == "cc"):
        return []
    is_clause = dependants(s, phrase, SUBJECTS) and not dependants(s, phrase, ("mark",))
    if not (asides <= {phrase} or is_clause or s.deps[phrase] in _ALWAYS_SET_OFF):
        return []
    # A phrase before its verb needs no opening mark once all before it has gone.
    earlier = left[-1:] if phrase in right and mark < meeting else []
    return [(*(~word for word in (phrase, meeting, *earlier)), mark)]


def _opener(s: ParsedSentence, head: int) -> int | None:
    """The mark that opens an aside; or its own head, if it stands in front of its clause; or None for no aside."""
    if s.deps[head] in NEVER_SET_OFF:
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
    if s.deps[head] in NEVER_SET_OFF or words[0] < mark:
        return False
    return head > s.heads[head] or not _SEPARATORS.isdisjoint(s.words[words[-1] + 1 : words[-1] + 2])
