"""One rater's trials. Each step is a conditional update, so a repeat or a second tab changes nothing."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from compressor.errors import TerselyError

from ..models import Rater, Stimulus, Study
from .queries import insert_ratings, update_if_unchanged


class RefusedError(TerselyError):
    """The step is not one that this rater may take now."""

    status = 409


class OffScaleError(RefusedError):
    status = 400


def _advance(rater: Rater, changes: dict[str, Any], still_empty: str = "") -> bool:
    """Change the rater if their row still is as it was read; otherwise catch up with it."""
    if not update_if_unchanged(rater, changes, still_empty):
        rater.refresh_from_db()
        return False
    for name, value in changes.items():
        setattr(rater, name, value)
    return True


def _is_current(rater: Rater, position: int) -> bool:
    """False for a trial that is already scored."""
    if 1 <= position <= rater.done:
        return False
    if rater.study.status == Study.Status.CLOSED:
        raise RefusedError("The study has closed.")
    if rater.status != Rater.Status.ACTIVE or position != rater.done + 1:
        raise RefusedError("That is not your current sentence.")
    return True


def begin(rater: Rater) -> None:
    """Leave the instructions: the first trial's reading time starts here."""
    if rater.shown is None and rater.study.status != Study.Status.CLOSED:
        now = timezone.now()
        with transaction.atomic():
            _advance(rater, {"shown": now, "last_seen": now}, still_empty="shown")


def reveal(rater: Rater, position: int, *, browser_ms: int | None = None) -> None:
    if _is_current(rater, position) and rater.revealed is None:
        now = timezone.now()
        changes = {"shown": rater.shown or now, "revealed": now, "last_seen": now, "browser_reading_ms": browser_ms}
        with transaction.atomic():
            _advance(rater, changes, still_empty="revealed")


def score(
    rater: Rater, position: int, scores: dict[str, int], *, comment: str = "", browser_ms: int | None = None
) -> bool:
    """Store a score for each criterion. False if the trial had been scored already: the first scores stand."""
    protocol = rater.study.protocol
    if scores.keys() != protocol.criteria.keys() or any(value not in protocol.scale for value in scores.values()):
        raise OffScaleError(f"Choose a score from 1 to {len(protocol.labels)}.")
    if not _is_current(rater, position):
        return False
    if rater.shown is None or rater.revealed is None:
        raise RefusedError("Look at the short version before you score it.")
    now, stimulus_id = timezone.now(), rater.plan[rater.done]
    shared = {
        "rater_id": rater.pk,
        "stimulus_id": stimulus_id,
        "position": position,
        "comment": comment,
        "created": now,
        "reading_ms": _milliseconds(rater.shown, rater.revealed),
        "rating_ms": _milliseconds(rater.revealed, now),
        "browser_reading_ms": rater.browser_reading_ms,
        "browser_rating_ms": browser_ms,
    }
    ratings = [{"criterion": criterion, "score": value, **shared} for criterion, value in scores.items()]
    changes = _totals(rater, list(scores.values()), (now - rater.shown).total_seconds())
    changes |= {"done": position, "shown": now, "revealed": None, "browser_reading_ms": None, "last_seen": now}
    if position == len(rater.plan):
        changes |= {"status": Rater.Status.COMPLETE.value, "finished": now}
    with transaction.atomic():
        if is_first := _advance(rater, changes):
            insert_ratings(ratings)
    return is_first


def _milliseconds(start: datetime, end: datetime) -> int:
    return max(0, round((end - start).total_seconds() * 1000))  # The clock may have been set back.


def _totals(rater: Rater, scores: list[int], seconds: float) -> dict[str, Any]:
    protocol = rater.study.protocol
    if rater.done < len(protocol.practice):
        return {}
    if protocol.checks:
        accepted = Stimulus.objects.values_list("accepted", flat=True).get(pk=rater.plan[rater.done])
        if accepted:
            return {"checks_failed": rater.checks_failed + any(value not in accepted for value in scores)}
    given = [*scores, *filter(None, (rater.lowest_score, rater.highest_score))]
    return {
        "rated": rater.rated + 1,
        "fast_trials": rater.fast_trials + (seconds < protocol.fast_seconds),
        "lowest_score": min(given),
        "highest_score": max(given),
    }
