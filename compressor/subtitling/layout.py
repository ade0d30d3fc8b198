"""Write a cue again from the tokens that stay: break its lines, and put its tags back."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from compressor.formats.subtitles.cues import Cue
from compressor.languages import Language

_NAMED_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[a-z]+)")


class Run(NamedTuple):
    """A token or a speaker's label, as it will be printed."""

    text: str
    after: str  # "", a space, or a line break where another speaker follows.
    start: int  # Where it was in the cue's text.
    end: int


def width(runs: Sequence[Run]) -> int:
    return sum(len(run.text + run.after) for run in runs) - sum(len(run.after) for run in runs[-1:])


def break_lines(runs: Sequence[Run], longest: int, language: Language) -> list[Run]:
    """One line if that fits, else two. Speakers have a line each, or share two lines if there are more."""
    speakers = [at for at, run in enumerate(runs[:-1]) if run.after == "\n"]
    flat = [run._replace(after=run.after and " ") for run in runs]
    places = speakers or [at for at, run in enumerate(runs[:-1]) if run.after and width(runs) > longest]

    def badness(at: int) -> tuple[int, float]:
        first, second = width(flat[: at + 1]), width(flat[at + 1 :])
        # A line is best ended at a mark, or before the small word that opens a phrase; never after one.
        before, following = (runs[index].text.lower() in language.function_words for index in (at, at + 1))
        ease = 18 if runs[at].text[-1] in ",;:.?!…" else -12 if before else 8 if following else 0
        return max(0, first - longest, second - longest), abs(first - second) - ease

    if places:
        at = min(places, key=badness)
        flat[at] = flat[at]._replace(after="\n")
    return flat


def with_tags(runs: Sequence[Run], cue: Cue, escape: bool) -> str:
    """A tag between words that went moves to the nearest word that it can still enclose."""
    text, places = "", []
    for run in runs:
        places.append(len(text))
        text += run.text + run.after
    text = text.rstrip()
    written, position = [], 0
    placed = [(_place(offset, tag.startswith("</"), runs, places), tag) for offset, tag in cue.tags]
    for place, tag in sorted(_without_empty_pairs(placed), key=lambda each: each[0]):
        written += [_escaped(text[position:place], escape), tag]
        position = place
    return "".join([*written, _escaped(text[position:], escape)])


def _without_empty_pairs(placed: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """A tag closes the latest open one of its name, whatever lies between. If their words went, both go."""
    opened: dict[str, list[int]] = {}
    empty: set[int] = set()
    for at, (place, tag) in enumerate(placed):
        if match := _NAMED_TAG.match(tag.lower()):
            waiting = opened.setdefault(match["name"], [])
            if not match["closes"]:
                waiting.append(at)
            elif waiting and placed[opening := waiting.pop()][0] >= place:
                empty |= {opening, at}
    return [each for at, each in enumerate(placed) if at not in empty]


def _place(offset: int, closes: bool, runs: Sequence[Run], places: Sequence[int]) -> int:
    end = 0
    for run, place in zip(runs, places, strict=True):
        if offset <= run.start:
            return end if closes else place
        if offset < run.end:
            return place + min(offset - run.start, len(run.text))
        end = place + len(run.text)
    return end


def _escaped(text: str, escape: bool) -> str:
    return html.escape(text, quote=False) if escape else text
