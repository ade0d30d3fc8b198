"""An outside system's outputs, joined to the sentences that it was given."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from compressor.errors import TerselyError, flag
from compressor.formats import columns
from compressor.formats.columns import OUTPUT_NAMES
from compressor.formats.content import holds_text, lookalikes
from compressor.formats.objects import Item, read_objects
from compressor.formats.reader import find_format
from compressor.formats.records import Guesses, Limits, ReadOptions, clean
from compressor.formats.sources import TOO_LONG, Input, Source, open_input
from compressor.formats.tables import SAMPLE_ROWS, as_text, column_key, peek, table_items
from compressor.formats.tagged import read_tagged

# What `tersely compress` prints in the place of a sentence that it could not take.
_REFUSED = re.compile(r"\[refused: .*\]$")


@dataclass
class Output:
    """`kept` and `tokens` are there only if the file gives them, as `tersely compress` does."""

    text: str
    line: int
    id: str = ""
    kept: list[int] | None = None
    tokens: list[str] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class Outputs:
    """`rows` runs parallel to the ids that were asked for, with None for each of the `missing`."""

    rows: list[Output | None]
    join: str
    missing: list[str]
    unknown: list[str]
    guesses: Guesses


def read_outputs(
    source: Source,
    ids: Sequence[str],
    options: ReadOptions | None = None,
    *,
    name: str = "",
    join: str = "",
    limits: Limits | None = None,
    guesses: Guesses | None = None,
) -> Outputs:
    """Join a file of outputs to `ids`: by "id" or by "line", or by default by id if the file has ids.

    `guesses`, if given, learns how the file was read, even if it is then refused.
    """
    options, guesses = options or ReadOptions(), guesses or Guesses()
    with open_input(source, name, options.encoding, limits) as file:
        found = list(islice(_outputs(file, options, guesses, set(ids)), limits.rows + 1 if limits else None))
    if limits:
        limits.check_rows(len(found), file.name)
    if not any(output.text for output in found):
        raise TerselyError(f"{file.name} is empty: it has no outputs.")
    join = join or ("id" if any(output.id for output in found) else "line")
    joined, unknown = _by_id(found, ids, file.name) if join == "id" else (_by_line(found, len(ids), file.name), [])
    rows = [output if output and output.text else None for output in joined]
    missing = [sentence_id for sentence_id, output in zip(ids, rows, strict=True) if output is None]
    return Outputs(rows, join, missing, unknown, guesses)


def _by_line(found: list[Output], count: int, name: str) -> list[Output | None]:
    while len(found) > count and not found[-1].text:
        found.pop()
    if len(found) > count == len(filled := [output for output in found if output.text]):
        return list(filled)  # The file is double-spaced, or starts with an empty line.
    if len(found) != count:
        raise TerselyError(
            f"{name} has {len(found):,} lines for {count:,} sentences. To join by line, give a line for each "
            "sentence, empty where there is no output; or add a column of ids."
        )
    return list(found)


def _by_id(found: list[Output], ids: Sequence[str], name: str) -> tuple[list[Output | None], list[str]]:
    # Row for row, it does no harm if ids repeat, or if the import told them apart as "d1" and "d1~2".
    if [output.id for output in found] in (list(ids), [re.sub(r"~\d+$", "", each) for each in ids]):
        return list(found), []
    if len(wanted := set(ids)) < len(ids):
        repeated = Counter(ids).most_common(1)[0][0]
        raise TerselyError(f"Several sentences have the id '{repeated}', so {name} can only be joined by line.")
    by_id: dict[str, Output] = {}
    for output in found:
        if not output.id:
            raise TerselyError(f"{name}, line {output.line}: the row has no id. Add one, or join by line.")
        if (first := by_id.setdefault(output.id, output)) is not output:
            raise TerselyError(f"{name}, line {output.line}: the id '{output.id}' is on line {first.line} too.")
    if wanted.isdisjoint(by_id):
        example = f", such as '{ids[0]}'" if ids else ""
        raise TerselyError(
            f"No id in {name}, such as '{found[0].id}', is a sentence's id{example}. Mend them, or join by line."
        )
    return [by_id.get(sentence_id) for sentence_id in ids], [key for key in by_id if key not in wanted]


def _is_known(name: str) -> bool:
    return column_key(name) in OUTPUT_NAMES or columns.is_known(name)


def _outputs(file: Input, options: ReadOptions, guesses: Guesses, ids: set[str]) -> Iterator[Output]:
    guesses.format = options.format or find_format(file, options, _is_known)
    guesses.encoding = "" if guesses.format == "xlsx" else file.encoding
    told = options.compression_columns[0] if options.compression_columns else options.text_column
    if guesses.format in ("csv", "xlsx"):
        sample, items = table_items(file, options, guesses, lambda cell: _is_known(cell) or cell == told)
        items = _with_empty_rows(items, guesses.header_line or 0) if len(guesses.columns) == 1 else items
    elif guesses.format in ("json", "jsonl"):
        sample, items = peek(_unwrapped(read_objects(file, guesses.format), ids), guesses)
    else:
        guesses.format = "clarke" if guesses.format == "clarke" else "lines"
        return _from_text(file, guesses.format)
    names, id_column = guesses.columns, options.id_column or _column_of_ids(sample, ids)
    columns.check_named_columns(names, options, file.name)
    if guesses.header_line == 0 and not told:
        told = names[-1]
        if len(names) > 1 and any(item.cells.get("column 1") in ids for item in sample):
            id_column = id_column or "column 1"
    guesses.id_column = columns.pick(names, columns.NAMES["id"], id_column)
    others = [name for name in names if name != guesses.id_column]
    guesses.text_column = columns.pick(names, (), told) or _column_of_outputs(sample, others, file.name)
    return (_from_item(item, guesses, file.name) for item in items)


def _column_of_outputs(sample: list[Item], names: list[str], file_name: str) -> str:
    """Beside a column of gold, a new one under a model's name is as likely to be meant: so ask."""
    source, named = columns.pick(names, columns.NAMES["text"]), columns.pick(names, OUTPUT_NAMES)
    alike = lookalikes(sample[:SAMPLE_ROWS], names, source or named, share=0.4)
    golds = columns.find_roles(tuple(names), ReadOptions()).compressions
    likely = [named, *alike] if named or alike else [columns.pick(names, ("text", "sentence")), *golds]
    likely += [name for name in names if (named in golds or not named) and holds_text(sample[:SAMPLE_ROWS], name)]
    filled = (name for name in golds if named in golds and any(" " in as_text(row.cells.get(name)) for row in sample))
    likely += [name for name in filled if re.match(r"(?i)summ|short|compress(?!ions)", name)]
    found = [name for name in names if name in likely or len(names) == 1]
    if len(found) != 1:
        raise TerselyError(
            f"Which column of {file_name} holds the outputs? Name one{flag('--output-column')}: "
            f"{columns.listed(found or names)}."
        )
    return found[0]


