"""Questions about a parse that several rules ask."""

from collections.abc import Container

from compressor.languages.english.grammar import PARTITIVES
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
OBJECTS = frozenset({"dobj", "dative", "attr", "acomp", "oprd"})
AUXILIARIES = frozenset({"aux", "auxpass"})
_OPENERS = SUBJECTS | {"det", "poss"}
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})


def is_verb(s: ParsedSentence, index: int) -> bool:
    """A main verb or a copula, but no auxiliary, and no participle that stands as an adjective or a preposition."""
    return s.pos[index] in ("VERB", "AUX") and s.deps[index] not in ("aux", "auxpass", "amod", "compound", "prep")


def is_order(s: ParsedSentence, verb: int) -> bool:
    """An imperative: "Stir well", "do not stir", or the second verb of "add it and stir"."""
    helpers = {s.lowered[each] for each in dependants(s, verb, AUXILIARIES)}
    if s.tags[verb] != "VB" or dependants(s, verb, SUBJECTS) or helpers - {"do"}:
        return False
    asks = any(s.lowered[each] == "please" for each in s.children[verb])
    return asks or s.deps[verb] == "ROOT" or (s.deps[verb] in ("conj", "dep") and is_order(s, s.heads[verb]))


def labelled(s: ParsedSentence, labels: Container[str]) -> list[int]:
    """The words, as against marks, that have one of these labels."""
    return [index for index, dep in enumerate(s.deps) if dep in labels and _can_head(s, index)]


def _can_head(s: ParsedSentence, index: int) -> bool:
    """The sign of "5%" is the noun of its phrase."""
    return not is_mark(s.words[index]) or (s.words[index] == "%" and bool(words_below(s, index)))


def dependants(s: ParsedSentence, head: int, labels: Container[str]) -> list[int]:
    return [child for child in s.children[head] if s.deps[child] in labels]


def finite_verb(s: ParsedSentence, verb: int) -> int:
    """The word that bears a verb's tense: its first auxiliary, or itself."""
    return next((word for word in dependants(s, verb, AUXILIARIES) if s.tags[word] != "TO"), verb)


def words_below(s: ParsedSentence, head: int) -> list[int]:
    return [index for index in s.subtree(head) if not is_mark(s.words[index])]


def conjuncts(s: ParsedSentence, first: int) -> list[int]:
    """The heads that are coordinated with this one and follow it."""
    found = dependants(s, first, ("conj",))
    for member in found:
        found.extend(dependants(s, member, ("conj",)))
    return sorted(each for each in found if _can_head(s, each))


def sharing(s: ParsedSentence, head: int) -> list[int]:
    """The later conjuncts that have no subject or determiner of their own."""
    found = [head]
    for member in found:
        found += [other for other in dependants(s, member, ("conj",)) if not dependants(s, other, _OPENERS)]
    return [each for each in found[1:] if _can_head(s, each)]


def shares_auxiliary(s: ParsedSentence, verb: int, other: int) -> bool:
    """ "Did not guide and *help*", but not "did not guide and *helped*"."""
    return s.tags[other] == s.tags[verb] and not dependants(s, other, AUXILIARIES)


def shares_negation(s: ParsedSentence, verb: int, other: int) -> bool:
    """ "Did not stop and *help*", but not "will not stop but *continue*"."""
    contrasted = "but" in (s.lowered[each] for each in s.children[verb])
    return shares_auxiliary(s, verb, other) and not dependants(s, other, SUBJECTS) and not contrasted


def joined_by(s: ParsedSentence, conjunction: int) -> tuple[int, int] | None:
    """The heads on either side of a conjunction; None for one that joins nothing, like an opening "But"."""
    head = s.heads[conjunction]
    members = [head, *conjuncts(s, head)]
    before = [member for member in members if member < conjunction]
    after = [member for member in members if member > conjunction]
    return (before[-1], after[0]) if before and after else None


def prepositional_object(s: ParsedSentence, verb: int) -> int | None:
    """The preposition that stands for the object of a verb that has no other: "bundled *with* Server"."""
    following = [child for child in s.children[verb] if child > verb]
    if any(s.deps[child] in OBJECTS or s.deps[child] in ("ccomp", "xcomp") for child in following):
        return None
    preposition = next((child for child in following if s.deps[child] in ("prep", "agent")), None)
    return preposition if preposition is not None and {",", "(", "["}.isdisjoint(s.words[verb:preposition]) else None


def partitive_object(s: ParsedSentence, measure: int) -> int | None:
    """The "banks" of "a number of banks"."""
    of = measure + 1
    if s.lemmas[measure] not in PARTITIVES or s.words[of : of + 1] != ("of",) or s.heads[of] != measure:
        return None
    return next((noun for noun in dependants(s, of, ("pobj",)) if s.pos[noun] != "PRON"), None)
