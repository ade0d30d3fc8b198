"""From a file of answers in any layout, or from a study's export rows, to Ratings.

A file becomes a sheet of text columns (sheets.py), which get their roles (headings.py). A wide table is made long
(wide.py). Each task's rows then become scores (answers.py), and these become Ratings (building.py).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, Source, column_key
from compressor.formats.columns import pick
from evaluation.stats.ratings import Ratings
from evaluation.stats.reading import answers, building, values, wide
from evaluation.stats.reading.answers import lengthen_trials
from evaluation.stats.reading.building import build
from evaluation.stats.reading.headings import (
    NEEDED,
    NO_COLUMN,
    OTHERS,
    SHOWN,
    SIDES,
    candidates,
    column_named,
    expected_headings,
    find_headings,
    find_task,
    listed,
    no_column,
    rival_headings,
)
from evaluation.stats.reading.sheets import Sheet, collect, read_sheet
from evaluation.stats.reading.values import Layout
from evaluation.stats.settings import MAX_SYSTEMS, RANDOM_TERMS, Settings

__all__ = ["Layout", "from_rows", "read_ratings"]

# Roles that say what the answer was, or whether it counts.
NOT_EFFECTS = {
    "scales": ("score", "scale_points"),
    "pairwise": (*SIDES, "winner", "choice", "identical", "trial", "place"),
    "best-worst": ("choice", "best", "worst", "trial"),
    "spans": ("category", "severity", "side", "start", "end", "trial"),
}
WIDE_ADVICE = (
    " If several columns hold scores, say what their headings name, as in --wide '{rater}', --wide '{criterion}', "
    "--wide '{system}' or --wide '{sentence}_{system}'."
)


def from_rows(
    rows: Iterable[Mapping[str, Any]], task: str, scales: Mapping[str, Sequence[str]] | None = None
) -> Ratings:
    """The answers in a study's export rows. `scales` gives the labels of each criterion's points, from the first."""
    roles = {"position" if role == "trial" else role: role for role in (*NEEDED[task], *OTHERS[task])}
    found = collect(enumerate(rows, 1), roles)
    columns = {roles[name]: each for name, each in found.columns.items() if any(each.names) or name in NEEDED[task]}
    ratings = build(replace(found, columns=columns), task, Layout())
    labelled = {
        criterion: dict(zip(map(float, range(1, len(labels) + 1)), labels, strict=True))
        for criterion, labels in (scales or {}).items()
        if labels and criterion not in ratings.sliders
    }
    return replace(ratings, scales={**ratings.scales, **labelled})


def read_ratings(
    source: Source, settings: Settings, layout: Layout, options: ReadOptions | None = None
) -> tuple[Ratings, Settings]:
    """The ratings, and the settings with each column that they name by its heading renamed to its role."""
    whole = read_sheet(source, options or ReadOptions(), expected_headings(layout))
    task, given, scores = find_task(whole, layout), dict(layout.headings), []
    if "," in given.get("score", "") and not pick(whole.columns, (), given["score"]):
        scores = [column_named(whole, name.strip()) for name in given["score"].split(",")]
    # What the headings of a wide table name is not looked for in a column.
    given |= {role: NO_COLUMN for role in wide.PARTS if f"{{{role}}}" in layout.wide}
    given |= {"score": NO_COLUMN} if scores or layout.wide else {}
    headings = find_headings(whole, given, task)
    doubts = list(rival_headings(whole, headings, given))
    settings = _rename_columns(settings, lambda name: _role_of(name, whole, headings, task), task)
    headings |= {name: column_named(whole, name) for name in layout.keep if name not in headings}

    sheet = replace(whole, columns={role: whole[heading] for role, heading in headings.items()})
    free, notes = [column for column in whole.columns if column not in headings.values()], list[str]()
    if task == "scales" and "score" not in headings:
        sheet, free, notes = _lengthen_scores(sheet, whole, free, scores, layout)
    elif task == "best-worst" and {"best", "worst"} <= headings.keys():
        sheet = lengthen_trials(sheet, [whole[column] for column in _shown_columns(whole, layout)], layout)
    notes += _check_roles(sheet, whole, free, task, layout)
    if whole.usual:
        notes.append(
            "Read from these columns: " + "; ".join(f"{role}, “{name}”" for role, name in headings.items()) + "."
        )

    ratings = build(sheet, task, layout, settings.covariates)
    if not len(ratings):
        raise TerselyError("The table has no scores.")
    return replace(ratings, doubts=[*doubts, *_stray_scores(ratings)], notes=notes), settings


def _lengthen_scores(
    sheet: Sheet, whole: Sheet, free: list[str], told: list[str], layout: Layout
) -> tuple[Sheet, list[str], list[str]]:
    """The long table, the columns that still have no role, and a note on how it was read."""
    columns = told or wide.score_columns(whole, free, layout)
    if layout.wide:
        # Columns of words are taken too if there are no others, so that the message is about --levels.
        parts = wide.told_parts(layout.wide, columns) or wide.told_parts(layout.wide, told or free)
        if not parts:
            raise TerselyError(f"No heading has the form '{layout.wide}'. The columns are: {listed(free)}.")
    else:
        parts = wide.guess_parts(whole, columns, sheet.columns, layout) if columns else {}
        if not parts or len(parts) < len(told):
            raise no_column(whole, "score", advice=WIDE_ADVICE)
    long = wide.lengthen(sheet, whole, parts)
    # Most cells of a wide Latin square are empty by design.
    long = long if layout.unscored else long.take(~long["score"].among(""))
    rest = [] if "sentence" in next(iter(parts.values())) else [column for column in free if column not in columns]
    return long, rest, [wide.explain(parts, columns)]


def _shown_columns(whole: Sheet, layout: Layout) -> list[str]:
    shown = [column_named(whole, name) for name in layout.shown]
    if len(shown := shown or [column for column in whole.columns if SHOWN.fullmatch(column_key(column))]) < 2:
        raise TerselyError(
            f"With --shown A,B,C, name the columns of the systems shown, from: {listed(list(whole.columns))}."
        )
    return shown


def _check_roles(sheet: Sheet, whole: Sheet, free: list[str], task: str, layout: Layout) -> list[str]:
    """Refuse a table that lacks a role, or say what is done without it."""
    notes = []
    for role in dict.fromkeys([*NEEDED[task], "rater", "sentence"]):
        if role in sheet.columns or role in layout.optional:
            continue
        if role == "system" and task != "best-worst":
            could_be = any(1 < len(whole[column]) <= min(MAX_SYSTEMS, len(whole) / 2) for column in free)
            if could_be and layout.headings.get(role) != NO_COLUMN:
                raise no_column(whole, role, advice=" If there is only one system, add --system -.")
            notes.append("No column names a system, so all the outputs count as one system's.")
        elif role in NEEDED[task]:
            raise no_column(whole, role)
        else:
            notes.append(
                f"No column names the {role}, so the tests cannot allow for {role}s. If one does, use --{role}."
            )
    return notes


def _role_of(name: str, whole: Sheet, headings: dict[str, str], task: str) -> str:
    """The role of a column that the settings name. One that has none yet gets its own name as its role."""
    if name in headings or name in ("rater", "sentence", "system"):
        return name
    sides = {f"{side}_{name}": pick(whole.columns, (), f"{side}_{name}") for side in SIDES}
    if task == "pairwise" and all(sides.values()):
        headings |= sides
        return name
    heading = column_named(whole, name)
    if heading not in headings.values():
        headings[name] = heading
    return next(role for role in headings if headings[role] == heading)


def _rename_columns(settings: Settings, role_of: Callable[[str], str], task: str) -> Settings:
    marks = ("status", "excluded", "simulated", *NOT_EFFECTS[task])
    covariates = tuple(dict.fromkeys(map(role_of, settings.covariates)))
    if taken := {"rater", "sentence", "system", *marks}.intersection(covariates):
        raise TerselyError(f"The {min(taken)} column cannot be a covariate.")
    terms = []
    for term in settings.random:
        roles = sorted(dict.fromkeys(role_of(name.strip()) for name in term.split(":")), key="system".__eq__)
        if roles == ["system"] or {"rate", *marks, *covariates}.intersection(roles):
            raise TerselyError(f"'{term}' cannot be a random term. The usual ones are {','.join(RANDOM_TERMS)}.")
        terms.append(":".join(roles))
    return replace(settings, random=tuple(dict.fromkeys(terms)), covariates=covariates)


def _stray_scores(ratings: Ratings) -> Iterator[str]:
    """A code such as -99 for no answer would pass for a score, and move a mean far."""
    points = np.unique(ratings.scores[~np.isnan(ratings.scores)])
    if len(points) > 3 and ratings.task == "scales" and not (ratings.scale or ratings.scales):
        for stray, others in (points[0], points[1:]), (points[-1], points[:-1]):
            if np.abs(others - stray).min() >= np.ptp(others):
                yield (
                    f"The score {stray:g} is far from the others, which run from {others[0]:g} to {others[-1]:g}. "
                    f"If it stands for no score, add --missing={stray:g}."
                )


# Released names, for a table of scores.
REQUIRED, MARKS = NEEDED["scales"], ("status", "excluded", "simulated", "scale_points")
HEADINGS = {role: tuple(dict.fromkeys(candidates(role))) for role in (*REQUIRED, *OTHERS["scales"])}
MISSING, TRUE, NUMBER, LARGEST_NUMBER = values.MISSING, values.TRUE, values.NUMBER, values.LARGEST_NUMBER
SUMMARY, UNFINISHED = answers.SUMMARY, building.UNFINISHED
