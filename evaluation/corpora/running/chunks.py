"""Cut a run into chunks of whole documents, and compress one. The cuts depend on the corpus alone."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Count

from compressor.budgets import Budget
from compressor.errors import TerselyError
from compressor.results import Compression, Refusal
from evaluation.corpora.models import Output, Run, Sentence
from evaluation.corpora.models.text import SentenceQuerySet

from .orders import Order

if TYPE_CHECKING:
    from compressor.engine import Compressor

SMALLEST_CHUNK = 200
# Queueing the chunks is one transaction, which must stay short.
MOST_CHUNKS = 60
WRITE_BATCH = 200


def load_compressor(run: Run, order: Order) -> "Compressor":
    from compressor.engine import Compressor

    recipe = order.recipe
    own = run.corpus.project.trained_systems.filter(pk=order.trained_system or 0).first()
    if order.trained_system and not own:
        raise TerselyError(f"The system “{recipe.system}” has been deleted.")
    return Compressor(own.path if own else recipe.system, careful=recipe.careful, discourse=recipe.discourse)


def _to_do(run: Run, order: Order) -> SentenceQuerySet:
    if order.fills is None:
        return order.wanted(run.corpus)
    missing = order.missing(Run(pk=order.fills, corpus=run.corpus))
    # One budget for a document must be shared out again when the document changes.
    if order.recipe.whole_document:
        return order.wanted(run.corpus).filter(document__in=missing.values("document"))
    return missing


def plan_chunks(run: Run) -> list[dict[str, int]]:
    """The positions of the first and last document of each chunk."""
    sentences = run.corpus.sentences.in_use().filter(document__in=_to_do(run, Order.of(run)).values("document"))
    sizes = list(sentences.order_by("document__position").values_list("document__position").annotate(Count("pk")))
    full = max(SMALLEST_CHUNK, sum(size for _, size in sizes) // MOST_CHUNKS)
    chunks: list[dict[str, int]] = []
    filled = full
    for position, size in sizes:
        if filled >= full:
            chunks.append({"first": position})
            filled = 0
        chunks[-1]["last"] = position
        filled += size
    return chunks


def compress_chunk(run: Run, first: int, last: int, report: Callable[[], None]) -> None:
    """Safe to repeat: an output that is there already stays."""
    from compressor.engine import Request

    order = Order.of(run)
    recipe, compressor = order.recipe, load_compressor(run, order)
    to_do = _to_do(run, order).filter(document__in=run.corpus.documents.filter(position__range=(first, last)))
    wanted, lengths, budget = set(to_do.values_list("pk", flat=True)), order.lengths(to_do), recipe.budget
    # A sentence comes out the same whichever of its neighbours are wanted, unless they share its budget.
    reads_neighbours = (compressor.system.reads_document or recipe.discourse) and not recipe.whole_document
    read = run.corpus.sentences.in_use().filter(document__in=to_do.values("document")) if reads_neighbours else to_do
    rows = read.only("document", "text", "token_data", "corpus").order_by("document", "position")
    documents = [list(sentences) for _, sentences in groupby(rows, attrgetter("document_id"))]
    requests = (
        [Request(each.tokens, Budget(tokens=lengths[each.pk]) if each.pk in lengths else budget) for each in document]
        for document in documents
    )
    answers = compressor.compress_documents(requests, budget, whole=recipe.whole_document)
    outputs = []
    for document, outcomes in zip(documents, answers, strict=True):
        report()
        pairs = zip(document, outcomes, strict=True)
        outputs += [_output(run, compressor, sentence, outcome) for sentence, outcome in pairs if sentence.pk in wanted]
    _save(outputs)


def _output(run: Run, compressor: "Compressor", sentence: Sentence, outcome: Compression | Refusal) -> Output:
    from compressor.stored import was_trained_on

    if isinstance(outcome, Refusal):
        return Output(run=run, sentence=sentence, kept=None, length=0, error=outcome.reason)
    return Output(
        run=run,
        sentence=sentence,
        kept=list(outcome.kept),
        length=len(outcome.kept),
        score=outcome.score,
        optimal=outcome.optimal,
        relaxed=list(outcome.relaxed),
        seen_in_training=was_trained_on(compressor.settings.system, sentence.text),
    )


def _save(outputs: list[Output]) -> None:
    for start in range(0, len(outputs), WRITE_BATCH):
        with transaction.atomic():
            Output.objects.bulk_create(outputs[start : start + WRITE_BATCH], ignore_conflicts=True)
