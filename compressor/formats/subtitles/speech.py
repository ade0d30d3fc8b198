"""The sentences of a subtitle file. A sentence may run over several cues, and a cue may hold several sentences.

A turn is what one speaker says in one cue. A part is where a sentence and a turn overlap.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, groupby

from compressor.formats.records import ReadOptions, Record, clean, spell, tokens_in
from compressor.formats.sources import Input
from compressor.formats.subtitles.cues import DEFAULT_CPS, Cue, check_speed, read_subtitles
from compressor.languages import get_language
from compressor.parsing import split_sentences
from compressor.punctuation import STOPS, is_stop, is_word
from compressor.tokens import Token

LONGEST_PAUSE_MS = 5_000
LONGEST_OVERLAP_MS = 500
MOST_AT_ONCE = 4
# Captions without punctuation would be one sentence, so a longer one is cut where a cue ends.
LONGEST_SENTENCE = 80

_UPPER, _LOWER = ("".join(filter(case, map(chr, range(0x2000)))) for case in (str.isupper, str.islower))
_DASH = r"(?:[-‐–—]+(?!\d)|>>+)"
_WORD = rf"[{_UPPER}](?:\w{{0,3}}\.|[\w'’-]*)"
_TITLED = rf"{_WORD}(?: (?:(?:&|and|van|von|de) )?{_WORD}| #?\d+){{0,3}}"  # "Dr. Smith", "Man 2"
_COLON = r"(?: ?[(\[][^)\]\n]*[)\]])? ?:(?:\s+|$)"  # "Anna (on the phone): "
# Where the sentence goes on in lower case, as in "Listen: it's over", only capitals or a ">>" show that it is a name.
_NAME = rf"(?:[{_UPPER}][{_UPPER}\d .'’#&-]{{1,30}}{_COLON}|(?P<titled>{_TITLED}){_COLON}(?![\s{_LOWER}]))"
# Round brackets may hold speech too, but hardly in capitals or just before a sentence.
_SOUNDS = rf"(?:(?:\[[^\]\n]*\]|\([A-Z ]+\)|\([^)\n]*\w\)(?=:?\s*[{_UPPER}])):?\s*)*"
# A speaker's dash or name, and a sound that opens the line. They stay, and are no part of a sentence.
_LABEL = re.compile(rf"\s*(?:>>+\s*{_TITLED}{_COLON}|(?:{_DASH}\s*)?{_SOUNDS}{_NAME}?){_SOUNDS}")
_NEW_LINE = re.compile(rf"^[^\S\n]*(?:{_DASH}|[♪♫]|{_SOUNDS}{_NAME})|(?<=[♪♫]\n)", re.MULTILINE)
# The dash after "U.S." opens an aside.
_MID_LINE = re.compile(rf"(?<!\.\w)[{STOPS}][\"”’»]? +(?={_DASH} ?[^\s{_LOWER}-])")
# "NO ENTRY" or "LONDON, 1940". One word in capitals, such as "FBI" or "OK", is as likely to be spoken.
_SIGN = re.compile(rf"\s*[{_UPPER}]{{2,}}\W[{_UPPER}\W\d]*[{_UPPER}\d]\s*")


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


@dataclass(eq=False)
class Spoken:
    tokens: list[Token]
    parts: list[Part]


def turns_of(cue: Cue) -> list[Turn]:
    text = re.sub(r"[^\S\n]", " ", cue.text)
    marked = {match.start() for match in _NEW_LINE.finditer(text) if not _is_spoken_of(match)}
    marked |= {match.end() for match in _MID_LINE.finditer(text)}
    marked |= {offset for offset, tag in cue.tags if re.match(r"<v\b", tag) and offset}
    starts = sorted({0, *marked})
    turns = []
    for start, end in zip(starts, [*starts[1:], len(cue.text)], strict=True):
        if cue.text[start:end].strip():
            label = _LABEL.match(text, start, end)
            turns.append(Turn(cue, start, label.end() if label else start, end, start in marked))
    return turns


def _is_spoken_of(match: re.Match[str]) -> bool:
    """In "He told / Mary: Go home" the line before runs on into the name, and has no speaker's name of its own."""
    before = match.string[: match.start()].rstrip(", \n")
    return bool(match["titled"]) and before[-1:].islower() and ":" not in before


def sentences_of(turns: Sequence[Turn], language: str) -> Iterator[Spoken]:
    """Passage by passage. Each turn is told its parts."""
    is_unspaced = get_language(language).unspaced
    for passage in _passages([turn for turn in turns if turn.words.strip()]):
        # Any space but a single line break could end a paragraph, and a line break keeps code within its cue.
        text = "\n".join(re.sub(r"\s", " ", turn.words[:-1]) + turn.words[-1].replace("\n", " ") for turn in passage)
        starts = list(accumulate((len(turn.words) + 1 for turn in passage), initial=0))
        position = 0
        for tokens in split_sentences(text, language=language):
            placed = []
            for token in tokens:
                position = text.index(token.text, position)
                number = bisect_right(starts, position) - 1
                turn, offset = passage[number], passage[number].speech + position - starts[number]
                position += len(token.text)
                if is_unspaced and _runs_on(token, turn.cue.text[offset:], text[position : position + 9]):
                    token = Token(token.text, "")
                placed.append((turn, token, offset))
            yield from _cut(placed)


