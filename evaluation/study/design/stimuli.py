"""Gather what each condition gives for each sentence, printed as raters will see it."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from compressor.errors import TerselyError
from compressor.parsing import tokenise

from ..models import Condition, Item, Stimulus, Study, as_ids
from ..square import count_blocks, deal_blocks, one_list
from ..tasks import Task, Trial, distinct
from .cells import Cell, find_column
from .cells import answers_of as answers_of  # its released path
from .texts import cut_into_words, display, display_text, neighbours

WORDS_A_MINUTE = 200
MINUTES_TO_START = 2
SECONDS_A_SCORE = Task.seconds_an_answer  # its released name
_SAMPLED_SENTENCES = 41


def make_stimulus(
    item: Item, condition: Condition | None, kept: Sequence[int] | None, text: str, **fields: Any
) -> Stimulus:
    """An unsaved cell: a deletion if there are `kept` indices, and otherwise the free `text`."""
    assert item.sentence is not None
    tokens, language = item.sentence.tokens, item.sentence.corpus.language
    shown = tokens if kept is not None else tokenise(text, language=language)
    return Stimulus(
        study_id=item.study_id,
        item=item,
        condition=condition,
        original=display(tokens, language=language),
        compression=display(shown, kept, language),
        language=language,
        kept=None if kept is None else list(kept),
        length=len(shown if kept is None else kept),
        **fields,
    )


def _print(cell: Cell, condition: Condition) -> Stimulus:
    origin = {"source": cell.source, "run_id": cell.run_id, "seen_in_training": cell.seen_in_training}
    return make_stimulus(cell.item, condition, cell.kept, cell.text, **origin)


def _unprint(cells: dict[tuple[int, int], Stimulus], items: list[Item], condition: Condition) -> dict[int, Cell]:
    column = {}
    for item in items:
        if cell := cells.get((item.pk, condition.pk)):
            origin = (cell.source, cell.run_id, cell.seen_in_training, cell.pk)
            column[item.pk] = Cell(item, json.dumps(cell.kept), cell.compression, cell.length, *origin)
    return column


@dataclass(init=False)
class Materials:
    """A study's sentences, conditions and cells: as frozen, or for a draft as they would be if it opened now."""

    study: Study
    items: list[Item]
    conditions: list[Condition]
    columns: dict[int, dict[int, Cell]]  # by the ids of condition and item

    def __init__(
        self,
        study: Study,
        items: list[Item],
        conditions: list[Condition],
        cells: dict[tuple[int, int], Stimulus] | None = None,
        columns: dict[int, dict[int, Cell]] | None = None,
    ) -> None:
        self.study, self.items, self.conditions, self.columns = study, items, conditions, columns or {}
        if cells is not None:  # As released: printed already.
            self.cells, self.columns = cells, {each.pk: _unprint(cells, items, each) for each in conditions}

    def cells_of(self, condition: Condition) -> list[Cell]:
        return list(self.columns[condition.pk].values())

    def missing(self, condition: Condition) -> list[Item]:
        column = self.columns[condition.pk]
        return [item for item in self.items if item.id not in column]

    def mean_rate(self, condition: Condition) -> float | None:
        rates = [cell.length / cell.item.length for cell in self.cells_of(condition) if cell.item.length]
        return sum(rates) / len(rates) if rates else None

    def printed(self, items: Iterable[Item]) -> dict[tuple[int, int], Stimulus]:
        """The stimuli of these sentences, by the ids of item and condition."""
        ids = [item.pk for item in items]
        found = [(each, cell) for each in self.conditions for pk in ids if (cell := self.columns[each.pk].get(pk))]
        stored, stimuli = Stimulus.objects.in_bulk([cell.pk for _, cell in found if cell.pk]), {}
        for condition, cell in found:
            if stimulus := stored.get(cell.pk) if cell.pk else _print(cell, condition):
                stimulus.item, stimulus.condition = cell.item, condition
                stimuli[cell.item.pk, condition.pk] = stimulus
        return stimuli

    @cached_property
    def cells(self) -> dict[tuple[int, int], Stimulus]:
        """Every stimulus. Printing them all takes too long for a page."""
        cells = self.printed(self.items)
        if len(cells) < sum(map(len, self.columns.values())):
            raise TerselyError("Somebody changed the draft just now. Look it over, and try again.")
        return cells

    @cached_property
    def _sample(self) -> list[Stimulus]:
        """Sentences from all over the study."""
        return list(self.printed(self.items[:: len(self.items) // _SAMPLED_SENTENCES + 1]).values())

    @cached_property
    def languages(self) -> list[str]:
        own = [item.sentence.corpus.language for item in self.items if item.sentence]
        return list(dict.fromkeys(own or (cell.language for cell in self._sample)))

    @property
    def blocks(self) -> int:
        return count_blocks(len(self.items), self.study.block_size)

    @cached_property
    def arrangements(self) -> list[tuple[int, ...]]:
        """The ways to show a sentence, as indices of conditions. A block has a list for each."""
        names = [condition.name for condition in self.conditions]
        return self.study.task.arrangements(self.study.protocol, names) if len(names) > 1 else [(0,)] * len(names)

    @cached_property
    def _dealt(self) -> list[list[int]]:
        return deal_blocks([item.corpus for item in self.items], self.study.block_size, self.study.seed)

    def list_at(self, number: int) -> list[tuple[Item, tuple[Condition, ...]]]:
        """A list's sentences, each with its conditions in the order shown. Lists count from 1."""
        if not self.study.is_draft:
            stored, place = self.study.trial_lists.get(number=number), self._places
            trials = [[place[pk] for pk in as_ids(entry)] for entry in (*stored.trials, *stored.skipped)]
            return [(trial[0][0], tuple(condition for _, condition in trial)) for trial in trials]
        return [
            (self.items[sentence], tuple(self.conditions[index] for index in self.arrangements[turn]))
            for sentence, turn in one_list(self._dealt, len(self.arrangements), number - 1)
        ]

    @cached_property
    def lists(self) -> list[list[tuple[Item, Condition]]]:
        """Every list, with the first condition of each trial: all there is, in a study of scales."""
        return [[(item, shown[0]) for item, shown in self.list_at(index + 1)] for index in range(self.list_count)]

    @cached_property
    def _places(self) -> dict[int | None, tuple[Item, Condition]]:
        return {cell.pk: (cell.item, condition) for condition in self.conditions for cell in self.cells_of(condition)}

    def is_shown(self, trial: Trial) -> bool:
        """Identical outputs are not put against each other."""
        return len(distinct(trial)) >= self.study.task.fewest_outputs

    @cached_property
    def filler_trials(self) -> list[list[Stimulus]]:
        """Practice trials, then attention checks, printed like the rest so that they do not stand out."""
        protocol, chance = self.study.protocol, random.Random(self.study.seed)
        language = next(iter(self.languages), "en")
        kinds = ((Stimulus.Kind.PRACTICE, protocol.practice), (Stimulus.Kind.CHECK, protocol.checks))
        trials = [_filler(self.study, kind, row, language) for kind, rows in kinds for row in rows]
        return [chance.sample(trial, len(trial)) for trial in trials]

    def add_details(self, cells: Iterable[Stimulus]) -> None:
        """Give a draft's cells the words and the neighbours that its task and options need."""
        sentences = [(cell, cell.item.sentence) for cell in cells if cell.item and cell.item.sentence]
        context = neighbours({sentence for _, sentence in sentences}) if self.study.protocol.context else {}
        for cell, sentence in sentences:
            cell.context = context.get(sentence.pk)
            cell.words = None
            if _needs_words(self.study):
                cell.words = cut_into_words(sentence.tokens, cell.kept, cell.compression, cell.language)

    @property
    def list_count(self) -> int:
        return self.blocks * len(self.arrangements)

    @property
    def trial_count(self) -> int:
        protocol = self.study.protocol
        return self.study.trial_count or ceil(len(self.items) / self.blocks) + len(protocol.practice + protocol.checks)

    @property
    def minutes(self) -> int:
        outputs = len(self.arrangements[0]) if self.arrangements else 1
        cells = self._sample
        words = [len(cell.original.split()) + outputs * len(cell.compression.split()) for cell in cells] or [35]
        answering = self.study.task.seconds_an_answer * len(self.study.protocol.criteria) / 60
        return ceil(MINUTES_TO_START + self.trial_count * (sum(words) / len(words) / WORDS_A_MINUTE + answering))

    # The released forms of `cells_of` and `filler_trials`.

    def column(self, condition: Condition) -> list[Stimulus]:
        return [cell for item in self.items if (cell := self.cells.get((item.pk, condition.pk)))]

    @property
    def fillers(self) -> list[Stimulus]:
        return [stimulus for trial in self.filler_trials for stimulus in trial]


def _needs_words(study: Study) -> bool:
    return study.task.needs_words or study.protocol.strike


def _filler(study: Study, kind: str, row: dict[str, Any], language: str) -> list[Stimulus]:
    tokens = tokenise(row["original"], language=language)
    context = [display_text(row.get(side, ""), language) for side in ("before", "after")]
    trial = [
        Stimulus(
            study=study,
            kind=kind,
            original=display(tokens, language=language),
            compression=(shown := display_text(text, language)),
            language=language,
            words=cut_into_words(tokens, None, shown, language) if _needs_words(study) else None,
            context=context if study.protocol.context else None,
        )
        for text in (row["compression"], *row.get("others", ()))
    ]
    if kind == Stimulus.Kind.CHECK:
        trial[0].accepted = row.get("accepted", [True])
    return trial


def gather(study: Study) -> Materials:
    rows = study.items.select_related("sentence").defer("sentence__heads", "sentence__metadata")
    items, corpora = {item.pk: item for item in rows}, study.project.corpora.in_bulk()
    for item in items.values():
        if item.sentence:
            item.sentence.corpus = corpora[item.sentence.corpus_id]
    conditions = list(study.conditions.select_related("lengths_from"))
    columns = {condition.pk: find_column(study, condition, items) for condition in conditions}
    return Materials(study, list(items.values()), conditions, columns=columns)
