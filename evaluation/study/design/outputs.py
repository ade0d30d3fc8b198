"""The outputs that a draft holds itself: our systems, run on its sentences alone, and an outside system's file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from compressor import formats
from compressor.errors import TerselyError
from compressor.punctuation import is_word
from compressor.replies import count_of_requests
from evaluation.corpora.models import Corpus, Output, Run
from evaluation.corpora.naming import free_name
from evaluation.corpora.running import Recipe, run_system
from evaluation.corpora.running.orders import Order
from evaluation.corpora.systems import usable_systems
from evaluation.corpora.transfer.output_import import make_output
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import User

from ..models import Condition, Item, Stimulus, Study
from ..models.design import RECIPE_FIELDS
from .checks import is_in_use
from .drafts import ConditionSpec, add_condition, editing
from .stimuli import Materials, gather, make_stimulus

SENTENCE_COLUMNS = ["id", "text", "tokens", "target_length", "target_words", "target_rate"]
FILE_LIMITS = formats.Limits(file_bytes=20_000_000, unpacked_bytes=50_000_000, rows=100_000)


def own_system(materials: Materials, condition: Condition) -> Recipe | None:
    """How to run the condition again, if it is one of our systems."""
    if condition.kind == Condition.Kind.SYSTEM:
        return _recipe(condition)
    ids = {cell.run_id for cell in materials.cells_of(condition)}
    run = Run.objects.filter(pk__in=ids).exclude(system="").order_by("pk").first()
    if run is None:
        return None
    return replace(Order.of(run).recipe if run.order else Recipe(), system=run.system)


def _recipe(condition: Condition) -> Recipe:
    return Recipe(system=condition.source, **{name: getattr(condition, name) for name in RECIPE_FIELDS})


def describe_sending(study: Study, conditions: Sequence[Condition]) -> str:
    """Which of these conditions are endpoints, and what running each again would send."""
    endpoints = {name: each.endpoint for name, each in usable_systems(study.project).items() if each.endpoint}
    if not endpoints:
        return ""
    materials = gather(study)
    recipes = ((condition, own_system(materials, condition)) for condition in conditions)
    return " ".join(
        f"“{condition}” sends up to {count_of_requests(len(materials.items))} to {endpoints[recipe.system].host}."
        for condition, recipe in recipes
        if recipe and recipe.system in endpoints
    )


def match_lengths(study: Study, conditions: Sequence[Condition], target: Condition) -> None:
    """Have these systems run again, each sentence at the length that `target` gives it."""
    materials = gather(study)
    recipes = {condition: own_system(materials, condition) for condition in conditions if condition != target}
    with editing(study):
        for condition, recipe in recipes.items():
            if recipe is None:
                raise TerselyError(f"“{condition}” is not one of Tersely's systems, so it cannot be run here.")
            condition.stimuli.all().delete()
            study.conditions.filter(pk=condition.pk).update(
                kind=Condition.Kind.SYSTEM,
                source=recipe.system,
                lengths_from=target,
                **{name: getattr(recipe, name) for name in RECIPE_FIELDS},
            )
        # The target keeps the outputs that it has, and must not wait for those that now wait for it.
        study.conditions.filter(pk=target.pk, lengths_from__in=recipes).update(lengths_from=None)


def _next_work(materials: Materials, tried: set[int]) -> tuple[Condition, list[Item]] | None:
    for condition in materials.conditions:
        if condition.kind == Condition.Kind.SYSTEM and condition.pk not in tried:
            items = [item for item in materials.missing(condition) if is_in_use(item)]
            if target := condition.lengths_from_id:
                items = [item for item in items if item.pk in materials.columns[target]]
            if items:
                return condition, items
    return None


def start_systems(study: Study, user: User | None) -> None:
    """Run the draft's own systems, in the background, on the sentences that they lack."""
    if not (study.conditions.filter(kind=Condition.Kind.SYSTEM).exists() and _next_work(gather(study), set())):
        return
    with editing(study) as stored:
        if not (stored.job and stored.job.is_active):
            title = f"Run the systems of “{study}”"
            study.job = start_job(study.project, run_systems, title=title, user=user, study_id=study.pk)
            study.save(update_fields=["job"])


