"""The values that the reader takes and gives."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from itertools import count
from typing import Any

from compressor.errors import TerselyError
from compressor.tokens import Token

FORMATS = {
    "lines": "Plain text, a sentence per line",
    "text": "Running text, a paragraph per line",
    "wrapped": "Running text, empty lines between paragraphs",
    "csv": "CSV or TSV",
    "xlsx": "Excel",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "conllu": "CoNLL-U",
    "clarke": "Clarke & Lapata's tagged pairs",
    "labels": "Keep/drop token labels",
    "subtitles": "Subtitles, SRT or WebVTT",
}
SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "bar"}
NO_COLUMN = "-"
NOT_TAKEN = "not taken, though they look like compressions: "
FINISHED = ("done", "cannot_be_shortened")
STATUSES = (*FINISHED, "skipped", "draft", "not_done")

# What an LLM puts around a table or some JSON.
FENCE = re.compile(r"\s*```\w*\s*$")

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Gold:
    """One annotator's answer for a sentence. `text` is empty where they gave no compression."""

    text: str = ""
    annotator: str = ""
    status: str = "done"
    kept: list[int] | None = None
    flagged: bool = False
    comment: str = ""
    guidelines: int | None = None
    suggestion: str = ""
    calibration: bool = False


@dataclass(slots=True)
class Record:
    """A sentence, or with `running` a paragraph that is still to be split, or with `error` a row that is unreadable."""

    text: str = ""
    id: str = ""
    document: str = ""
    split: str = ""
    gold: list[Gold] = field(default_factory=list)
    tokens: list[Token] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    file: str = ""
    line: int = 0
    running: bool = False
    numbered: bool = False  # The file gave no id, so the reader counted.
    error: str = ""
    language: str = ""  # As the user or the row says; empty if neither does.

    @property
    def compressions(self) -> list[str]:
        return [gold.text for gold in self.gold if gold.text and gold.status in FINISHED]

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class ReadOptions:
    """Corrections of the reader's guesses. What is left empty is guessed; the column "-" means that there is none."""

    format: str = ""
    encoding: str = ""
    separator: str = ""
    header_line: int | None = None  # 0: the table has no header.
    sheet: str = ""
    text_column: str = ""
    compression_columns: tuple[str, ...] = ()
    id_column: str = ""
    document_column: str = ""
    split_column: str = ""
    pretokenized: bool = False
    max_cps: float | None = None  # For subtitles: the reading speed that gives each sentence its budget.
    language: str = ""


@dataclass
class Guesses:
    """How a file was read, whether guessed or told. For a zip or a workbook, this describes its first table."""

    format: str = ""
    encoding: str = ""
    separator: str = ""
    header_line: int | None = None
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    text_column: str = ""
    compression_columns: tuple[str, ...] = ()
    id_column: str = ""
    document_column: str = ""
    split_column: str = ""
    files: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # Files of a zip and sheets of a workbook that were not read.
    lookalikes: list[str] = field(default_factory=list)  # Columns that seem to hold compressions, but were not taken.
    gold_files: list[str] = field(default_factory=list)

    def describe(self) -> str:
        parts = [
            FORMATS.get(self.format, "Parallel files"),
            self.encoding,
            self.gold_files and "gold in " + ", ".join(self.gold_files),
            self.separator and f"separated by {SEPARATORS.get(self.separator, repr(self.separator))}s",
            len(self.sheets) > 1 and f"taken from {self.sheet}",
            f"header on line {self.header_line}" if self.header_line else self.header_line == 0 and "no header",
            self.text_column and f"sentences in '{self.text_column}'",
            self.compression_columns and "compressions in " + ", ".join(map(repr, self.compression_columns)),
            self.lookalikes and NOT_TAKEN + ", ".join(map(repr, self.lookalikes)),
            self.left_out and "left out " + ", ".join(self.left_out),
        ]
        return "; ".join(str(part) for part in parts if part)


@dataclass(frozen=True)
class Limits:
    """The most that one import may hold."""

    file_bytes: int = 200_000_000
    unpacked_bytes: int = 1_000_000_000
    rows: int = 1_000_000
    files: int = 10_000

    def check_rows(self, count: int, name: str) -> None:
        if count > self.rows:
            raise TerselyError(f"{name} has more than the limit of {self.rows:,} rows.")


def visible(text: str) -> str:
    """Remove a terminal's colour codes, and what no database or spreadsheet will store."""
    return _INVISIBLE.sub("", text)


def clean(text: str) -> str:
    """One line, single spaces and composed accents, so that the same sentence is always the same string."""
    return unicodedata.normalize("NFC", " ".join(visible(text).split()))


def as_text(value: Any) -> str:
    """A value of JSON or of Excel, as the text of a cell."""
    if isinstance(value, str | timedelta):
        return visible(str(value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def spell(tokens: Iterable[Token]) -> str:
    return "".join(token.text + token.space for token in tokens).rstrip()


def tokens_in(text: str, words: Iterable[str]) -> list[Token] | None:
    """Give each word the space that follows it in the text; None unless the words spell exactly that text."""
    tokens, position = [], 0
    for word in words:
        if not word or not text.startswith(word, position):
            return None
        position += len(word)
        space = " " if text.startswith(" ", position) else ""
        position += len(space)
        tokens.append(Token(word, space))
    return tokens if tokens and position == len(text) else None


def split_running(records: Iterable[Record], split: Callable[[str], Iterable[list[Token]]]) -> Iterator[Record]:
    """Turn each paragraph of running text into its sentences, and count those that have no id of their own."""
    numbers = count(1)
    for record in records:
        sentences = [record]
        if record.running and not record.error:
            sentences = [replace(record, text=spell(part), tokens=part, running=False) for part in split(record.text)]
        for sentence, number in zip(sentences, numbers, strict=False):
            sentence.id = str(number) if sentence.numbered else sentence.id
            yield sentence


def join_annotators(records: Iterable[Record]) -> Iterator[Record]:
    """Make one record of neighbouring rows that give the same sentence with different answers."""
    held: Record | None = None
    for record in records:
        if held and not (held.error or record.error) and _continues(held, record):
            held.gold += record.gold
            continue
        if held:
            yield held
        held = record
    if held:
        yield held


def _continues(held: Record, record: Record) -> bool:
    if (held.id, held.document, held.text) != (record.id, record.document, record.text):
        return False
    named = {gold.annotator for gold in held.gold if gold.annotator}
    return not any(gold.annotator in named for gold in record.gold)
