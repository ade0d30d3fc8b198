"""Writing a corpus with its gold, in forms that the reader takes back unchanged."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from compressor.errors import TerselyError
from compressor.formats.alignment import align
from compressor.formats.archives import DETAILS_FILE
from compressor.formats.columns import DETAILS, find_roles, is_known
from compressor.formats.records import Gold, ReadOptions, Record
from compressor.formats.tables import as_text
from compressor.formats.tagged import document_of
from compressor.formats.writers import json_line, table_chunks, zip_chunks

# Some formats go through the corpus more than once.
Records = Callable[[], Iterable[Record]]

NOT_DONE = Gold(status="not_done")
_COLUMNS = ("id", "document", "split", "text", "compression", *DETAILS, "tokens")
_MAX_METADATA_COLUMNS = 100
_QUOTE = {'"': "&quot;"}


class GoldFormat(NamedTuple):
    label: str
    suffix: str


GOLD_FORMATS = {
    "jsonl": GoldFormat("JSON Lines", ".jsonl"),
    "csv": GoldFormat("CSV", ".csv"),
    "xlsx": GoldFormat("Excel", ".xlsx"),
    "parallel": GoldFormat("Parallel text", ".zip"),
    "clarke": GoldFormat("Clarke & Lapata's tagged pairs", ".txt"),
    "labels": GoldFormat("Keep/drop token labels", ".labels.txt"),
}


def gold_chunks(format: str, records: Records) -> Iterator[bytes]:
    """Stream the records that `records()` gives, which must have their tokens."""
    if format in ("csv", "xlsx"):
        return _table(format, records)
    if format == "parallel":
        return zip_chunks(_parallel_files(records))
    writers = {"jsonl": _json_line, "clarke": _tagged, "labels": _labelled}
    if format not in writers:
        raise TerselyError(f"There is no export format '{format}'. Choose from: {', '.join(GOLD_FORMATS)}.")
    return map(writers[format], records())


def _words(record: Record) -> list[str]:
    return [token.text for token in record.tokens or ()]


def _details(gold: Gold) -> dict[str, Any]:
    return {name: getattr(gold, name) for name in DETAILS}


def _spaced(values: Iterable[object] | None) -> str:
    """A list in one cell: with spaces between its members, or as JSON where that would be ambiguous."""
    texts = [str(value) for value in values or ()]
    joined = " ".join(texts)
    return json.dumps(texts, ensure_ascii=False) if joined.split() != texts or joined.startswith(("[", "{")) else joined


def _json_line(record: Record) -> bytes:
    row: dict[str, Any] = {"id": record.id, "document": record.document, "text": record.text}
    row |= {"compressions": record.compressions, "split": record.split, "tokens": _words(record)}
    notes = [{"compression": gold.text} | _details(gold) for gold in record.gold]
    return json_line(row | {"annotations": notes, "metadata": record.metadata})


def _table(format: str, records: Records) -> Iterator[bytes]:
    """A row for each answer, and one for each sentence that has none."""
    own_columns, nested = _metadata_columns(records())

    def rows() -> Iterator[dict[str, Any]]:
        for record in records():
            rest = {key: value for key, value in record.metadata.items() if key not in own_columns}
            shared = record.metadata | {"id": record.id, "document": record.document, "split": record.split}
            shared |= {"text": record.text, "tokens": _spaced(_words(record)), "metadata": rest or None}
            for gold in record.gold or [NOT_DONE]:
                yield shared | _details(gold) | {"compression": gold.text, "kept": _spaced(gold.kept)}

    yield from table_chunks(format, [*_COLUMNS, *own_columns, *(["metadata"] if nested else [])], rows())


def _metadata_columns(records: Iterable[Record]) -> tuple[list[str], bool]:
    """The metadata that can have columns of their own, and whether any must go as JSON to come back the same."""
    plain: dict[str, bool] = {}
    for record in records:
        for key, value in record.metadata.items():
            plain[key] = plain.get(key, True) and isinstance(value, str)
    usable = [key for key, is_text in plain.items() if is_text and _is_free(key)][:_MAX_METADATA_COLUMNS]
    return usable, len(usable) < len(plain)


def _is_free(name: str) -> bool:
    claimed = find_roles((name, *_COLUMNS), ReadOptions())
    taken = (claimed.text, claimed.id, claimed.document, claimed.split, *claimed.compressions, *claimed.own.values())
    return bool(name.strip()) and name not in (*taken, *_COLUMNS) and (name == "source" or not is_known(name))


def _parallel_files(records: Records) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The sentences, a file for each annotator, and what lines of text cannot say."""
    annotators = dict.fromkeys(gold.annotator for record in records() for gold in record.gold)
    numbers = {annotator: number for number, annotator in enumerate(annotators or [""], 1)}

    def lines(annotator: str) -> Iterator[bytes]:
        for record in records():
            yield next((gold.text for gold in record.gold if gold.annotator == annotator), "").encode() + b"\n"

    def details(record: Record) -> bytes:
        notes = [{"target": numbers[gold.annotator]} | _details(gold) for gold in record.gold]
        row = {"id": record.id, "document": record.document, "split": record.split, "tokens": _words(record)}
        return json_line(row | {"annotations": notes, "metadata": record.metadata})

    yield "source.txt", (record.text.encode() + b"\n" for record in records())
    for annotator, number in numbers.items():
        yield "target.txt" if len(numbers) == 1 else f"target.{number}.txt", lines(annotator)
    yield DETAILS_FILE, map(details, records())


def _tagged(record: Record) -> bytes:
    words = _words(record)
    attributes = {"split": record.split, "metadata": record.metadata}
    attributes["tokens"] = "" if words == record.text.split() else _spaced(words)
    # Unlike the others, this attribute means something when it is empty: the sentence stands alone.
    is_implied = record.document == document_of(record.id) != ""
    document = "" if is_implied else f" document={quoteattr(record.document, _QUOTE)}"
    lines = [_element("original", record.id, document + _attributes(attributes), record.text)]
    for gold in record.gold:
        details = _details(gold) | {"status": "" if gold.status == "done" else gold.status}
        details["kept"] = "" if align(words, gold.text).kept == gold.kept else _spaced(gold.kept)
        lines.append(_element("compressed", record.id, _attributes(details), gold.text))
    return "".join(lines).encode()


def _element(tag: str, sentence_id: str, attributes: str, text: str) -> str:
    return f"<{tag} id={quoteattr(sentence_id, _QUOTE)}{attributes}>{escape(text)}</{tag}>\n"


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f" {name}={quoteattr(as_text(value), _QUOTE)}" for name, value in values.items() if value)


def _labelled(record: Record) -> bytes:
    """A block for each answer. The label is "_" where there is no deletion to show."""
    lines = []
    for gold in record.gold or [NOT_DONE]:
        comments = {"id": record.id, "document": record.document, "split": record.split, "text": record.text}
        details = {"compression": gold.text} | _details(gold) | {"kept": None}
        details |= {"comment": gold.comment and json.dumps(gold.comment, ensure_ascii=False)}
        said = comments | details | {"metadata": record.metadata}
        lines += [f"# {name} = {as_text(value)}\n" for name, value in said.items() if value]
        kept = set(gold.kept or ())
        labels = ("KEEP" if index in kept else "DROP" if kept else "_" for index in range(len(_words(record))))
        lines += [*(f"{word}\t{label}\n" for word, label in zip(_words(record), labels, strict=True)), "\n"]
    return "".join(lines).encode()