@step("study.run-systems")
def run_systems(task: Task, study_id: int) -> str:
    study = Study.objects.filter(pk=study_id, status=Study.Status.DRAFT).first()
    if study is None:
        raise TerselyError("The study is no longer a draft.")
    tried: set[int] = set()
    total = study.conditions.filter(kind=Condition.Kind.SYSTEM).count()
    while work := _next_work(materials := gather(study), tried):
        condition, items = work
        by_corpus = defaultdict(list)
        for item in items:
            assert item.sentence is not None
            by_corpus[item.sentence.corpus].append(item)
        for corpus, some in by_corpus.items():
            run = _run(materials, condition, corpus, some, task, lambda *progress: task.report(len(tried), total))
            _hold(study, condition, list(_cells_of(run, condition, some)))
        tried.add(condition.pk)
    return study.get_absolute_url()


def _run(materials: Materials, condition: Condition, corpus: Corpus, items: list[Item], task: Task, report: Any) -> Run:
    target = condition.lengths_from_id
    lengths = {item.sentence_id: materials.columns[target][item.pk].length for item in items} if target else None
    name = free_name(f"{condition} in {materials.study}", corpus.runs.visible().values_list("name", flat=True))
    sentences = [item.sentence_id for item in items]
    scope = {"name": name, "sentences": sentences, "lengths": lengths}
    return run_system(corpus, _recipe(condition), report=report, last_check=task.stop_if_cancelled, **scope)


def _cells_of(run: Run, condition: Condition, items: Sequence[Item]) -> Iterator[Stimulus]:
    outputs: dict[int | None, Output] = {output.sentence_id: output for output in run.outputs.filter(error="")}
    for item in items:
        if output := outputs.get(item.sentence_id):
            origin = {"run": run, "source": condition.source, "seen_in_training": output.seen_in_training}
            yield make_stimulus(item, condition, output.kept, output.text, **origin)


def _hold(study: Study, condition: Condition, cells: Sequence[Stimulus]) -> None:
    """Store cells in place of any earlier ones, unless their condition or sentence changed while they were made."""
    with editing(study):
        if study.conditions.filter(pk=condition.pk, lengths_from=condition.lengths_from_id).exists():
            present = set(study.items.values_list("pk", flat=True))
            items = [cell.item_id for cell in cells]
            # Systems that took their lengths from the old outputs must run again.
            replaced = list(condition.stimuli.filter(item__in=items).values_list("item", flat=True))
            study.stimuli.filter(item__in=replaced, condition__lengths_from=condition).delete()
            condition.stimuli.filter(item__in=replaced).delete()
            Stimulus.objects.bulk_create(cell for cell in cells if cell.item_id in present)


def sentence_rows(materials: Materials, target: Condition | None) -> Iterator[list[Any]]:
    """The sentences for an outside system, with the length that `target` gives each."""
    for item in materials.items:
        cell = materials.cells.get((item.pk, target.pk)) if target else None
        words = sum(map(is_word, cell.compression.split())) if cell else None
        lengths = [cell.length, words, round(cell.rate or 0, 3)] if cell else [None] * 3
        yield [item.label, item.text, item.length, *lengths]


def read_file(study: Study, source: formats.Source, name: str) -> tuple[list[Item], formats.Outputs]:
    items = list(study.items.select_related("sentence__corpus"))
    if not items:
        raise TerselyError("Choose the study's sentences first.")
    return items, formats.read_outputs(source, [item.label for item in items], name=name, limits=FILE_LIMITS)


def outside_cells(items: Sequence[Item], rows: Sequence[formats.Output | None], name: str) -> list[Stimulus]:
    """Unsaved cells with no condition yet, for rows that run parallel to the items."""
    cells = []
    for item, row in zip(items, rows, strict=True):
        if row and item.sentence:
            output, _ = make_output(item.sentence, row, item.sentence.corpus.language)
            cells.append(make_stimulus(item, None, output.kept, output.text, source=name[:200]))
    return cells


@transaction.atomic
def hold_outside(study: Study, name: str, cells: Sequence[Stimulus]) -> Condition:
    """Give the cells to the outside condition of this name, which is made if need be."""
    condition = study.conditions.filter(name=name, kind=Condition.Kind.OUTSIDE).first()
    condition = condition or add_condition(study, ConditionSpec(name, Condition.Kind.OUTSIDE))
    for cell in cells:
        cell.condition = condition
    _hold(study, condition, cells)
    return condition
