"""From records to tokenised sentences with aligned gold. The preview and the import share this; it stores nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Any

from compressor import formats
from compressor.errors import TerselyError
from compressor.formats import ReadOptions, Record, align, fit_tokens, is_spelt_by, split_running
from compressor.formats.records import FINISHED, join_annotators
from compressor.languages import LANGUAGE_CODE as LANGUAGE_CODE  # its released path
from compressor.languages import check_language, get_language
from compressor.limits import check_characters, check_tokens
from compressor.parsing import split_sentences, tokenise
from compressor.printing import source_text
from compressor.tokens import Token
from evaluation.corpora.models import ImportNote

MAX_KEY = 600  # So that it fits in an entry of PostgreSQL's index, in any script.
MAX_ANSWERS = 100
SPLIT_FROM_FILE = "file"
DEFAULT_LANGUAGE = "en"
SEVERAL_LANGUAGES = "xx"

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"} | dict.fromkeys(
    ("dev", "development", "val", "valid", "validation"), "dev"
)
# Nothing in their shape tells these from "google_test" or "train_google", so an import also says what a name told it.
_PHRASES = (
    "(pilot|usability|user|unit|stress|smoke|beta|a_?b)_test(ing)?",
    "(freight|passenger|steam|bullet)_train",
    "train_(delay|crash|wreck|station|timetable|schedule|strike|fare|driver|journey|travel)(e?s)?",
    "test_(drive|match|flight|pilot|tube|ban)(e?s)?",
    "training_(camp|course|manual)s?",
    "development_(aid|bank|plan|goal)s?",
)
_PHRASE = re.compile(f"(?<![a-z])({'|'.join(_PHRASES)})(?![a-z])".replace("_", "[_-]"))
_LOOSE_MARK = re.compile(r" [.,?!](?: |$)| (?:n't|'s) ")
_GLUED_MARK = re.compile(r"\w[,?!](?: |$)|\b[a-z]{4,}\.$")


@dataclass(frozen=True)
class ImportSettings:
    name: str = ""
    language: str = ""  # Empty: as the file says, or else English.
    pretokenized: bool | None = None  # None: guess.
    split: str = SPLIT_FROM_FILE  # Or "" for none, or one split for every document.
    keep_non_deletions: bool = True
    skip_bad_rows: bool = False
    allow_duplicate: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)


def reading_from_json(values: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**values | {"compression_columns": tuple(values["compression_columns"])})


@dataclass
class Answer:
    """A gold compression with its checked indices. `place` counts the annotators of a row from 1."""

    gold: formats.Gold
    place: int
    length: int = 0


@dataclass
class Prepared:
    """A row's sentence and answers, with what is worth telling about it. Without `tokens`, the row is left out."""

    record: Record
    tokens: list[Token] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    notes: list[ImportNote] = field(default_factory=list)
    split_by_name: bool = False  # Neither the row nor the user gave a split, so the file's name was asked.


def looks_pretokenized(texts: Iterable[str]) -> bool:
    marks = [(bool(_LOOSE_MARK.search(text)), bool(_GLUED_MARK.search(text))) for text in texts]
    loose, glued = sum(mark[0] for mark in marks), sum(mark[1] for mark in marks)
    return loose > 0.5 * len(marks) and glued < 0.1 * loose


def settle(records: Iterable[Record], settings: ImportSettings) -> tuple[Iterator[Record], ImportSettings]:
    """Make the guesses that need the text itself, from the first records."""
    records = iter(records)
    first = list(islice(records, 200))
    if settings.pretokenized is None:
        settings = replace(settings, pretokenized=looks_pretokenized(record.text for record in first if record.text))
    return chain(first, records), replace(
        settings, language=check_language(settings.language or _stated_language(first))
    )


def _stated_language(records: list[Record]) -> str:
    """The language that the rows are marked with, as those of an export are."""
    marks = [record.language for record in records if record.language] or [DEFAULT_LANGUAGE]
    return marks[0] if len({get_language(mark).code for mark in marks}) == 1 else SEVERAL_LANGUAGES


def prepare(records: Iterable[Record], settings: ImportSettings) -> Iterator[Prepared]:
    split = partial(split_sentences, pretokenized=bool(settings.pretokenized), language=settings.language)
    uses: Counter[str] = Counter()
    for record in split_running(join_annotators(records), split):
        try:
            _check(record)
            row = _prepare(record, settings)
            _make_id_distinct(row, uses)
            yield row
        except TerselyError as error:
            record.error = str(error)
            yield Prepared(record, notes=[_note(record, ImportNote.Kind.UNREADABLE, reason=record.error)])


