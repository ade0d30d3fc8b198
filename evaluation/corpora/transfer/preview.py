"""What an upload would become, shown before anything is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from compressor.errors import TerselyError
from compressor.formats import Guesses, Outputs
from compressor.languages import is_english
from compressor.languages.matching import foreign_warning
from evaluation.corpora.display import strike
from evaluation.corpora.models import Corpus, ImportNote, Sentence, Upload

from .corpus_import import read_upload
from .output_import import OutputSettings, join_upload, make_output
from .preparing import ImportSettings, NamedSplits, Prepared, prepare, settle
from .uploads import open_upload

CHECKED_ROWS = 2000
SHOWN_ROWS = 8
FOREIGN_ROWS = 50


@dataclass
class Version:
    """A compression as a preview shows it. `word` is set if it is no deletion."""

    author: str
    text: str
    word: str = ""


@dataclass
class CorpusPreview:
    guesses: Guesses = field(default_factory=Guesses)
    pretokenized: bool | None = None
    language: str = ""
    error: str = ""
    is_whole: bool = False
    sentences: int = 0
    documents: int = 0
    compressions: int = 0
    splits: list[str] = field(default_factory=list)
    shown: list[tuple[Prepared, list[Version]]] = field(default_factory=list)
    unreadable: list[ImportNote] = field(default_factory=list)
    non_deletions: list[ImportNote] = field(default_factory=list)
    renamed: list[ImportNote] = field(default_factory=list)
    foreign: str = ""  # A warning, if the text is plainly not English and nothing marks it.
    named_splits: NamedSplits = field(default_factory=NamedSplits)


@dataclass
class OutputPreview:
    outputs: Outputs | None = None
    guesses: Guesses = field(default_factory=Guesses)
    error: str = ""
    found: int = 0
    checked: int = 0
    deletions: int = 0
    shown: list[tuple[Sentence, Version]] = field(default_factory=list)

    @property
    def looks_shifted(self) -> bool:
        return self.deletions < self.checked / 2


def preview_corpus(upload: Upload, settings: ImportSettings) -> CorpusPreview:
    preview, may_be_foreign = CorpusPreview(), not settings.language
    try:
        with open_upload(upload) as files:
            reader = read_upload(files, settings)
            preview.guesses = reader.guesses
            records, settings = settle(reader, settings)
            preview.pretokenized, preview.language = settings.pretokenized, settings.language
            rows = list(islice(prepare(records, settings), CHECKED_ROWS + 1))
    except TerselyError as error:
        preview.error = str(error)
        return preview
    preview.is_whole, rows = len(rows) <= CHECKED_ROWS, rows[:CHECKED_ROWS]
    kept = [row for row in rows if row.tokens]
    preview.sentences = len(kept)
    preview.documents = len({row.record.document or row.record.id for row in kept})
    preview.compressions = sum(bool(answer.gold.text) for row in kept for answer in row.answers)
    preview.splits = list(dict.fromkeys(row.record.split for row in kept if row.record.split))
    for row in kept:
        preview.named_splits.add(row)
    preview.shown = [(row, _versions(row, settings.language)) for row in kept[:SHOWN_ROWS]]
    lists: dict[str, list[ImportNote]] = {
        ImportNote.Kind.UNREADABLE: preview.unreadable,
        ImportNote.Kind.RENAMED: preview.renamed,
    }
    for note in (note for row in rows for note in row.notes):
        lists.get(note.kind, preview.non_deletions).append(note)
    if may_be_foreign and is_english(settings.language):
        preview.foreign = foreign_warning(row.tokens for row in kept[:FOREIGN_ROWS])
    return preview


def _versions(row: Prepared, language: str) -> list[Version]:
    words = {note.compression: note.word for note in row.notes}
    return [
        Version(
            answer.gold.annotator or (f"annotator {answer.place}" if len(row.record.gold) > 1 else "gold"),
            answer.gold.text if answer.gold.kept is None else strike(row.tokens, answer.gold.kept, language),
            words.get(answer.gold.text, ""),
        )
        for answer in row.answers
        if answer.gold.text
    ]


def all_notes(upload: Upload, settings: ImportSettings) -> Iterator[ImportNote]:
    """Check the whole file. What would stop the import comes as the last note."""
    try:
        with open_upload(upload) as files:
            for row in prepare(*settle(read_upload(files, settings), settings)):
                yield from row.notes
    except TerselyError as error:
        yield ImportNote(kind=ImportNote.Kind.UNREADABLE, file=upload.name, reason=str(error))


def preview_outputs(upload: Upload, corpus: Corpus, settings: OutputSettings) -> OutputPreview:
    preview = OutputPreview()
    try:
        sentence_ids, outputs = join_upload(upload, corpus, settings, preview.guesses)
        pairs = [(pk, given) for pk, given in zip(sentence_ids, outputs.rows, strict=True) if given]
        # Outputs that have slipped by a line show at the end, so look at both ends.
        sample = pairs if len(pairs) <= 500 else pairs[:250] + pairs[-250:]
        sentences = corpus.sentences.in_bulk([pk for pk, _ in sample])
        made = [make_output(sentences[pk], given, corpus.language) for pk, given in sample]
    except TerselyError as error:
        preview.error = str(error)
        return preview
    preview.outputs, preview.found, preview.checked = outputs, len(pairs), len(made)
    preview.deletions = sum(output.kept is not None for output, _ in made)
    for output, word in made if len(made) <= SHOWN_ROWS else made[: SHOWN_ROWS - 2] + made[-2:]:
        text = output.text if output.kept is None else strike(output.sentence.tokens, output.kept, corpus.language)
        preview.shown.append((output.sentence, Version("output", text, word)))
    return preview
