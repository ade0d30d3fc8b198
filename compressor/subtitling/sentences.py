"""Compress one sentence as a whole, with a limit on the characters in each of its parts."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from compressor.budgets import Budget
from compressor.choosing import ScoredSentence
from compressor.formats.subtitles.speech import Spoken
from compressor.formats.subtitles.turns import Part
from compressor.objective import Scores
from compressor.parsing import ParsedSentence
from compressor.printing import join, print_plan, width_before
from compressor.punctuation import is_word, pairs
from compressor.relaxing import relax
from compressor.rules import RULES, Clause, Constraint, broken_rules, needs, obeys
from compressor.solvers import Caps, Length, Problem
from compressor.subtitling.ellipsis import understood_words
from compressor.subtitling.layout import Run

# A viewer should get all that there is time to read, so each token earns this many times what the system would gain
# by deleting an average one.
RELUCTANCE = 3.0
# The rules of style and caution, which give way if that makes a cue fit, or saves it from being a stub. Those of
# meaning, and those that hold a clause together, never do.
YIELDING = frozenset(
    {"doubt", "article", "completion", "name", "comma", "pause", "quotation", "antecedent", "dashes", "fixed_phrase"}
)
# So does `risk`, but not above this: a cue that is too fast is of more use than a garbled one.
FIRM_RISK = 0.6
SLACK = 2  # A cue that cannot fit need not lose its commas too.

Room = dict[Part, int]  # The most characters for each part. One that is left out has no limit.


class Draft:
    """A sentence, and which of its tokens stay so far. The whole sentence is always allowed."""

    def __init__(self, spoken: Spoken, language: str) -> None:
        self.spoken, self.kept = spoken, set(range(len(spoken.tokens)))
        self.plan = print_plan(spoken.tokens, articles=True, language=language)
        self.problem: Problem | None = None  # With the clauses that never give way.
        self.yielding: list[Constraint] = []
        self.understood: dict[Part, list[range]] = {}
        # The words that a viewer is left to supply. For the rules they stay, but they take no room and are not shown.
        self.unsaid: set[int] = set()

    def prepare(self, scored: ScoredSentence, fixed: Container[Part], pins: Budget) -> None:
        """The `fixed` parts are in cues that fit, and must stay as they are."""
        size = len(self.plan)
        found = [self._as_article(each) for each in scored.constraints if obeys(each, range(size))]
        self.yielding = [each for each in found if self._may_yield(each, scored.parsed)]
        clauses = [clause for each in found if not self._may_yield(each, scored.parsed) for clause in each.clauses]
        pinned = {*pins.pins(self.spoken.tokens)[0], *self._sounds()}
        clauses += [(index,) for index in pinned]
        spare = [each for each in understood_words(scored.parsed) if pinned.isdisjoint(each)]
        for number, part in enumerate(self.spoken.parts):
            self.understood[part] = [each for each in spare if {each.start, each.stop} <= set(part.indices)]
            # A clause with no word to ask for would forbid the cue as it stands.
            clauses += [each for each in self._part_clauses(part, number == 0, part in fixed) if max(each) >= 0]
        self.solver, self.problem = scored.solver, Problem(scored.scores, clauses, Length([0] * size))
        self.problem = self.problem._replace(scores=self._reluctant(scored.scores))

    def fit(self, room: Room) -> None:
        """A part that cannot fit is made as short as the rules allow. No rule gives way for its sake."""
        self.unsaid = set()
        for part, most in room.items():
            if self.understood[part] and not self._possible(self.yielding, {part: most}):
                self.unsaid.update(*self.understood[part])
        if (kept := self._best(self.yielding, room)) is None:
            reachable: Room = {}
            for part, most in room.items():
                reachable |= {part: most} if self._possible([], reachable | {part: most}) else {}
            holding = relax(
                self.yielding,
                lambda chosen: self._possible(chosen, reachable),
                lambda chosen: self._best(chosen, reachable) or (),
            )
            for part in (part for part in room if part not in reachable):
                reachable[part] = self._shortest(part, holding, reachable) + SLACK
            kept = self._best(holding, reachable)
        elif stubs := self._stubs(kept, room):
            # The rules of style can leave no way to fit but to drop a whole clause, and with it most of a cue.
            freer = self._best([], room) or kept
            kept = freer if self._stubs(freer, room) < stubs else kept
        assert kept, "each limit was found possible beside the others"
        self.kept, self.unsaid = set(kept) - self.unsaid, set(kept) & self.unsaid

    def relaxed(self, part: Part) -> list[str]:
        broken = broken_rules((each for each in self.yielding if each.about in part.indices), self.kept | self.unsaid)
        return broken + ["ellipsis"] * (not self.unsaid.isdisjoint(part.indices))

    def runs(self, part: Part) -> list[Run]:
        tokens, kept = self.spoken.tokens, sorted(self.kept)
        following = dict(pairwise(kept))
        first = next((index for index in kept if self.plan[index].capital), None)
        opening = next((piece.text for piece in self.plan if piece.capital), "")
        end = part.offsets[-1] + len(tokens[part.indices[-1]].text)
        space = "" if part.turn.cue.text[end : end + 1].strip() else " "
        found = []
        for index, offset in zip(part.indices, part.offsets, strict=True):
            if index in self.kept:
                after = following.get(index)
                pair = [index] if after is None or after not in part.indices else [index, after]
                text = join(self.plan, pair, capitalise=index == first and opening[:1].isupper())
                text = text[: width_before(self.plan, *pair)] if len(pair) == 2 else text + space
                found.append(Run(text.rstrip(), text[len(text.rstrip()) :], offset, offset + len(tokens[index].text)))
        return found

    def deleted(self, part: Part) -> list[tuple[int, int]]:
        spans = zip(part.indices, part.offsets, strict=True)
        return [(start, start + len(self.spoken.tokens[at].text)) for at, start in spans if at not in self.kept]

    def _stubs(self, kept: Sequence[int], room: Room) -> int:
        """The parts that lost words, and use less than half of their room."""
        texts = {part: join(self.plan, [index for index in kept if index in part.indices]) for part in room}
        return sum(2 * len(texts[part]) < min(room[part], len(join(self.plan, part.indices))) for part in room)

    def _may_yield(self, constraint: Constraint, sentence: ParsedSentence) -> bool:
        """A cue can do without its full stop, but not without its question mark."""
        name = constraint.rule.name
        if name == "risk":
            return sentence.risks[constraint.about] <= FIRM_RISK
        return name in YIELDING or (name == "full_stop" and self.plan[constraint.about].text == ".")

    def _as_article(self, constraint: Constraint) -> Constraint:
        """A lost article does less harm than any other risky deletion, so one rule alone must hold it."""
        is_article = self.plan[constraint.about].text.lower() in ("a", "an", "the")
        is_caution = constraint.rule.name in ("risk", "completion")
        return constraint._replace(rule=RULES["article"]) if is_article and is_caution else constraint

    def _sounds(self) -> Iterator[int]:
        """What is written for those who cannot hear: [door slams], and the notes around a song."""
        tokens = self.spoken.tokens
        numbering = {index - 1 for index, token in enumerate(tokens) if token.text.isdigit()}  # "Flat #4"
        yield from (index for index, token in enumerate(tokens) if token.text in "♪♫#" and index not in numbering)
        for left, right in pairs(tokens):
            if tokens[left].text == "[":
                yield from range(left, right + 1)

    def _part_clauses(self, part: Part, is_first: bool, is_fixed: bool) -> Iterator[Clause]:
        words = [index for index in part.indices if is_word(self.spoken.tokens[index].text)]
        last = part.indices[-1]
        if self.plan[last].article and last + 1 < len(self.plan):
            yield needs(last, last + 1)  # An a/an is not mended from one cue to the next.
        if is_fixed or not words:
            yield from ((index,) for index in part.indices)
            return
        if is_first or len(part.turn.parts) == 1:
            yield tuple(words)
        for index in part.indices:
            # A cue does not open with a comma, nor close with an opening quote.
            if self.plan[index].tight_before and index > words[0]:
                yield needs(index, *(word for word in words if word < index))
            elif self.plan[index].tight_after and index < words[-1]:
                yield needs(index, *(word for word in words if word > index))
            elif index not in words:
                yield needs(index, *words)
            elif self.plan[index].article and index != last:
                yield needs(index, *(word for word in words if word > index))

    def _reluctant(self, scores: Scores) -> Scores:
        size, own = len(self.plan), self._best(self.yielding, {})
        assert own
        gain = (scores.of(own) - scores.of(range(size))) / max(1, size - len(own))
        return replace(scores, words=np.asarray(scores.words) + RELUCTANCE * gain)

    def _shortest(self, part: Part, holding: Sequence[Constraint], others: Room) -> int:
        widths = range(sum(len(self.plan[index].text) + 2 for index in part.indices))
        return bisect_left(widths, True, key=lambda most: self._possible(holding, others | {part: most}))

    def _possible(self, holding: Sequence[Constraint], room: Room) -> bool:
        return self.solver.best(self._problem(holding, room).unscored()) is not None

    def _best(self, holding: Sequence[Constraint], room: Room) -> tuple[int, ...] | None:
        solution = self.solver.best(self._problem(holding, room))
        return solution.kept if solution else None

    def _problem(self, holding: Sequence[Constraint], room: Room) -> Problem:
        assert self.problem
        parts, size = self.spoken.parts, len(self.plan)
        widths = [[0] * (size + 1) for _ in range(size + 1)]
        for part in room:
            for left in set(part.indices) - self.unsaid:
                widths[left] = self._widths(left, part.indices)
        numbers = [number for number, part in enumerate(parts) for _ in part.indices]
        caps = Caps(numbers, widths, [max(0, room.get(part, 0)) for part in parts]) if room else None
        clauses = self.problem.clauses + [clause for each in holding for clause in each.clauses]
        clauses += [needs(index, index + 1) for index in self.unsaid]
        return self.problem._replace(clauses=clauses, caps=caps)

    def _widths(self, left: int, part: Sequence[int]) -> list[int]:
        """What a token takes before each other one. The last of a part has no space after it."""
        widths = [len(self.plan[left].text)] * (len(self.plan) + 1)
        for right in range(left + 1, part[-1] + 1):
            widths[right] = width_before(self.plan, left, right)
        return widths
