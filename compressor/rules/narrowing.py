"""Where a deletion widens a claim. "He was badly hurt" implies "He was hurt", but "Nobody was badly hurt" does not
imply "Nobody was hurt". The same holds inside a condition, and in the noun phrase after "all".
"""

from collections.abc import Iterable, Iterator

from compressor.languages.english import meaning as words
from compressor.languages.english.grammar import DOSES, UNITS
from compressor.parsing import ParsedSentence
from compressor.punctuation import DASHES, is_mark
from compressor.rules.clauses import Finding, needs, rule
from compressor.rules.cues import all_need, is_general, is_name
from compressor.rules.frames import conditions, implied_negatives, is_scarce
from compressor.rules.meaning import negations, verb_after_nor
from compressor.rules.qualifiers import bounding_phrases
from compressor.rules.syntax import (
    AUXILIARIES,
    SUBJECTS,
    WH_TAGS,
    conjuncts,
    dependants,
    is_order,
    is_verb,
    labelled,
    shares_negation,
    words_below,
)

# The grammar rules see to these, or they add nothing.
_NOT_NARROWING = AUXILIARIES | {"punct", "intj", "parataxis", "mark", "cc", "case", "expl", "preconj", "dep", "meta"}
_ASIDE_MARKS = DASHES | {",", "(", "[", ";", ":"}
_OF_A_NOUN = frozenset({"det", "predet", "amod", "advmod", "nummod", "quantmod", "neg"})
_MEASURES = UNITS | DOSES | {"%", "percent", "cent"}
_DEFINITE = frozenset({"the", "this", "that", "these"})


@rule("narrowing", "Under a negation, a condition or a word such as “all”, whatever narrows a phrase stays with it.")
def narrowing(s: ParsedSentence) -> Iterator[Finding]:
    universal = set(_under_universals(s))
    # "All" itself can go: that only weakens the claim.
    phrases = {
        *_under_negations(s),
        *_in_general_subjects(s),
        *_in_shares(s),
        *_in_instructions(s),
        *_in_measured_subjects(s),
        *(index for bound in bounding_phrases(s) for index in _below(s, bound)),
        *(i for i in universal if s.lowered[i] != "all"),
    }
    for head, _ in conditions(s):
        phrases.update(_below(s, head))
    for index in sorted(phrases):
        yield index, [needs(s.heads[index], index)]
    narrowed = phrases | {s.heads[index] for index in phrases | universal}
    for word, head, dep in s.doubts:
        if head in narrowed and word > head and dep in ("prep", "relcl", "acl", "advmod") and _narrows(s, word):
            yield word, [needs(head, word)]
    yield from _under_superlatives(s)


def _under_negations(s: ParsedSentence) -> Iterator[int]:
    for index in (*negations(s), *(index for index in range(len(s)) if is_scarce(s, index))):
        if s.lowered[index + 1 : index + 2] in (("only",), ("just",)):
            continue
        if s.lowered[index] == "without":
            yield from _below(s, index)
            continue
        if (verb := verb_after_nor(s, index)) is not None:
            yield from _in_clause(s, verb)
            continue
        head = s.heads[index] if s.deps[index] in _OF_A_NOUN | {"preconj", "cc"} else index
        if not is_verb(s, head):
            yield from _below(s, head)
            # "No one came" and "saw no sign" negate the whole clause; "a man with no hat" does not.
            if s.deps[head] == "pobj" and s.heads[head] == s.subtree(s.heads[s.heads[head]])[0]:
                head = s.heads[head]  # "At no point did he ..."
            elif s.deps[head] not in SUBJECTS | {"dobj", "attr", "advmod", "acomp"}:
                continue
            head = s.heads[head]
        yield from _in_clause(s, head)
    for _, denied in implied_negatives(s):
        yield from (index for head in denied for index in (_in_clause if is_verb(s, head) else _below)(s, head))


def _in_clause(s: ParsedSentence, verb: int) -> Iterator[int]:
    """What narrows a negated verb. Its subject is outside the negation if it is known already."""
    for child in _narrowing_children(s, verb):
        dep = s.deps[child]
        beside = (dep == "conj" and not shares_negation(s, verb, child)) or (dep == "ccomp" and child < verb)
        conceded = any(s.lowered[each] in words.CONCESSIONS for each in (child, *dependants(s, child, ("mark",))))
        if not (beside or conceded or (dep in SUBJECTS and _is_definite(s, child))):
            # A parser often hangs the next main clause on a reported one: "I don't think it is safe, and he knows".
            apart = [each for each in conjuncts(s, child) if dep == "ccomp" and dependants(s, each, SUBJECTS)]
            yield from {child, *_below(s, child)}.difference(*map(s.subtree, apart))


def _under_universals(s: ParsedSentence) -> Iterator[int]:
    for index, word in enumerate(s.lowered):
        head = s.heads[index]
        if word in words.UNIVERSALS or word in words.EXCLUSIVES:
            if s.deps[index] not in _OF_A_NOUN:
                yield from _below(s, head if s.tags[index] in WH_TAGS else index)  # "Whoever parks here"
            elif is_verb(s, head) or s.deps[head] == "acomp":
                # "Only applies to adults", "is only open on Mondays"; but "they all left" is about its subject.
                below = _narrowing_children(s, head if is_verb(s, head) else s.heads[head])
                focus = [child for child in below if child > index and s.deps[child] != "conj"]
                yield from _with_below(s, focus if word in words.EXCLUSIVES else ())
            elif s.pos[head] != "ADJ":
                yield from _below(s, s.heads[head] if s.deps[head] == "nummod" else head)
        elif word in words.ALWAYS and is_verb(s, head):
            yield from _in_clause(s, head)


