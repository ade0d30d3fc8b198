"""Importing an outside system's outputs as a run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from compressor import formats
from compressor.errors import TerselyError
from compressor.formats import Guesses, Outputs, ReadOptions, read_outputs
from compressor.limits import MAX_SENTENCE_CHARS
from compressor.parsing import tokenise
from compressor.rewriting import count_added
from evaluation.corpora.deletion import purge_unpublished
from evaluation.corpora.models import Corpus, ImportNote, Output, Run, Sentence, Upload
from evaluation.projects.jobs import Task, step
from evaluation.projects.models import Job, User

from .preparing import measure, reading_from_json
from .storing import BATCH_ROWS, insert, start_afresh
from .uploads import LIMITS, find_upload, finish_upload, open_upload, running_job, start_upload


@dataclass(frozen=True)
class OutputSettings:
    name: str = ""
    split: str = ""
    join: str = ""
    model: str = ""
    prompt: str = ""
    notes: str = ""
    allow_duplicate: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)


@transaction.atomic
def start_output_import(upload: Upload, corpus: Corpus, settings: OutputSettings, user: User | None = None) -> Job:
    if job := running_job(upload):
        return job
    if not settings.allow_duplicate and (earlier := earlier_run(corpus, upload.fingerprint)):
        raise TerselyError(f"This file was already imported, as '{earlier.name}'.")
    recorded = {name: value for name in ("model", "prompt", "notes", "split") if (value := getattr(settings, name))}
    run = _hidden_run(corpus, settings.name, recorded | {"file": upload.name, "sha256": upload.fingerprint})
    title = f"Import {upload.name} as {settings.name} on {corpus.name}"
    return start_upload(upload, import_outputs, settings, title, user, clean_up=abandon_outputs, run_id=run.pk)


@step("import.outputs")
def import_outputs(task: Task, run_id: int, upload_id: int, settings: dict[str, Any]) -> str:
    run = Run.objects.filter(pk=run_id).select_related("corpus__project").first()
    if run is None:
        raise TerselyError("The corpus was deleted.")
    if not run.published:
        upload = find_upload(upload_id)
        chosen = OutputSettings(**settings | {"reading": reading_from_json(settings["reading"])})
        sentence_ids, outputs = join_upload(upload, run.corpus, chosen)
        start_afresh(run)
        _fill(run, sentence_ids, outputs.rows, lambda done: task.report(done, len(sentence_ids)))
        unknown = [_note(run, ImportNote.Kind.UNKNOWN, key=key) for key in outputs.unknown]
        for start in range(0, len(unknown), BATCH_ROWS):
            insert({ImportNote: unknown[start : start + BATCH_ROWS]})
        run.settings["join"] = outputs.join
        with transaction.atomic():
            _publish(run)
            finish_upload(task, upload, f"system {run.name} on {run.corpus.name}")
    if run.import_notes.exists():
        return reverse("corpora:run_notes", args=[run.corpus.project.slug, run.corpus_id, run.pk])
    return run.get_absolute_url()


@step("import.abandon-outputs")
def abandon_outputs(task: Task, run_id: int, **arguments: Any) -> None:
    purge_unpublished(Run, run_id)


def sentences_of(corpus: Corpus, split: str) -> QuerySet[Sentence]:
    sentences = corpus.sentences.in_use()
    return sentences.filter(document__split=split) if split else sentences


def join_upload(
    upload: Upload, corpus: Corpus, settings: OutputSettings, guesses: Guesses | None = None
) -> tuple[list[int], Outputs]:
    """The sentences' primary keys, and the outputs that run parallel to them."""
    pairs = list(sentences_of(corpus, settings.split).values_list("pk", "key"))
    if not pairs:
        raise TerselyError(f"{corpus.name} has no {settings.split or 'usable'} sentences.")
    with open_upload(upload) as files:
        keys = [key for _, key in pairs]
        outputs = read_outputs(files[0], keys, settings.reading, join=settings.join, limits=LIMITS, guesses=guesses)
    return [pk for pk, _ in pairs], outputs


def earlier_run(corpus: Corpus, fingerprint: str) -> Run | None:
    return corpus.runs.visible().filter(settings__sha256=fingerprint).first()


def make_output(sentence: Sentence, given: formats.Output, language: str) -> tuple[Output, str]:
    """The unsaved output, and the word that makes it no deletion, if any."""
    if len(given.text) > MAX_SENTENCE_CHARS:
        raise TerselyError(f"The output on line {given.line} has more than {MAX_SENTENCE_CHARS:,} characters.")
    kept, word, length = measure(list(sentence.tokens), given.text, given.kept, language)
    added = 0 if kept else count_added(sentence.tokens, tokenise(given.text, language=language))
    return Output(sentence=sentence, text=given.text, kept=kept, length=length, added_words=added), word


def _hidden_run(corpus: Corpus, name: str, settings: dict[str, Any]) -> Run:
    if not 0 < len(name) <= 100:
        raise TerselyError("A system needs a name of 1 to 100 characters.")
    _refuse_taken_name(corpus, name)
    return corpus.runs.create(name=name, settings=settings)


def _refuse_taken_name(corpus: Corpus, name: str) -> None:
    if corpus.runs.visible().filter(name=name).exists():
        raise TerselyError(f"{corpus.name} already has a system called '{name}': choose another name.")


def _fill(
    run: Run, sentence_ids: list[int], outputs: Sequence[formats.Output | None], report: Callable[[int], None]
) -> None:
    for start in range(0, len(sentence_ids), BATCH_ROWS):
        batch = slice(start, start + BATCH_ROWS)
        made = list(_rows(run, sentence_ids[batch], outputs[batch]))
        insert({model: [row for row in made if isinstance(row, model)] for model in (Output, ImportNote)})
        report(start)


def _rows(run: Run, sentence_ids: list[int], outputs: Sequence[formats.Output | None]) -> Iterator[Output | ImportNote]:
    sentences = run.corpus.sentences.in_bulk(sentence_ids)
    for pk, given in zip(sentence_ids, outputs, strict=True):
        sentence = sentences[pk]
        about = {"key": sentence.key, "text": sentence.text}
        if given is None:
            yield _note(run, ImportNote.Kind.MISSING, **about)
            continue
        output, word = make_output(sentence, given, run.corpus.language)
        output.run = run
        yield output
        if output.kept is None:
            yield _note(run, ImportNote.Kind.KEPT, line=given.line, word=word, compression=given.text, **about)


def _note(run: Run, kind: str, **details: Any) -> ImportNote:
    return ImportNote(corpus_id=run.corpus_id, run=run, kind=kind, file=run.settings.get("file", ""), **details)


@transaction.atomic
def _publish(run: Run) -> None:
    Corpus.objects.select_for_update().get(pk=run.corpus_id)
    _refuse_taken_name(run.corpus, run.name)
    run.published = True
    run.save(update_fields=["published", "settings"])
