import os
import sys
from argparse import BooleanOptionalAction
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.core.management.base import CommandParser

from compressor.errors import TerselyError
from compressor.formats import add_read_arguments, read_options, table_chunks, write_chunks
from compressor.formats.records import NOT_TAKEN, clean
from compressor.languages.matching import foreign_warning
from compressor.wording import count
from evaluation.corpora.models import Corpus, Document, Gold, Run, Upload
from evaluation.corpora.transfer.corpus_import import BY_NAME, earlier_import, start_import
from evaluation.corpora.transfer.exporting import corpus_named
from evaluation.corpora.transfer.notes import NOTE_COLUMNS, count_notes, note_rows
from evaluation.corpora.transfer.output_import import OutputSettings, earlier_run, start_output_import
from evaluation.corpora.transfer.preparing import SPLIT_FROM_FILE, ImportSettings
from evaluation.corpora.transfer.preview import FOREIGN_ROWS
from evaluation.corpora.transfer.uploads import LIMITS, discard_upload, store_upload
from evaluation.projects.commands import SiteCommand, add_project_option
from evaluation.projects.database import find_project
from evaluation.projects.jobs import run_job

SHOWN_NOTES = 5


class Command(SiteCommand):
    help = "Import a corpus, or with --outputs-for an outside system's outputs. All of it is imported, or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- for standard input; several make one corpus")
        parser.add_argument("--name", required=True, type=clean, help="the name of the corpus, or of the system")
        parser.add_argument(
            "--split",
            choices=[*Document.Split.values, "none"],
            help="put every document in this split; with --outputs-for, the split that the outputs are for",
        )
        parser.add_argument("--problems", metavar="FILE", help="write the list of rows with a problem to this CSV file")
        add_project_option(parser)
        corpus = parser.add_argument_group("a corpus")
        corpus.add_argument(
            "--pretokenized", action=BooleanOptionalAction, help="whether spaces separate the tokens (guessed)"
        )
        corpus.add_argument("--max-cps", type=float, metavar="N", help="for subtitles: the reading speed (17)")
        corpus.add_argument("--language", default="", metavar="CODE", help="such as de; en unless the file says")
        corpus.add_argument(
            "--compressions",
            action="append",
            default=[],
            metavar="FILE",
            help="plain text that runs parallel to FILE; repeat it for each annotator",
        )
        corpus.add_argument(
            "--non-deletions",
            choices=["keep", "skip"],
            default="keep",
            help="keep a compression that is no deletion as free text (the default), or skip it",
        )
        corpus.add_argument("--skip-bad-rows", action="store_true", help="leave out unreadable rows, and list them")
        outputs = parser.add_argument_group("an outside system's outputs")
        outputs.add_argument("--outputs-for", metavar="CORPUS", help="the corpus that the system compressed")
        outputs.add_argument("--join", choices=["id", "line"], default="", help="by id if the file has ids")
        outputs.add_argument("--output-column", dest="text_column", metavar="COL", help="the column of outputs")
        outputs.add_argument("--model", default="", help="the model, to be recorded with the run")
        outputs.add_argument("--prompt", default="", help="the prompt, likewise")
        outputs.add_argument("--notes", default="", help="any other settings, likewise")
        add_read_arguments(parser)

    def handle(self, **options: Any) -> None:
        project = find_project(options["project"])
        corpus = corpus_named(project, options["outputs_for"]) if options["outputs_for"] else None
        if corpus and len(options["files"] + options["compressions"]) > 1:
            raise TerselyError("Import one system's outputs at a time, from one file.")
        if not corpus and (stray := [name for name in ("join", "model", "prompt", "notes") if options[name]]):
            raise TerselyError(f"--{stray[0]} describes a system's outputs, so it needs --outputs-for CORPUS.")
        with ExitStack() as stack:
            files = [stack.enter_context(_opened(path)) for path in options["files"]]
            targets = [stack.enter_context(_opened(path)) for path in options["compressions"]]
            upload = store_upload(project, files, targets, corpus)
        try:
            if corpus:
                self.import_outputs(upload, corpus, options)
            else:
                self.import_corpus(upload, options)
        finally:
            discard_upload(upload)

    def import_corpus(self, upload: Upload, options: dict[str, Any]) -> None:
        earlier = upload.project.corpora.visible().filter(name=options["name"], fingerprint=upload.fingerprint).first()
        twin = earlier or earlier_import(upload.project, upload.fingerprint)
        if earlier:
            self.stdout.write(f"{upload.name} is already imported as {earlier.name}; nothing was changed.")
            self.warn(f"It was read as: {earlier.read_as}. To read it another way, give another --name.")
            self.report(earlier, None, options["problems"])
            return
        settings = ImportSettings(
            name=options["name"],
            language=options["language"],
            pretokenized=options["pretokenized"],
            split={None: SPLIT_FROM_FILE, "none": ""}.get(options["split"], options["split"]),
            keep_non_deletions=options["non_deletions"] == "keep",
            skip_bad_rows=options["skip_bad_rows"],
            allow_duplicate=True,  # Typing a new name is asking for a second copy.
            reading=read_options(options),
        )
        run_job(start_import(upload, settings))
        corpus = corpus_named(upload.project, settings.name)
        self.warn(f"Read as: {corpus.read_as}.")
        if NOT_TAKEN in corpus.read_as:
            self.warn("Name each column of gold with --compression-column; import outputs with --outputs-for.")
        if BY_NAME in corpus.read_as:
            self.warn("If that split is wrong, import it under another --name, with --split train, dev, test or none.")
        first = (sentence.tokens for sentence in corpus.sentences.current()[:FOREIGN_ROWS])
        if corpus.is_english and not settings.language and (warning := foreign_warning(first)):
            self.warn(f"Warning: {warning}")
        if twin:
            self.warn(f"The same file is also imported as {twin.name}.")
        counts = {
            "sentence": corpus.sentences.count(),
            "document": corpus.documents.count(),
            "compression": Gold.objects.finished().filter(source__corpus=corpus).count(),
        }
        self.stdout.write(f"Imported {corpus.name}: {', '.join(map(count, counts.values(), counts))}.")
        self.report(corpus, None, options["problems"])

    def import_outputs(self, upload: Upload, corpus: Corpus, options: dict[str, Any]) -> None:
        twin = earlier_run(corpus, upload.fingerprint)
        if twin and twin.name == options["name"]:
            self.stdout.write(f"{upload.name} is already imported as {twin.name}; nothing was changed.")
            self.report(corpus, twin, options["problems"])
            return
        settings = OutputSettings(
            **{name: options[name] for name in ("name", "join", "model", "prompt", "notes")},
            split="" if options["split"] in (None, "none") else options["split"],
            allow_duplicate=True,
            reading=read_options(options),
        )
        run_job(start_output_import(upload, corpus, settings))
        run = corpus.runs.visible().get(name=settings.name)
        if twin:
            self.warn(f"The same file is also imported as {twin.name}.")
        total, deletions = run.outputs.count(), run.outputs.filter(kept__isnull=False).count()
        self.stdout.write(
            f"Imported {run.name} on {corpus.name}: {count(total, 'output')}, joined by {run.settings['join']}; "
            f"{deletions / max(total, 1):.1%} are pure deletions."
        )
        self.report(corpus, run, options["problems"])

    def report(self, corpus: Corpus, run: Run | None, path: str | None) -> None:
        notes = corpus.import_notes.filter(run=run).order_by("pk")
        counts = count_notes(notes)
        for label, number in counts.items():
            self.warn(f"{label} ({number:,}).")
        for note in notes[:SHOWN_NOTES]:
            place = f"{note.file}, line {note.line}" if note.line else f"id {note.key}"
            misfit = note.word and f"'{note.word}' is not in the sentence at that point."
            self.warn(f"  {place}: {misfit or note.reason or note.get_kind_display() + '.'}")
        if path:
            write_chunks(table_chunks("csv", NOTE_COLUMNS, note_rows(notes.iterator())), path)
        elif sum(counts.values()) > SHOWN_NOTES:
            self.warn("For the whole list, repeat the command with --problems FILE.")

    def warn(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


@contextmanager
def _opened(path: str) -> "Iterator[File[Any]]":
    if path != "-" and Path(path).is_dir():
        raise TerselyError(f"{path} is a folder: name the files in it, or give a zip.")
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as given, TemporaryFile() as copy:
        stream = given if given.seekable() else copy
        while stream is copy and copy.tell() <= LIMITS.file_bytes and (chunk := given.read(1 << 20)):
            copy.write(chunk)
        file = File(stream, "standard input" if path == "-" else path)
        file.size = stream.seek(0, os.SEEK_END)
        yield file
