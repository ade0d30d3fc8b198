"""A token per line, with an empty line after each sentence: CoNLL-U, and keep/drop labels."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from compressor.formats.alignment import is_spelt_by
from compressor.formats.columns import DETAILS, make_gold, unpack
from compressor.formats.records import FENCE, Record, clean, join_annotators, spell, tokens_in, visible
from compressor.formats.sources import TOO_LONG, Input
from compressor.tokens import Token

CONLLU_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}\s*$")
LABEL_LINE = re.compile(r"([^\t]+(?=\t)|\S+)[\t,;] *(KEEP|DROP|_)\s*$", re.IGNORECASE)
_MAX_LINES = 20_000


@dataclass
class _Block:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    error: str = ""


def _blocks(file: Input, row_pattern: re.Pattern[str], expected: str) -> Iterator[_Block]:
    block: _Block | None = None
    for number, line in chain(file.lines(), [(0, "")]):  # The file's end is an empty line too.
        if line is not None and (not (line := visible(line)).strip() or FENCE.match(line)):
            if block and (block.rows or block.error):
                yield block
                block = None
            continue
        block = block or _Block(number)
        if line is None or len(block.rows) + len(block.comments) > _MAX_LINES:
            block.error = TOO_LONG if line is None else f"The sentence has over {_MAX_LINES:,} lines."
        elif match := row_pattern.match(line):
            block.rows.append([clean(cell) for cell in match.groups() or line.split("\t")])
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            block.comments[clean(key)] = value.strip()
        elif not block.error:
            block.line, block.error = number, f"Expected {expected}."


def read_conllu(file: Input) -> Iterator[Record]:
    document, unnamed = file.stem, 0
    for block in _blocks(file, CONLLU_LINE, "ten columns with tabs between them"):
        comments = block.comments
        if "newdoc" in comments or "newdoc id" in comments:
            unnamed += 1
            document = comments.pop("newdoc id", "") or f"{file.stem}.{unnamed}"
        tokens = _words(block.rows)
        compression = clean(comments.pop("compression", ""))
        yield Record(
            spell(tokens),
            comments.pop("sent_id", ""),
            document,
            gold=[make_gold({"compression": compression})] if compression else [],
            tokens=tokens,
            metadata={key: value for key, value in comments.items() if value and key != "text"},
            line=block.line,
            error=block.error or ("" if tokens else "The sentence has no words."),
        )


def _words(rows: list[list[str]]) -> list[Token]:
    """The words as written. A contraction is cut only into parts that spell it: "do" + "n't", but "au" is whole."""
    words = {row[0]: Token(row[1], _space(row)) for row in rows if row[0].isdigit() and row[1]}
    for row in rows:
        first, dash, last = row[0].partition("-")
        if dash and first in words and last in words:
            parts = [str(number) for number in range(int(first), int(last) + 1)[:20] if str(number) in words]
            texts = [words[part].text for part in parts]
            texts = texts if "".join(texts) == row[1] else [*[""] * (len(parts) - 1), row[1]]
            words |= {part: Token(text, _space(row) * (part == last)) for part, text in zip(parts, texts, strict=False)}
    return [token for token in words.values() if token.text]


def _space(row: list[str]) -> str:
    return "" if "SpaceAfter=No" in row[9] else " "


def read_labels(file: Input) -> Iterator[Record]:
    return join_annotators(map(_labelled, _blocks(file, LABEL_LINE, "a token, a tab, and KEEP or DROP")))


def _labelled(block: _Block) -> Record:
    comments = block.comments
    words = [row[0] for row in block.rows]
    tokens = tokens_in(clean(comments.pop("text", "")), words) or [Token(word) for word in words]
    kept = [index for index, row in enumerate(block.rows) if row[1].upper() == "KEEP"]
    details = {key: comments.pop(key) for key in (*DETAILS, "compression") if key in comments}
    with suppress(ValueError, KeyError):
        details["comment"] = str(json.loads(details["comment"]))
    if kept:
        details["kept"] = " ".join(map(str, kept))
        if not is_spelt_by(words, kept, details.get("compression", "")):
            details["compression"] = " ".join(words[index] for index in kept)
    nested = unpack(comments.pop("metadata", ""))
    return Record(
        spell(tokens),
        comments.pop("id", ""),
        comments.pop("document", ""),
        comments.pop("split", ""),
        gold=[make_gold(details)] if details else [],
        tokens=tokens,
        metadata={key: value for key, value in comments.items() if value}
        | (nested if isinstance(nested, dict) else {}),
        line=block.line,
        error=block.error,
    )
