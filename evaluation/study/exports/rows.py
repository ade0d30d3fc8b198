"""A study's tables, as streams of rows.

Raters are read a batch at a time, each batch by short queries of its own. So memory stays constant, and a slow
download holds neither a lock nor a snapshot.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from ..models import Rater, Rating, Stimulus, Study
from ..monitoring.flags import flags_of, raters_with_flags
from ..tasks import Trial, distinct

Row = dict[str, Any]
Describe = Callable[[Trial, Any], list[Row]]

_BATCH = 50
_KEYS = {name: name for name in ("criterion", "position")}
_DETAILS = {
    "rated_at": "created",
    **{name: name for name in ("comment", "reading_ms", "rating_ms", "browser_reading_ms", "browser_rating_ms")},
}


class Options(NamedTuple):
    """`order` has the labels of the raters to give. An analysis needs no `details`, which are times and comments."""

    participants: bool = False
    order: Sequence[str] | None = None
    details: bool = True

    def also(self, participants: bool) -> "Options":
        return self._replace(participants=self.participants or participants)


USUAL = Options()


def answer_rows(study: Study, trial: Trial, value: Any) -> list[Row]:
    """An answer's rows, as far as they do not depend on who gave it."""
    item = trial[0].item
    assert item is not None
    place = {"corpus": item.corpus, "document": item.document, "block": study.block_of(trial[0].list_number)}
    return [{"sentence": item.label, **place, **row} for row in study.task.rows(study.protocol, trial, value)]


def unshown_rows(study: Study) -> Iterator[Row]:
    """Outputs that nobody compared, since they are the same text."""
    for trial in study.identical_trials():
        yield from (row | {"simulated": study.simulated} for row in answer_rows(study, trial, None))


def rating_rows(study: Study, options: Options = USUAL, *, participants: bool = False) -> Iterator[Row]:
    """By rater and position. Unfinished and excluded raters are marked; practice and checks are left out."""
    cells = study.stimuli.filter(kind=Stimulus.Kind.RATED).select_related("item", "condition")
    yield from _answers(study, cells, lambda trial, value: answer_rows(study, trial, value), options.also(participants))
    yield from unshown_rows(study)


def check_rows(study: Study, options: Options = USUAL, *, participants: bool = False) -> Iterator[Row]:
    """A row for each answer in practice and on attention checks."""
    protocol, task = study.protocol, study.task

    def describe(trial: Trial, value: Any) -> list[Row]:
        row = {
            "kind": trial[0].kind,
            "score": value if isinstance(value, int) else None,
            "answer": task.describe(protocol, trial, value),
            "passed": task.passes(protocol, trial, value) if trial[0].kind == Stimulus.Kind.CHECK else None,
            "original": trial[0].original,
            "compression": " | ".join(output.compression for output in distinct(trial)),
        }
        return [row]

    return _answers(study, study.stimuli.exclude(kind=Stimulus.Kind.RATED), describe, options.also(participants))


def rater_rows(study: Study, options: Options = USUAL, *, participants: bool = False) -> Iterator[Row]:
    for batch in _batches(study, options.order):
        for rater in batch:
            yield {
                **_about(rater, participants or options.participants),
                "seed": rater.seed,
                "sentences_rated": rater.rated,
                "checks_failed": rater.checks_failed,
                "consented_at": rater.consented,
                "finished_at": rater.finished,
                "minutes": rater.minutes,
                "comment": rater.comment,
                **{f"answer_{name}": answer for name, answer in rater.answers.items()},
            }


def payment_rows(study: Study) -> Iterator[list[Any]]:
    for batch in _batches(study):
        for rater in batch:
            if rater.participant:
                progress = [rater.done, rater.excluded, rater.exclusion_reason]
                yield [rater.participant, rater.outcome, rater.minutes, rater.checks_failed, *progress]


def _batches(study: Study, order: Sequence[str] | None = None) -> Iterator[list[Rater]]:
    numbers = {str(rater): rater.number for rater in study.raters.order_by("number").only("study", "number")}
    wanted = [numbers[label] for label in (numbers if order is None else order) if label in numbers]
    for start in range(0, len(wanted), _BATCH):
        some = wanted[start : start + _BATCH]
        batch = raters_with_flags(study).defer("plan").filter(number__in=some)
        yield sorted(batch, key=lambda rater: some.index(rater.number))


def _about(rater: Rater, participants: bool) -> Row:
    return {
        "rater": str(rater),
        "status": rater.state,
        "list": rater.list_number,
        "excluded": rater.excluded,
        "exclusion_reason": rater.exclusion_reason,
        **flags_of(rater),
        "simulated": rater.study.simulated,
        **({"participant": rater.participant} if participants else {}),
    }


def _answers(study: Study, stimuli: QuerySet[Stimulus], describe: Describe, options: Options = USUAL) -> Iterator[Row]:
    cells, fields = stimuli.in_bulk(), _KEYS | _DETAILS if options.details else _KEYS

    def rows_of(ids: Sequence[int], value: Any) -> list[Row]:
        return describe([cells[pk] for pk in ids], value)

    recall = lru_cache(maxsize=1 << 13)(rows_of)
    for batch in _batches(study, options.order) if cells else ():
        about = {rater.pk: _about(rater, options.participants) for rater in batch}
        places = {pk: place for place, pk in enumerate(about)}
        ratings = Rating.objects.filter(rater__in=about).order_by("rater_id", "position", "criterion")
        columns = ratings.values_list("rater_id", "stimulus_id", "outputs", "score", "detail", *fields.values())
        for rater_id, first, outputs, score, detail, *values in sorted(columns, key=lambda row: places[row[0]]):
            if first in cells:
                ids, own = tuple(outputs or [first]), dict(zip(fields, values, strict=True))
                for row in recall(ids, score) if detail is None else rows_of(ids, detail):
                    yield {**about[rater_id], **row, **own}
