"""Give a volunteer a place in a list, and take it back."""

import hashlib
import random
import secrets
from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Q
from django.utils import timezone

from compressor.errors import TerselyError
from evaluation.projects import audit

from ..models import Rater, Stimulus, Study
from ..models.ratings import idle_limit
from ..square import order_trials

# What strangers can create through one public link. Neither limit looks at addresses.
MAX_ARRIVALS_AN_HOUR = 2000
MAX_RATERS = 50_000


class NoPlaceError(TerselyError):
    """`reason` is draft, paused, closed, full or busy."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The study takes no new raters: it is {'a draft' if reason == 'draft' else reason}.")
        self.reason = reason


class Fill(NamedTuple):
    """The places that are taken, by list number."""

    finished: Counter[int]
    active: Counter[int]

    @property
    def total(self) -> int:
        return self.finished.total() + self.active.total()


def new_secret() -> str:
    return secrets.token_hex(16)


def count_places(study: Study) -> Fill:
    # One query, so that somebody who finishes meanwhile is neither missed nor counted twice.
    holds_place = Q(status=Rater.Status.COMPLETE) | Q(status=Rater.Status.ACTIVE, last_seen__gte=idle_limit(study))
    rows = study.raters.filter(holds_place, excluded=False).values_list("status", "list_number").annotate(Count("pk"))
    fill = Fill(Counter(), Counter())
    for status, list_number, count in rows:
        (fill.finished if status == Rater.Status.COMPLETE else fill.active)[list_number] = count
    return fill


def find_participant(study: Study, participant: str) -> Rater | None:
    if not participant:
        return None
    return study.raters.filter(participant_digest__gt="", participant_digest=_digest(study, participant)).first()


def _digest(study: Study, participant: str) -> str:
    return hashlib.sha256(f"{study.token} {participant.lower()}".encode()).hexdigest() if participant else ""


def check_room(study: Study, fill: Fill | None = None) -> None:
    if study.status != Study.Status.OPEN:
        raise NoPlaceError(study.status)
    if study.target_raters and (fill or count_places(study)).total >= study.target_raters:
        raise NoPlaceError("full")


@transaction.atomic
def enrol(study: Study, *, secret: str = "", participant: str = "", answers: dict[str, str] | None = None) -> Rater:
    """Reserve a place in the least-filled list. The same secret or participant always gets the same rater.

    Without `answers`, nobody is screened out.
    """
    # Arrivals queue on the study's row, so each sees the places that those before it took.
    study = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    secret = secret or new_secret()
    if known := find_participant(study, participant) or study.raters.filter(secret=secret).first():
        return known
    fill = count_places(study)
    check_room(study, fill)
    rater = Rater(study=study, number=_next_number(study), secret=secret, answers=answers or {})
    rater.participant, rater.participant_digest = participant, _digest(study, participant)
    if answers is not None and study.protocol.screens_out(answers):
        rater.status = Rater.Status.SCREENED_OUT
    else:
        # Among equally full lists, the one with the fewest finished raters has the most to lose to drop-outs.
        rater.list_number = min(
            range(1, study.list_count + 1), key=lambda n: (fill.finished[n] + fill.active[n], fill.finished[n])
        )
        rater.seed = random.Random(f"{study.seed} {rater.number}").getrandbits(31)
        rater.plan = _plan(study, rater.list_number, rater.seed)
    rater.save()
    return rater


def _next_number(study: Study) -> int:
    number = (study.raters.aggregate(last=Max("number"))["last"] or 0) + 1
    if number > MAX_RATERS:
        raise NoPlaceError("full")
    if number > MAX_ARRIVALS_AN_HOUR:
        hour_ago = timezone.now() - timedelta(hours=1)
        if study.raters.filter(number=number - MAX_ARRIVALS_AN_HOUR, consented__gt=hour_ago).exists():
            raise NoPlaceError("busy")
    return number


def _plan(study: Study, list_number: int, seed: int) -> list[int]:
    ids: dict[str, list[int]] = {kind: [] for kind in Stimulus.Kind}
    for pk, kind in sorted(study.stimuli.filter(list_number__in=(0, list_number)).values_list("pk", "kind")):
        ids[kind].append(pk)
    return order_trials(ids[Stimulus.Kind.RATED], ids[Stimulus.Kind.PRACTICE], ids[Stimulus.Kind.CHECK], seed)


@transaction.atomic
def withdraw(rater: Rater) -> None:
    """Erase all that the rater gave. The empty row frees their place, and stops them from taking part again."""
    old = Rater.objects.select_for_update().get(pk=rater.pk)
    if old.status == Rater.Status.WITHDRAWN:
        return
    old.ratings.all().delete()
    kept = {name: getattr(old, name) for name in ("pk", "study_id", "number", "secret", "participant_digest")}
    Rater(**kept, status=Rater.Status.WITHDRAWN, consented=old.consented, last_seen=old.consented).save()
    audit.record(rater.study.project, None, "deleted", f"Rater {rater} withdrew from “{rater.study}”")
