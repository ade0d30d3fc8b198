"""Importing a corpus: all of it, or nothing."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.urls import reverse

from compressor.errors import TerselyError, flag
from compressor.formats import Reader, Record, read_records
from compressor.languages import check_language
from evaluation.corpora.deletion import purge_unpublished
from evaluation.corpora.models import Corpus, Upload
from evaluation.projects.jobs import Task, step
from evaluation.projects.models import Job, Project, User

from .preparing import SPLIT_FROM_FILE, ImportSettings, NamedSplits, prepare, reading_from_json, settle
from .storing import CorpusWriter, start_afresh
from .uploads import LIMITS, find_upload, finish_upload, open_upload, running_job, start_upload

BY_NAME = "split by name: "


def import_records(
    project: Project, name: str, records: Iterable[Record], *, pretokenized: bool = False, language: str = ""
) -> Corpus:
    """Import in the foreground, and return the published corpus."""
    settings = ImportSettings(name, language, pretokenized)
    with transaction.atomic():
        corpus = _hidden_corpus(project, settings)
    try:
        _fill(corpus, records, settings, lambda: None)
        _publish(corpus, settings)
    except BaseException:
        purge_unpublished(Corpus, corpus.pk)
        raise
    return corpus


@transaction.atomic
def start_import(upload: Upload, settings: ImportSettings, user: User | None = None) -> Job:
    if job := running_job(upload):
        return job
    corpus = _hidden_corpus(upload.project, settings, upload.fingerprint)
    title = f"Import {upload.name} as {settings.name}"
    return start_upload(upload, import_upload, settings, title, user, clean_up=abandon_import, corpus_id=corpus.pk)


@step("import.corpus")
def import_upload(task: Task, corpus_id: int, upload_id: int, settings: dict[str, Any]) -> str:
    corpus = Corpus.objects.get(pk=corpus_id)
    if not corpus.published:
        upload = find_upload(upload_id)
        chosen = ImportSettings(**settings | {"reading": reading_from_json(settings["reading"])})
        start_afresh(corpus)
        with open_upload(upload) as files:
            reader, size = read_upload(files, chosen), files[0].size
            named = _fill(corpus, reader, chosen, lambda: task.report(files[0].tell(), size))
        corpus.read_as = reader.guesses.describe() + "; already tokenised" * corpus.pretokenized
        corpus.read_as += "" if corpus.is_english else f"; language {corpus.language}"
        corpus.read_as += _splits_in_words(corpus, named) if chosen.split == SPLIT_FROM_FILE else ""
        with transaction.atomic():
            _publish(corpus, chosen)
            finish_upload(task, upload, f"corpus {corpus.name} from {upload.name}")
    page = "corpora:import_notes" if corpus.import_notes.exists() else "corpora:detail"
    return reverse(page, args=[corpus.project.slug, corpus.pk])


@step("import.abandon-corpus")
def abandon_import(task: Task, corpus_id: int, **arguments: Any) -> None:
    """The upload stays, so that it can be tried again with other settings."""
    purge_unpublished(Corpus, corpus_id)


def _splits_in_words(corpus: Corpus, named: NamedSplits) -> str:
    stated = corpus.documents.exclude(split__in=["", *named.files])
    splits = stated.order_by("split").values_list("split", flat=True).distinct()
    return f"; split {', '.join(splits)}, as the file says" * bool(splits) + f"; {BY_NAME}{named}" * bool(named.files)


def read_upload(files: list[Any], settings: ImportSettings) -> Reader:
    language = settings.language or settings.reading.language
    reading = replace(settings.reading, pretokenized=bool(settings.pretokenized), language=language)
    return read_records(files[0], reading, targets=files[1:], limits=LIMITS)


def earlier_import(project: Project, fingerprint: str) -> Corpus | None:
    return project.corpora.visible().filter(fingerprint=fingerprint).first() if fingerprint else None


def _hidden_corpus(project: Project, settings: ImportSettings, fingerprint: str = "") -> Corpus:
    corpus = Corpus(project=project, name=settings.name, language=settings.language, fingerprint=fingerprint)
    if not 0 < len(corpus.name) <= 100:
        raise TerselyError("A corpus needs a name of 1 to 100 characters.")
    corpus.language = corpus.language and check_language(corpus.language)
    _refuse_duplicate(corpus, settings)
    corpus.save()
    return corpus


def _refuse_duplicate(corpus: Corpus, settings: ImportSettings) -> None:
    if corpus.project.corpora.visible().filter(name=corpus.name).exists():
        raise TerselyError(f"There is already a corpus called '{corpus.name}': choose another name.")
    if not settings.allow_duplicate and (earlier := earlier_import(corpus.project, corpus.fingerprint)):
        raise TerselyError(f"This file was already imported, as '{earlier.name}'.")


def _fill(
    corpus: Corpus, records: Iterable[Record], settings: ImportSettings, report: Callable[[], None]
) -> NamedSplits:
    records, settings = settle(records, settings)
    corpus.pretokenized, corpus.language = bool(settings.pretokenized), settings.language
    writer, named = CorpusWriter(corpus), NamedSplits()
    for row in prepare(records, settings):
        if row.record.error and not settings.skip_bad_rows:
            raise TerselyError(
                f"{row.record.place}: {row.record.error} Nothing was imported: "
                f"mend the row, or skip such rows{flag('--skip-bad-rows')}."
            )
        writer.add(row)
        named.add(row)
        report()
    writer.finish()
    if not writer.sentence_count:
        raise TerselyError("Every row was skipped, so nothing was imported.")
    return named


@transaction.atomic
def _publish(corpus: Corpus, settings: ImportSettings) -> None:
    # Two imports of one file may end at the same moment.
    Project.objects.select_for_update().get(pk=corpus.project_id)
    _refuse_duplicate(corpus, settings)
    corpus.published = True
    corpus.save(update_fields=["published", "pretokenized", "language", "read_as"])
