"""The careful rules that keep phrases and lists grammatical."""

from collections.abc import Iterator
from itertools import combinations

from compressor.languages.english.grammar import (
    CORRELATIVES,
    FIXED_PHRASES,
    SELECTED_PREPOSITIONS,
)
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules.clauses import Finding, all_together, needs, rule, together
from compressor.rules.cues import find
from compressor.rules.syntax import (
    AUXILIARIES,
    SUBJECTS,
    conjuncts,
    dependants,
    finite_verb,
    is_order,
    is_verb,
    joined_by,
    labelled,
    partitive_object,
    prepositional_object,
    sharing,
    words_below,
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
    yield from _proportions(s)
    for index, word in enumerate(lowered):
        if word == "respectively":
            yield index, all_together(_matched_lists(s, index))
        elif word == "than":
            earlier = range(index - 1, max(-1, index - _CORRELATIVE_REACH), -1)
            first = next((i for i in earlier if s.tags[i] in ("JJR", "RBR") or lowered[i] in ("rather", "other")), None)
            if first is not None:
                yield index, together(index, first) if first == index - 1 else [needs(index, first)]
        elif word in CORRELATIVES and s.deps[index] not in ("mark", "det") and (word, s.deps[index]) != ("as", "prep"):
            following = lowered[index + 1 : index + _CORRELATIVE_REACH]
            if CORRELATIVES[word] in following:
                second = index + 1 + following.index(CORRELATIVES[word])
                yield index, together(index, second) if lowered[second] == "as" else [needs(index, second)]


def _matched_lists(s: ParsedSentence, end: int) -> list[int]:
    """The members of the last list before a "respectively", and of the others of its length."""
    firsts = (first for first in range(end) if s.deps[first] != "conj" and not is_verb(s, first))
    lists = [[first, *rest] for first in firsts if (rest := conjuncts(s, first))]
    return sorted(member for each in lists if len(each) == len(lists[-1]) for member in each)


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


@rule("fixed_phrase", "A fixed phrase such as “as well as” or “rather than” stays whole or goes whole.")
def fixed_phrase(s: ParsedSentence) -> Iterator[Finding]:
    for cue in find(s, FIXED_PHRASES):
        yield cue[0], all_together(cue)


@rule("coordination", "Words in a list need their conjunction, and the conjunction needs a word on each side.")
def coordination(s: ParsedSentence) -> Iterator[Finding]:
    for index, dep in enumerate(s.deps):
        if dep == "cc" and (heads := joined_by(s, index) or _joined_elsewhere(s, index)):
            first, after = _first_conjunct(s, heads[0]), heads[1]
            before = [member for member in (first, *conjuncts(s, first)) if member < index]
            yield index, [needs(index, *before), needs(index, after), *((~member, ~after, index) for member in before)]
            if len(before) > 1:
                yield (
                    index,
                    [(~one, ~other, index) for one, other in combinations(before, 2) if not _joined(s, one, other)],
                )
        elif dep == "cc" and (later := [word for word in range(index + 1, len(s)) if not is_mark(s.words[word])]):
            yield index, [needs(index, *later)]
    for index in labelled(s, ("conj", "appos")):
        first = _first_conjunct(s, index) if s.deps[index] == "conj" else s.heads[index]
        if not _can_replace(s, index, first):
            yield index, [needs(index, first)]
        elif first != s.root:
            yield index, [needs(index, first, s.heads[first])]
    for verb in labelled(s, ("conj",)):
        # "It rained and he left and went home" cannot lose "left".
        for subject in dependants(s, verb, SUBJECTS) if sharing(s, verb) else ():
            yield subject, [(~subject, ~s.heads[verb], verb)]
    for first in labelled(s, ("pobj",)):
        if s.lowered[s.heads[first]] == "between" and (others := conjuncts(s, first)):
            yield first, together(first, others[-1])
    yield from _plural_subjects(s)
    yield from _announced_lists(s)
    yield from _commas_of_lists(s)


def _joined_elsewhere(s: ParsedSentence, conjunction: int) -> tuple[int, int] | None:
    """In "They say it is slow, but it works", a parser may hang "but" on "say" and "works" on "is"."""
    for later in labelled(s, ("conj",)):
        if s.heads[later] < conjunction == words_below(s, later)[0] - 1:
            return s.heads[later], later
    return None


def _can_replace(s: ParsedSentence, index: int, first: int) -> bool:
    """Whether a later member of a list, or a word in apposition, can take the place of the first."""
    if s.deps[index] == "appos":
        return s.deps[first] not in ("conj", "appos") and s.words[words_below(s, index)[0] - 1] != "("
    subordinators = [{s.lowered[each] for each in dependants(s, word, ("mark",))} for word in (index, first)]
    is_alike = is_verb(s, index) == is_verb(s, first) and subordinators[0] <= subordinators[1] | {"that"}
    return is_alike and s.deps[first] != "appos" and not _takes_no_subject(s, index, first)


def _takes_no_subject(s: ParsedSentence, verb: int, first: int) -> bool:
    """The last verb of "I trusted you, and look at me" or "they matter, and always have" cannot take the first's."""
    if not is_verb(s, verb) or dependants(s, verb, SUBJECTS) or not dependants(s, first, SUBJECTS):
        return False
    is_bare = s.tags[verb] == "VB" and s.tags[first] != "VB" and not dependants(s, verb, AUXILIARIES)
    is_partial = (s.tags[verb], s.lemmas[first]) == ("VBN", "be") and not dependants(s, verb, AUXILIARIES)
    is_lone = s.pos[verb] == "AUX" and words_below(s, verb)[-1] == verb
    return is_bare or is_partial or is_lone or is_order(s, verb)


def _announced_lists(s: ParsedSentence) -> Iterator[Finding]:
    """A list is taken to be whole after a colon, and after a plural such as "sections"."""
    for first in labelled(s, ("appos", "nummod")):
        head = s.heads[first]
        others = conjuncts(s, first) or [each for each in conjuncts(s, head) if s.tags[each] == s.tags[first] == "CD"]
        if others and s.tags[head] in ("NNS", "NNPS") and (":" in s.words[head:first] or first == head + 1):
            yield first, all_together([first, *others])


def _commas_of_lists(s: ParsedSentence) -> Iterator[Finding]:
    for member in labelled(s, ("conj",)):
        first, comma = _first_conjunct(s, member), words_below(s, member)[0] - 1
        if first < comma and s.words[comma] == ",":
            yield comma, [needs(comma, first, *(each for each in conjuncts(s, first) if each < comma))]


def _plural_subjects(s: ParsedSentence) -> Iterator[Finding]:
    """ "China and India are" cannot become "China are"."""
    for first in labelled(s, ("nsubj", "nsubjpass")):
        finite, members = finite_verb(s, s.heads[first]), [first, *conjuncts(s, first)]
        if len(members) > 1 and (s.tags[finite] == "VBP" or s.lowered[finite] == "were"):
            for one in (each for each in members if s.tags[each] in ("NN", "NNP")):
                yield one, [needs(one, *(other for other in members if other != one))]


def _joined(s: ParsedSentence, left: int, right: int) -> bool:
    """Whether two members of a list have a conjunction of their own, or a semicolon, between them."""
    return "cc" in s.deps[left:right] or ";" in s.words[left:right]


def _first_conjunct(s: ParsedSentence, index: int) -> int:
    while s.deps[index] == "conj":
        index = s.heads[index]
    return index
