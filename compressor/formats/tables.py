"""Any table as named cells: finds the separator, the sheet, and the header under title rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from compressor.errors import TerselyError, flag
from compressor.formats.delimited import Cells, split_rows, uses_quoting
from compressor.formats.objects import Item, json_format, read_objects
from compressor.formats.records import SEPARATORS, Guesses, ReadOptions, as_text, clean
from compressor.formats.sources import Input, Source, open_input, source_name
from compressor.formats.workbook import open_sheets, sheet_rows

SAMPLE_ROWS = 60
MAX_COLUMNS = 2000
ONE_COLUMN = "\0"

Known = Callable[[str], bool]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


@dataclass
class Table:
    """A table that can be iterated once."""

    columns: list[str]
    guesses: Guesses
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self.rows


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without its case and punctuation: "Rater ID" and "raterId" are both "rater_id"."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", "_", name)).strip("_").casefold()


def read_table(
    source: Source, options: ReadOptions | None = None, *, name: str = "", expected: Iterable[str] = ()
) -> Table:
    """Read CSV, TSV, Excel or JSON as text cells. The `expected` column names help to find the header."""
    options, guesses = options or ReadOptions(), Guesses()
    keys = {column_key(column) for column in expected}

    def rows() -> Iterator[Row]:
        with open_input(source, name, options.encoding) as file:
            guesses.format = options.format or ("xlsx" if file.is_zip else json_format(file.sample) or "csv")
            if guesses.format in ("json", "jsonl"):
                guesses.encoding = file.encoding
                _, items = peek(read_objects(file, guesses.format), guesses)
            else:
                _, items = table_items(file, options, guesses, lambda cell: column_key(cell) in keys)
            for item in items:
                if item.error:
                    raise TerselyError(f"{file.name}, line {item.line}: {item.error}")
                yield Row(item.line, {column: as_text(item.cells.get(column)) for column in guesses.columns})

    if (first_row := next(rest := rows(), None)) is None:
        raise TerselyError(f"{source_name(source, name)} has no rows.")
    return Table(guesses.columns, guesses, chain([first_row], rest))


def peek(items: Iterator[Item], guesses: Guesses) -> tuple[list[Item], Iterator[Item]]:
    """A sample of JSON's objects, whose keys are the columns, and all of them."""
    sample = list(islice(items, 1000))
    guesses.columns = list(dict.fromkeys(key for item in sample for key in item.cells))
    return sample, chain(sample, items)


def table_items(
    file: Input, options: ReadOptions, guesses: Guesses, known: Known, sheet: Any = None
) -> tuple[list[Item], Iterator[Item]]:
    """A sample of the rows under the header, and all of them. Fills in `guesses`. `sheet` is one already chosen."""
    if guesses.format == "xlsx":
        sheet = sheet or _only_sheet(file, options, guesses, known)
        sample, rows = _first_rows(sheet, file), sheet_rows(sheet, file.name)
    else:
        separator = options.separator or find_separator(file.sample, known)
        if len(separator) != 1 or separator in '"\r\n':
            raise TerselyError(f"The separator must be one character, such as a comma, not {separator!r}.")
        guesses.encoding, guesses.separator = file.encoding, "" if separator == ONE_COLUMN else separator
        sample = sample_rows(file.sample, separator)
        rows = split_rows(file.lines(), separator, uses_quoting(file.sample, separator))
    if not sample:
        raise TerselyError(f"{file.name} is empty.")
    if options.header_line is None:
        header = find_header(sample, known)
    else:
        header = next((row for row in sample if row.line == options.header_line), None)
        if options.header_line and not header:
            raise TerselyError(
                f"{file.name} has no header on line {options.header_line}: that line is empty, "
                f"or not among the first {SAMPLE_ROWS} rows."
            )
    guesses.header_line = header.line if header else 0
    names = header.values if header else []
    below = [row for row in sample if row.line > guesses.header_line]
    if header and guesses.format == "csv":
        width = len(names)
        if below and all(len(row.values) == width + 1 for row in below) and below[0].values[0] == "1":
            names, width = ["", *names], width + 1  # R's write.table gives its row names no heading.
    else:
        # With no header to count by, a row that is wider than the others has a bare comma in its sentence.
        width = (min if guesses.separator in (",", ";") else max)(len(row.values) for row in sample)
    # Spreadsheets leave separators at the ends of lines.
    width = min(width, max(place for row in sample for place, value in enumerate(row.values, 1) if value))
    if width > MAX_COLUMNS:
        raise TerselyError(f"{file.name} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    guesses.columns = _distinct((names + [""] * width)[:width])
    return list(_named(below, guesses, names)), _named(rows, guesses, names)


def _only_sheet(file: Input, options: ReadOptions, guesses: Guesses, known: Known) -> Any:
    sheets = open_sheets(file)
    title, *alike = choose_sheets(file, sheets, options, guesses, known)
    if alike:
        raise TerselyError(
            f"{file.name} has such a table on several sheets. Name one{flag('--sheet')}: {guesses.sheet}."
        )
    return sheets[title]


def choose_sheets(
    file: Input, sheets: dict[str, Any], options: ReadOptions, guesses: Guesses, known: Known
) -> list[str]:
    """The sheet that the user named; or else the one with the most known column names, and those that continue it."""
    guesses.sheets = list(sheets)
    if not sheets or (options.sheet and options.sheet not in sheets):
        raise TerselyError(f"{file.name} has no sheet '{options.sheet}'. It has: {', '.join(sheets)}.")
    chosen = [options.sheet]
    if not options.sheet:
        samples = {title: _first_rows(sheet, file) for title, sheet in sheets.items()}
        hits = {title: max((_hits(row, known) for row in rows[:30]), default=0) for title, rows in samples.items()}
        best = max(samples, key=lambda title: (hits[title], len(samples[title])))
        names = {title: _header_keys(rows, known) for title, rows in samples.items()}
        chosen = [title for title in sheets if title == best or _is_alike(names[title], names[best])]
        guesses.left_out += [f"sheet '{title}'" for title in sheets if samples[title] and title not in chosen]
    guesses.sheet = ", ".join(chosen)
    return chosen


def _first_rows(sheet: Any, file: Input) -> list[Cells]:
    return list(islice(sheet_rows(sheet, file.name), SAMPLE_ROWS))


def _header_keys(rows: list[Cells], known: Known) -> set[str]:
    header = find_header(rows, known) if rows else None
    return {column_key(value) for value in header.values if value} if header and header is not rows[-1] else set()


def _is_alike(names: set[str], best: set[str]) -> bool:
    """A lone shared name is too often the title of some notes, such as "Summary"."""
    return bool(names) and (names == best or (len(names & best) > 1 and (names < best or names > best)))


def sample_rows(lines: list[str], separator: str) -> list[Cells]:
    rows = split_rows(enumerate(lines, 1), separator, uses_quoting(lines, separator))
    return [row for row in islice(rows, SAMPLE_ROWS) if not row.error]


def find_separator(lines: list[str], known: Known) -> str:
    """The separator that brings out the most known column names, and then the most rows of one width."""
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)):
        return declared[1]

    def merit(separator: str) -> tuple[int, bool, float, bool, int]:
        rows = sample_rows(lines, separator)
        if not rows:
            return 0, False, 0, False, 0
        width, usual = Counter(len(row.values) for row in rows).most_common(1)[0]
        header = find_header(rows, known)
        is_unsplit = header and len(header.values) == 1 and not SEPARATORS.keys().isdisjoint(header.values[0])
        hits = _hits(header, known) if header and not is_unsplit else 0
        several = len(header.values) > 1 if header and hits else width > 1
        if (header is None or (not hits and usual < len(rows))) and _is_punctuation(separator, lines[:SAMPLE_ROWS]):
            several = False
        regular = usual / len(rows) if several else 0.5 * (separator == ONE_COLUMN)
        return hits, hits > 0 and several, round(regular, 1), separator == "\t", width

    return max([*SEPARATORS, ONE_COLUMN], key=merit)


