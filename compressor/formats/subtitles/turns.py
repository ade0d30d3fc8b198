"""Who speaks in a cue. A turn is what one speaker says in one cue. A part is where a sentence and a turn overlap."""

import re
from collections import Counter
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field

from compressor.formats.subtitles.cues import Cue
from compressor.punctuation import STOPS

UPPER, _LOWER = ("".join(filter(case, map(chr, range(0x2000)))) for case in (str.isupper, str.islower))
_DASH = r"(?:[-‐–—]+(?!\d)|>>+)"
_WORD = rf"[{UPPER}](?:\w{{0,3}}\.|[\w'’-]*)"
_PARTICLE = "(?:&|and|van|von|de[nlr]?|d[aiou]|dos|l[ae]|bin|al)"
_TITLED = rf"{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}| #?\d+){{0,3}}"  # "Dr. Smith", "Man 2"
_COLON = r"(?: ?[(\[][^)\]\n]*[)\]])? ?:(?:\s+|$)"  # "Anna (on the phone): "
# Where the sentence goes on in lower case, as in "Listen: it's over", only capitals or a ">>" show that it is a name.
_NAME = rf"(?:[{UPPER}][{UPPER}\d .'’#&-]{{1,30}}{_COLON}|(?P<titled>{_TITLED}){_COLON}(?![\s{_LOWER}]))"
# Round brackets may hold speech too, but hardly in capitals or just before a sentence.
_SOUNDS = rf"(?:(?:\[[^\]\n]*\]|\([A-Z ]+\)|\([^)\n]*\w\)(?=:?\s*[{UPPER}])):?\s*)*"
# A speaker's dash or name, and a sound that opens the line. They stay, and are no part of a sentence.
_LABEL = re.compile(rf"\s*(?:>>+\s*{_TITLED}{_COLON}|(?:{_DASH}\s*)?{_SOUNDS}{_NAME}?){_SOUNDS}")
_NEW_LINE = re.compile(rf"^[^\S\n]*(?:{_DASH}|[♪♫]|# |{_SOUNDS}{_NAME})|(?<=[♪♫]\n)", re.MULTILINE)
_BRITISH_SONG = re.compile(r"^# [^#]*#\n", re.MULTILINE)
# What may be a name, whatever its spelling, if the rest of the file bears that out.
_OPENER = re.compile(r"\s*([^\s:][^:\n,!?]{0,49}):\s+")
_NAMED = re.compile(rf"\s*{_NAME}")
# The dash after "U.S." opens an aside.
_MID_LINE = re.compile(rf"(?<!\.\w)[{STOPS}][\"”’»]? +(?={_DASH} ?[^\s{_LOWER}-])")


@dataclass(eq=False)
class Turn:
    """Offsets in its cue's text: the label runs from `start` to `speech`."""

    cue: Cue
    start: int
    speech: int
    end: int
    is_new_speaker: bool
    parts: list["Part"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return re.sub(r"\s+", " ", self.cue.text[self.start : self.speech].lstrip())

    @property
    def words(self) -> str:
        return self.cue.text[self.speech : self.end]


@dataclass(eq=False)
class Part:
    turn: Turn
    indices: range  # Of its sentence's tokens.
    offsets: list[int]  # Where each of them starts in the cue's text.


def turns_by_cue(cues: Sequence[Cue]) -> dict[int, list[Turn]]:
    speakers = _speakers(cues)
    return {cue.number: turns_of(cue, speakers) for cue in cues}


def _speakers(cues: Sequence[Cue]) -> set[str]:
    """The openers that are plainly a name twice over; in a transcript, also those that come twice or are short."""
    openers = [(match[1], cue) for cue in cues if (match := _OPENER.match(cue.text))]
    if _is_transcript(cues):
        counts = Counter(name for name, _ in openers)
        return {name for name in counts if counts[name] > 1 or len(name.split()) < 3 or re.fullmatch(_TITLED, name)}
    return {
        name for name, count in Counter(name for name, cue in openers if _NAMED.match(cue.text)).items() if count > 1
    }


def _is_transcript(cues: Collection[Cue]) -> bool:
    """The programs that record meetings open nearly every cue with whatever its speaker called themselves."""
    return sum(bool(_OPENER.match(cue.text)) for cue in cues) > max(2, 0.8 * len(cues))


def turns_of(cue: Cue, speakers: Container[str] = ()) -> list[Turn]:
    text = re.sub(r"[^\S\n]", " ", cue.text)
    named = match if (match := _OPENER.match(cue.text)) and match[1] in speakers else None
    marked = {match.start() for match in _NEW_LINE.finditer(text) if not _is_spoken_of(match)}
    marked |= {0} if named else set()
    marked |= {match.end() for pattern in (_MID_LINE, _BRITISH_SONG) for match in pattern.finditer(text)}
    marked |= {offset for offset, tag in cue.tags if re.match(r"<v\b", tag) and offset}
    starts = sorted({0, *marked})
    turns = []
    for start, end in zip(starts, [*starts[1:], len(cue.text)], strict=True):
        if cue.text[start:end].strip():
            label = _LABEL.match(text, start, end)
            speech = max(label.end() if label else start, min(named.end(), end) if named else 0)
            turns.append(Turn(cue, start, speech, end, start in marked))
    return turns


def _is_spoken_of(match: re.Match[str]) -> bool:
    """In "He told / Mary: Go home" the line before runs on into the name, and has no speaker's name of its own."""
    before = match.string[: match.start()].rstrip(", \n")
    return bool(match["titled"]) and before[-1:].islower() and ":" not in before


def take_back_doubtful_names(turns: Sequence[Turn]) -> None:
    """A corpus would lose the "Star Wars" of "Star Wars: A New Hope", so such a name must come twice to count."""
    if _is_transcript({turn.cue.number: turn.cue for turn in turns}.values()):
        return
    counts = Counter(turn.label for turn in turns)
    for turn in turns:
        label = turn.cue.text[turn.start : turn.speech]
        if counts[turn.label] == 1 and not label.isupper() and re.fullmatch(r"\w[\w ]*: ", label):
            turn.speech = turn.start
