"""Give a volunteer a place in a list, and take it back.

A design is balanced when every list has been finished equally often. Nobody knows at the door who will finish, so a
place is a reservation: it is held by somebody who has finished or was seen lately, and not by somebody who has gone
idle, withdrawn or been excluded. Each newcomer gets the list with the fewest places held. A drop-out's list therefore
falls behind, and the next newcomer goes there. Places are never stored, only counted, so nothing has to expire.

A recruiting platform keeps its own count, and sends one person too many only when another has given up. It does not say
who. So where the study would be full, its newcomer takes the place of whoever has been idle the longest.
"""

import hashlib
import random
import secrets
from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from compressor.errors import TerselyError
from evaluation.projects import audit

from ..models import Entry, Rater, Study
from ..models.ratings import idle_limit
from ..platforms import UNSUITED, may_turn_away
from ..square import order_trials
from . import queries

# What strangers can create through one public link. Neither limit looks at addresses.
MAX_ARRIVALS_AN_HOUR = 2000
MAX_RATERS = 50_000


class NoPlaceError(TerselyError):
    """`reason` is draft, paused, closed, full or busy."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The study takes no new raters: it is {'a draft' if reason == 'draft' else reason}.")
        self.reason = reason


class Places(NamedTuple):
    """How many places are held, by list number."""

    finished: Counter[int]
    active: Counter[int]

    @property
    def total(self) -> int:
        return self.finished.total() + self.active.total()


Fill = Places  # its released name


def new_secret() -> str:
    return secrets.token_hex(16)


def count_places(study: Study) -> Places:
    # One query, so that somebody who finishes meanwhile is neither missed nor counted twice.
    places = Places(Counter(), Counter())
    for status, list_number, count in queries.count_holders(study, idle_limit(study)):
        (places.finished if status == Rater.Status.COMPLETE else places.active)[list_number] = count
    return places


def find_participant(study: Study, participant: str) -> Rater | None:
    return queries.find_by_digest(study, _digest(study, participant)) if participant else None


def _digest(study: Study, participant: str) -> str:
    return hashlib.sha256(f"{study.token} {participant.lower()}".encode()).hexdigest() if participant else ""


def check_room(study: Study, fill: Places | None = None, *, from_platform: bool = False) -> None:
    if study.status != Study.Status.OPEN:
        raise NoPlaceError(study.status)
    if study.target_raters:
        places = fill or count_places(study)
        if (places.finished.total() if from_platform else places.total) >= study.target_raters:
            raise NoPlaceError("full")


@transaction.atomic
def enrol(
    study: Study,
    *,
    secret: str = "",
    participant: str = "",
    answers: dict[str, str] | None = None,
    from_platform: bool = False,
) -> Rater:
    """Reserve a place in the least-filled list. The same secret or participant always gets the same rater.

    Without `answers`, nobody is screened out. Somebody who may not be turned away is excluded, and so holds no place.
    """
    # Arrivals queue on the study's row, so each sees the places that those before it took.
    study = queries.lock_study(study)
    secret = secret or new_secret()
    if known := find_participant(study, participant) or queries.find_rater(study, secret):
        return known
    places = count_places(study)
    check_room(study, places, from_platform=from_platform)
    rater = Rater(study=study, number=_next_number(study), secret=secret, answers=answers or {})
    rater.participant, rater.participant_digest = participant, _digest(study, participant)
    is_unsuited = answers is not None and study.protocol.screens_out(answers)
    if is_unsuited and may_turn_away(study, participant):
        rater.status = Rater.Status.SCREENED_OUT
    else:
        rater.excluded, rater.exclusion_reason = is_unsuited, UNSUITED if is_unsuited else ""
        rater.list_number = _emptiest_list(study, places)
        rater.seed = random.Random(f"{study.seed} {rater.number}").getrandbits(31)
        rater.plan = _own_order(study, rater.list_number, rater.seed)
    return queries.insert_rater(rater)


def _emptiest_list(study: Study, places: Places) -> int:
    held = places.finished + places.active
    if study.target_raters and (too_many := places.total + 1 - study.target_raters) > 0:
        at_work = study.raters.filter(status=Rater.Status.ACTIVE, excluded=False, last_seen__gte=idle_limit(study))
        held.subtract(rater.list_number or 0 for rater in at_work.order_by("last_seen").only("list_number")[:too_many])
    # Among equally full lists, the one with the fewest finished raters has the most to lose to drop-outs.
    return min(range(1, study.list_count + 1), key=lambda number: (held[number], places.finished[number]))


def _next_number(study: Study) -> int:
    number = queries.last_number(study) + 1
    if number > MAX_RATERS:
        raise NoPlaceError("full")
    if number > MAX_ARRIVALS_AN_HOUR:
        hour_ago = timezone.now() - timedelta(hours=1)
        if study.raters.filter(number=number - MAX_ARRIVALS_AN_HOUR, consented__gt=hour_ago).exists():
            raise NoPlaceError("busy")
    return number


def _own_order(study: Study, list_number: int, seed: int) -> list[Entry]:
    fillers, rated = queries.read_list(study, 0), queries.read_list(study, list_number)
    practice = len(study.protocol.practice)
    return order_trials(sorted(rated), fillers[:practice], fillers[practice:], seed)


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