def _runs_on(token: Token, rest_of_cue: str, following: str) -> bool:
    """Whether only a line's end parts a token from the next. Latin words keep their spaces in any language."""
    ends_line = not rest_of_cue[len(token.text) :].partition("\n")[0].strip()
    return ends_line and not (token.text + following.lstrip()[:1]).isascii()


def _passages(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Runs of turns that one sentence could cross. A sign, or a cue that overlaps, lets the run go on around it."""
    passages: list[list[Turn]] = []
    showing: list[list[Turn]] = []
    is_in_capitals = 2 * sum(turn.words.isupper() for turn in turns) > len(turns)
    for turn in turns:
        if not (is_in_capitals or turn.is_new_speaker) and _SIGN.fullmatch(turn.words):
            passages.append([turn])
            continue
        ended = [each for each in showing if not _overlaps(each[-1].cue, turn.cue)]
        passage = max(ended, key=partial(_likeness, turn), default=[])
        if not (passage and _may_follow(passage[-1], turn)):
            passages.append(passage := [])
        passage.append(turn)
        showing = [*(each for each in showing if each not in ended), passage][-MOST_AT_ONCE:]
    return passages


def _overlaps(earlier: Cue, later: Cue) -> bool:
    return earlier is not later and earlier.end - later.start > LONGEST_OVERLAP_MS


def _may_follow(last: Turn, turn: Turn) -> bool:
    ends_song = last.words.rstrip()[-1] in "♪♫"
    return not (turn.is_new_speaker or ends_song) and turn.cue.start - last.cue.end <= LONGEST_PAUSE_MS


def _likeness(turn: Turn, passage: list[Turn]) -> tuple[bool, bool, int]:
    """Of cues that showed together, a turn follows the one in its place, whose ending suits it, with more to say."""
    last = passage[-1]
    here, there = ({tag for _, tag in each.cue.tags if tag.startswith("{\\a")} for each in (turn, last))
    return here == there, is_stop(last.words.rstrip()[-1]) != turn.words.lstrip()[0].islower(), len(last.words)


def _cut(placed: list[tuple[Turn, Token, int]]) -> Iterator[Spoken]:
    spoken = Spoken([], [])
    for turn, group in groupby(placed, lambda each: each[0]):
        _, tokens, offsets = zip(*group, strict=True)
        if spoken.tokens and len(spoken.tokens) + len(tokens) > LONGEST_SENTENCE:
            yield spoken
            spoken = Spoken([], [])
        part = Part(turn, range(len(spoken.tokens), len(spoken.tokens) + len(tokens)), list(offsets))
        turn.parts.append(part)
        spoken.parts.append(part)
        spoken.tokens += tokens
    yield spoken


def subtitle_records(file: Input, options: ReadOptions) -> Iterator[Record]:
    """Each sentence with its budget, `max_chars`: its share of the characters that each of its cues has time for."""
    check_speed(options.max_cps)
    subtitles = read_subtitles(file)
    cps, language = options.max_cps or DEFAULT_CPS, options.language or subtitles.language or "en"
    mark = {"language": language} if subtitles.language else {}
    turns = {cue.number: turns_of(cue) for cue in subtitles.cues}
    in_order = [turn for each in turns.values() for turn in each]
    _take_back_doubtful_names(in_order)
    sentences = list(sentences_of(in_order, language))
    widths = {part: len(spell(each.tokens[at] for at in part.indices)) for each in sentences for part in each.parts}
    for sentence in sorted(sentences, key=lambda each: each.parts[0].turn.cue.number):
        # The spaces that join its cues take no time.
        budget = len(spell(sentence.tokens)) - sum(widths[part] for part in sentence.parts)
        for part in sentence.parts:
            cue = part.turn.cue
            spoken = sum(widths[other] for turn in turns[cue.number] for other in turn.parts)
            budget += (cue.room(cps) - (len(cue.shown) - spoken)) * widths[part] // spoken
        first, text = sentence.parts[0].turn.cue, clean(spell(sentence.tokens))
        yield Record(
            text=text,
            document=file.stem,
            tokens=tokens_in(text, [token.text for token in sentence.tokens]),
            metadata={"max_chars": max(_least(sentence.tokens), budget), "time": first.time} | mark,
            line=first.lines.start + 1,
        )


def _take_back_doubtful_names(turns: Sequence[Turn]) -> None:
    """A corpus would lose the "Star Wars" of "Star Wars: A New Hope", so such a name must come twice to count."""
    counts = Counter(turn.label for turn in turns)
    for turn in turns:
        label = turn.cue.text[turn.start : turn.speech]
        if counts[turn.label] == 1 and not label.isupper() and re.fullmatch(r"\w[\w ]*: ", label):
            turn.speech = turn.start


def _least(tokens: Sequence[Token]) -> int:
    """The characters of the shortest word and the closing stop, since a smaller budget cannot be met."""
    stop = tokens[-1].text if is_stop(tokens[-1].text) else ""
    return min((len(token.text + stop) for token in tokens if is_word(token.text)), default=len(spell(tokens)))