def _is_punctuation(separator: str, lines: list[str]) -> bool:
    """Whether most lines have the mark only as a sentence does: before a space or a closing quote, or in "3,000"."""
    if separator not in ",;":
        return False
    bare = rf"""{separator}(?!["”’']? |["”’]$|(?<=\d,)\d{{3}}\b)"""
    between_cells = re.compile(rf'{bare}|"{separator} +"|\."{separator}')
    filled = [line for line in lines if line.strip()]
    return 2 * sum(bool(between_cells.search(line)) for line in filled) <= len(filled)


def find_header(rows: list[Cells], known: Known) -> Cells | None:
    """The row with the most known names; failing that, the first full row, if it looks like names."""
    usual = Counter(map(_filled, rows)).most_common(1)[0][0]
    full = next(row for row in rows if _filled(row) >= usual or _filled(row) > max(2, usual * 0.6))
    best = max(rows[:30], key=lambda row: (_hits(row, known), _filled(row) >= min(usual, 2), -row.line))
    # A wide table may be a questionnaire's; a narrow one more likely starts with a short sentence.
    most_words, endings = 4 if usual > 1 else 2, (".", "!") if usual > 2 else (".", "!", "?", '"', "”")
    is_names = not any(len(value.split()) > most_words or value.endswith(endings) for value in full.values)
    is_title = best.line < full.line and _filled(best) == 1 < usual and bool(best.values[0])
    if is_title and is_names and not any(value.isdigit() for value in full.values):
        return full
    # One known word further down, under a row of names, is a value: a system called "gold", say.
    if _hits(best, known) > (1 if is_names and best.line > full.line and usual > 2 else 0):
        return best
    worded = any(re.search(r"[^\W\d]", value) for value in full.values)
    asks = sum(len(value.split()) > 4 for value in full.values) * 2 < _filled(full) and _filled(full) > 3
    return full if worded and (is_names or (asks and not any(value.isdigit() for value in full.values))) else None


def _filled(row: Cells) -> int:
    return sum(map(bool, row.values))


def _hits(row: Cells, known: Known) -> int:
    return sum(len(value) < 80 and known(value) for value in set(row.values) if value)


def _distinct(names: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for number, name in enumerate(names, 1):
        column = base = clean(name) or f"column {number}"
        while column in columns:
            copies[base] += 1
            column = f"{base} {copies[base] + 1}"
        columns[column] = None
    return list(columns)


def _named(rows: Iterable[Cells], guesses: Guesses, header: list[str]) -> Iterator[Item]:
    columns = guesses.columns
    for line, values, error in rows:
        if line <= (guesses.header_line or 0) or (header and values == header):
            continue
        if any(values[len(columns) :]):
            error = f"The row has {len(values)} cells, but the table has {len(columns)} columns."
            error += " A cell that holds the separator needs quotes around it." if guesses.separator else ""
        yield Item(line, dict(zip(columns, values, strict=False)), error)
