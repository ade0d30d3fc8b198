"""What the meaning rules share: finding a listed word or phrase, and the claim that it bears on."""

from collections.abc import Iterable, Iterator
from functools import cache

from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules.clauses import Clause, needs
from compressor.rules.syntax import AUXILIARIES, SUBJECTS, dependants, finite_verb, is_verb, sharing


def find(s: ParsedSentence, cues: frozenset[str]) -> Iterator[range]:
    """Where the cues stand. Of those that begin at one word, the longest counts."""
    phrases, end = _by_first_word(cues), 0
    for start, word in enumerate(s.lowered):
        if word in phrases and start >= end:
            size = next((len(each) for each in phrases[word] if s.lowered[start : start + len(each)] == each), 0)
            if size:
                end = start + size
                yield range(start, end)


@cache
def _by_first_word(cues: frozenset[str]) -> dict[str, list[tuple[str, ...]]]:
    phrases: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted((tuple(cue.split("_")) for cue in cues), key=len, reverse=True):
        phrases.setdefault(phrase[0], []).append(phrase)
    return phrases


def top_of(s: ParsedSentence, cue: range) -> int:
    """The word by which a cue hangs on the rest of the sentence."""
    return min(cue, key=lambda index: len(s.ancestors(index))) if len(cue) > 1 else cue[0]


def is_name(s: ParsedSentence, index: int) -> bool:
    """The "May" of "Theresa May", or the "Fake" of a title."""
    return s.pos[index] == "PROPN" and s.words[index][0].isupper()


def qualified(s: ParsedSentence, top: int) -> list[int]:
    """The word that a modifier hangs on, and those that could stay in that word's place under the same modifier."""
    heads = [*(doubt.head for doubt in s.doubts if doubt.word == top), s.heads[top]]
    return [word for head in heads for word in _under_modifier(s, top, head)]


def _under_modifier(s: ParsedSentence, top: int, head: int) -> list[int]:
    if s.deps[head] in AUXILIARIES:
        head = s.heads[head]
    if not is_verb(s, head):
        return [head, *(sharing(s, head) if top < head else ())]
    # "Perhaps he left, police said" is often parsed as if the saying were in doubt.
    reported = [clause for clause in dependants(s, head, ("ccomp",)) if clause < head and top < head]
    return [head, *sharing(s, head), *reported] if top < head or not reported else [head]


def up_to_verb(s: ParsedSentence, top: int) -> list[int]:
    """Every word above a phrase, as far as the verb of its clause: for phrases that a parser often hangs too low."""
    found = []
    for index in (top, *s.ancestors(top)):
        found += qualified(s, index)
        if is_verb(s, s.heads[index]):
            break
    return found


def all_need(words: Iterable[int], cue: Iterable[int]) -> list[Clause]:
    wanted = list(cue)
    return [needs(word, each) for word in dict.fromkeys(words) if word not in wanted for each in wanted]


def next_word(s: ParsedSentence, cue: range) -> list[int]:
    """The word that follows a cue, past any article or currency sign, unless a mark comes between."""
    for index in range(cue.stop, len(s)):
        if s.lowered[index] not in ("a", "an", "the") and s.tags[index] != "$":
            return [] if is_mark(s.words[index]) else [index]
    return []


def is_general(s: ParsedSentence, verb: int) -> bool:
    """Whether a clause gives a rule, a habit or a forecast, as against telling what happened."""
    while s.deps[verb] in ("xcomp", "conj") and not dependants(s, verb, SUBJECTS):
        verb = s.heads[verb]
    finite = finite_verb(s, verb)
    perfect = finite != verb and s.lemmas[finite] == "have"
    return s.tags[finite] in ("MD", "VB", "VBP", "VBZ") and not perfect
