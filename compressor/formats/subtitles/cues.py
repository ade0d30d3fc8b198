"""Read a subtitle file, and write it again with other text in some cues.

pysubs2 reads the times and converts between the formats. Its writer drops WebVTT's cue names, positions, notes and
styles, so a file that stays in its format is written by putting the new text into the old lines.
"""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from compressor.errors import TerselyError
from compressor.formats.records import Limits, visible
from compressor.formats.sources import TOO_LONG, Input, Source, open_input
from compressor.languages import marked_language

SUFFIXES = (".srt", ".vtt")
DEFAULT_CPS, DEFAULT_LINE = 17, 42
MAX_CPS = 1_000
MAX_CUES = 20_000
MAX_CUE_CHARS = 2_000
_TIMING = re.compile(r"\s*\d+:[\d:.,]+\s*-+>")
# HTML's tags, WebVTT's times within a cue, and SubStation's overrides such as {\an8}. A {name} is text.
_TAG = re.compile(r"(</?[A-Za-z][^<>\n]*>|<\d[\d:.]+>|\{\\[^{}\n]*\})")
# Only italic, bold and underline mean the same in both formats. SRT may write <B>, and WebVTT <b.loud>.
_SHARED_TAG = re.compile(r"<(/?[ibu])[.\s>]", re.IGNORECASE)
_LANGUAGE = re.compile(r"WEBVTT.*(?:\n.+)*?\n *Language *:(.*)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(frozen=True)
class Cue:
    number: int  # Its place in the file, from 1.
    start: int  # In milliseconds.
    end: int
    raw: str  # Its lines as written, with their tags.
    lines: range  # Where they are in the file, from 0.

    @cached_property
    def _read(self) -> tuple[str, list[tuple[int, str]]]:
        text, tags = "", []
        for index, piece in enumerate(_TAG.split(self.raw)):
            if index % 2:
                tags.append((len(text), piece))
            else:
                text += unicodedata.normalize("NFC", visible(_ENTITY.sub(lambda match: html.unescape(match[0]), piece)))
        return text, tags

    @property
    def text(self) -> str:
        """Without tags, but with the spaces as they were."""
        return self._read[0]

    @property
    def tags(self) -> list[tuple[int, str]]:
        """Each tag, after its offset in `text`."""
        return self._read[1]

    @property
    def shown(self) -> str:
        return "\n".join(" ".join(line.split()) for line in self.text.split("\n") if line.strip())

    @property
    def has_entities(self) -> bool:
        return _ENTITY.search(self.raw) is not None

    @property
    def time(self) -> str:
        minutes, milliseconds = divmod(self.start, 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    @property
    def speed(self) -> float | None:
        """Characters a second. A line break counts as one."""
        return 1000 * len(self.shown) / (self.end - self.start) if self.end > self.start else None

    def room(self, cps: float) -> int:
        """The characters that can be read while it shows."""
        return max(0, int(cps * (self.end - self.start) / 1000 + 1e-9))


@dataclass(frozen=True)
class Subtitles:
    format: str  # "srt" or "vtt"
    lines: Sequence[str]
    cues: Sequence[Cue]
    language: str = ""  # As WebVTT's header says.

    def write(self, changed: Mapping[int, str], format: str = "") -> str:
        """The file, with new text for the cues of these numbers."""
        if format and format != self.format:
            return self._converted(changed, format)
        lines = list(self.lines)
        for cue in reversed(self.cues):
            if cue.number in changed:
                lines[cue.lines.start : cue.lines.stop] = [changed[cue.number]]
        return "\n".join(lines) + "\n"

    def _converted(self, changed: Mapping[int, str], format: str) -> str:
        import pysubs2

        file = pysubs2.SSAFile()
        for cue in self.cues:
            pieces = _TAG.split(changed.get(cue.number, cue.raw))
            recode = html.unescape if format == "srt" else lambda text: html.escape(html.unescape(text), quote=False)
            text = "".join(_shared(each) if at % 2 else recode(each) for at, each in enumerate(pieces))
            file.append(pysubs2.SSAEvent(cue.start, cue.end, text))
        return file.to_string(format, keep_ssa_tags=True)


def _shared(tag: str) -> str:
    match = _SHARED_TAG.match(tag)
    return f"<{match[1].lower()}>" if match else ""


def check_speed(cps: float | None) -> None:
    if cps is not None and not 0 < cps <= MAX_CPS:
        raise TerselyError(f"The characters a second must be above 0, and {MAX_CPS:,} at most, not {cps:g}.")


def looks_like_subtitles(lines: Sequence[str]) -> bool:
    """Given a file's first lines that are not blank."""
    return any(map(_TIMING.match, lines[:2])) or (bool(lines) and lines[0].split()[:1] == ["WEBVTT"])


def open_subtitles(source: Source, name: str = "", encoding: str = "", limits: Limits | None = None) -> Subtitles:
    with open_input(source, name, encoding, limits) as file:
        return read_subtitles(file)


def read_subtitles(file: Input) -> Subtitles:
    if file.is_zip:
        raise TerselyError(f"{file.name} is a zip or an Office file. Give one SRT or WebVTT file.")
    lines: list[str] = []
    timings = []
    for number, line in file.lines():
        if line is None:
            raise TerselyError(f"{file.name}, line {number}: {TOO_LONG}")
        if _TIMING.match(line):
            timings.append(len(lines))
        if len(timings) > MAX_CUES or len(lines) > 20 * MAX_CUES:
            raise TerselyError(f"{file.name} is longer than the limit of {MAX_CUES:,} cues.")
        lines.append(line)
    if not timings:
        raise TerselyError(
            f"{file.name} has no cues: no line is like 00:00:01,000 --> 00:00:03,000. Is it SRT or WebVTT?"
        )
    format = "vtt" if any(line.strip().startswith("WEBVTT") for line in lines[: timings[0]]) else "srt"
    cues = []
    for number, (timing, following) in enumerate(zip(timings, [*timings[1:], len(lines)], strict=True), 1):
        span = _text_lines(lines, range(timing + 1, following), format)
        raw = "\n".join(lines[index] for index in span if lines[index].strip())
        if len(raw) > MAX_CUE_CHARS:
            raise TerselyError(f"{file.name}, line {timing + 1}: a cue may have {MAX_CUE_CHARS:,} characters at most.")
        cues.append(Cue(number, *_times(lines[timing], format, f"{file.name}, line {timing + 1}"), raw, span))
    if _is_rolling(cues):
        raise TerselyError(
            f"{file.name} has rolling captions, like YouTube's automatic ones: each line shows again in the next cue. "
            "Give subtitles that show each line once."
        )
    mark = _LANGUAGE.search("\n".join(lines[: timings[0]]))
    return Subtitles(format, lines, cues, marked_language(mark and mark[1]))


def _is_rolling(cues: Sequence[Cue]) -> bool:
    """Most cues open with a spoken line of the one before. In a chant they do too, but bring no new line."""
    spoken = ([line for line in cue.shown.split("\n") if line[-1:] not in ":])♪"] for cue in cues)
    shown = [lines for lines in spoken if lines]
    repeats = [(earlier, later) for earlier, later in pairwise(shown) if later[0] in earlier]
    return len(repeats) >= max(2, len(shown) / 2) and any(later[-1] not in earlier for earlier, later in repeats)


def _text_lines(lines: Sequence[str], between: range, format: str) -> range:
    """WebVTT's text ends at an empty line. SRT's may have one in it, and ends at the next cue's number."""
    if format == "vtt":
        between = between[: next((at for at, index in enumerate(between) if not lines[index]), None)]
    filled = [index for index in between if lines[index].strip()]
    if format == "srt" and filled and between.stop < len(lines) and lines[filled[-1]].strip().isdigit():
        is_apart = len(filled) > 1 and filled[-2] < filled[-1] - 1
        filled = filled[:-1] if filled[-1] == between.stop - 1 or is_apart else filled
    return range(filled[0], filled[-1] + 1) if filled else range(between.start, between.start)


def _times(line: str, format: str, place: str) -> tuple[int, int]:
    import pysubs2

    for event in pysubs2.SSAFile.from_string(line, format_=format):
        return event.start, event.end
    example = "00:00:01.000 --> 00:00:03.000" if format == "vtt" else "00:00:01,000 --> 00:00:03,000"
    raise TerselyError(f"{place}: “{line.strip()[:60]}” is no pair of times like {example}.")
