"""The one writer: tables as streams of bytes, in which text stays text and numbers stay numbers."""

import csv
import io
import json
import math
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from compressor.errors import TerselyError
from compressor.formats.records import visible

TABLE_FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}
EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767

Rows = Iterable[Mapping[str, Any] | Sequence[Any]]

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


def content_type(file_name: str) -> str:
    return _CONTENT_TYPES.get(Path(file_name).suffix.lower(), "application/octet-stream")


def table_chunks(format: str, columns: Sequence[str], rows: Rows, *, bom: bool = True) -> Iterator[bytes]:
    """A table as CSV, Excel or JSON Lines. Without `bom`, Excel misreads the accents in a CSV file."""
    if format == "csv":
        return _csv_chunks(columns, rows, bom)
    if format == "xlsx":
        return workbook_chunks({"data": (columns, rows)})
    if format == "jsonl":
        return (json_line(dict(zip(columns, _values(columns, row), strict=True))) for row in rows)
    raise TerselyError(f"There is no table format '{format}'. Choose from: {', '.join(TABLE_FORMATS)}.")


def json_line(value: Any) -> bytes:
    line = json.dumps(value, ensure_ascii=False, default=_plain)
    # Python's splitlines, among others, would cut a row at these.
    for mark in "\x85\u2028\u2029":
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line.encode(errors="replace") + b"\n"


def _values(columns: Sequence[str], row: Mapping[str, Any] | Sequence[Any]) -> list[Any]:
    return [_plain(value) for value in (map(row.get, columns) if isinstance(row, Mapping) else row)]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | list | tuple | dict):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _flat(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=_plain)
    return visible(value) if isinstance(value, str) else value


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).upper()  # The one spelling that Excel, pandas and R all take for a truth value.
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _csv_chunks(columns: Sequence[str], rows: Rows, bom: bool) -> Iterator[bytes]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    # Where Excel splits at semicolons, it would start a new cell, and so a formula, inside an unquoted one.
    quoting_writer = csv.writer(buffer, quoting=csv.QUOTE_ALL)

    def line(values: Iterable[Any]) -> bytes:
        cells = [_csv_cell(_flat(value)) for value in values]
        risky = any(isinstance(cell, str) and re.search(r"[;\t]\s*[=+\-@]", cell) for cell in cells)
        buffer.seek(0)
        buffer.truncate()
        (quoting_writer if risky else writer).writerow(cells)
        return buffer.getvalue().encode()

    header = ("\ufeff".encode() if bom else b"") + line(columns)
    # The header waits for the first row, so that input that is refused leaves no output.
    for row in rows:
        yield header + line(_values(columns, row))
        header = b""
    if header:
        yield header


def workbook_chunks(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> Iterator[bytes]:
    """An Excel file with a sheet for each table."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value := _flat(value), str):
            return value
        if len(value) > EXCEL_CELL:
            raise TerselyError(f"A cell of Excel holds at most {EXCEL_CELL:,} characters: export as CSV instead.")
        text = WriteOnlyCell(sheet, re.sub("[\x0b\x0c\x1c-\x1f]", " ", value))
        text.data_type = "s"  # openpyxl takes a leading "=" for a formula, and "#N/A" for an error.
        return text if value else None

    workbook = Workbook(write_only=True)
    for title, (columns, rows) in sheets.items():
        sheet = workbook.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", title)[:31])
        sheet.freeze_panes = "A2"
        for number, column in enumerate(columns, 1):
            wide = column in ("text", "compression", "original", "comment")
            sheet.column_dimensions[get_column_letter(number)].width = 60 if wide else max(12, len(column) + 2)
        sheet.append([cell(sheet, column) for column in columns])
        try:
            for count, row in enumerate(rows, 2):
                if count > EXCEL_ROWS:
                    raise TerselyError(f"Excel holds at most {EXCEL_ROWS:,} rows: export as CSV instead.")
                sheet.append([cell(sheet, value) for value in _values(columns, row)])
        finally:
            sheet.close()
    with tempfile.TemporaryFile() as file:
        workbook.save(file)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")


def zip_chunks(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """A zip of named streams. The same files always give the same bytes."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, chunks in files:
                info = zipfile.ZipInfo(name)
                info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
                with archive.open(info, "w") as member:
                    for chunk in chunks:
                        member.write(chunk)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")


def write_chunks(chunks: Iterable[bytes], path: str | os.PathLike[str] | None = None) -> None:
    """Write to standard output as the chunks come, or to a file, which is replaced only once all have come."""
    if path is None or path == "-":
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
        return
    target = Path(path).resolve()
    is_device = target.exists() and not target.is_file()
    partial = target if is_device else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        if not is_device:
            partial.replace(target)
    except OSError as error:
        raise TerselyError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not is_device:
            partial.unlink(missing_ok=True)
