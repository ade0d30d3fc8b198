"""Share each cue's characters between its sentences, and have each sentence fit all its cues at once.

In the first sweep, a sentence leaves the later ones in its cue their share of the room. Some cannot use so little, and
some texts have no place to break into two lines; further sweeps go over the cues that are still over the limits.
"""

from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import replace

from compressor.budgets import Budget
from compressor.choosing import ScoredSentence
from compressor.engine import CHUNK_SENTENCES, Compressor, Request
from compressor.formats.subtitles.cues import DEFAULT_LINE, Cue, Subtitles
from compressor.formats.subtitles.speech import sentences_of
from compressor.formats.subtitles.turns import Part, turns_by_cue
from compressor.languages import ENGLISH
from compressor.languages.matching import check_match, foreign_warning
from compressor.replies import Usage
from compressor.solvers.problem import UNBOUNDED
from compressor.subtitling.layout import Run, break_lines, width, with_tags
from compressor.subtitling.results import MAX_LINES, CueLimits, Fitted, FittedCue
from compressor.subtitling.sentences import Draft

SWEEPS = 5


def fit_subtitles(
    subtitles: Subtitles,
    compressor: Compressor,
    limits: CueLimits,
    *,
    keep: Collection[str] = (),
    report: Callable[[int, int], object] = lambda done, total: None,
) -> Fitted:
    """`report` is told how many sentences are done and how many need work: first with none done."""
    told = compressor.settings.language
    check_match(compressor.system.name, compressor.language, told or subtitles.language)
    film = _Film(subtitles, compressor, limits)
    drafts = film.drafts_of([cue for cue in subtitles.cues if cue.number in film.room])
    waiting = {part for draft in drafts for part in draft.spoken.parts}
    fixed = {part for part in waiting if part.turn.cue.number not in film.room}
    usage = Usage()
    for start in range(0, len(drafts), CHUNK_SENTENCES):
        report(start, len(drafts))
        chunk = drafts[start : start + CHUNK_SENTENCES]
        asked = [Request(draft.spoken.tokens, film.budget(draft, waiting)) for draft in chunk]
        [scored] = compressor.score_documents([asked], report=lambda *_, done=start: report(done, len(drafts)))
        usage = usage.plus(reply for each in scored if (reply := getattr(each, "reply", None)))
        for done, (draft, each) in enumerate(zip(chunk, scored, strict=True), start + 1):
            if isinstance(each, ScoredSentence):
                draft.prepare(each, fixed, Budget(keep=keep))
                draft.fit(film.room_for(draft, waiting))
            waiting.difference_update(draft.spoken.parts)
            report(done, len(drafts))
    film.sweep_again()
    may_be_foreign = compressor.language is ENGLISH and not told
    foreign = foreign_warning(draft.spoken.tokens for draft in drafts) if may_be_foreign else ""
    return Fitted(subtitles, limits, list(map(film.fitted, subtitles.cues)), usage, foreign)