def _in_general_subjects(s: ParsedSentence) -> Iterator[int]:
    """ "Drivers who speed face a fine" is about all who speed, and about no others."""
    for noun in labelled(s, ("nsubj", "nsubjpass")):
        verb = s.heads[noun]
        modal = any(s.tags[each] == "MD" for each in s.children[verb])
        bare = s.tags[noun] == "NNS" and not dependants(s, noun, ("det", "poss", "nummod"))
        defined = dependants(s, noun, ("relcl",)) and s.lowered[s.subtree(noun)[0]] in ("a", "an")  # "A person who"
        any_one = (modal or defined) and s.tags[noun] == "NN" and not _is_definite(s, noun)
        reports = s.lemmas[verb] in words.PLAIN_REPORTS or s.lemmas[verb] in words.DISTANCING_REPORTS
        if (bare or any_one) and is_general(s, verb) and not reports:
            children = [each for each in _narrowing_children(s, noun) if each > noun or (bare and modal)]
            yield from _with_below(s, (each for each in children if s.deps[each] != "conj"))


def _in_instructions(s: ParsedSentence) -> Iterator[int]:
    """ "Seek help for pain that lasts a week" and "restart it after an hour" ask for no more than they say."""
    for verb in labelled(s, ("ROOT", "conj")):
        if not (is_order(s, verb) or any(s.lowered[each] in words.DUTIES for each in dependants(s, verb, ("aux",)))):
            continue
        for child in (each for each in _narrowing_children(s, verb) if s.deps[each] != "conj"):
            openers = {s.lowered[each] for each in (child, *dependants(s, child, ("mark", "advmod")))}
            phrase = _with_below(s, [child])
            if openers & words.TRIGGERS:
                yield from phrase
            nouns = (each for each in phrase if s.deps[each] in ("dobj", "pobj") and not _is_definite(s, each))
            clauses = (each for noun in nouns for each in _narrowing_children(s, noun) if s.deps[each] == "relcl")
            yield from _with_below(s, clauses)


def _in_measured_subjects(s: ParsedSentence) -> Iterator[int]:
    """In "The rate among the young was 13%", the figure is that of the whole subject."""
    for figure in labelled(s, ("attr",)):
        verb = s.heads[figure]
        is_figure = s.tags[figure] == "CD" or (s.lowered[figure] in _MEASURES and dependants(s, figure, ("nummod",)))
        if is_figure and s.lemmas[verb] == "be" and s.lowered[figure] != "one":
            for noun in dependants(s, verb, ("nsubj",)):
                yield from _with_below(s, _narrowing_children(s, noun))


def _in_shares(s: ParsedSentence) -> Iterator[int]:
    """ "Half of the young voters" is not half of the voters."""
    for whole in labelled(s, ("pobj",)):
        of = s.heads[whole]
        if s.lowered[of] == "of" and s.lemmas[s.heads[of]] in words.PROPORTIONS and not _is_definite(s, whole):
            yield from _below(s, whole)


def _under_superlatives(s: ParsedSentence) -> Iterator[Finding]:
    """ "The largest employer in the region" is not the largest employer."""
    for index in labelled(s, ("amod", "advmod")):
        if s.tags[index] not in ("JJS", "RBS") and s.lowered[index] not in words.SUPERLATIVES:
            continue
        adjective = s.heads[index] if s.tags[index] == "RBS" else index
        noun = s.heads[adjective]
        if s.pos[noun] == "NOUN" and index < noun and _is_definite(s, noun) and s.lemmas[noun] not in words.PERIODS:
            later = [child for child in _narrowing_children(s, noun) if child > index and s.deps[child] != "conj"]
            if s.deps[noun] == "attr":  # A parser hangs the "since" of "it was the driest April since 1884" anywhere.
                later += [each for each in range(noun, len(s)) if s.lowered[each] == "since" and s.children[each]][:1]
            yield index, [*all_need([noun], {index, adjective}), *(needs(noun, child) for child in later)]


def _below(s: ParsedSentence, head: int) -> list[int]:
    """The words under this one that narrow it, at any depth."""
    found = _narrowing_children(s, head)
    for index in found:
        found += _narrowing_children(s, index)
    return found


def _with_below(s: ParsedSentence, heads: Iterable[int]) -> list[int]:
    return [index for head in heads for index in (head, *_below(s, head))]


def _narrowing_children(s: ParsedSentence, head: int) -> list[int]:
    """A name needs nothing to pick out its bearer."""
    named = is_name(s, head)
    return [child for child in s.children[head] if (not named or s.deps[child] == "conj") and _narrows(s, child)]


def _narrows(s: ParsedSentence, index: int) -> bool:
    idle = s.lowered[index] in words.IDLE or "_".join(s.lowered[index : index + 2]) in words.IDLE
    return not (idle or s.deps[index] in _NOT_NARROWING or is_mark(s.words[index]) or _is_aside(s, index))


def _is_aside(s: ParsedSentence, index: int) -> bool:
    if s.deps[index] not in ("appos", "relcl", "acl", "advcl", "advmod", "prep", "npadvmod", "amod"):
        return False
    own = words_below(s, index)
    if index > s.heads[index]:
        return s.words[own[0] - 1] in _ASIDE_MARKS
    # "On Sundays, it does not open" narrows; "Sadly, ..." does not.
    return s.deps[index] in ("advmod", "advcl") and not _ASIDE_MARKS.isdisjoint(s.words[own[-1] + 1 : own[-1] + 2])


def _is_definite(s: ParsedSentence, noun: int) -> bool:
    determiners = dependants(s, noun, ("det", "poss"))
    known = any(s.lowered[each] in _DEFINITE or s.deps[each] == "poss" for each in determiners)
    return known or is_name(s, noun) or (s.tags[noun] == "PRP" and not conjuncts(s, noun))
