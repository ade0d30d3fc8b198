"""A sentence that is parsed, scored and has its rules: everything that a budget needs to give a compression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from compressor.budgets import Budget
from compressor.errors import TerselyError
from compressor.explaining import Reason, explain
from compressor.objective import Scores
from compressor.parsing import ParsedSentence
from compressor.printing import Piece, join, print_plan, width_before
from compressor.punctuation import is_word
from compressor.relaxing import relax
from compressor.results import Compression
from compressor.rules import Clause, Constraint, Rule, broken_rules
from compressor.solvers import Length, Problem, Solution, Solver

MIN_LENGTH = Rule("min_length", "At least five tokens stay, and at least 40% of the sentence.")
SHORTEST_COMPRESSED = 5
NO_BUDGET = Budget()


def minimum_length(size: int) -> int:
    """The paper's b."""
    return min(size, max(SHORTEST_COMPRESSED, math.ceil(size * 2 / 5)))


@dataclass(frozen=True)
class ScoredSentence:
    parsed: ParsedSentence
    scores: Scores
    constraints: Sequence[Constraint]
    solver: Solver
    paper_minimum: bool = False
    articles: bool = False

    def compress(self, budget: Budget = NO_BUDGET) -> Compression:
        size = len(self.parsed)
        if budget == NO_BUDGET and self.paper_minimum and size < SHORTEST_COMPRESSED:
            whole = self._result(Solution(tuple(range(size)), 0.0, solver=""), self.constraints)
            return replace(whole, note="Sentences under five tokens are left alone.")
        if self.paper_minimum and not budget.lengths_given():
            return self._with_minimum(self._promises(budget))
        promises, length = self._promises(budget), self._length(budget)
        if solution := self.solver.best(self._problem(promises, self.constraints, length)):
            return self._result(solution, ())
        return self._result(self._best(promises, self._relax(promises, length), length), self.constraints)

    def every_length(self, budget: Budget = NO_BUDGET, unit: str = "tokens") -> dict[int, Compression]:
        """The best compression of each length that the rules and the budget's pins allow, shortest first."""
        promises, length = self._promises(budget), self.measure(unit)
        found = self.solver.every_length(self._problem(promises, self.constraints, length))
        if not found:
            found = self.solver.every_length(self._problem(promises, self._relax(promises, length), length))
            return {size: self._result(solution, self.constraints) for size, solution in found.items()}
        return {size: self._result(solution, ()) for size, solution in found.items()}

    def explain(self, kept: Sequence[int], budget: Budget = NO_BUDGET) -> dict[int, Reason]:
        """Why each kept token stayed."""
        return explain(self.parsed, self.scores, self.constraints, kept, budget.pins(self.parsed.tokens)[0])

    def measure(self, unit: str) -> Length:
        """Length in "tokens", in "words", or in printed "chars"."""
        size = len(self.parsed)
        if unit == "tokens":
            return Length([1] * size)
        if unit == "words":
            return Length([int(is_word(token.text)) for token in self.parsed.tokens])
        if unit != "chars":
            raise TerselyError(f"There is no unit named {unit!r}. The units are: tokens, words, chars.")
        plan = self._plan
        rows = [
            [*[0] * (left + 1), *(width_before(plan, left, right) for right in range(left + 1, size)), len(piece.text)]
            for left, piece in enumerate(plan)
        ]
        return Length([0] * size, [*rows, [0] * (size + 1)])

    @cached_property
    def _plan(self) -> list[Piece]:
        return print_plan(self.parsed.tokens, articles=self.articles, language=self.parsed.language)

    def _length(self, budget: Budget) -> Length:
        if budget.max_chars:
            return replace(self.measure("chars"), high=budget.max_chars)
        if budget.words or budget.min_words or budget.max_words:
            words = self.measure("words")
            low, high = budget.words or budget.min_words, budget.words or budget.max_words
            return replace(words, low=low or words.low, high=high or words.high)
        return replace(self.measure("tokens"), target=budget.target_tokens(len(self.parsed)))

    def _promises(self, budget: Budget) -> list[Clause]:
        """The clauses that never give way: the pins, and that the output has a word if the sentence has one."""
        keep, drop = budget.pins(self.parsed.tokens)
        words = tuple(index for index, token in enumerate(self.parsed.tokens) if is_word(token.text))
        if drop.issuperset(words or range(len(self.parsed))):
            raise TerselyError("Every word of the sentence is pinned to drop.")
        return [*((index,) for index in keep), *((~index,) for index in drop), *([words] if words else [])]

    def _with_minimum(self, promises: list[Clause]) -> Compression:
        """The paper's minimum is a rule like the others. Where it gives way, the output comes as near as it can."""
        tokens, low = self.measure("tokens"), minimum_length(len(self.parsed))
        if solution := self.solver.best(self._problem(promises, self.constraints, replace(tokens, low=low))):
            return self._result(solution, ())
        minimum = Constraint(MIN_LENGTH, 0, [])

        def length(chosen: Sequence[Constraint]) -> Length:
            return replace(tokens, low=low) if minimum in chosen else replace(tokens, target=low)

        remaining = relax(
            [*self.constraints, minimum],
            lambda chosen: self._possible(promises, chosen, length(chosen)),
            lambda chosen: self._best(promises, chosen, length(chosen)).kept,
        )
        result = self._result(self._best(promises, remaining, length(remaining)), self.constraints)
        return result if minimum in remaining else replace(result, relaxed=(*result.relaxed, MIN_LENGTH.name))

    def _relax(self, promises: list[Clause], length: Length) -> list[Constraint]:
        if not self._possible(promises, [], length):
            raise TerselyError(_impossible(length, promises))
        # Whoever pins a negation to go wants the sentence without it, and a warning: not a scrap that is still true.
        wanted = [each for each in self.constraints if each.rule.name != "negation" or (~each.about,) not in promises]
        return relax(
            wanted,
            lambda chosen: self._possible(promises, chosen, length),
            lambda chosen: self._best(promises, chosen, length).kept,
        )

    def _possible(self, promises: list[Clause], chosen: Sequence[Constraint], length: Length) -> bool:
        problem = self._problem(promises, chosen, replace(length, target=None))
        return self.solver.best(problem.unscored()) is not None

    def _best(self, promises: list[Clause], chosen: Sequence[Constraint], length: Length) -> Solution:
        solution = self.solver.best(self._problem(promises, chosen, length))
        assert solution is not None, "relaxing leaves only constraints that can hold"
        return solution

    def _problem(self, promises: list[Clause], chosen: Sequence[Constraint], length: Length) -> Problem:
        return Problem(self.scores, promises + [clause for each in chosen for clause in each.clauses], length)

    def _result(self, solution: Solution, doubtful: Sequence[Constraint]) -> Compression:
        kept = solution.kept
        return Compression(
            tokens=self.parsed.tokens,
            kept=kept,
            text=join(self._plan, kept),
            score=self.scores.of(kept),
            optimal=solution.optimal,
            relaxed=tuple(broken_rules(doubtful, kept)),
            solver=solution.solver,
            unchecked=self.parsed,
            note="The best output at this length is the whole sentence." if len(kept) == len(self.parsed) else "",
        )


def _impossible(length: Length, promises: list[Clause]) -> str:
    """Why a user's own limits cannot be met."""
    pinned = any(len(clause) == 1 for clause in promises[:-1])
    if length.pairs:
        return f"No compression {'with the pinned words ' if pinned else ''}fits in {length.high} characters."
    available = sum(length.tokens) - sum(length.tokens[~clause[0]] for clause in promises if clause[0] < 0)
    if available < length.low:
        which = " that are not pinned to drop" if available < sum(length.tokens) else ""
        return f"At least {length.low} words were asked for, but the sentence has only {available}{which}."
    return f"More words are pinned to keep than the {length.high} that were asked for."