class _Film:
    def __init__(self, subtitles: Subtitles, compressor: Compressor, limits: CueLimits) -> None:
        self.subtitles, self.limits, self.language = subtitles, limits, compressor.language
        self.turns = turns_by_cue(subtitles.cues)
        spoken = sentences_of([turn for each in self.turns.values() for turn in each], self.language.code)
        drafts = [Draft(sentence, self.language.code) for sentence in spoken]
        self.drafts = {part: draft for draft in drafts for part in draft.spoken.parts}
        # The characters that each cue may have, for those in which breaking the lines again is not enough.
        self.room = {cue.number: self._most(cue) for cue in subtitles.cues if self._needs_deletion(cue)}

    def drafts_of(self, cues: Sequence[Cue]) -> list[Draft]:
        return list(dict.fromkeys(self.drafts[part] for cue in cues for part in self._parts(cue)))

    def budget(self, draft: Draft, waiting: Container[Part]) -> Budget:
        """The sentence's room in all, which is what a language model is asked for."""
        room = self.room_for(draft, waiting)
        return Budget(max_chars=max(1, sum(room.get(part, self._width(part)) + 1 for part in draft.spoken.parts) - 1))

    def room_for(self, draft: Draft, waiting: Container[Part] = ()) -> dict[Part, int]:
        room = {}
        for part in draft.spoken.parts:
            cue = part.turn.cue
            if cue.number in self.room:
                room[part] = self._share(part, self._parts(cue), self._runs(cue), self.room[cue.number], waiting)
                if self.limits.max_line and len(self.turns[cue.number]) == MAX_LINES:
                    line = [run for run in self._runs(cue) if part.turn.start <= run.start < part.turn.end]
                    room[part] = min(
                        room[part], self._share(part, part.turn.parts, line, self.limits.max_line, waiting)
                    )
        return room

    def sweep_again(self) -> None:
        over = [cue for cue in self.subtitles.cues if cue.number in self.room]
        for _ in range(SWEEPS - 1):
            over = [cue for cue in over if self.limits.faults(self._rewritten(cue))]
            before = {cue: width(self._runs(cue)) for cue in over}
            unbroken = list(filter(self._has_no_break, over))
            self.room |= {cue.number: before[cue] - 1 for cue in unbroken}
            for draft in self.drafts_of([*unbroken, *(cue for cue in over if len(self._parts(cue)) > 1)]):
                if draft.problem:
                    draft.fit(self.room_for(draft))
            over = [cue for cue in over if width(self._runs(cue)) != before[cue]]

    def fitted(self, cue: Cue) -> FittedCue:
        was_over = self.limits.faults(cue)
        deleted = [span for part in self._parts(cue) for span in self.drafts[part].deleted(part)]
        after = self._rewritten(cue) if was_over else cue
        if not deleted and len(self.limits.faults(after)) >= len(was_over):
            after = cue
        relaxed = sorted({name for part in self._parts(cue) for name in self.drafts[part].relaxed(part)})
        return FittedCue(cue, after, was_over, self.limits.faults(after), deleted, relaxed)

    def _needs_deletion(self, cue: Cue) -> bool:
        """A cue that never shows has a wrong time, which no deletion mends."""
        return cue.end > cue.start and bool(self.limits.faults(cue) and self.limits.faults(self._rewritten(cue)))

    def _most(self, cue: Cue) -> int:
        cps, line = self.limits.max_cps, self.limits.max_line
        return min(cue.room(cps) if cps else UNBOUNDED, MAX_LINES * line + 1 if line else UNBOUNDED)

    def _has_no_break(self, cue: Cue) -> bool:
        """It has few enough characters, but no space lies where it would make two lines that fit."""
        runs, line = self._runs(cue), self.limits.max_line
        is_one_speaker = len(self.turns[cue.number]) == 1
        fits = width(runs) <= self.room[cue.number]
        return bool(line and is_one_speaker and fits and all(len(run.text) <= line for run in runs))

    def _share(self, part: Part, parts: list[Part], runs: list[Run], most: int, waiting: Container[Part]) -> int:
        """The part's share of what the labels, spaces and finished sentences leave."""
        own = self._width(part)
        open_ = own + sum(self._width(other) for other in parts if other is not part and other in waiting)
        # A part that has gone would need a space, to come back.
        return (most - (width(runs) - open_)) * own // open_ if own else most - width(runs) - 1

    def _parts(self, cue: Cue) -> list[Part]:
        return [part for turn in self.turns[cue.number] for part in turn.parts]

    def _width(self, part: Part) -> int:
        return width(self.drafts[part].runs(part))

    def _runs(self, cue: Cue) -> list[Run]:
        runs: list[Run] = []
        for turn in self.turns[cue.number]:
            if label := turn.label.rstrip():
                start = cue.text.index(label[0], turn.start)
                runs.append(Run(label, turn.label[len(label) :], start, start + len(label)))
            runs += [run for part in turn.parts for run in self.drafts[part].runs(part)]
            runs[-1:] = [run._replace(after="\n") for run in runs[-1:]]
        return runs

    def _rewritten(self, cue: Cue) -> Cue:
        runs = break_lines(self._runs(cue), self.limits.max_line or DEFAULT_LINE, self.language)
        return replace(cue, raw=with_tags(runs, cue, escape=cue.has_entities))
