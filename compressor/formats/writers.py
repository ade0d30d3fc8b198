"""The one writer: tables as streams of bytes, in which text stays text and numbers stay numbers."""

import csv
import html
import io
import json
import math
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from types import NoneType, SimpleNamespace
from typing import Any

from compressor.errors import TerselyError
from compressor.formats.records import visible
from compressor.replacing import replacing

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}
EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767

Row = Mapping[str, Any] | Sequence[Any]
Rows = Iterable[Row]

_CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".jsonl": "application/x-ndjson; charset=utf-8",
    ".json": "application/json",
    ".txt": "text/plain; charset=utf-8",
    ".zip": "application/zip",
}
# Text that already starts with apostrophes gets one more, so that reading can always take exactly one off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_INNER_FORMULA = re.compile(r"[;\t]\s*[=+\-@]")
_NOT_XML = re.compile("[\x0b\x0c\x1c-\x1f]")


def content_type(file_name: str) -> str:
    return _CONTENT_TYPES.get(Path(file_name).suffix.lower(), "application/octet-stream")


def table_chunks(format: str, columns: Sequence[str], rows: Rows, *, bom: bool = True) -> Iterator[bytes]:
    """A table as CSV, Excel or JSON Lines. Without `bom`, Excel misreads the accents in a CSV file."""
    if format == "csv":
        return _csv_chunks(columns, rows, bom)
    if format == "xlsx":
        return workbook_chunks({"data": (columns, rows)})
    if format == "jsonl":
        cells_of = _cell_maker(_plain, int, columns)
        return (json_line(dict(zip(columns, cells_of(row), strict=True))) for row in rows)
    raise TerselyError(f"There is no table format '{format}'. Choose from: {', '.join(TABLE_FORMATS)}.")


def json_line(value: Any) -> bytes:
    line = json.dumps(value, ensure_ascii=False, default=_plain)
    # Python's splitlines, among others, would cut a row at these.
    for mark in "\x85\u2028\u2029":
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line.encode(errors="replace") + b"\n"


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | list | tuple | dict):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _flat(value: Any) -> Any:
    if isinstance(value := _plain(value), list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=_plain)
    return visible(value) if isinstance(value, str) else value


def _csv_cell(value: Any) -> Any:
    if isinstance(value := _flat(value), bool):
        return str(value).upper()  # The one spelling that Excel, pandas and R all take for a truth value.
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _cell_maker(
    make: Callable[[Any], Any], of_integer: Callable[[int], Any], columns: Sequence[str]
) -> Callable[[Row], list[Any]]:
    """Makes a row's cells. A long table repeats most of its other values, so recent ones are remembered."""
    recall = lru_cache(maxsize=1 << 13, typed=True)(make)
    makers: dict[type, Callable[[Any], Any]] = {int: of_integer, **dict.fromkeys((str, float, bool, NoneType), recall)}

    def cells(row: Row) -> list[Any]:
        values = map(row.get, columns) if isinstance(row, Mapping) else row
        return [makers.get(type(value), make)(value) for value in values]

    return cells


def _csv_chunks(columns: Sequence[str], rows: Rows, bom: bool) -> Iterator[bytes]:
    cells_of, echo = _cell_maker(_csv_cell, str, columns), SimpleNamespace(write=str)  # writerow then returns its line.
    writer, quoting_writer = csv.writer(echo), csv.writer(echo, quoting=csv.QUOTE_ALL)

    def line(row: Row) -> bytes:
        text = writer.writerow(cells := cells_of(row))
        # Where Excel splits at semicolons, it would start a new cell, and so a formula, inside an unquoted one.
        return (quoting_writer.writerow(cells) if _INNER_FORMULA.search(text) else text).encode()

    lines = map(line, rows)
    # The header waits for the first row, so that input that is refused leaves no output.
    yield ("\ufeff".encode() if bom else b"") + line(columns) + next(lines, b"")
    yield from lines


def workbook_chunks(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> Iterator[bytes]:
    """An Excel file with a sheet for each table. openpyxl makes it empty, since it is slow to write cells."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    workbook, tables = Workbook(write_only=True), {}
    for place, (title, (columns, rows)) in enumerate(sheets.items(), 1):
        sheet = workbook.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", title)[:31])
        sheet.freeze_panes = "A2"
        letters = [get_column_letter(number) for number in range(1, len(columns) + 1)]
        for letter, column in zip(letters, columns, strict=True):
            wide = column in ("text", "compression", "original", "comment")
            sheet.column_dimensions[letter].width = 60 if wide else max(12, len(column) + 2)
        tables[f"xl/worksheets/sheet{place}.xml"] = _excel_rows(letters, columns, rows)
    workbook.save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def filled(name: str) -> Iterable[bytes]:
        if name not in tables:
            return [parts[name]]
        before, after = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", parts[name])
        return chain([before, b"<sheetData>"], tables[name], [b"</sheetData>", after])

    yield from zip_chunks((name, filled(name)) for name in parts)


def _excel_rows(letters: Sequence[str], columns: Sequence[str], rows: Rows) -> Iterator[bytes]:
    cells_of = _cell_maker(_excel_cell, "><v>{}</v></c>".format, columns)
    for number, row in enumerate(chain([columns], rows), 1):
        if number > EXCEL_ROWS:
            raise TerselyError(f"Excel holds at most {EXCEL_ROWS:,} rows: export as CSV instead.")
        cells = [f'<c r="{letter}{number}"{cell}' for letter, cell in zip(letters, cells_of(row), strict=True) if cell]
        yield f'<row r="{number}">{"".join(cells)}</row>'.encode()


def _excel_cell(value: Any) -> str:
    """A cell's XML, from after its address. Text is an inline string, which is never taken for a formula."""
    value = _flat(value)
    if isinstance(value, int | float):
        return f' t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"><v>{value}</v></c>"
    if value and len(value) > EXCEL_CELL:
        raise TerselyError(f"A cell of Excel holds at most {EXCEL_CELL:,} characters: export as CSV instead.")
    text = html.escape(_NOT_XML.sub(" ", value or ""), quote=False)
    return text and f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def zip_chunks(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """A zip of named streams. The same files always give the same bytes."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, chunks in files:
                info = zipfile.ZipInfo(name)
                info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
                with archive.open(info, "w") as member:
                    member.writelines(chunks)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")


def write_chunks(chunks: Iterable[bytes], path: str | os.PathLike[str] | None = None) -> None:
    """Write to standard output as the chunks come, or to a file, which is replaced only once all have come."""
    if path is None or path == "-":
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
        return
    try:
        with replacing(Path(path)) as file:
            file.writelines(chunks)
    except OSError as error:
        raise TerselyError(f"Cannot write {path}: {error.strerror}.") from error
