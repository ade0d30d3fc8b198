"""What is asked of a cue, and what became of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from compressor.errors import TerselyError
from compressor.formats.subtitles.cues import Cue, Subtitles, check_speed
from compressor.replies import Usage

MAX_LINES = 2
STUB = 0.4  # The share of its characters under which a cue has probably lost its point.


@dataclass(frozen=True)
class CueLimits:
    """Characters a second, and characters in a line. None is no limit."""

    max_cps: float | None
    max_line: int | None

    def __post_init__(self) -> None:
        check_speed(self.max_cps)
        if self.max_line is not None and self.max_line < 1:
            raise TerselyError(f"The characters in a line must be at least 1, not {self.max_line}.")

    def __str__(self) -> str:
        speed = f"{self.max_cps:g} characters a second" if self.max_cps else ""
        return " and ".join(filter(None, [speed, f"two lines of {self.max_line}" if self.max_line else ""]))

    def faults(self, cue: Cue) -> list[str]:
        """How the cue is over the limits, in words; empty if it fits."""
        found, lines = [], cue.shown.split("\n")
        if self.max_cps and len(cue.shown) > cue.room(self.max_cps):
            found.append(
                f"{math.ceil(cue.speed * 10 - 1e-9) / 10} characters a second" if cue.speed else "no time on screen"
            )
        if self.max_line and (longest := max(map(len, lines))) > self.max_line:
            found.append(f"a line of {longest} characters")
        if self.max_line and len(lines) > MAX_LINES:
            found.append(f"{len(lines)} lines")
        return found


class FittedCue(NamedTuple):
    before: Cue
    after: Cue
    was_over: list[str]
    still_over: list[str]
    deleted: list[tuple[int, int]]  # Spans of `before.text`.
    relaxed: list[str]  # The rules of style that gave way.

    @property
    def check(self) -> list[str]:
        """Why somebody should read the new cue."""
        reasons = {
            "may read badly": "risk" in self.relaxed,
            "lost most of its words": len(self.after.shown) < STUB * len(self.before.shown),
        }
        return [reason for reason, holds in reasons.items() if holds]

    def as_json(self) -> dict[str, Any]:
        return {
            "cue": self.before.number,
            "time": self.before.time,
            "before": self.before.shown,
            "after": self.after.shown,
            "was_over": self.was_over,
            "still_over": self.still_over,
            "relaxed": self.relaxed,
            "check": self.check,
        }


@dataclass(frozen=True)
class Fitted:
    subtitles: Subtitles
    limits: CueLimits
    cues: Sequence[FittedCue]
    usage: Usage
    foreign: str = ""  # The warning, if an English system was given what is plainly not English.

    def write(self, format: str = "") -> str:
        """The new file, as "srt" or "vtt"; by default in the format that it came in."""
        changed = {cue.before.number: cue.after.raw for cue in self.cues if cue.after != cue.before}
        return self.subtitles.write(changed, format)

    def summary(self) -> str:
        before, after = sum(bool(cue.was_over) for cue in self.cues), sum(bool(cue.still_over) for cue in self.cues)
        return f"Cues over the limit of {self.limits}: {before:,} of {len(self.cues):,} before, {after:,} after."