def _check(record: Record) -> None:
    if record.error:
        raise TerselyError(record.error)
    if len(record.id) > MAX_KEY:
        raise TerselyError(f"The id has more than {MAX_KEY} characters.")
    if len(record.gold) > MAX_ANSWERS:
        raise TerselyError(f"The sentence has more than {MAX_ANSWERS} compressions.")
    for text in (record.text, *record.compressions):
        check_characters(text)


def _make_id_distinct(row: Prepared, uses: Counter[str]) -> None:
    """The second "d1" becomes "d1~2"."""
    record, given = row.record, row.record.id
    if not row.tokens:
        return
    while uses[record.id]:
        uses[given] += 1
        record.id = f"{given}~{uses[given]}"
    uses[record.id] = 1
    if record.id != given:
        reason = f"An earlier sentence has the id '{given}', so this one is '{record.id}'."
        reason += " If it is the same sentence, put its rows next to each other." * bool(record.gold)
        row.notes.append(_note(record, ImportNote.Kind.RENAMED, reason=reason))


def _prepare(record: Record, settings: ImportSettings) -> Prepared:
    tokens = record.tokens or tokenise(
        record.text, pretokenized=bool(settings.pretokenized), language=settings.language
    )
    check_tokens(len(tokens))
    if not record.tokens and not settings.pretokenized and record.gold:
        tokens = fit_tokens(tokens, record.compressions)
    split_by_name = settings.split == SPLIT_FROM_FILE and not record.split
    _settle_split(record, settings)
    if record.metadata.get("language") == settings.language != DEFAULT_LANGUAGE:
        del record.metadata["language"]  # The corpus holds it, and an export puts it back.
    row = Prepared(record, tokens, split_by_name=split_by_name)
    for place, gold in enumerate(record.gold, 1):
        if gold.status == "cannot_be_shortened" and not gold.text:
            gold.text = source_text(tokens)
        if gold.status in FINISHED and gold.text:
            _add_compression(row, Answer(gold, place), settings)
        elif gold.status == "skipped":
            row.answers.append(Answer(replace(gold, text="", kept=None), place))
        elif gold.status == "draft":
            row.answers.append(Answer(replace(gold, text="", kept=list(range(len(tokens)))), place, len(tokens)))
    if row.notes and not row.answers:
        row.tokens = []
    return row


def _add_compression(row: Prepared, answer: Answer, settings: ImportSettings) -> None:
    gold = answer.gold
    gold.kept, word, answer.length = measure(row.tokens, gold.text, gold.kept, settings.language)
    if gold.kept is None:
        kind = ImportNote.Kind.KEPT if settings.keep_non_deletions else ImportNote.Kind.SKIPPED
        row.notes.append(_note(row.record, kind, word=word, compression=gold.text))
    if gold.kept is not None or settings.keep_non_deletions:
        row.answers.append(answer)


def measure(
    tokens: list[Token], text: str, claimed: list[int] | None, language: str
) -> tuple[list[int] | None, str, int]:
    """A compression's indices, or else the word that makes it no deletion; and its length in tokens."""
    kept, word = (claimed, "") if claimed and is_spelt_by(tokens, claimed, text) else align(tokens, text)
    return kept, word, len(kept or tokenise(text, pretokenized=looks_pretokenized([text]), language=language))


def _settle_split(record: Record, settings: ImportSettings) -> None:
    if settings.split != SPLIT_FROM_FILE:
        record.split = settings.split
    elif record.split.casefold() in _SPLITS:
        record.split = _SPLITS[record.split.casefold()]
    elif record.split:
        record.metadata["split"], record.split = record.split, ""
    else:
        record.split = split_in_name(record.file)


@lru_cache(maxsize=64)
def split_in_name(file_name: str) -> str:
    """The split that a name such as written.dev.jsonl tells; or else that of the nearest folder that tells one.

    A word in a phrase, as in "pilot-test", "train_delays" or "test of faith", tells none.
    """
    path = PurePosixPath(file_name.casefold())
    for part in (path.stem, *reversed(path.parent.parts)):
        words = re.split(r"[._-]+", re.sub(r" (set|data|split|\(\d+\))(?!\w)", "", _PHRASE.sub("", part)))
        if found := {_SPLITS[word.strip()] for word in words if word.strip() in _SPLITS}:
            return found.pop() if len(found) == 1 else ""
    return ""


class NamedSplits:
    """What the names of an import's files said about splits, with one name as the example of each."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def add(self, row: Prepared) -> None:
        split, file = row.record.split, row.record.file
        if row.split_by_name and split not in self.files and (split or _PHRASE.search(file.casefold())):
            self.files[split] = file

    def __str__(self) -> str:
        return ", ".join(f"{split or 'none'} for {file}" for split, file in self.files.items())


def _note(record: Record, kind: str, **details: str) -> ImportNote:
    return ImportNote(
        kind=kind, file=record.file, line=record.line, key=record.id[:MAX_KEY], text=record.text[:2000], **details
    )
