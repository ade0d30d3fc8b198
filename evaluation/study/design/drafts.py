"""Make and change a draft. Every change holds the study's row, so that none can slip in after it opens."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction

from compressor.errors import TerselyError
from compressor.printing import source_text
from evaluation.corpora.models import Sentence
from evaluation.projects.models import Project

from ..models import Condition, Item, Study
from ..protocol import Protocol

MAX_SENTENCES = 2000
MAX_CONDITIONS = 20
# pandas and R read these as missing values.
_MISSING = {"na", "n/a", "nan", "null", "none", "#n/a", "<na>"}


class FrozenError(TerselyError):
    pass


class ConditionSpec(NamedTuple):
    name: str
    kind: str
    source: str = ""


def create_study(
    project: Project,
    name: str,
    sentences: Sequence[Sentence],
    conditions: Sequence[ConditionSpec],
    *,
    protocol: Protocol | None = None,
    **fields: Any,
) -> Study:
    """A draft, by default in the paper's design. `fields` are those of Study, such as `seed` and `simulated`."""
    with transaction.atomic():
        study = Study(project=project, name=name, protocol_data=(protocol or Protocol.of()).as_json(), **fields)
        try:
            study.save()
        except IntegrityError:
            raise TerselyError(f"This project already has a study called “{name}”.") from None
        set_sentences(study, sentences, study.sampling)
        for spec in conditions:
            add_condition(study, spec)
    return study


@contextmanager
def editing(study: Study) -> Iterator[Study]:
    """A transaction in which the study is, and stays, a draft. It gives the stored row."""
    with transaction.atomic():
        stored = Study.objects.select_for_update(no_key=True).filter(pk=study.pk).first()
        if stored is None or not stored.is_draft:
            raise FrozenError("The study is no longer a draft, so its design is frozen. Clone it to make changes.")
        if stored.opening:
            Study.objects.filter(pk=study.pk).update(opening="")
        yield stored


def change_design(study: Study, **fields: Any) -> None:
    with editing(study):
        Study.objects.filter(pk=study.pk).update(**fields)


def set_sentences(study: Study, sentences: Sequence[Sentence], sampling: dict[str, Any] | None = None) -> None:
    """Make these the draft's sentences. Those that it had already keep the outputs that it holds for them."""
    wanted = list(dict.fromkeys(sentence.pk for sentence in sentences))
    if len(wanted) > MAX_SENTENCES:
        raise TerselyError(f"A study holds at most {MAX_SENTENCES:,} sentences, not {len(wanted):,}.")
    rows = Sentence.objects.filter(corpus__project=study.project_id).select_related("corpus", "document")
    found = rows.in_bulk(wanted)
    with editing(study):
        study.items.exclude(sentence__in=found).delete()
        held = list(study.items.all())
        present = {item.sentence_id for item in held}
        new = [_new_item(study, found[pk]) for pk in wanted if pk in found and pk not in present]
        labels = {item: item.label for item in held}
        _label([*held, *new])
        Item.objects.bulk_update([item for item in held if item.label != labels[item]], ["label"], batch_size=500)
        Item.objects.bulk_create(new)
        study.sampling = sampling or {}
        study.save(update_fields=["sampling"])


def _new_item(study: Study, sentence: Sentence) -> Item:
    return Item(
        study=study,
        sentence=sentence,
        key=sentence.key,
        corpus=sentence.corpus.name,
        document=sentence.document.name,
        text=source_text(sentence.tokens),
        length=sentence.length,
    )


def _label(items: Sequence[Item]) -> None:
    """Sentences keep their own ids, unless a statistics package would confuse two, as it does 1.1 and 1.10."""
    as_read = {float(item.key) if re.fullmatch(r"\d*\.?\d+", item.key) else item.key for item in items}
    are_clear = len(as_read) == len(items) and _MISSING.isdisjoint(item.key.lower() for item in items)
    for item in items:
        item.label = item.key if are_clear else f"{item.corpus}:{item.key}"


def check_condition_name(study: Study, name: str) -> None:
    if name.lower() in _MISSING:
        raise TerselyError(f"Statistics packages read “{name}” as a missing value. Give the condition another name.")
    if study.conditions.filter(name=name).exists():
        raise TerselyError(f"The study already has a condition called “{name}”.")


def add_condition(study: Study, spec: ConditionSpec) -> Condition:
    with editing(study):
        check_condition_name(study, spec.name)
        if study.conditions.count() >= MAX_CONDITIONS:
            raise TerselyError(f"A study has at most {MAX_CONDITIONS} conditions.")
        return study.conditions.create(**spec._asdict())


def rename_condition(condition: Condition, name: str) -> None:
    with editing(condition.study):
        if name != condition.name:
            check_condition_name(condition.study, name)
            Condition.objects.filter(pk=condition.pk).update(name=name)


def remove_condition(condition: Condition) -> None:
    """Systems that took its lengths lose their outputs, since those would no longer be what their label says."""
    with editing(condition.study):
        condition.study.stimuli.filter(condition__lengths_from=condition).delete()
        condition.delete()
