"""Rules as clauses over "token i is kept". Both solvers, the relaxation and the explanations read these values."""

from collections.abc import Callable, Container, Iterable
from itertools import pairwise
from typing import NamedTuple

from compressor.parsing import ParsedSentence

# A clause holds when any of its literals does: `i` says that token i is kept, and `~i` that it is dropped.
Clause = tuple[int, ...]
# The token that one application of a rule is about, and its clauses.
Finding = tuple[int, list[Clause]]
Finder = Callable[[ParsedSentence], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    says: str  # One sentence, for the docs and for a person who asks why a word stayed.


class Constraint(NamedTuple):
    """One application of a rule to a sentence: the unit that is relaxed."""

    rule: Rule
    about: int
    clauses: list[Clause]


FINDERS: dict[str, tuple[Rule, Finder]] = {}


def rule(name: str, says: str) -> Callable[[Finder], Finder]:
    """Register a function that finds where a rule applies."""

    def register(finder: Finder) -> Finder:
        FINDERS[name] = (Rule(name, says), finder)
        return finder

    return register


def needs(token: int, *any_of: int) -> Clause:
    return (~token, *any_of)


def together(first: int, second: int) -> list[Clause]:
    return [(~first, second), (~second, first)]


def all_together(tokens: Iterable[int]) -> list[Clause]:
    return [clause for pair in pairwise(tokens) for clause in together(*pair)]


def holds(literal: int, kept: Container[int]) -> bool:
    return literal in kept if literal >= 0 else ~literal not in kept


def obeys(constraint: Constraint, kept: Container[int]) -> bool:
    return all(any(holds(literal, kept) for literal in clause) for clause in constraint.clauses)
