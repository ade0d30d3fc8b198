"""A table as columns of text, from a file or from rows. The exports of survey tools and Ibex lose their quirks here."""

import csv
import os
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

import numpy as np

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, Source, column_key, read_lines, read_table
from compressor.formats.tables import as_text
from evaluation.stats.ratings import Factor

CHUNK_ROWS = 5000
IBEX_COLUMN = re.compile(r"#\s*(?:Col\. )?(\d+)[.:] (.*?)\.?")
IBEX_HEADER = re.compile(r'"?# (Columns below this comment|The lines below this comment are in groups)')
IBEX_USUAL = {
    "rater": ("id", "submission"),
    "sentence": ("order_number_of_item",),
    "system": ("label", "type"),
    "score": ("value", "answer"),
}
IBEX_ANSWERS = ("Choice", "Selection", "PressedKey")


@dataclass(frozen=True)
class Sheet:
    """`lines` are the rows' places in the file. `usual` has further headings, by role, that this kind of file uses."""

    lines: np.ndarray
    columns: dict[str, Factor]
    usual: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: str) -> Factor:
        """A column that is not there is empty."""
        return self.columns[column] if column in self.columns else self.constant("")

    def constant(self, text: str) -> Factor:
        return Factor(np.zeros(len(self), dtype=np.intp), [text] if len(self) else [])

    def take(self, rows: np.ndarray) -> Self:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, lines=self.lines[rows], columns=columns)

    def adding(self, **columns: Factor) -> Self:
        return replace(self, columns=self.columns | columns)

    def without(self, *names: str) -> Self:
        return replace(self, columns={name: column for name, column in self.columns.items() if name not in names})

    def having(self, column: str, words: Iterable[str]) -> np.ndarray:
        """Whether each row has one of these words in the column, in any case."""
        wanted = {word.casefold() for word in words}
        return self[column].among(*(name for name in self[column].names if name.casefold() in wanted))

    def refuse(self, wrong: np.ndarray, message: str) -> None:
        """Stop at the first wrong row. The message may name its {line} and its cells."""
        if wrong.any():
            row = wrong.argmax()
            cells = defaultdict(str, {name: each.names[each.codes[row]][:40] for name, each in self.columns.items()})
            cells["line"] = str(self.lines[row])
            raise TerselyError(message.format_map(cells))


def interleave(columns: Sequence[Factor]) -> Factor:
    """The first row of each, then the second row of each, and so on."""
    offsets = np.cumsum([0, *map(len, columns)])
    codes = np.column_stack([column.codes + offset for column, offset in zip(columns, offsets, strict=False)])
    return Factor(codes.ravel(), [name for column in columns for name in column.names]).renamed(str)


def collect(rows: Iterable[tuple[int, Mapping[str, Any]]], headings: Iterable[str]) -> Sheet:
    """From numbered rows. Each distinct value is held once, so a large study's repeated texts cost little."""
    codes: dict[str, list[np.ndarray]] = {heading: [np.empty(0, dtype=np.intp)] for heading in headings}
    seen: dict[str, defaultdict[Any, int]] = {heading: defaultdict() for heading in codes}
    for values in seen.values():
        values.default_factory = values.__len__
    lines, rest = list[int](), iter(rows)
    while chunk := list(islice(rest, CHUNK_ROWS)):
        lines += [line for line, _ in chunk]
        for heading, values in seen.items():
            codes[heading].append(np.array([values[row.get(heading)] for _, row in chunk], dtype=np.intp))
    texts = {heading: [each if isinstance(each, str) else as_text(each) for each in seen[heading]] for heading in codes}
    columns = {heading: Factor(np.concatenate(codes[heading]), texts[heading]).renamed(str) for heading in codes}
    return Sheet(np.array(lines, dtype=np.intp), columns)


def read_sheet(source: Source, options: ReadOptions, expected: Iterable[str]) -> Sheet:
    source, name = _rereadable(source)
    if _is_ibex(source, options, name):
        sheet = _read_ibex(read_lines(source, options.encoding, name))
    else:
        table = read_table(source, options, name=name, expected=expected)
        sheet = _under_survey_headers(collect(table, table.columns))
    columns = {
        name: each.renamed(lambda text: unicodedata.normalize("NFC", text)) for name, each in sheet.columns.items()
    }
    return replace(sheet, columns=columns)


def _rereadable(source: Source) -> tuple[Source, str]:
    if isinstance(source, bytes):
        return source, ""
    if source == "-":
        return sys.stdin.buffer.read(), "standard input"
    if isinstance(source, str | os.PathLike):
        return (Path(source).read_bytes(), "input") if Path(source).is_fifo() else (source, "")
    return source.read(), Path(str(getattr(source, "name", "input"))).name


def _under_survey_headers(sheet: Sheet) -> Sheet:
    """Qualtrics follows its headings with the questions' wording, and then with a row of ImportIds."""
    top = [{name: each.names[each.codes[row]] for name, each in sheet.columns.items()} for row in range(len(sheet))[:2]]
    headers = [
        number
        for number, row in enumerate(top, 1)
        if any(cell.startswith('{"ImportId"') for cell in row.values())
        or any(column_key(name) == column_key(row[name]) for name in ("StartDate", "ResponseId") if name in row)
    ]
    if not headers:
        return sheet
    sheet = sheet.take(np.arange(headers[-1], len(sheet)))
    status = np.where(sheet.having("Finished", ["false", "0"]), "unfinished", "complete")
    status = np.where(sheet.having("Status", ["Survey Preview", "Survey Test", "Spam"]), "excluded", status)
    return sheet.without("Status", "Finished").adding(status=Factor.of(status.tolist()))


def _is_ibex(source: Source, options: ReadOptions, name: str) -> bool:
    # What is not text is for `read_table` to read or to refuse.
    with suppress(TerselyError):
        return any(map(IBEX_HEADER.match, islice(read_lines(source, options.encoding, name), 40)))
    return False


def _read_ibex(lines: Iterable[str]) -> Sheet:
    """Only the rows with an answer are kept. One address may serve several people, so a rater is one submission."""
    rows = list(_ibex_rows(lines))
    answers = [
        (line, row)
        for line, row in rows
        if {"Value", "Answer"} & row.keys() and row.get("Parameter", IBEX_ANSWERS[0]) in IBEX_ANSWERS
    ]
    rows = answers or rows
    for _, row in rows:
        row["Submission"] = "/".join(list(row.values())[1::-1])
    return replace(collect(rows, dict.fromkeys(name for _, row in rows for name in row)), usual=IBEX_USUAL)


def _ibex_rows(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """A comment names the columns of the rows below it or of each row in a group, or renames the last few."""
    formats: list[dict[int, str]] = [{}]
    seen = 0
    for number, line in enumerate(lines, 1):
        text = line.strip().rstrip(",;\t")
        if (comment := text.strip('"')).startswith("#"):
            if IBEX_HEADER.match(comment):
                formats, seen = [{}], 0
            elif re.fullmatch(r"# Line \d+:", comment) and formats[-1]:
                formats.append({})
            elif column := IBEX_COLUMN.fullmatch(comment):
                formats[-1][int(column[1])] = column[2]
        elif text:
            cells = next(csv.reader([text], delimiter=max(",;\t", key=text.count), skipinitialspace=True))
            names, seen = formats[seen % len(formats)], seen + 1
            if len(cells) > 1:
                yield (
                    number,
                    {names.get(place, f"column {place}"): unquote(cell.strip()) for place, cell in enumerate(cells, 1)},
                )
