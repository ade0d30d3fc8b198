"""What gives way when the rules contradict each other, or a user's limits."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from compressor.rules import MEANING, Constraint, obeys

# Of two sets of rules of the same size, the one whose last rule comes earlier here gives way. Any other rule, such
# as one of discourse, comes before all of these.
ORDER = (
    "min_length", "doubt", "pause", "quotation", "antecedent", "pronoun", "brackets", "unpaired", "article",
    "completion", "risk", "preposition", "correlative", "possessive", "comma", "dashes", "conjunction", "name",
    "argument", "reporting", "full_stop", "sentence_break", "separator", "closing", "opening",
    "coordination", "subordinator", "introducer", "phrase", "fixed_phrase",
    "particle", "auxiliary", "complement", "copula", "subject", "attachment", "determiner", "modifier", "genitive",
    "main_clause", "verb", "sign", "number", "pair", "whole_word",
    "narrowing", "alternative", "limit", "standing", "condition", "report", "hedge", "implied_negative",
    "not", "negation",
)  # fmt: skip
# Breaking one of these can reverse the meaning, so they give way only if no set of the others will do.
LAST_RESORT = frozenset({"not", "negation"})
# So does each of these in turn, if it can hold beside those before it. A sentence that owns up to a lost hedge is
# of more use than a fragment.
_CLAUSE = (
    "whole_word", "main_clause", "number", "attachment", "subject", "auxiliary", "copula", "subordinator", "complement",
    "coordination", "reporting", "particle", "genitive",
)  # fmt: skip
_SPARED = (LAST_RESORT, *({name} for name in _CLAUSE), MEANING, {"risk"})

Possible = Callable[[Sequence[Constraint]], bool]
Best = Callable[[Sequence[Constraint]], Sequence[int]]


def relax(constraints: Sequence[Constraint], possible: Possible, best: Best) -> list[Constraint]:
    """Drop the fewest rules that make a compression possible, and return the constraints that remain.

    A dropped rule still holds wherever it can: its applications are put back one by one, starting with those that
    the best compression obeys anyway. `possible([])` must be true.
    """
    names = sorted({each.rule.name for each in constraints}, key=_rank)

    def only(chosen: Iterable[str]) -> list[Constraint]:
        wanted = set(chosen)
        return [each for each in constraints if each.rule.name in wanted]

    protected: set[str] = set()
    for group in _SPARED:
        if not set(names).isdisjoint(group) and possible(only(protected.union(group))):
            protected.update(group)
    conflicts: list[set[str]] = []
    dropped: set[str] = set()
    while not possible(only(rest := [name for name in names if name not in dropped])):
        conflicts.append(_conflict(rest, lambda chosen: possible(only(chosen))) - protected)
        dropped = _fewest_that_meet(conflicts)
    favourite = set(best(only(rest)))
    doubtful = sorted(only(dropped), key=lambda each: (not obeys(each, favourite), -_rank(each.rule.name)[0]))
    return _put_back(only(rest), doubtful, possible)


def _rank(name: str) -> tuple[int, str]:
    return ORDER.index(name) if name in ORDER else -1, name


def _conflict(names: list[str], possible: Callable[[list[str]], bool]) -> set[str]:
    """Some of these rules that cannot all hold, and of which none is spare."""

    def needed(settled: list[str], open_: list[str], grown: bool) -> list[str]:
        if grown and not possible(settled):
            return []
        if len(open_) == 1:
            return open_
        first, second = open_[: len(open_) // 2], open_[len(open_) // 2 :]
        of_second = needed(settled + first, second, True)
        return needed(settled + of_second, first, bool(of_second)) + of_second

    return set(needed([], names, False))


def _fewest_that_meet(conflicts: list[set[str]]) -> set[str]:
    """The smallest set of rules that has one from each conflict."""
    candidates = sorted(set().union(*conflicts), key=_rank)
    size = 1
    while True:
        enough = [
            chosen for chosen in combinations(candidates, size) if not any(c.isdisjoint(chosen) for c in conflicts)
        ]
        if enough:
            return set(min(enough, key=lambda chosen: sorted(map(_rank, chosen), reverse=True)))
        size += 1


def _put_back(holding: list[Constraint], doubtful: list[Constraint], possible: Possible) -> list[Constraint]:
    if not doubtful or possible(holding + doubtful):
        return holding + doubtful
    if len(doubtful) == 1:
        return holding
    half = len(doubtful) // 2
    return _put_back(_put_back(holding, doubtful[:half], possible), doubtful[half:], possible)
