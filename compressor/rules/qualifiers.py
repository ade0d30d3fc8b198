"""The meaning rules for words that weaken or bound a claim: hedges, limits, standing and alternatives."""

from collections.abc import Iterator

from compressor.languages.english import meaning as words
from compressor.parsing import ParsedSentence
from compressor.rules.clauses import Finding, all_together, needs, rule
from compressor.rules.cues import all_need, find, is_name, next_word, qualified, top_of, up_to_verb
from compressor.rules.signs import bounding_signs
from compressor.rules.syntax import SUBJECTS, conjuncts, dependants, is_verb, labelled, sharing, words_below

_NOUN_MODIFIERS = frozenset({"amod", "compound", "nmod", "advmod", "det", "predet"})
_VIEWPOINTS = ("by", "from", "in", "to")
_BOUNDS = words.BOUNDS | words.NUMBER_BOUNDS | words.CAPS


@rule("hedge", "A claim keeps its hedge or modal, such as “allegedly”, “in theory” or “may”.")
def hedge(s: ParsedSentence) -> Iterator[Finding]:
    for cue in find(s, words.HEDGES):
        if len(cue) > 1 or s.pos[cue[0]] == "ADV":
            yield from _adverb(s, cue)
    for noun in labelled(s, ("pobj",)):
        preposition = s.heads[noun]
        owned = dependants(s, noun, ("poss", "prep", "amod")) or s.lowered[noun - 1] in ("some", "one", "all", "most")
        if s.lowered[preposition - 1 : preposition + 1] == ("best", "of"):  # "To the best of our knowledge"
            preposition = s.heads[preposition - 1]
        is_opinion = s.lemmas[noun] in words.OPINIONS and s.lowered[preposition] in _VIEWPOINTS and owned
        is_guess = s.lowered[preposition] == "as" and not words.GUESSES.isdisjoint(s.lowered[preposition : noun + 1])
        if is_opinion or is_guess:
            yield preposition, all_need(qualified(s, preposition), words_below(s, preposition))
    for index, tag in enumerate(s.tags):
        if tag == "MD" and s.lowered[index] not in words.CERTAIN_MODALS and s.deps[index] == "aux":
            verb = s.heads[index]
            bare = [other for other in sharing(s, verb) if s.tags[other] in ("VB", s.tags[verb])]
            yield index, all_need([verb, *(each for each in bare if not dependants(s, each, ("aux",)))], [index])


def _adverb(s: ParsedSentence, cue: range) -> Iterator[Finding]:
    top = top_of(s, cue)
    following = [word for word in next_word(s, cue) if len(cue) == 1 and s.pos[word] in ("VERB", "ADJ", "NUM")]
    # "Probably because of the rain" qualifies the reason, and a preposition stands for its object.
    if clauses := all_need([*qualified(s, top), *following], sorted({*cue, *_object(s, cue)})):
        yield top, clauses


def _object(s: ParsedSentence, cue: range) -> list[int]:
    """The noun that completes a cue such as "in some" or "per"."""
    last = cue[-1]
    if s.deps[last] in _NOUN_MODIFIERS and s.deps[s.heads[last]] == "pobj" and s.heads[s.heads[last]] in cue:
        return [s.heads[last]]
    return dependants(s, last, ("pobj",))


@rule("limit", "A claim keeps its limits and approximations, such as “only”, “some”, “up to” or “nearly”.")
def limit(s: ParsedSentence) -> Iterator[Finding]:
    yield from _bounds(s)
    yield from _ranges(s)
    yield from _counts_in_lists(s)
    yield from _shares(s)
    for signs, amount in bounding_signs(s):
        yield signs[0], all_need([amount], signs)
    for cue in find(s, words.PARTLY):
        if len(cue) > 1 or s.pos[cue[0]] in ("ADV", "ADP"):
            yield from _adverb(s, cue)
    for (index,) in find(s, words.EXCLUSIVES):
        counts = s.tags[index + 1 : index + 2] in (("CD",), ("$",)) and s.deps[s.heads[s.heads[index]]] not in SUBJECTS
        if s.lowered[index - 1 : index] != ("not",):
            scope = qualified(s, index) if counts or s.deps[index] == "amod" else up_to_verb(s, index)
            yield index, all_need([*scope, *next_word(s, range(index, index + 1))], [index])
    for preposition in bounding_phrases(s):
        yield preposition, [needs(preposition - 1, preposition)]
    for (index,) in find(s, words.RANKS):
        if s.tags[index + 1 : index + 2] in (("JJS",), ("RBS",)):
            yield index, [needs(index + 1, index)]


def bounding_phrases(s: ParsedSentence) -> Iterator[int]:
    """The "for" of "safe for adults"."""
    for (index,) in find(s, words.BOUNDED):
        if s.deps[index] == "acomp" and s.deps[index + 1 : index + 2] == ("prep",):
            yield index + 1
    yield from (cue[1] for cue in find(s, words.BOUNDED_PASSIVES))


