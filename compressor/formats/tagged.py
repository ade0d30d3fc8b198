"""Clarke & Lapata's tagged pairs. They look like XML, but no XML parser will take them."""

import html
import re
from collections.abc import Iterator

from compressor.formats.columns import make_gold, unpack, word_list
from compressor.formats.records import Record, clean, tokens_in
from compressor.formats.sources import MAX_LINE, TOO_LONG, Input

OPENING = re.compile(r"<(original|compressed)((?:\s[^<>]*)?)>", re.IGNORECASE)
_CLOSING = re.compile(r"</\s*(original|compressed)\s*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(\w{1,40})\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


def document_of(sentence_id: str) -> str:
    """The ids of the published corpora are a document's name, a full stop and a number."""
    match = re.fullmatch(r"(.+)\.\d+", sentence_id)
    return match[1] if match else ""


def read_tagged(file: Input) -> Iterator[Record]:
    record: Record | None = None
    for line, tag, attributes, text in _elements(file):
        if tag == "compressed" and record and attributes.get("id", record.id) == record.id:
            record.gold.append(make_gold(attributes | {"compression": text}))
            continue
        if record:
            yield record
            record = None
        if tag == "original" and text:
            record = _original(line, attributes, text, file.stem)
        elif tag == "error":
            yield Record(line=line, error=text)
        else:
            problem = "is empty" if tag == "original" else "does not follow an <original> with the same id"
            yield Record(id=attributes.get("id", ""), line=line, error=f"The <{tag}> {problem}.")
    if record:
        yield record


def _original(line: int, attributes: dict[str, str], text: str, file_stem: str) -> Record:
    sentence_id = clean(attributes.pop("id", ""))
    nested = unpack(attributes.pop("metadata", ""))
    return Record(
        text,
        sentence_id,
        document=clean(attributes.pop("document", document_of(sentence_id) or file_stem)),
        split=clean(attributes.pop("split", "")),
        tokens=tokens_in(text, word_list(attributes.pop("tokens", ""))),
        metadata={key: clean(value) for key, value in attributes.items()}
        | (nested if isinstance(nested, dict) else {}),
        line=line,
    )


def _elements(file: Input) -> Iterator[tuple[int, str, dict[str, str], str]]:
    """Line, tag, attributes and text of each element. A problem has the tag "error"."""
    start, tag, attributes, text = 0, "", {}, ""
    for number, line in file.lines():
        if line is None or len(text) > MAX_LINE:
            yield number, "error", {}, TOO_LONG
            tag = text = ""
            continue
        before, *rest = OPENING.split(line)
        for name, given, content in [("", "", before), *zip(rest[0::3], rest[1::3], rest[2::3], strict=True)]:
            if name:
                if tag:
                    yield start, "error", {}, f"The <{tag}> is never closed."
                start, tag, text = number, name.lower(), ""
                attributes = {key.lower(): _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(given)}
            if tag:
                inside, *closed = _CLOSING.split(content, maxsplit=1)
                text += " " + inside
                if closed:
                    yield start, tag, attributes, clean(_unescape(text))
                    tag = text = ""
    if tag:
        yield start, "error", {}, f"The <{tag}> is never closed."


def _unescape(text: str) -> str:
    """Only whole entities: "AT&T" and "R&copy" are text."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)