def _column_of_ids(sample: list[Item], ids: set[str]) -> str:
    """A column under an unusual name, such as "custom_id", that holds the sentences' ids."""
    if not sample or columns.pick(sample[0].cells, columns.NAMES["id"]):
        return ""
    for name in sample[0].cells:
        values = {as_text(item.cells.get(name)) for item in sample}
        # Small numbers are as likely to be lengths or scores.
        is_telling = not all(map(str.isdigit, values)) or column_key(name).endswith("_id")
        if is_telling and len(values) == len(sample) and values <= ids:
            return name
    return ""


def _with_empty_rows(items: Iterator[Item], line: int) -> Iterator[Item]:
    """In a lone column, an empty row is a missing output."""
    for item in items:
        yield from (Item(number, {}) for number in range(line + 1, item.line))
        yield item
        line = item.line + sum(cell.count("\n") for cell in item.cells.values())


def _unwrapped(items: Iterator[Item], ids: set[str]) -> Iterator[Item]:
    """Spread out an object that maps ids to outputs, and open a line of OpenAI's batch results."""
    for item in items:
        response = item.cells.get("response", {})
        if "custom_id" in item.cells and (response is None or (isinstance(response, dict) and "body" in response)):
            yield Item(item.line, {"id": item.cells["custom_id"], "output": _reply(response)})
        elif not ids.isdisjoint(item.cells) and not any(map(_is_known, item.cells)):
            yield from (Item(item.line, {"id": key, "output": text}) for key, text in item.cells.items())
        else:
            yield item


def _reply(response: Any) -> Any:
    """The text from the chat, completions or responses API. A failed, refused or cut-off request has none."""
    match response:
        case {"body": {"choices": [{"finish_reason": "length" | "content_filter"}, *_]} | {"status": "incomplete"}}:
            return None
        case {
            "body": {"choices": [{"message": {"content": text}} | {"text": text}, *_]}
            | {"output": [*_, {"content": [{"text": text}, *_]}]}
        }:
            return text
    return None


def _from_text(file: Input, format: str) -> Iterator[Output]:
    lines = ((number, "", line or "", TOO_LONG * (line is None)) for number, line in file.lines())
    tagged = ((row.line, row.id, "".join(row.compressions[:1]), row.error) for row in read_tagged(file))
    for number, key, text, error in tagged if format == "clarke" else lines:
        if error:
            raise TerselyError(f"{file.name}, line {number}: {error}")
        yield Output("" if _REFUSED.match(text) else clean(text), number, key)


def _from_item(item: Item, guesses: Guesses, name: str) -> Output:
    if item.error:
        raise TerselyError(f"{name}, line {item.line}: {item.error}")
    cells, column, id_column = dict(item.cells), guesses.text_column, guesses.id_column
    try:
        texts = columns.compression_texts(cells.pop(column, None), column)
    except TerselyError as error:
        raise TerselyError(f"{name}, line {item.line}: {error}") from None
    # A list holds the tokens of one output, or several outputs with the best first.
    text = " ".join(texts[:1] if any(" " in text for text in texts) else texts)
    return Output(
        "" if text in columns.NO_VALUE else text,
        item.line,
        clean(as_text(cells.pop(id_column, None))),
        kept=columns.indices(cells.pop("kept", None)),
        tokens=columns.word_list(cells.pop("tokens", None)) or None,
        metadata=cells,
    )
