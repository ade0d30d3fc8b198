"""The careful rule that keeps lists, and clauses joined by a conjunction, grammatical."""

from collections.abc import Iterator
from itertools import combinations

from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules.clauses import Finding, all_together, needs, rule, together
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
    sharing,
    words_below,
)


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
    yield from _matched_lists(s)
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


def _matched_lists(s: ParsedSentence) -> Iterator[Finding]:
    """The last list before a "respectively" stays or goes with the others of its length."""
    for end in (index for index, word in enumerate(s.lowered) if word == "respectively"):
        firsts = (first for first in range(end) if s.deps[first] != "conj" and not is_verb(s, first))
        lists = [[first, *rest] for first in firsts if (rest := conjuncts(s, first))]
        yield end, all_together(sorted(member for each in lists if len(each) == len(lists[-1]) for member in each))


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
