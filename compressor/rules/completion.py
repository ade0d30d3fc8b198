"""The careful rule for phrases that a parser calls optional, though a reader would miss them."""

from collections.abc import Iterator
from itertools import product

from compressor.languages.english import grammar as words
from compressor.languages.english.meaning import SUPERLATIVES
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules.clauses import Finding, needs, rule
from compressor.rules.syntax import OBJECTS, SUBJECTS, conjuncts, dependants, is_verb, labelled

_NOUNS = ("NOUN", "PROPN")
_BEFORE_NOUNS = ("amod", "compound", "nmod", "nummod", "poss")
_AFTER_NOUNS = ("prep", "relcl", "acl")
_AFTER_VERBS = ("prep", "agent", "advmod", "npadvmod", "advcl")
# Without these marks, "3 - 0" or "Leeds, York" would read as one thing.
_BETWEEN = frozenset({(",", "ADJ"), (",", "PROPN"), (",", "NOUN"), (",", "NUM"), *((mark, "NUM") for mark in "-–±×:")})
# Most patterns below raise false alarms, so a parser that sees less risk than this overrules them. Chosen on dev.
LEAST_RISK = 0.15


@rule("completion", "A word that means little alone keeps what completes it, as in “based on” or “the tip of”.")
def completion(s: ParsedSentence) -> Iterator[Finding]:
    yield from _neighbours(s)
    yield from _certain_completions(s)
    yield from _parallels(s)
    for index, clauses in _likely_completions(s):
        if not s.risks or s.risks[index] > LEAST_RISK:
            yield index, clauses


def _certain_completions(s: ParsedSentence) -> Iterator[Finding]:
    for index, head in enumerate(s.heads):
        dep, word = s.deps[index], s.lowered[index]
        if dep == "poss" and (s.tags[head] == "NN" or word in words.TIME_UNITS | words.DAYS):
            yield index, [needs(head, index)]  # "The city's mayor", "next year's World Cup"
        elif dep in ("det", "poss") and s.lowered[index - 1] == "of" and _is_share(s, s.heads[index - 1]):
            yield index, [(~(index - 1), ~head, index)]  # "Some of our plans"
        elif dep == "det" and (ranks := [each for each in s.children[head] if _is_rank(s, each)]):
            yield index, [needs(each, index) for each in ranks]  # "The worst symptoms"
        elif dep == "det" and s.deps[head] == "appos" and s.lowered[head + 1 : head + 2] != ("of",):
            yield index, [needs(head, index)]  # "Smith, the man who won", though "Smith, mayor of Leeds" will do
        elif dep == "nummod" and s.lemmas[head] in words.TIME_UNITS and s.deps[head] == "pobj":
            yield index, [needs(head, index)]  # "For ten minutes"
        elif dep == "nummod" and s.lowered[head] in words.DOSES:
            yield index, [needs(head, index)]
        elif (word, dep) == ("twice", "predet") or (word == "however" and index + 1 == head and not is_verb(s, head)):
            yield index, [needs(head, index)]  # "Twice the size", "however well"
        elif word == "other" and dep == "amod" and s.deps[head] == "conj":
            yield index, [(~head, ~s.heads[head], index)]  # "Fraud and other crimes"
        elif word in words.CONNECTIVES and (earlier := _unjoined_clause(s, index)) is not None:
            yield index, [(~earlier, ~head, index)]  # "It rained, however, we went"
        elif dep == "prep" and word == "to":
            starts = [each for each in (head, *s.children[head]) if each < index and s.lowered[each] == "from"]
            yield from ((index, [needs(each, index)]) for each in starts)  # "Rose from 5 to 9"


def _parallels(s: ParsedSentence) -> Iterator[Finding]:
    """In "a gun was found at the scene, and mines at his home", one place alone would be read as that of both."""
    for second in labelled(s, ("conj", "appos")):
        first = s.heads[second]
        for one, other in product(_places(s, first), _places(s, second)):
            if s.lowered[one] == s.lowered[other] != "of" and one < second:
                yield other, [(~first, ~other, one), (~second, ~one, other)]
                if s.deps[first] == "acomp":  # "Dry in the morning and wet at night" is not "dry and wet".
                    yield other, [(~first, ~second, one)]


def _places(s: ParsedSentence, head: int) -> list[int]:
    """The prepositions that follow a word, whether a parser hangs them on it, on its object or on its verb."""
    near = [head, *(dependants(s, head, ("pobj",)) if s.pos[head] == "ADP" else ())]
    near += [s.heads[head]] if s.deps[head] in ("acomp", "prep") else []
    return [each for word in near for each in dependants(s, word, ("prep",)) if is_verb(s, head) or each > head]


def _unjoined_clause(s: ParsedSentence, connective: int) -> int | None:
    """The clause before a word such as "however", if only a comma stands between them."""
    verb = s.heads[connective]
    if s.words[connective - 1] != "," or not any(connective < each for each in dependants(s, verb, SUBJECTS)):
        return None
    beside = (s.heads[verb], *dependants(s, verb, ("ccomp",)))
    return next((each for each in beside if each < connective and dependants(s, each, SUBJECTS)), None)


def _is_rank(s: ParsedSentence, index: int) -> bool:
    return s.deps[index] == "amod" and (s.tags[index] == "JJS" or s.lowered[index] in SUPERLATIVES)


def _likely_completions(s: ParsedSentence) -> Iterator[Finding]:
    for index, head in enumerate(s.heads):
        completes = _completes_from_before if index < head else _completes_from_after
        if index != head and not is_mark(s.words[index]) and completes(s, index, head):
            yield index, [needs(head, index)]
    yield from _empty_verbs(s)
    yield from _empty_nouns(s)


