"""The sentences of a subtitle file. A sentence may run over several cues, and a cue may hold several sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby

from compressor.formats.records import ReadOptions, Record, clean, spell, tokens_in
from compressor.formats.sources import Input
from compressor.formats.subtitles.cues import DEFAULT_CPS, Cue, check_speed, read_subtitles
from compressor.formats.subtitles.turns import UPPER, Part, Turn, take_back_doubtful_names, turns_by_cue
from compressor.languages import get_language
from compressor.parsing import split_sentences
from compressor.punctuation import is_stop, is_word
from compressor.tokens import Token

LONGEST_PAUSE_MS = 5_000
LONGEST_OVERLAP_MS = 500
MOST_AT_ONCE = 4
# Captions without punctuation would be one sentence, so a longer one is cut where a cue ends.
LONGEST_SENTENCE = 80
_CUT_OFF = re.compile(r"\w(?:--|—)$")
# "NO ENTRY" or "LONDON, 1940". One word in capitals, such as "FBI" or "OK", is as likely to be spoken.
_SIGN = re.compile(rf"\s*[{UPPER}]{{2,}}\W[{UPPER}\W\d]*[{UPPER}\d]\s*")


@dataclass(eq=False)
class Spoken:
    tokens: list[Token]
    parts: list[Part]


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
        if not (passage and _may_follow(passage, turn)):
            passages.append(passage := [])
        passage.append(turn)
        showing = [*(each for each in showing if each not in ended), passage][-MOST_AT_ONCE:]
    return passages


def _overlaps(earlier: Cue, later: Cue) -> bool:
    return earlier is not later and earlier.end - later.start > LONGEST_OVERLAP_MS


def _may_follow(passage: list[Turn], turn: Turn) -> bool:
    last = passage[-1]
    said, says = last.words.rstrip(), turn.words.lstrip()
    ends_song = said[-1] in "♪♫" or said[-1] == passage[0].words.lstrip()[0] == "#"
    if ends_song or turn.cue.start - last.cue.end > LONGEST_PAUSE_MS:
        return False
    if turn.is_new_speaker:  # A transcript names its speaker again in the middle of a sentence.
        return turn.label == last.label and turn.label.endswith(": ") and says[0].islower() and not is_stop(said[-1])
    return not _CUT_OFF.search(said) or says[0].islower()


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
    turns = turns_by_cue(subtitles.cues)
    in_order = [turn for each in turns.values() for turn in each]
    take_back_doubtful_names(in_order)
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


def _least(tokens: Sequence[Token]) -> int:
    """The characters of the shortest word and the closing stop, since a smaller budget cannot be met."""
    stop = tokens[-1].text if is_stop(tokens[-1].text) else ""
    return min((len(token.text + stop) for token in tokens if is_word(token.text)), default=len(spell(tokens)))
