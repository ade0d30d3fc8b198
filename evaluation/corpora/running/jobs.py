"""A run's life: made hidden, filled chunk by chunk, and published with one last update."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from django.db import IntegrityError, transaction

from compressor.catalogue import PROJECTED
from compressor.errors import TerselyError
from compressor.languages import get_language
from compressor.replies import count_of_requests
from compressor.row_budgets import budget_kind
from compressor.systems import System
from evaluation.corpora.deletion import purge, purge_unpublished
from evaluation.corpora.models import Corpus, GoldSource, Output, Run
from evaluation.corpora.naming import MAX_NAME, free_name
from evaluation.corpora.systems import find_trained, site_system, speaks
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import Job, User

from .chunks import compress_chunk, load_compressor, plan_chunks
from .orders import MAX_CHOSEN_SENTENCES, Lengths, Order, Recipe, lengths_fields
from .prompting import endpoint_record, train_examples

DELETED = "The corpus or the run was deleted while the system ran."


@transaction.atomic
def start_run(corpus: Corpus, recipe: Recipe, *, user: User | None = None, **scope: Any) -> Job:
    """Queue a run. `scope` is as for `new_run`."""
    run = new_run(corpus, recipe, **scope)
    return _start(run, f"Run {run.name} on {corpus.name}", user)


def run_system(
    corpus: Corpus,
    recipe: Recipe,
    *,
    report: Callable[..., None] | None = None,
    last_check: Callable[[], None] = lambda: None,
    **scope: Any,
) -> Run:
    """Do a run here and now, as part of some other job. `last_check` may stop it. `scope` is as for `new_run`."""
    run = new_run(corpus, recipe, **scope)
    try:
        for chunk in plan_chunks(run):
            compress_chunk(run, chunk["first"], chunk["last"], report or (lambda: None))
        return _publish(run, last_check)
    except BaseException:
        purge(run)
        raise


@transaction.atomic
def start_filling_in(run: Run, user: User | None = None) -> Job:
    """Compress the sentences that the run should cover and does not, such as those made by a later split or merge."""
    order = Order.of(run)
    if not order.missing(run).exists():
        raise TerselyError(f"“{run.name}” has no gaps to fill in.")
    extra = run.corpus.runs.create(name=run.name, system=run.system, order=replace(order, fills=run.pk).as_json())
    return _start(extra, f"Fill in {run.name} on {run.corpus.name}", user)


def make_order(
    corpus: Corpus,
    recipe: Recipe,
    *,
    name: str = "",
    split: str = "",
    sentences: Iterable[int] | None = None,
    lengths: Lengths | None = None,
) -> Order:
    """Check what is asked, and change nothing. `lengths` may map sentence ids to numbers of tokens."""
    system = site_system(corpus.project, recipe.system)
    _check_system(corpus, recipe, system)
    _check(corpus, recipe, name, lengths)
    own = find_trained(recipe.system, corpus.project.trained_systems.all())
    chosen = None if sentences is None else sorted(set(sentences))
    if len(chosen or ()) > MAX_CHOSEN_SENTENCES:
        raise TerselyError(f"Choose at most {MAX_CHOSEN_SENTENCES:,} sentences, or a whole split.")
    order = Order(recipe, own.pk if own else None, split, chosen, **lengths_fields(lengths))
    if not order.wanted(corpus).exists():
        part = f"the {split} split" if split else "the corpus" if chosen is None else "those chosen"
        raise TerselyError(f"No sentence of {part} is in use{'' if lengths is None else ' and has a length to match'}.")
    examples = train_examples(corpus, recipe.examples) if recipe.examples else None
    return replace(order, examples=examples, endpoint=endpoint_record(system))


def describe_requests(corpus: Corpus, order: Order) -> str:
    """What the order will send, and where; empty if it sends nothing."""
    if not order.endpoint:
        return ""
    count = count_of_requests(order.wanted(corpus).count())
    return f"up to {count} to {order.endpoint['model']} at {order.endpoint['base_url']}"


def new_run(corpus: Corpus, recipe: Recipe, *, name: str = "", **scope: Any) -> Run:
    """Make the hidden run. `scope` is as for `make_order`."""
    order = make_order(corpus, recipe, name=name, **scope)
    length, chosen, split = _describe_length(recipe, scope.get("lengths")), order.sentences, order.split
    settings = {
        "system": recipe.system,
        "length": length or "the system's own",
        "sentences": f"{len(chosen):,} chosen" if chosen else f"the {split} split" if split else "all",
    }
    name = name or free_name(_default_name(recipe, length), _names_in(corpus))
    with transaction.atomic():
        return corpus.runs.create(name=name, system=recipe.system, settings=settings, order=order.as_json())


def _check_system(corpus: Corpus, recipe: Recipe, system: System) -> None:
    if not speaks(system, corpus.language):
        own = get_language(system.language).name if system.language else "languages that spaCy parses"
        raise TerselyError(
            f"The system {system.name} compresses {own} only, and the language of “{corpus.name}” is "
            f"{corpus.language}. Train a system on its gold, use an endpoint, or import another system's outputs."
        )
    if recipe.examples and "examples" not in system.options:
        raise TerselyError(f"Only an endpoint is shown examples, and {system.name} is none.")
    if (recipe.whole_document or recipe.discourse) and not system.load_scorer:
        raise TerselyError(f"Document mode needs the solver: use {system.name}{PROJECTED}.")


def _check(corpus: Corpus, recipe: Recipe, name: str, lengths: Lengths | None) -> None:
    has_budget = bool(recipe.budget.lengths_given())
    if (has_budget or recipe.budget_column) and lengths is not None:
        raise TerselyError("Give a budget, or lengths to match, but not both.")
    if recipe.whole_document and (recipe.budget_column or not has_budget):
        raise TerselyError("A length for each whole document must be a rate, or a number of words or characters.")
    if column := recipe.budget_column:
        budget_kind(column)
        if not corpus.sentences.filter(metadata__has_key=column).exists():
            raise TerselyError(f"No sentence of “{corpus.name}” was imported with a column named {column}.")
    if len(name) > MAX_NAME:
        raise TerselyError(f"A run's name may have {MAX_NAME} characters at most.")
    if name in _names_in(corpus):
        raise TerselyError(f"“{corpus.name}” already has a run named “{name}”. Choose another name.")


def _names_in(corpus: Corpus) -> set[str]:
    return set(corpus.runs.visible().values_list("name", flat=True))


def _describe_length(recipe: Recipe, lengths: Lengths | None) -> str:
    if isinstance(lengths, GoldSource | Run):
        length = f"the lengths of {lengths.name}"
    else:
        length = recipe.describe_budget() if lengths is None else "matched lengths"
    return f"{length} a document" if recipe.whole_document else length


def _default_name(recipe: Recipe, length: str) -> str:
    careful = {True: " careful", False: " plain", None: ""}[recipe.careful]
    shots = f" {recipe.examples}-shot" if recipe.examples else ""
    return f"{recipe.system}{shots}{careful}{' discourse' * recipe.discourse}{f' at {length}' if length else ''}"


def _start(run: Run, title: str, user: User | None) -> Job:
    return start_job(run.corpus.project, plan, title=title, user=user, clean_up=discard, run_id=run.pk)


def _find(run_id: int) -> Run:
    if run := Run.objects.select_related("corpus__project").filter(pk=run_id, corpus__published=True).first():
        return run
    raise TerselyError(DELETED)


@step("run.plan")
def plan(task: Task, run_id: int) -> None:
    run = _find(run_id)
    chunks = [{"run_id": run_id, **chunk} for chunk in plan_chunks(run)]
    if fills := Order.of(run).fills:
        task.fan_out(compress, chunks, then=merge, extra_id=run_id, run_id=fills)
    else:
        task.fan_out(compress, chunks, then=finish, run_id=run_id)


@step("run.chunk")
def compress(task: Task, run_id: int, first: int, last: int) -> None:
    try:
        compress_chunk(_find(run_id), first, last, task.report)
    except IntegrityError as error:
        raise TerselyError(DELETED) from error


@step("run.finish")
def finish(task: Task, run_id: int) -> str:
    return _publish(_find(run_id), task.point_of_no_return).get_absolute_url()


@step("run.merge")
@transaction.atomic
def merge(task: Task, extra_id: int, run_id: int) -> str:
    """Move a hidden run's outputs into the run whose gaps they fill."""
    task.point_of_no_return()
    Run.objects.select_for_update().filter(pk=run_id).first()  # Two people may fill the same gaps at once.
    run, extra = _find(run_id), Output.objects.filter(run=extra_id)
    run.outputs.filter(sentence__in=extra.values("sentence")).delete()
    extra.update(run=run)
    Run.objects.filter(pk=extra_id).delete()
    return run.get_absolute_url()


@step("run.discard")
def discard(task: Task, run_id: int) -> None:
    purge_unpublished(Run, run_id)


def _publish(run: Run, last_check: Callable[[], None] = lambda: None) -> Run:
    if run.published:
        return run
    signature = load_compressor(run, Order.of(run)).signature()
    if (model := signature.pop("system")) != run.system:
        run.settings["model"] = model
    run.settings |= signature
    last_check()
    with transaction.atomic():
        # Two runs that were started under one name must not both end with it.
        corpus = Corpus.objects.select_for_update(no_key=True).get(pk=run.corpus_id)
        run.name, run.published = free_name(run.name, _names_in(corpus)), True
        run.save(update_fields=["name", "published", "settings"])
    return run
