"""`tersely compress` on a subtitle file."""

from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from compressor.errors import TerselyError
from compressor.formats import table_chunks, write_chunks
from compressor.formats.subtitles.cues import DEFAULT_CPS, DEFAULT_LINE, SUFFIXES, open_subtitles
from compressor.formats.writers import json_line

if TYPE_CHECKING:
    from compressor.batch import BatchOrder
    from compressor.subtitling import Fitted

COLUMNS = ("cue", "time", "before", "after", "was_over", "still_over", "relaxed", "check")


def asks_for_subtitles(order: "BatchOrder", options: dict[str, Any]) -> bool:
    """With some other length, a subtitle file is read as its sentences."""
    has_length = bool(order.budget.lengths_given() or order.budget.drop or order.match_gold or order.budget_column)
    if options["max_cps"] is not None or options["max_line"] is not None:
        if has_length:
            raise TerselyError("--max-cps and --max-line go with no other length, and not with --drop.")
        return True
    is_named_so = _suffix(options["file"]) in SUFFIXES and not options["input_format"]
    if has_length and _suffix(options["output"]) in SUFFIXES:
        raise TerselyError("To write subtitles, give the length as --max-cps or --max-line.")
    return is_named_so and not has_length


def compress_subtitles(
    order: "BatchOrder", options: dict[str, Any], tell: Callable[[str], None], announce: Callable[[int], None]
) -> None:
    from tqdm import tqdm

    from compressor.engine import Compressor
    from compressor.subtitling import CueLimits, fit_subtitles

    given = (options["max_cps"], options["max_line"])
    limits = CueLimits(DEFAULT_CPS, DEFAULT_LINE) if given == (None, None) else CueLimits(*given)
    subtitles = open_subtitles(options["file"], encoding=options["encoding"] or "")
    with tqdm(unit=" sentences", delay=1, disable=None, leave=False) as bar:

        def report(done: int, total: int) -> None:
            if bar.total is None:
                announce(total)
            bar.total = total
            bar.update(done - bar.n)

        fitted = fit_subtitles(
            subtitles, Compressor(**vars(order.settings)), limits, keep=options["keep"], report=report
        )
    _write(fitted, options)
    if any(fitted.usage):
        tell(f"{fitted.usage}.")
    for cue in fitted.cues:
        text = cue.after.shown.replace("\n", " / ")
        if cue.still_over:
            tell(f"Cue {cue.after.number} at {cue.after.time} still has {' and '.join(cue.still_over)}: {text}")
        elif cue.check:
            tell(f"Check cue {cue.after.number} ({cue.after.time}), which fits but {' and '.join(cue.check)}: {text}")
    tell(fitted.summary())


def _write(fitted: "Fitted", options: dict[str, Any]) -> None:
    suffix, rows = _suffix(options["output"]), [cue.as_json() for cue in fitted.cues]
    format = options["format"] or suffix[1:]
    if format == "jsonl":
        write_chunks(map(json_line, rows), options["output"])
    elif format == "csv":
        cells = (row | {name: "; ".join(row[name]) for name in COLUMNS[-4:]} for row in rows)
        write_chunks(table_chunks("csv", COLUMNS, cells), options["output"])
    else:
        write_chunks([fitted.write(suffix[1:] if suffix in SUFFIXES else "").encode()], options["output"])


def _suffix(path: str | None) -> str:
    return PurePath(path or "").suffix.lower()
