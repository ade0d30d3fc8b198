"""Objects from JSON and JSON Lines, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from compressor.errors import TerselyError
from compressor.formats.sources import TOO_LONG, Input

MAX_VALUE = 30_000_000

# Beside white space: the comments that people add, and the fence that an LLM puts around its answer.
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|```\w*|//.*|#.*)*+")
_TEXT_KEYS = ("text", "sentence", "original")
_SPLIT_KEYS = {"train", "dev", "validation", "test"}
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


class Item(NamedTuple):
    """A row of a table or an object of a JSON file, by column name."""

    line: int
    cells: dict[str, Any]
    error: str = ""


def json_format(sample: list[str]) -> str:
    """Whether these first lines are "json", "jsonl" or neither."""
    lines = [line.strip() for line in sample[:100] if not _BETWEEN.fullmatch(line)]
    if not re.match(r'\{\s*["}]|\{$|\[\s*[{\[\]]|\[\s*"(?:[^"\\]|\\.)*"\s*(,|\](?! *\w))|\[$', " ".join(lines[:2])):
        return ""
    if len(lines[0]) > 1000 and re.fullmatch(r"\{[^\[{]*", lines[0][:1000]):
        return "jsonl"  # One flat object, perhaps longer than the sample.
    whole = [line.startswith("{") and line.endswith("}") for line in lines]
    return "jsonl" if lines[0].startswith("{") and (whole[0] or (len(whole) > 1 and all(whole[1:3]))) else "json"


def read_objects(file: Input, format: str) -> Iterator[Item]:
    return _from_lines(file) if format == "jsonl" else _from_stream(file)


def _from_lines(file: Input) -> Iterator[Item]:
    for number, line in file.lines():
        if line is None:
            yield Item(number, {}, TOO_LONG)
        elif not _BETWEEN.fullmatch(line):
            try:
                value = _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield Item(number, {}, f"The line is not valid JSON ({_reason(error)}).")
            else:
                yield from _items(number, value)


def _from_stream(file: Input) -> Iterator[Item]:
    """The members of arrays, or objects that simply follow each other as Google's do."""
    text = _Buffer(file)
    in_array = False
    while mark := text.peek():
        if mark == ("]" if in_array else "["):
            in_array = not in_array
            text.advance(text.position + 1)
        else:
            yield from _items(text.line, text.value())
    if in_array:
        raise TerselyError(f"{file.name} is cut short: its list is never closed.")


class _Buffer:
    def __init__(self, file: Input) -> None:
        self.name, self.pieces = file.name, file.pieces()
        self.text, self.position, self.line = "", 0, 1

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def grow(self) -> bool:
        """Double what is held, so that a long value is parsed only a few times."""
        parts = [self.text[self.position :]]
        wanted = max(len(parts[0]), 1 << 18)
        while wanted > 0 and (piece := next(self.pieces, "")):
            parts.append(piece)
            wanted -= len(piece)
        self.text, self.position = "".join(parts), 0
        return len(parts) > 1

    def peek(self) -> str:
        while True:
            if gap := _BETWEEN.match(self.text, self.position):
                self.advance(gap.end())
            if self.position < len(self.text) or not self.grow():
                return self.text[self.position : self.position + 1]

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
            except (ValueError, RecursionError) as error:
                failed_at = getattr(error, "pos", self.position)
                line = self.line + self.text.count("\n", self.position, failed_at)
                may_go_on = "Unterminated" in str(error) or failed_at > len(self.text) - 10
                if may_go_on and len(self.text) - self.position > MAX_VALUE:
                    raise TerselyError(
                        f"{self.name}, line {self.line}: one JSON value is over the limit of {MAX_VALUE:,} characters. "
                        "Save the rows as JSON Lines."
                    ) from None
                if not (may_go_on and self.grow()):
                    raise TerselyError(f"{self.name}, line {line}: not valid JSON ({_reason(error)}).") from None
            else:
                self.advance(end)
                return value


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply, or a number is too long"


def _items(line: int, value: Any) -> Iterator[Item]:
    if isinstance(value, dict):
        yield from (Item(line, cells) for cells in _unwrapped(value))
    elif isinstance(value, str | None):
        yield Item(line, {"text": value})
    elif isinstance(value, list) and value and all(isinstance(member, dict) for member in value):
        yield from (Item(line, member) for member in value)
    elif isinstance(value, list) and len(value) == 2 and all(isinstance(member, str) for member in value):
        yield Item(line, {"text": value[0], "compression": value[1]})
    else:
        yield Item(line, {}, 'Expected an object such as {"text": "…"}.')


def _unwrapped(value: dict[str, Any], depth: int = 0) -> list[dict[str, Any]]:
    """The rows of an object, which is usually one row itself."""
    if isinstance(graph := value.get("graph"), dict) and "sentence" in graph:
        return [_from_google(value)]
    if isinstance(pair := value.get("set"), list) and len(pair) == 2:  # A common repackaging of Google's corpus.
        return [{"text": pair[0], "compression": pair[1]}]
    if depth > 3 or any(isinstance(value.get(key), str) for key in (*_TEXT_KEYS, "compression")):
        return [value]
    if key := next((key for key in (*_TEXT_KEYS, "sentences", "source") if _are_sentences(value.get(key))), ""):
        return _from_lists(value, len(value[key]))
    if value and set(value) <= _SPLIT_KEYS and all(isinstance(rows, list) for rows in value.values()):
        return [{"split": split} | row for split, rows in value.items() for row in _rows(rows, depth)]
    if "columns" in value and isinstance(rows := value.get("data"), list) and rows and isinstance(rows[0], list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in rows]
    for key in ("data", "rows", "records", "items", "sentences", "examples", *(value if len(value) == 1 else ())):
        if isinstance(rows := value.get(key), list) and rows and all(isinstance(row, dict | str) for row in rows):
            shared = {"document": name} if (name := value.get("document", value.get("id"))) else {}
            return [shared | row for row in _rows(rows, depth)]
    if value and all(isinstance(member, dict) for member in value.values()):
        first = next(iter(value.values()))
        if all(key.isdigit() for key in first):  # What pandas writes by default: a column at a time.
            return [{column: cells.get(key) for column, cells in value.items()} for key in first]
        return [{"id": key} | row for key, row in value.items()]
    return [value] if value else []


def _rows(members: list[Any], depth: int) -> Iterator[dict[str, Any]]:
    """A member of a list is a sentence, a row, or a document with rows of its own."""
    for member in members:
        yield from _unwrapped(member, depth + 1) if isinstance(member, dict) else [{"text": member}]


def _are_sentences(value: Any) -> bool:
    """A list under "text" holds either the tokens of a sentence or, with spaces in them, sentences."""
    return isinstance(value, list) and 2 * sum(isinstance(text, str) and " " in text for text in value) > len(value)


def _from_lists(value: dict[str, Any], count: int) -> list[dict[str, Any]]:
    """Parallel lists, a column each. A single id beside them names their document."""
    lists = {key: member for key, member in value.items() if isinstance(member, list) and len(member) == count}
    shared = {key: member for key, member in value.items() if key not in lists}
    if "id" in shared:
        shared.setdefault("document", shared.pop("id"))
    return [shared | {key: member[place] for key, member in lists.items()} for place in range(count)]


def _from_google(value: dict[str, Any]) -> dict[str, Any]:
    compression = value.get("compression")
    return {
        "text": value["graph"]["sentence"],
        "compression": compression.get("text") if isinstance(compression, dict) else compression,
    } | {key: member for key, member in value.items() if key != "compression" and not isinstance(member, dict | list)}