def _completes_from_before(s: ParsedSentence, index: int, head: int) -> bool:
    dep, word = s.deps[index], s.lowered[index]
    if dep == "npadvmod":
        return s.pos[head] in ("ADV", "ADJ")  # "A day before"
    if dep == "det":
        of = s.heads[head]
        # "Both coasts", "two of the schools"
        return word not in ("the", "all", "any") or (s.lowered[of] == "of" and _is_share(s, s.heads[of]))
    if dep == "poss":
        return s.tags[index] == "PRP$"
    if word == "so" or word.endswith("-"):
        return s.lowered[head] in ("much", "many") or word != "so"  # "So much", "co- ordination"
    if dep == "nummod":
        return s.lemmas[head] in words.TIME_UNITS  # "It took two weeks"
    return dep in (*_BEFORE_NOUNS, "advmod") and s.pos[head] in (*_NOUNS, "NUM") and word in words.CONTRASTS


def _completes_from_after(s: ParsedSentence, index: int, head: int) -> bool:
    dep, word, beside = s.deps[index], s.lowered[index], index == head + 1
    if dep == "nummod":
        return beside and s.pos[head] != "NUM"  # "Flight 865"
    if dep == "npadvmod":
        return s.lemmas[index] in words.TIME_UNITS and s.lowered[index - 1] in ("a", "an")  # "30 gallons a day"
    if dep == "acl":
        return index == head + 2 and s.tags[index - 1] == "TO"  # "The right to stay"
    if dep not in ("prep", "agent", "advmod"):
        return False
    if s.lemmas[head] == "be":
        return beside and not dependants(s, head, ("attr", "acomp"))  # "It is here that"
    if s.pos[head] == "VERB" and (f"{s.lemmas[head]}_{word}" in words.COMPLETED_VERBS or word in words.DIRECTIONS):
        return True
    definite = s.pos[head] == "NOUN" and any(s.lowered[each] == "the" for each in s.children[head])
    return beside and (
        s.lowered[head] in words.bonds().get(word, ()) or (word == "of" and (definite or _is_share(s, head)))
    )


def _is_share(s: ParsedSentence, index: int) -> bool:
    return s.pos[index] == "NUM" or s.lemmas[index] in words.PARTS


def _empty_verbs(s: ParsedSentence) -> Iterator[Finding]:
    """The first phrase after "he went", "the man who lived" or "a book published"."""
    for verb, lemma in enumerate(s.lemmas):
        empty = s.pos[verb] == "VERB" and (lemma in words.EMPTY_VERBS or s.deps[verb] in ("relcl", "acl"))
        if empty and not dependants(s, verb, OBJECTS | {"ccomp", "xcomp", "prt"}):
            yield from ((each, [needs(verb, each)]) for each in _first_after(s, verb, _AFTER_VERBS))


def _empty_nouns(s: ParsedSentence) -> Iterator[Finding]:
    """ "The way" needs what follows it. "Smith, the man" and "it was a year" need that or an adjective."""
    for noun, lemma in enumerate(s.lemmas):
        if lemma in words.EMPTY_NOUNS:
            yield from ((each, [needs(noun, each)]) for each in _first_after(s, noun, _AFTER_NOUNS))
        elif s.pos[noun] == "NOUN" and s.deps[noun] in ("appos", "attr") and dependants(s, noun, ("det",)):
            before = dependants(s, noun, _BEFORE_NOUNS)
            yield from ((each, [needs(noun, each, *before)]) for each in _first_after(s, noun, _AFTER_NOUNS))
        if s.tags[noun] == "NN" and _is_title(s, noun) and (before := dependants(s, noun, _BEFORE_NOUNS)):
            yield noun, [needs(noun, *before)]  # "Industry body GSMA"
        if s.pos[noun] == "NOUN" and dependants(s, noun, ("det", "poss")):
            # In "his wife and mother", the second has no "his" of its own.
            bare = [
                each for each in conjuncts(s, noun) if s.tags[each] == "NN" and not dependants(s, each, ("det", "poss"))
            ]
            yield from ((each, [needs(each, noun)]) for each in bare)


def _is_title(s: ParsedSentence, noun: int) -> bool:
    return s.pos[noun + 1 : noun + 2] == ("PROPN",) and not dependants(s, noun, ("det",))


def _first_after(s: ParsedSentence, head: int, labels: tuple[str, ...]) -> list[int]:
    later = [each for each in dependants(s, head, labels) if each > head]
    return later[:1] if later and not is_mark(s.words[head + 1]) else []


def _neighbours(s: ParsedSentence) -> Iterator[Finding]:
    for index, word in enumerate(s.lowered[:-1]):
        following = index + 1
        if word == "so" and s.heads[index] == following and "that" in s.lowered[index + 2 : index + 7]:
            yield index, [needs(s.lowered.index("that", index), index)]  # "So loud that we left"
        elif index and (word, s.pos[following]) in _BETWEEN and s.pos[index - 1] == s.pos[following]:
            yield index, [(~(index - 1), ~following, index)]
        elif s.deps[index] in _BEFORE_NOUNS and word in words.terms().get(s.lowered[following], ()):
            yield index, [needs(following, index)]  # "Multiple sclerosis"
        elif index and s.lowered[index - 1] in ("a", "an") and _modifies_name_or_number(s, index):
            yield index, [(~(index - 1), ~s.heads[index], index)]  # "A further 300", "a veiled Mrs King"


def _modifies_name_or_number(s: ParsedSentence, index: int) -> bool:
    head = s.heads[index]
    return index < head and s.deps[index] in (*_BEFORE_NOUNS, "advmod") and s.pos[head] in ("PROPN", "NUM")
