"""Plain text: a sentence per line, running text, and parallel files."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest

from compressor.errors import TerselyError
from compressor.formats.records import FENCE, Gold, Record, clean
from compressor.formats.sources import MAX_LINE, TOO_LONG, Input

# A full stop after a short capitalised word is more often a title (Mr., Gov.) than the end of a sentence.
_INNER_END = re.compile(
    r"""(?:\b[a-z]{2,}(?<!\bvs)|\b[A-Z][a-z]{4,}|\d{2}|[)%])[.!?]["”’']? +["“‘']?[A-Z]|[。！？।]."""
)
_ANY_END = re.compile(r"""[.!?…؟۔]["”’'»“)]* +\W?\w""")
_FINAL = re.compile(r"""[.!?…。！？:]\W{0,4}$""")
_OPEN_END = re.compile(r"(,| (the|an?|of|and|by|from|with))$")


def plain_format(sample: list[str]) -> str:
    """Tell a sentence per line from running text, and whether its lines were broken to fit a page."""
    lines = [clean(line) for line in sample[:400] if not FENCE.match(line)]
    filled = [line for line in lines if line]
    widest = max(map(len, filled), default=0)
    neighbours = [(line, following) for line, following in pairwise(lines) if line and following]
    broken = sum(
        len(line) > 0.6 * widest
        and not _FINAL.search(line)
        and (following[0].islower() or bool(_OPEN_END.search(line)))
        for line, following in neighbours
    )
    has_sentences = any(_FINAL.search(line) or _INNER_END.search(line) for line in filled)
    if widest <= 160 and has_sentences and broken > 0.25 * len(neighbours) and not filled[0][0].islower():
        return "wrapped"
    # Empty lines set paragraphs apart, so one place where a sentence might end is enough.
    if len(filled) > max(1, 3 * len(neighbours)) and any(map(_ANY_END.search, filled)):
        return "text"
    in_paragraphs = sum(len(line) for line in filled if _INNER_END.search(line))
    return "text" if in_paragraphs > 0.3 * sum(map(len, filled)) else "lines"


def read_plain(file: Input, format: str) -> Iterator[Record]:
    for number, line in _paragraphs(file) if format == "wrapped" else file.lines():
        if line is None:
            yield Record(document=file.stem, line=number, error=TOO_LONG)
        elif (text := clean(line)) and not FENCE.match(line):
            yield Record(text, document=file.stem, line=number, running=format != "lines")


def _paragraphs(file: Input) -> Iterator[tuple[int, str | None]]:
    held: list[str] = []
    start = size = 0
    for number, line in chain(file.lines(), [(0, "")]):  # The file's end is an empty line too.
        ends = line is None or not line.strip()
        # Text with no empty lines is cut where a line ends a sentence, to keep memory bounded.
        if held and (ends or size > MAX_LINE or (size > 50_000 and _FINAL.search(held[-1]))):
            yield start, " ".join(held)
            held, size = [], 0
        if line is None:
            yield number, None
        elif not ends:
            start = start if held else number
            held.append(line)
            size += len(line)


def read_parallel(source: Input, targets: list[Input]) -> Iterator[Record]:
    """Line n of each target compresses line n of the source. An empty line means no compression."""
    files = [source, *targets]
    for number, row in enumerate(zip_longest(*(file.lines() for file in files)), 1):
        lines = [item[1] if item else "" for item in row]
        if None in lines:
            yield Record(document=source.stem, line=number, error=TOO_LONG)
            continue
        text, *compressions = texts = [clean(line or "") for line in lines]
        if not any(texts):
            continue
        if None in row:
            longer = next(file for file, found in zip(files, texts, strict=True) if found)
            raise TerselyError(
                f"{files[row.index(None)].name} ends before line {number}, but {longer.name} goes on. "
                "Parallel files need the same number of lines."
            )
        gold = [Gold(found, status="done" if found else "not_done") for found in compressions]
        error = "" if text else "The line is empty, but has a compression."
        yield Record(text, document=source.stem, gold=gold if any(compressions) else [], line=number, error=error)
