"""One rater's trials. Each step is a conditional update, so a repeat or a second tab changes nothing."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from compressor.errors import TerselyError

from ..models import Rater, Rating, Stimulus, Study
from ..tasks import InvalidAnswerError, Trial
from .queries import insert_ratings, read_trial, update_if_unchanged

Answers = dict[str, Any]  # by criterion


class RefusedError(TerselyError):
    """The step is not one that this rater may take now."""

    status = 409


OffScaleError = InvalidAnswerError  # its released name


def _advance(rater: Rater, changes: dict[str, Any], still_empty: str = "") -> bool:
    """Change the rater if their row still is as it was read; otherwise catch up with it."""
    if not update_if_unchanged(rater, changes, still_empty):
        rater.refresh_from_db()
        return False
    for name, value in changes.items():
        setattr(rater, name, value)
    return True


def _is_current(rater: Rater, position: int) -> bool:
    """False for a trial that is already answered."""
    if 1 <= position <= rater.done:
        return False
    if rater.study.status == Study.Status.CLOSED:
        raise RefusedError(gettext("The study has closed."))
    if rater.status != Rater.Status.ACTIVE or position != rater.done + 1:
        raise RefusedError(gettext("That is not your current sentence."))
    return True


def begin(rater: Rater) -> None:
    """Leave the instructions: the first trial's reading time starts here."""
    if rater.shown is None and rater.study.status != Study.Status.CLOSED:
        now = timezone.now()
        with transaction.atomic():
            _advance(rater, {"shown": now, "last_seen": now}, still_empty="shown")


def trial_at(rater: Rater, position: int) -> Trial:
    """The current trial or an earlier one. Positions count from 1."""
    _is_current(rater, position)
    return read_trial(rater.study, rater.plan[position - 1])


def reveal(rater: Rater, position: int, answers: Answers | None = None, *, browser_ms: int | None = None) -> bool:
    """Go on to a trial's second step, storing the answers of its first. False if that had been done already."""
    study, trial, answers = rater.study, trial_at(rater, position), answers or {}
    check_answers(study, trial, answers, study.protocol.first_criteria)
    if position <= rater.done or rater.revealed is not None:
        return False
    if answers and rater.shown is None:
        raise RefusedError(gettext("Look at the short version before you score it."))
    now = timezone.now()
    changes = {"shown": rater.shown or now, "revealed": now, "last_seen": now, "browser_reading_ms": browser_ms}
    return _commit(rater, changes, _ratings(rater, trial, answers, now, "", browser_ms), still_empty="revealed")


def score(rater: Rater, position: int, scores: Answers, *, comment: str = "", browser_ms: int | None = None) -> bool:
    """End a trial with its answers. False if it had been answered already: the first answers stand."""
    study, trial = rater.study, trial_at(rater, position)
    check_answers(study, trial, scores, study.protocol.last_criteria)
    if position <= rater.done:
        return False
    if rater.shown is None or (study.protocol.has_two_steps and rater.revealed is None):
        raise RefusedError(gettext("Look at the short version before you score it."))
    now = timezone.now()
    earlier = stored_answers(rater, position) if study.protocol.first_criteria else {}
    changes = _totals(rater, trial, earlier | scores, (now - rater.shown).total_seconds())
    changes |= {"done": position, "shown": now, "revealed": None, "browser_reading_ms": None, "last_seen": now}
    if position == len(rater.plan):
        changes |= {"status": Rater.Status.COMPLETE.value, "finished": now}
    return _commit(rater, changes, _ratings(rater, trial, scores, now, comment, browser_ms))


def stored_answers(rater: Rater, position: int) -> Answers:
    rows = Rating.objects.filter(rater=rater, position=position).only("criterion", "score", "detail")
    return {rating.criterion: rating.value for rating in rows}


def check_answers(study: Study, trial: Trial, answers: Answers, criteria: list[str]) -> None:
    if answers.keys() != set(criteria):
        raise InvalidAnswerError(gettext("Choose one answer to each question."))
    for value in answers.values():
        study.task.check(study.protocol, trial, value)


def _commit(rater: Rater, changes: dict[str, Any], ratings: list[dict[str, Any]], still_empty: str = "") -> bool:
    with transaction.atomic():
        if (is_first := _advance(rater, changes, still_empty)) and ratings:
            insert_ratings(ratings)
    return is_first


def _ratings(
    rater: Rater, trial: Trial, answers: Answers, now: datetime, comment: str, browser_ms: int | None
) -> list[dict[str, Any]]:
    """The rows for the step that the rater is at."""
    shown = rater.shown or now
    step_began = rater.revealed or shown
    shared = {
        "rater_id": rater.pk,
        "stimulus_id": trial[0].pk,
        "outputs": [output.pk for output in trial] if len(trial) > 1 else None,
        "position": rater.done + 1,
        "comment": comment,
        "created": now,
        "reading_ms": _milliseconds(shown, step_began),
        "rating_ms": _milliseconds(step_began, now),
        "browser_reading_ms": rater.browser_reading_ms,
        "browser_rating_ms": browser_ms,
    }
    number = rater.study.task.number
    return [
        {"criterion": name, "score": number(value), "detail": None if isinstance(value, int) else value, **shared}
        for name, value in answers.items()
    ]


def _milliseconds(start: datetime, end: datetime) -> int:
    return max(0, round((end - start).total_seconds() * 1000))  # The clock may have been set back.


def _totals(rater: Rater, trial: Trial, answers: Answers, seconds: float) -> dict[str, Any]:
    protocol, task = rater.study.protocol, rater.study.task
    if trial[0].kind == Stimulus.Kind.PRACTICE:
        return {}
    if trial[0].kind == Stimulus.Kind.CHECK:
        has_failed = not all(task.passes(protocol, trial, value) for value in answers.values())
        return {"checks_failed": rater.checks_failed + has_failed}
    so_far = [each for each in (rater.lowest_score, rater.highest_score) if each is not None]
    given = [*map(task.number, answers.values()), *so_far]
    return {
        "rated": rater.rated + 1,
        "fast_trials": rater.fast_trials + (seconds < protocol.fast_seconds),
        "lowest_score": min(given),
        "highest_score": max(given),
    }
