"""The one reader: any supported file in, records out."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any

from compressor.errors import TerselyError, flag
from compressor.formats import columns, conll, tagged
from compressor.formats.archives import Archive, by_annotator, with_details, with_versions
from compressor.formats.content import lookalikes, roles_by_content
from compressor.formats.objects import Item, json_format, read_objects
from compressor.formats.plain import plain_format, read_parallel, read_plain
from compressor.formats.records import FENCE, FORMATS, NO_COLUMN, Guesses, Limits, ReadOptions, Record, join_annotators
from compressor.formats.sources import Input, Source, open_input, source_name
from compressor.formats.subtitles.cues import SUFFIXES, looks_like_subtitles
from compressor.formats.tables import Known, choose_sheets, find_header, find_separator, peek, sample_rows, table_items
from compressor.formats.workbook import is_workbook, open_sheets
from compressor.languages import marked_language

_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".conllu": "conllu"}
_SUFFIXES |= dict.fromkeys(SUFFIXES, "subtitles")


class Reader:
    """The records of a file, to be iterated once. `guesses` says how it was read, once a record has come."""

    def __init__(
        self, source: Source, options: ReadOptions, name: str, targets: Sequence[Source], limits: Limits | None
    ) -> None:
        self.name, self.guesses = source_name(source, name), Guesses()
        self._records = self._counted(self._read(source, options, targets, limits), options, limits)

    def __iter__(self) -> Iterator[Record]:
        return self._records

    def _counted(self, records: Iterator[Record], options: ReadOptions, limits: Limits | None) -> Iterator[Record]:
        count = 0
        for count, record in enumerate(records, 1):
            if limits:
                limits.check_rows(count, self.name)
            if options.document_column == NO_COLUMN:
                record.document = ""
            if not record.id or options.id_column == NO_COLUMN:
                record.id, record.numbered = str(count), True
            mark = record.metadata.get(columns.pick(record.metadata, ("language", "lang")))
            record.language = options.language or marked_language(mark)
            yield record
        if not count:
            raise TerselyError(f"{self.name} is empty: it has no sentences.")

    def _read(
        self, source: Source, options: ReadOptions, targets: Sequence[Source], limits: Limits | None
    ) -> Iterator[Record]:
        with ExitStack() as stack:
            file = stack.enter_context(open_input(source, self.name, options.encoding, limits))
            if file.is_zip and not targets and not is_workbook(file):
                yield from _read_archive(Archive(file, self.guesses), options, self.guesses)
            else:
                others = [stack.enter_context(open_input(target, "", options.encoding, limits)) for target in targets]
                yield from _read_file(file, others, options, self.guesses)


def read_records(
    source: Source,
    options: ReadOptions | None = None,
    *,
    name: str = "",
    targets: Sequence[Source] = (),
    limits: Limits | None = None,
) -> Reader:
    """Stream a file's records. A bad row becomes a record with an `error`; a bad file raises TerselyError.

    `targets` are plain-text files of compressions that run parallel to `source`, one for each annotator.
    """
    return Reader(source, options or ReadOptions(), name, targets, limits)


def _read_archive(archive: Archive, options: ReadOptions, guesses: Guesses) -> Iterator[Record]:
    def read(name: str, targets: Sequence[str] = ()) -> Iterator[Record]:
        file = archive.open(name)
        if file.is_zip and not is_workbook(file):
            raise TerselyError(f"{name} is a zip inside a zip: unpack it first.")
        own = guesses if name == members[0].name else Guesses(left_out=guesses.left_out)
        return by_annotator(name, _read_file(file, list(map(archive.open, targets)), options, own))

    for member in (members := archive.members()):
        records = read(member.name, member.targets)
        if member.versions:
            records = with_versions(records, chain.from_iterable(map(read, member.versions)))
        yield from with_details(records, archive.open(member.details)) if member.details else records


def _read_file(file: Input, targets: list[Input], options: ReadOptions, guesses: Guesses) -> Iterator[Record]:
    if options.format and options.format not in FORMATS:
        raise TerselyError(f"There is no format '{options.format}'. Choose from: {', '.join(FORMATS)}.")
    guesses.format = format = "parallel" if targets else options.format or find_format(file, options, columns.is_known)
    guesses.encoding = "" if format == "xlsx" else file.encoding
    if targets:
        records, guesses.gold_files = read_parallel(file, targets), [target.name for target in targets]
    elif format in ("xlsx", "csv", "json", "jsonl"):
        read: Any = {"xlsx": _from_workbook, "csv": _from_table}.get(format, _from_objects)
        records = read(file, options, guesses)
    elif format in ("lines", "text", "wrapped"):
        records = read_plain(file, format)
    elif format == "subtitles":
        from compressor.formats.subtitles.speech import subtitle_records  # Its patterns are slow to compile.

        records = subtitle_records(file, options)
    else:
        records = {"clarke": tagged.read_tagged, "conllu": conll.read_conllu, "labels": conll.read_labels}[format](file)
    for record in records:
        record.file = record.file or file.name
        yield record
    guesses.encoding = guesses.encoding and file.encoding


def find_format(file: Input, options: ReadOptions, known: Known) -> str:
    """By content first, since files are often misnamed."""
    if file.is_zip:
        return "xlsx"
    lines = [line for line in file.sample if line.strip() and not FENCE.match(line)]
    if not lines:
        return "lines"
    if looks_like_subtitles(lines):
        return "subtitles"
    if format := json_format(lines):
        return format
    if any(line.lstrip().startswith("<") and tagged.OPENING.search(line) for line in lines):
        return "clarke"
    rows = [line for line in lines if not line.startswith("#")][:5]
    if rows and all(map(conll.CONLLU_LINE.match, rows)) and len(rows[0].split("\t")[1].split()) < 3:
        return "conllu"
    if rows and conll.LABEL_LINE.match(rows[0]) and sum(map(bool, map(conll.LABEL_LINE.match, rows))) > len(rows) / 2:
        return "labels"
    if file.suffix in _SUFFIXES:
        return _SUFFIXES[file.suffix]
    if options.separator or options.text_column or _is_table(lines, known):
        return "csv"
    return "lines" if options.pretokenized else plain_format(file.sample)


def _is_table(lines: list[str], known: Known) -> bool:
    """Sentences have commas too, so only tabs or a header of known names make a table of a nameless file."""
    tabbed = ["\t" in line.lstrip() for line in lines[:20]]
    if sum(tabbed) > max(1, 0.8 * len(tabbed)) and any("\t" in line.strip() for line in lines):
        return True
    rows = sample_rows(lines, find_separator(lines, known))
    header = find_header(rows, known) if rows else None
    if not header or len(header.values) < 2 or not any(map(known, header.values)):
        return False
    below = [len(row.values) == len(header.values) for row in rows if row.line > header.line]
    is_names = all(len(value.split()) < 4 and not value.endswith(".") for value in header.values)
    return is_names and sum(below) >= 0.7 * len(below)


def _known_with(options: ReadOptions) -> Known:
    told = (options.text_column, *options.compression_columns)
    return lambda cell: columns.is_known(cell) or cell in told


def _from_workbook(file: Input, options: ReadOptions, guesses: Guesses) -> Iterator[Record]:
    """Several sheets of the same table are read like the files of a zip."""
    sheets = open_sheets(file)
    titles = choose_sheets(file, sheets, options, guesses, _known_with(options))
    for title in titles:
        for record in _from_table(file, options, guesses, sheets[title]):
            record.file = f"{file.name}/{title}" if len(titles) > 1 or options.sheet else ""
            yield record
        guesses = Guesses("xlsx")


def _from_table(file: Input, options: ReadOptions, guesses: Guesses, sheet: Any = None) -> Iterator[Record]:
    sample, items = table_items(file, options, guesses, _known_with(options), sheet)
    names = guesses.columns
    columns.check_named_columns(names, options, file.name)
    options = columns.avoid_id_as_text(sample, names, options)
    roles = roles_by_content(sample, names, options)
    if not roles.text and "tokens" not in roles.own:
        raise _no_text_column(file, names)
    _note_roles(roles, guesses, sample)
    records = (columns.make_record(item, roles) for item in items)
    return join_annotators(records) if "annotator" in roles.own or (roles.id and roles.compressions) else records


def _from_objects(file: Input, options: ReadOptions, guesses: Guesses) -> Iterator[Record]:
    items = read_objects(file, guesses.format)
    opening: list[Item] = []
    # Bad rows may come first; but a file with no good one near its start is not what the reader took it for.
    for item in islice(items, 100):
        opening.append(item)
        roles = columns.find_roles(tuple(item.cells), options)
        if roles.text or "tokens" in roles.own:
            break
    else:
        peek(iter(opening), guesses)
        if guesses.columns:
            columns.check_named_columns(guesses.columns, options, file.name)
            raise _no_text_column(file, guesses.columns)
        if opening:
            raise TerselyError(f"{file.name}, line {opening[0].line}: {opening[0].error}")
        return iter(())
    guesses.columns = list(opening[-1].cells)
    options = columns.avoid_id_as_text(opening, guesses.columns, options)
    _note_roles(columns.find_roles(tuple(guesses.columns), options), guesses, opening)
    records = (
        columns.make_record(item, columns.find_roles(tuple(item.cells), options)) for item in chain(opening, items)
    )
    return join_annotators(records) if "annotator" in roles.own else records


def _note_roles(roles: columns.Roles, guesses: Guesses, sample: list[Item]) -> None:
    others = [name for name in guesses.columns if name not in roles.compressions]
    guesses.lookalikes = lookalikes(sample, others, roles.text)
    guesses.text_column, guesses.compression_columns = roles.text, roles.compressions
    guesses.id_column, guesses.document_column, guesses.split_column = roles.id, roles.document, roles.split


def _no_text_column(file: Input, names: list[str]) -> TerselyError:
    return TerselyError(
        f"{file.name} has no column called text, sentence, original or source. "
        f"Name the one that holds the sentences{flag('--text-column')}: {columns.listed(names)}."
    )