def _bounds(s: ParsedSentence) -> Iterator[Finding]:
    for cue in find(s, _BOUNDS):
        spelling = "_".join(s.lowered[cue.start : cue.stop])
        for amount in next_word(s, cue):
            counted = s.tags[amount] == "CD" or s.lowered[amount] in words.AMOUNTS
            quantifies = any(s.deps[index] in ("quantmod", "advmod", "nummod") for index in cue)
            measure = quantifies and s.lowered[cue.stop] in ("a", "an")
            if counted or measure or spelling in words.BOUNDS:
                bounded = [amount, *(() if is_verb(s, s.heads[top_of(s, cue)]) else qualified(s, top_of(s, cue)))]
                # "Almost all nurses" and "fewer than ten paintings" cannot lose the whole count either.
                if spelling in words.CAPS or not counted or s.lowered[amount] in words.AMOUNTS:
                    bounded += _counted(s, amount)
                yield cue[0], all_need([word for word in bounded if word >= cue.stop], cue)
    for index in labelled(s, ("quantmod",)):
        if s.lowered[index] not in ("a", "an"):
            yield index, [needs(s.heads[index], index)]


def _ranges(s: ParsedSentence) -> Iterator[Finding]:
    """Either end of "between 5 and 10" would read as the figure itself."""
    for cue in find(s, words.RANGES):
        joiner = next((index for index in range(cue.stop, min(cue.stop + 5, len(s))) if s.lowered[index] == "and"), 0)
        ends = [end for word in (cue[0], joiner) for end in next_word(s, range(word, word + 1)) if s.tags[end] == "CD"]
        if joiner and len(ends) == 2:
            yield cue[0], all_need(ends, [*cue, joiner]) + all_together(ends)


def _counts_in_lists(s: ParsedSentence) -> Iterator[Finding]:
    """ "23 injuries and three deaths" is not "23 injuries and deaths"."""
    for earlier in labelled(s, ("nummod",)):
        for noun in conjuncts(s, s.heads[earlier]):
            for count in dependants(s, noun, ("nummod",)):
                yield count, [(~earlier, ~noun, count)]


def _counted(s: ParsedSentence, amount: int) -> list[int]:
    while s.deps[amount] in ("compound", "quantmod"):
        amount = s.heads[amount]
    return [s.heads[amount]] if s.deps[amount] in ("nummod", "det", "predet", "amod") else []


def _shares(s: ParsedSentence) -> Iterator[Finding]:
    for (index,) in find(s, words.QUANTIFIERS):
        noun = s.heads[index]
        modifies = index < noun and (s.deps[index] in _NOUN_MODIFIERS or s.deps[index] == "nummod")
        # "Bought several books" loses little, but "many voters object" becomes "voters object".
        vague = s.lowered[index] in ("many", "several") and s.deps[noun] not in SUBJECTS
        if modifies and s.pos[noun] in ("NOUN", "PROPN") and not vague:
            yield index, all_need(qualified(s, index), [index])
    for of, word in enumerate(s.lowered):
        share = s.heads[of]
        if word == "of" and share < of and (s.lemmas[share].lower() in words.SHARES or s.tags[share] == "CD"):
            wholes = dependants(s, of, ("pobj",))
            joiner = [] if s.lowered[share] == "half" else [of]  # "Half the money"
            yield share, all_need(wholes, [*dependants(s, share, ("nummod",)), share, *joiner])


@rule("standing", "A noun keeps a word such as “former”, “fake” or “attempted”, without which it would be untrue.")
def standing(s: ParsedSentence) -> Iterator[Finding]:
    for index, word in enumerate(s.lowered[:-1]):
        affixed = "-" in word and (word.startswith(words.STANDING_PREFIXES) or word.endswith(words.STANDING_SUFFIXES))
        if not (word in words.STANDING or affixed):
            continue
        noun = next((i for i in range(index + 1, min(index + 4, len(s))) if s.pos[i] not in ("ADJ", "PUNCT")), index)
        nouns = [noun] if s.pos[noun] in ("NOUN", "PROPN") else []
        if s.deps[index] in _NOUN_MODIFIERS and index < s.heads[index] and s.pos[s.heads[index]] in ("NOUN", "PROPN"):
            head = s.heads[index]
            # "Former mayor Jo Smith" can become "Jo Smith".
            titled = nouns and noun != head and is_name(s, head) and is_name(s, head - 1) and head - 1 != noun
            yield index, all_need(nouns if titled else [*nouns, *qualified(s, index)], [index])
        elif noun == index + 1 and s.pos[index - 1] in ("DET", "NUM", "ADJ", "ADP"):
            yield index, all_need(nouns, [index])


@rule("alternative", "The branches of an “or” stay or go together.")
def alternative(s: ParsedSentence) -> Iterator[Finding]:
    for index, word in enumerate(s.lowered):
        if word != "or" or not index:
            continue
        first = s.heads[index]
        while s.deps[first] == "conj" and "and" not in (s.lowered[each] for each in s.children[s.heads[first]]):
            first = s.heads[first]
        branches = [first, *conjuncts(s, first)] if first < index else []
        if not any(branch > index for branch in branches):  # "Ten or so", "whether or not".
            branches += next_word(s, range(index, index + 1))
        # "A nursing or a law degree": what tells two branches apart is part of them.
        yield index, all_together(sorted({index, *branches}))
