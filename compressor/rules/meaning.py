"""The careful rules that keep negations, names, numbers and words whole."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from compressor.languages.english.grammar import NAME_ENDINGS, NAME_OPENINGS, NAME_PARTICLES, NEGATIONS, TITLES, UNITS
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_clitic, is_mark
from compressor.rules.clauses import Finding, needs, rule, together
from compressor.rules.syntax import SUBJECTS, dependants, is_verb, joined_by, shares_negation, sharing

_SCOPE = frozenset({"attr", "acomp", "xcomp", "ccomp", "oprd", "dobj"})


def negations(s: ParsedSentence) -> list[int]:
    """The words that negate another. The "no" of "No, thanks" or of "No. 10" negates nothing."""
    return [
        index
        for index, word in enumerate(s.words)
        if (word.lower() in NEGATIONS or (word == "Few" and s.deps[index] == "amod"))
        and s.deps[index] != "intj"
        and (word.lower() != "no" or s.words[index + 1 : index + 2] not in ((".",), (",",)))
    ]


def verb_after_nor(s: ParsedSentence, index: int) -> int | None:
    """In "She did not call, nor did she *write*", the "nor" hangs on one clause but negates the other."""
    heads = joined_by(s, index) if s.lowered[index] == "nor" else None
    return heads[1] if heads and dependants(s, heads[1], SUBJECTS) else None


def is_negated(s: ParsedSentence, verb: int) -> bool:
    near = [*s.children[verb], *(word for child in dependants(s, verb, SUBJECTS) for word in s.children[child])]
    return any(s.words[index].lower() in NEGATIONS for index in near)


@rule("negation", "A negation stays with the words that it negates.")
def negation(s: ParsedSentence) -> Iterator[Finding]:
    for index in negations(s):
        head = s.heads[index]
        if (verb := verb_after_nor(s, index)) is not None:
            yield index, [*together(index, verb), needs(index, head)]
            continue
        negated = {head, *dependants(s, index, ("pobj", "pcomp"))}
        if s.words[index].lower() != "without":
            negated.update(child for child in dependants(s, head, _SCOPE) if child > index)
            if index + 1 < len(s) and not is_mark(s.words[index + 1]) and s.heads[index + 1] == head:
                negated.add(index + 1)
        # "No one came" and "no longer runs" negate the verb, one step further up.
        if not is_verb(s, head) and (s.deps[head] in SUBJECTS or s.deps[head] in ("advmod", "dobj", "attr")):
            negated.add(s.heads[head])
        # "Did not stop and help" negates both verbs, but "said nothing and left" only the first.
        later = sharing(s, head) if index < head and is_verb(s, head) else []
        others = [each for each in later if shares_negation(s, head, each)]
        if clauses := [needs(word, index) for word in sorted(negated.union(others) - {index})]:
            yield index, clauses + ([needs(index, head, *others)] if head != index else [])


@rule("name", "A name stays whole or goes whole; a title before it may go.")
def name(s: ParsedSentence) -> Iterator[Finding]:
    for in_name, run in groupby(range(len(s) - 1), key=lambda index: _continues_name(s, index)):
        if in_name:
            members = list(run)
            yield members[0], [clause for index in members for clause in together(index, index + 1)]


def _continues_name(s: ParsedSentence, index: int) -> bool:
    following = index + 1
    if "&" in (s.words[index], s.words[following]):
        return True
    for at in (index, following):
        if s.words[at] in NAME_PARTICLES and 0 < at < len(s) - 1:  # "Ursula von der Leyen"
            return all(word[0].isupper() or word in NAME_PARTICLES for word in (s.words[at - 1], s.words[at + 1]))
    if not (s.words[index][0].isupper() and s.words[following][0].isupper() and s.heads[index] > index):
        return False
    left, right = (s.words[position].lower().rstrip(".") for position in (index, following))
    if left in NAME_OPENINGS:
        return True
    titled = left in TITLES or (right in TITLES and left not in ("prime", "vice"))
    proper = s.deps[index] == "compound" and s.pos[index] == s.pos[following] == "PROPN"
    return proper and not titled and right not in NAME_ENDINGS


@rule("number", "A number keeps its unit, its sign and its scale.")
def number(s: ParsedSentence) -> Iterator[Finding]:
    for index, (head, dep) in enumerate(zip(s.heads, s.deps, strict=True)):
        if s.tags[index] == "$" and s.tags[index + 1 : index + 2] == ("CD",):
            yield index, together(index, index + 1)
        elif s.tags[index] != "CD":
            continue
        elif _is_scale(s, index + 1):
            yield index, together(index, index + 1)
        elif s.words[index + 1 : index + 3] == ("per", "cent"):
            yield index, together(index, index + 1) + together(index + 1, index + 2)
        elif dep == "nummod" and head > index:
            is_unit = s.words[head].lower() in UNITS or s.deps[head] == "npadvmod"
            yield index, together(index, head) if is_unit else [needs(index, head)]
        elif s.heads[index] == index - 1 and s.words[index - 1] in ("aged", "age"):
            yield index, together(index, index - 1)


def _is_scale(s: ParsedSentence, index: int) -> bool:
    """The "million" of "5 million", or the sign of "5 %"."""
    return index < len(s) and (
        s.words[index] in ("%", "percent") or (s.tags[index] == "CD" and s.words[index].isalpha())
    )


@rule("whole_word", "The parts of one written word stay together; a clitic such as “’ll” needs the word before it.")
def whole_word(s: ParsedSentence) -> Iterator[Finding]:
    for left, right in pairwise(range(len(s))):
        if is_clitic(s.words[right]):
            yield right, together(left, right) if s.words[right].lower() == "n't" else [needs(right, left)]
        elif not s.tokens[left].space and not is_mark(s.words[left]) and not is_mark(s.words[right]):
            yield right, together(left, right)
        elif s.words[left] == "/" and left:
            yield left, [needs(left, left - 1), needs(left, right), (~(left - 1), ~right, left)]
