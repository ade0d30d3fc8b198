"""Score a selection, and correlate the measures with ratings. Only jobs import this: it loads SciPy and the parser."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import Any

from compressor.formats.writers import json_line
from compressor.metrics import BASELINES, Item, Report, choose_measures, evaluate
from compressor.metrics.cases import Compression
from compressor.metrics.entries import Entries
from compressor.metrics.tables import sentence_rows
from evaluation.corpora.models import Corpus, Run
from evaluation.corpora.references import as_compression, gold_items
from evaluation.study.models import Study
from evaluation.study.results.outputs import output_scores

from .outside import stored_scores
from .selection import RESULT_VERSION, Selection, studies_of

MOST_SENTENCES_PARSED = 10_000
FEWEST_RATED = 3
Json = dict[str, Any]


def score_with_rows(selection: Selection, checkpoint: Callable[[], None]) -> tuple[Json, list[bytes]]:
    """The result that the page shows, and each system's rows for the download of every sentence's scores.

    `checkpoint` is called wherever the work may be cancelled.
    """
    entries = _entries(selection, checkpoint)
    parses = selection.corpus.is_english and len(entries.items) <= MOST_SENTENCES_PARSED
    report = evaluate(
        entries.items,
        entries.outputs,
        relations=parses,
        measures=choose_measures(*selection.extras),
        outside=entries.outside,
        keep_positions=True,
    )
    if selection.unseen:
        report = replace(report, signature=f"{report.signature}|sentences:unseen")
    checkpoint()
    trained_on = {name: sum(marks) for name, marks in entries.seen.items()}
    result = report.summary() | {
        "version": RESULT_VERSION,
        # Lists, since PostgreSQL does not keep the order of an object's keys.
        "measures": [[name, measure.label, measure.definition] for name, measure in report.measures.items()],
        "better": {name: measure.better for name, measure in report.measures.items()},
        "shown": list(report.distinct_measures),
        "baselines": [*BASELINES.items()],
        "trained_on": trained_on,
        "warnings": [*report.warnings(), *_notes(report, trained_on, parses)],
        "correlations": [
            row for study in studies_of(selection.corpus).order_by("pk") for row in _correlate(study, selection)
        ],
    }
    return result, _packed_rows(report, entries, selection.corpus)


def _packed_rows(report: Report, entries: Entries, corpus: Corpus) -> list[bytes]:
    names = {str(pk): name for pk, name in corpus.documents.values_list("pk", "name")}
    rows = (row | {"document": names.get(row["document"])} for row in sentence_rows(report, entries))
    return [zlib.compress(b"".join(map(json_line, own))) for _, own in groupby(rows, itemgetter("system"))]


def _entries(selection: Selection, checkpoint: Callable[[], None]) -> Entries:
    corpus, runs = selection.corpus, selection.named_runs()
    items = gold_items(selection.golds(), corpus.language)
    keys = dict(corpus.sentences.values_list("pk", "key"))
    outputs, seen = {}, {}
    for name, run in runs.items():
        checkpoint()
        outputs[name], seen[name] = _outputs(run, items, corpus.language)
    outside = stored_scores(corpus, runs, list(items))
    return Entries([keys[pk] for pk in items], list(items.values()), outputs, seen, outside)


def _outputs(run: Run, items: dict[int, Item], language: str) -> tuple[list[Compression | None], list[bool]]:
    found, seen = {}, set()
    rows = run.outputs.filter(error="").values_list("sentence", "kept", "text", "seen_in_training")
    for sentence, kept, text, seen_in_training in rows.iterator():
        if sentence in items:
            found[sentence] = as_compression(kept, text, language)
            if seen_in_training:
                seen.add(sentence)
    return [found.get(sentence) for sentence in items], [sentence in seen for sentence in items]


def _notes(report: Report, trained_on: dict[str, int], parses: bool) -> Iterator[str]:
    for name, count in trained_on.items():
        if count:
            yield f"{name} was trained on {count:,} of these sentences, which may flatter it."
    if not parses:
        yield (
            "Relation F1 and meaning faults are left out: they are for English, "
            f"and for {MOST_SENTENCES_PARSED:,} sentences at most."
        )
    if report.document_count < 2:
        yield "Intervals and tests need two documents or more."


def _correlate(study: Study, selection: Selection) -> Iterator[Json]:
    """Score the compressions as the raters saw them, whatever has become of their runs. Gold conditions don't count."""
    corpus = selection.corpus
    golds = selection.gold_of_any_split().filter(sentence__study_items__study=study)
    items = gold_items(golds, corpus.language)
    systems = {condition.name for condition in study.conditions.all() if not condition.is_gold}
    scored = (row for row in output_scores(study) if row.human and row.system in systems)
    rows = [(row, item) for row in scored if (item := items.get(row.item.sentence_id or 0))]
    if not rows:
        return
    shown = [as_compression(row.cell.kept, row.cell.compression, corpus.language) for row, _ in rows]
    report = evaluate([item for _, item in rows], {"rated": shown}, keep_positions=True)
    for criterion in sorted({row.criterion for row, _ in rows}):
        rated = {
            ("rated", i): fmean(row.human.values()) for i, (row, _) in enumerate(rows) if row.criterion == criterion
        }
        if len(rated) >= FEWEST_RATED:
            found = report.correlations(rated)
            measures = [{"label": report.measures[name].label, **asdict(each)} for name, each in found.items()]
            yield {
                "study": study.name,
                "study_id": study.pk,
                "simulated": study.simulated,
                "criterion": criterion,
                "outputs": len(rated),
                "measures": measures,
            }


def score(selection: Selection, checkpoint: Callable[[], None]) -> Json:
    """The released form of `score_with_rows`."""
    return score_with_rows(selection, checkpoint)[0]
