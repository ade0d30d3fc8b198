"""Turn a draft into an open study.

The largest has 40,000 texts, and no other write should wait for them all. So they are stored in short transactions
while the study is still a draft, which ignores them, and one last update opens it. `Study.opening` says which design is
being stored. Any edit clears it, and so stops the opening; a double click stores the same things twice.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from compressor.errors import TerselyError

from ..models import Entry, Stimulus, Study, TrialList, as_entry
from ..tasks import Trial
from .batches import in_turns
from .checks import find_problems
from .drafts import FrozenError
from .record import make_record
from .stimuli import Materials, gather

_CHANGED = "Somebody changed the draft just now. Look it over, and open it again."
_CELL_FIELDS = [
    field.attname for field in Stimulus._meta.concrete_fields if field.name not in ("id", "study", "item", "condition")
]


def freeze(study: Study) -> None:
    """Raises FrozenError if another request has opened the study."""
    draft = Study.objects.get(pk=study.pk)
    design, materials = _design_of(draft), gather(draft)
    if not draft.is_draft:
        return
    if problem := next(find_problems(materials), None):
        raise TerselyError(problem.message)
    lists, cells = _deal(materials), list(materials.cells.values())
    materials.add_details(cells)
    texts = [[getattr(cell, name) for name in _CELL_FIELDS] for cell in cells]
    digest = hashlib.sha256(repr((design, texts)).encode()).hexdigest()
    with _draft_row(draft) as stored:
        if _design_of(stored) != design:
            raise TerselyError(_CHANGED)
        Study.objects.filter(pk=draft.pk).update(opening=digest)

    for cell in cells:
        cell.pk = None
    _store(draft, digest, cells, ["item", "condition"], _CELL_FIELDS)
    rows = [
        TrialList(study=draft, number=number, trials=_entries(shown), skipped=_entries(skipped))
        for number, (shown, skipped) in enumerate(lists, 1)
    ]
    _store(draft, digest, rows, ["study", "number"], ["trials", "skipped"])

    fillers = materials.filler_trials
    draft.trial_count = max(len(row.trials) for row in rows) + len(fillers)
    sizes = {"list_count": len(rows), "trial_count": draft.trial_count, "minutes": materials.minutes}
    record = make_record(draft)
    with _draft_row(draft, digest):
        Stimulus.objects.bulk_create(output for trial in fillers for output in trial)
        draft.trial_lists.create(number=0, trials=_entries(fillers))
        draft.trial_lists.filter(number__gt=len(rows)).delete()  # from an opening that was cut short
        opened = {"status": Study.Status.OPEN, "opened": timezone.now(), "opening": "", "record": record}
        opened["protocol_data"] = draft.protocol.as_json()
        Study.objects.filter(pk=draft.pk).update(**opened, **sizes)


def _design_of(study: Study) -> list[Any]:
    held = study.stimuli.filter(condition__in=[each for each in study.conditions.all() if each.holds_its_outputs])
    tables = (study.items.values_list("pk"), study.conditions.values_list(), held.values_list("pk"))
    return [study.seed, study.block_size, study.protocol_data, *(list(rows.order_by("pk")) for rows in tables)]


def _deal(materials: Materials) -> list[tuple[list[Trial], list[Trial]]]:
    """For each list, the trials that are shown and those that are left out."""
    lists = []
    for number in range(materials.list_count, 0, -1):  # backwards, so that a cell ends with its first list
        shown: list[Trial] = []
        skipped: list[Trial] = []
        for item, conditions in materials.list_at(number):
            trial = [materials.cells[item.pk, condition.pk] for condition in conditions]
            (shown if materials.is_shown(trial) else skipped).append(trial)
            for cell in trial:
                cell.list_number = number
        if not shown:
            raise TerselyError(f"List {number} would be empty: all its outputs are identical. Add sentences.")
        lists.append((shown, skipped))
    return lists[::-1]


def _entries(trials: Sequence[Trial]) -> list[Entry]:
    return [as_entry([output.pk for output in trial]) for trial in trials]


@contextmanager
def _draft_row(study: Study, digest: str | None = None) -> Iterator[Study]:
    with transaction.atomic():
        stored = Study.objects.select_for_update(no_key=True).filter(pk=study.pk).first()
        if stored is None or not stored.is_draft:
            raise FrozenError("The study is no longer a draft.")
        if digest not in (None, stored.opening):
            raise TerselyError(_CHANGED)
        yield stored


def _store(study: Study, digest: str, rows: Sequence[Any], key: list[str], fields: list[str]) -> None:
    """Insert the rows, or overwrite those that have their key, and give each its id."""
    for batch in in_turns(rows):
        with _draft_row(study, digest):
            type(batch[0]).objects.bulk_create(batch, update_conflicts=True, unique_fields=key, update_fields=fields)
