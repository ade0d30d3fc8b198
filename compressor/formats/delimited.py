"""Rows of cells from CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile, tee
from typing import NamedTuple

from compressor.formats.records import FENCE, visible
from compressor.formats.sources import TOO_LONG

_MAX_LINES_IN_A_ROW = 1000
# The apostrophe with which the writer keeps a cell from becoming a formula.
_DEFUSED = re.compile(r"^'(?='*\s*[=+\-@])")


class Cells(NamedTuple):
    line: int
    values: list[str]
    error: str = ""


def split_rows(lines: Iterable[tuple[int, str | None]], separator: str, quoted: bool = True) -> Iterator[Cells]:
    """The rows that hold anything. After a row with a stray quote, reading goes on from the next line."""
    [source] = tee(lines, 1)
    for number, line in source:
        if line is None:
            yield Cells(number, [], TOO_LONG)
            continue
        if FENCE.match(line):
            continue
        values: list[str] | None = line.split(separator)
        if quoted and '"' in line:
            values, further = _quoted_row(line, separator, (text for _, text in tee(source)[1]))
            list(islice(source, further))
        if values is None and separator in "\t\0":
            values = line.split(separator)
        if values is None:
            yield Cells(number, [], 'A quoted cell is not closed properly; a " inside one must be written "".')
        elif any(values := [_DEFUSED.sub("", visible(value).strip()) for value in values]):
            yield Cells(number, values)


def _quoted_row(first: str, separator: str, ahead: Iterable[str | None]) -> tuple[list[str] | None, int]:
    """The row that starts on the line `first`, and how many of the lines ahead belong to it."""
    lines = takewhile(lambda line: line is not None, chain([first], islice(ahead, _MAX_LINES_IN_A_ROW)))
    rows = csv.reader(map("{}\n".format, lines), delimiter=separator, strict=True, skipinitialspace=separator != " ")
    try:
        return next(rows), rows.line_num - 1
    except csv.Error:
        unpadded = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', first)
        return _quoted_row(unpadded, separator, ()) if unpadded != first else (None, 0)


def uses_quoting(sample: list[str], separator: str) -> bool:
    """Scripts write TSV with no quoting at all, so that a sentence's own quotes must be left alone."""
    if separator != "\t":
        return True
    try:
        rows = list(csv.reader((line + "\n" for line in sample), delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" in str(error) and len(sample) > 50
    return not any("\t" in cell and "\n" in cell for row in rows for cell in row)
