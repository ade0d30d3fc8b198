"""A design as a file, and as a copy."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.db import transaction

from compressor import formats
from compressor.errors import TerselyError
from compressor.examples import MAX_EXAMPLES
from compressor.printing import source_text
from compressor.version import __version__
from evaluation.corpora.models import Sentence
from evaluation.corpora.naming import free_name
from evaluation.corpora.running import system_choices
from evaluation.projects.models import Project

from ..fields import LinesField, ScoresField
from ..models import Condition, Stimulus, Study
from ..models.design import RECIPE_FIELDS
from ..protocol import LANGUAGES, VERSION, Protocol
from ..tasks import TASKS
from .batches import in_turns
from .drafts import MAX_CONDITIONS, MAX_SENTENCES, ConditionSpec, create_study
from .forms.materials import NameForm, SampleForm, SquareForm
from .forms.recruitment import RecruitmentForm
from .forms.wording import WordingForm, find_conflict, row_forms
from .outputs import hold_outside, outside_cells
from .picking import read_history
from .stimuli import gather

FORMAT = "tersely-study"
MAX_BYTES = 20_000_000


class _ConditionForm(NameForm):
    kind = forms.ChoiceField(choices=Condition.Kind)
    source = forms.CharField(max_length=200, required=False, strip=False)
    careful = forms.NullBooleanField()
    discourse = forms.BooleanField(required=False)
    examples = forms.IntegerField(required=False, min_value=0, max_value=MAX_EXAMPLES)
    lengths_from = forms.CharField(required=False)


class _SentenceForm(forms.Form):
    corpus = forms.CharField(strip=False)
    id = forms.CharField(strip=False)
    text = forms.CharField(strip=False)


class _OutputForm(forms.Form):
    text = forms.CharField()


def describe(study: Study) -> dict[str, Any]:
    """All of the design, with each compression as shown and, once the study has opened, its list."""
    materials = gather(study)
    sentences = [
        {
            "corpus": item.corpus,
            "id": item.key,
            "label": item.label,
            "text": item.text,
            "compressions": {
                condition.name: {"text": cell.compression, "source": cell.source, "list": cell.list_number or None}
                for condition in materials.conditions
                if (cell := materials.cells.get((item.pk, condition.pk)))
            },
        }
        for item in materials.items
    ]
    conditions = [
        {name: getattr(condition, name) for name in ("name", "kind", "source", *RECIPE_FIELDS)}
        | {"lengths_from": condition.lengths_from and condition.lengths_from.name}
        for condition in materials.conditions
    ]
    return {
        "format": FORMAT,
        "version": study.protocol.version,
        "tersely": __version__,
        **{name: getattr(study, name) for name in ("name", "status", "simulated", "seed", "block_size", "sampling")},
        "opened": study.opened and study.opened.isoformat(),
        "protocol": study.protocol.as_json(),
        "recruitment": RecruitmentForm.settings_of(study),
        "conditions": conditions,
        "sentences": sentences,
    }


def design_file(study: Study) -> bytes:
    return json.dumps(describe(study), ensure_ascii=False, indent=2).encode() + b"\n"


def _free_study_name(project: Project, wanted: str) -> str:
    return free_name(wanted, project.studies.values_list("name", flat=True))


def clone_study(study: Study) -> Study:
    """A new draft with the same design, and no raters. Runs and gold follow the corpus again."""
    fields = {name: getattr(study, name) for name in ("seed", "block_size", "sampling", "protocol_data")}
    with transaction.atomic():
        name = _free_study_name(study.project, study.name)
        clone = study.project.studies.create(name=name, **fields, **RecruitmentForm.settings_of(study))
        items = _copy(study.items.all(), clone)
        conditions = _copy(study.conditions.all(), clone)
        for condition in clone.conditions.exclude(lengths_from=None):
            clone.conditions.filter(pk=condition.pk).update(lengths_from=conditions[condition.lengths_from_id])
    cells = list(
        study.stimuli.filter(condition__in=[each for each in study.conditions.all() if each.holds_its_outputs])
    )
    for cell in cells:
        cell.pk, cell.study, cell.list_number = None, clone, 0
        cell.item_id, cell.condition_id = items[cell.item_id], conditions[cell.condition_id]
    for batch in in_turns(cells):
        with transaction.atomic():
            Stimulus.objects.bulk_create(batch)
    return clone


def _copy(rows: Any, study: Study) -> dict[int | None, int]:
    """Copy rows into a study, and map their old ids to the new."""
    copies = {row.pk: row for row in rows}
    for row in copies.values():
        row.pk, row.study = None, study
    rows.model.objects.bulk_create(copies.values())
    return {old: row.pk for old, row in copies.items()}


def load_study(project: Project, content: bytes, file_name: str) -> tuple[Study, int]:
    """A draft from a design file, and how many of its sentences the project does not have."""
    try:
        return _load(project, _parse(content, file_name))
    except TerselyError as error:
        raise TerselyError(f"{file_name}: {error}") from None


def _parse(content: bytes, name: str) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise TerselyError(f"a design file has at most {MAX_BYTES // 10**6} MB.")
    try:
        design = json.loads("\n".join(formats.read_lines(content, name=name)))
        json.dumps(design, ensure_ascii=False).encode()  # Half a surrogate pair is no text that can be stored.
    except json.JSONDecodeError as error:
        raise TerselyError(f"it is not valid JSON (line {error.lineno}: {error.msg}).") from None
    except (ValueError, RecursionError):
        raise TerselyError("it is not valid JSON.") from None
    if not isinstance(design, dict) or design.get("format") != FORMAT:
        raise TerselyError("it is not a study design saved by Tersely.")
    if design.get("version") not in range(1, VERSION + 1):
        raise TerselyError("its “version” is not the number 1 or 2. If a newer Tersely saved it, upgrade this one.")
    return design


def _part(parent: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(part := parent.get(name, {}), dict):
        raise TerselyError(f"“{name}” must be an object.")
    return part


def _check(form: forms.Form, place: str) -> dict[str, Any]:
    for name, value in form.data.items():
        holds_lists = isinstance(form.fields.get(name), LinesField | ScoresField)
        if name in form.fields and isinstance(value, dict if holds_lists else dict | list):
            raise TerselyError(f"{place}, “{name}”: it must be a plain value.")
    for name, errors in form.errors.items():
        raise TerselyError(f"{place}, “{name}”: {errors[0]}")
    return form.cleaned_data


def _rows(parent: dict[str, Any], name: str, form: Callable[[Any], forms.Form], most: int) -> list[dict[str, Any]]:
    rows = parent.get(name, [])
    if not isinstance(rows, list) or len(rows) > most or not all(isinstance(row, dict) for row in rows):
        raise TerselyError(f"“{name}” must be a list of at most {most:,} objects.")
    return [_check(form(row), f"{name} {number}") for number, row in enumerate(rows, 1)]


def _protocol(design: dict[str, Any]) -> Protocol:
    given = Protocol().as_json() | _part(design, "protocol")
    for name, allowed in (("task", TASKS), ("language", LANGUAGES), ("reveal", (True, False))):
        if given[name] not in list(allowed):
            raise TerselyError(f"protocol, “{name}”: it must be one of {', '.join(map(json.dumps, allowed))}.")
    start = Protocol(task=given["task"], language=given["language"])
    form = WordingForm(WordingForm.values_of(given), protocol=start, conditions=[str(given["baseline"])])
    _check(form, "protocol")
    shown = form.read({})
    lists: dict[str, Any] = {
        name: _rows(given, name, partial(row, protocol=shown), row.most) for name, row in row_forms(shown).items()
    }
    protocol = form.read(lists)
    if conflict := find_conflict(protocol):
        raise TerselyError(conflict)
    return protocol


def _recruitment(design: dict[str, Any]) -> dict[str, Any]:
    given = RecruitmentForm.settings_of(Study()) | _part(design, "recruitment")
    given["exits"] = {way: _part(given["exits"], way) for way in _part(given, "exits")}
    form = RecruitmentForm(Study(), RecruitmentForm.flatten(given))
    _check(form, "recruitment")
    return form.settings


def _find_sentences(project: Project, rows: list[dict[str, Any]]) -> list[Sentence | None]:
    """By id and text, in the corpus of the same name if it has them, since a corpus may have been renamed."""
    found = Sentence.objects.in_use().filter(corpus__in=project.corpora.visible(), key__in={row["id"] for row in rows})
    matches: dict[tuple[str, str], dict[str, Sentence]] = {}
    for sentence in found.select_related("corpus").order_by("pk"):
        matches.setdefault((sentence.key, source_text(sentence.tokens)), {})[sentence.corpus.name] = sentence
    places = ((row["corpus"], matches.get((row["id"], row["text"]), {})) for row in rows)
    return [by_corpus.get(corpus) or next(iter(by_corpus.values()), None) for corpus, by_corpus in places]


def _load(project: Project, design: dict[str, Any]) -> tuple[Study, int]:
    name = _free_study_name(project, _check(NameForm(design), "the design")["name"])
    fields = _check(SquareForm(design), "the design") | _recruitment(design)
    protocol, conditions = _protocol(design), _rows(design, "conditions", _ConditionForm, MAX_CONDITIONS)
    sentences = _find_sentences(project, rows := _rows(design, "sentences", _SentenceForm, MAX_SENTENCES))
    found = [sentence for sentence in sentences if sentence]
    if sampling := _part(design, "sampling"):
        absent = [f"{row['corpus']}:{row['id']}" for row, each in zip(rows, sentences, strict=True) if not each]
        counts = {"counts": Counter(row["corpus"] for row in rows)}
        fields["sampling"] = _check(SampleForm([], sampling), "sampling") | read_history(counts | sampling, absent)
    systems = dict(system_choices(project))
    for condition in conditions:
        if condition["kind"] == Condition.Kind.SYSTEM and condition["source"] not in systems:
            raise TerselyError(f"this project has no system called “{condition['source']}”.")
    specs = [ConditionSpec(row["name"], row["kind"], row["source"]) for row in conditions]
    study = create_study(project, name, found, specs, protocol=protocol, **fields)
    try:
        _restore_conditions(study, conditions, dict(zip(sentences, design.get("sentences", []), strict=True)))
    except TerselyError:
        study.delete()
        raise
    return study, len(sentences) - len(found)


def _restore_conditions(study: Study, conditions: list[dict[str, Any]], rows: dict[Any, dict[str, Any]]) -> None:
    items = list(study.items.select_related("sentence__corpus"))
    for row in conditions:
        if row["kind"] == Condition.Kind.SYSTEM:
            target = study.conditions.filter(name=row["lengths_from"]).exclude(name=row["name"]).first()
            study.conditions.filter(name=row["name"]).update(
                careful=row["careful"], discourse=row["discourse"], examples=row["examples"] or 0, lengths_from=target
            )
        elif row["kind"] == Condition.Kind.OUTSIDE:
            cells = [_part(_part(rows[item.sentence], "compressions"), row["name"]) for item in items]
            texts = [_check(_OutputForm(cell), row["name"])["text"] if cell else "" for cell in cells]
            outputs = [formats.Output(text, 1) if text else None for text in texts]
            hold_outside(study, row["name"], outside_cells(items, outputs, "a design file"))
