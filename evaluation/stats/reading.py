"""From the rows of any long-format table to Ratings."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, Source, column_key, read_table
from evaluation.stats.curvature import nests
from evaluation.stats.ratings import Factor, Ratings, rater_status
from evaluation.stats.settings import MAX_SCALE_POINTS, MAX_SYSTEMS, RANDOM_TERMS, Settings

# Each role's usual headings, likeliest first. Each may also end in "id" or "name".
HEADINGS = {
    "rater": ("rater", "participant", "subject", "subj", "worker", "annotator", "judge", "evaluator", "user"),
    "sentence": ("sentence", "item", "segment", "stimulus", "sent"),
    "system": ("system", "condition", "model", "method"),
    "score": ("score", "rating", "response", "judgement", "judgment"),
    "criterion": ("criterion", "dimension", "aspect"),
    "corpus": ("corpus",),
    "rate": ("rate", "compression_rate"),
    "status": ("status",),
    "excluded": ("excluded",),
    "original": ("original",),
    "compression": ("compression", "output"),
    "simulated": ("simulated",),
    "scale_points": ("scale_points",),
}
REQUIRED = ("rater", "sentence", "system", "score")
MARKS = ("status", "excluded", "simulated", "scale_points")
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "–", "—"}
TRUE = {"true", "1", "yes"}
UNFINISHED = {"active", "timed_out", "unfinished", "incomplete"}
SUMMARY = re.compile(r"(grand |sub)?totals?|sum|mean|average|overall|all|[-–—]?", re.IGNORECASE)
LARGEST_NUMBER = 1e9
NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)(?:\s*%|\s*[-–:=(]\s*[^\W\d].*|\s+[^\W\d]\D*)?")


@dataclass(frozen=True)
class Layout:
    """How to read a table: headings by role, the scale's points from lowest to highest, and codes for no score."""

    headings: Mapping[str, str] = field(default_factory=dict)
    levels: Sequence[str] = ()
    missing: Sequence[str] = ()


def read_ratings(
    source: Source, settings: Settings, layout: Layout, options: ReadOptions | None = None
) -> tuple[Ratings, Settings]:
    """The ratings, and the settings with each column that they name by its heading renamed to its role."""
    expected = [*layout.headings.values(), *(heading for role in REQUIRED for heading in _candidates(role))]
    table = read_table(source, options, expected=expected)
    headings = _find_headings(table.columns, layout.headings)

    def role_of(name: str) -> str:
        if name in headings:
            return name
        heading = _match(name, table.columns)
        if heading is None:
            raise TerselyError(f"There is no column '{name}'. The columns are: {', '.join(table.columns)}.")
        if heading not in headings.values():
            headings[name] = heading
        return next(role for role in headings if headings[role] == heading)

    settings = _rename_columns(settings, role_of)
    rows = ((line, {role: _plain(cells[heading]) for role, heading in headings.items()}) for line, cells in table)
    ratings = _collect(rows, layout, settings.covariates)
    doubts = [*_rival_headings(table.columns, headings, layout.headings), *_stray_scores(ratings)]
    return replace(ratings, doubts=doubts), settings


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _candidates(role: str) -> list[str]:
    """An id is surer than a name, which two raters may share."""
    return [role, *(heading + ending for heading in HEADINGS[role] for ending in ("_id", "id", "", "_name"))]


def _match(name: str, columns: list[str]) -> str | None:
    similar = (column for column in columns if name and column_key(column) == column_key(name))
    return name if name in columns else next(similar, None)


def _find_headings(columns: list[str], given: Mapping[str, str]) -> dict[str, str]:
    headings: dict[str, str] = {}
    for role in dict.fromkeys([*given, *HEADINGS]):
        names = [given[role]] if role in given else _candidates(role)
        free = [column for column in columns if column not in headings.values()]
        if heading := next(filter(None, (_match(name, free) for name in names)), None):
            headings[role] = heading
        elif role in given and _match(names[0], columns):
            raise TerselyError(f"The column '{names[0]}' is named for two roles.")
        elif role in (*REQUIRED, *given):
            raise TerselyError(
                f"There is no column '{names[0]}'. With --{role}, name one of these: {', '.join(columns)}."
            )
    return headings


def _rival_headings(columns: list[str], headings: Mapping[str, str], given: Mapping[str, str]) -> Iterator[str]:
    """Two columns for the rater or the sentence mostly say the same. Two for the system or the score do not."""
    free = [column for column in columns if column not in headings.values()]
    for role in "system", "score":
        rival = next(filter(None, (_match(name, free) for name in HEADINGS[role])), None)
        if rival and role not in given and column_key(headings[role]) != role:
            yield f"The {role} is read from the column '{headings[role]}'. If it is in '{rival}', use --{role}."


def _stray_scores(ratings: Ratings) -> Iterator[str]:
    """A code such as -99 for no answer would pass for a score, and move a mean far."""
    points = np.unique(ratings.scores)
    if len(points) > 3 and not ratings.scale:
        for stray, others in (points[0], points[1:]), (points[-1], points[:-1]):
            if np.abs(others - stray).min() >= np.ptp(others):
                yield (
                    f"The score {stray:g} is far from the others, which run from {others[0]:g} to {others[-1]:g}. "
                    f"If it stands for no score, add --missing={stray:g}."
                )


def _rename_columns(settings: Settings, role_of: Callable[[str], str]) -> Settings:
    covariates = tuple(dict.fromkeys(map(role_of, settings.covariates)))
    if taken := {*REQUIRED, *MARKS}.intersection(covariates):
        raise TerselyError(f"The {min(taken)} column cannot be a covariate.")
    terms = []
    for term in settings.random:
        roles = sorted(dict.fromkeys(role_of(name.strip()) for name in term.split(":")), key="system".__eq__)
        if roles == ["system"] or {"score", "rate", *MARKS, *covariates}.intersection(roles):
            raise TerselyError(f"'{term}' cannot be a random term. The usual ones are {','.join(RANDOM_TERMS)}.")
        terms.append(":".join(roles))
    return replace(settings, random=tuple(dict.fromkeys(terms)), covariates=covariates)


def _collect(rows: Iterable[tuple[int, Mapping[str, str]]], layout: Layout, covariates: Sequence[str]) -> Ratings:
    """Build Ratings from numbered rows of text cells, keyed by role."""
    scale = _scale(layout.levels)
    missing = (MISSING - {level.casefold() for level in layout.levels}) | {code.casefold() for code in layout.missing}
    points = {label.casefold(): point for point, label in scale.items()}
    columns: dict[str, list[str]] = {}
    scores: list[float] = []
    lines, skipped, seen = [], 0, dict[str, str]()
    for line, cells in rows:
        if cells["score"].casefold() in missing:
            skipped += 1
            continue
        _check_labels(cells, line)
        scores.append(_score(cells["score"], points, line, is_first=not scores))
        lines.append(line)
        for role, text in cells.items():
            columns.setdefault(role, []).append(seen.setdefault(text, text))
    if not scores:
        raise TerselyError("The table has no scores.")
    del columns["score"]
    simulated = not TRUE.isdisjoint(map(str.casefold, columns.pop("simulated", [])))
    stated = _stated_scale(set(columns.pop("scale_points", [])), scores)
    numbers = _take_numbers(columns, lines, covariates)
    _settle_statuses(columns)
    factors = _factors(columns)
    if len(factors["system"]) > MAX_SYSTEMS:
        raise TerselyError(f"The system column has {len(factors['system'])} values, and the limit is {MAX_SYSTEMS}.")
    return Ratings(np.array(scores), factors, numbers, scale or stated, skipped, simulated)


def _check_labels(cells: Mapping[str, str], line: int) -> None:
    labels = {role: cells[role] for role in REQUIRED if role != "score"}
    if empty := [role for role, text in labels.items() if not text]:
        raise TerselyError(f"Line {line} has a score but no {empty[0]}. If it holds totals or units, delete it.")
    if all(map(SUMMARY.fullmatch, labels.values())):
        raise TerselyError(f"Line {line} holds totals or units, not a rating. Delete it.")


def _stated_scale(sizes: set[str], scores: list[float]) -> dict[float, str]:
    """The scale of our own export, which has points that nobody may have chosen."""
    size = _number(sizes.pop()) if len(sizes) == 1 else 0
    scale = {float(point): str(point) for point in range(1, MAX_SCALE_POINTS + 1) if point <= size}
    return scale if scale.keys() >= set(scores) else {}


def _settle_statuses(columns: dict[str, list[str]]) -> None:
    """Reduce `status` and `excluded` to one column. Statuses that we don't know leave nobody out."""
    statuses = [status.casefold() for status in columns.pop("status", [])]
    if not statuses or not {"complete", "excluded", *UNFINISHED}.issuperset(statuses):
        statuses = ["complete"] * len(columns["rater"])
    marks = columns.pop("excluded", [""] * len(statuses))
    columns["status"] = [
        rater_status(finished=status == "complete", excluded=status == "excluded" or mark.casefold() in TRUE)
        for status, mark in zip(statuses, marks, strict=True)
    ]


def _factors(columns: dict[str, list[str]]) -> dict[str, Factor]:
    factors = {role: Factor.of(labels) for role, labels in columns.items()}
    if "corpus" in factors and not nests(factors["sentence"].codes, factors["corpus"].codes):
        # Each corpus numbers its own sentences.
        factors["sentence"] = Factor.of([*map("/".join, zip(columns["corpus"], columns["sentence"], strict=True))])
    return factors


def _scale(levels: Sequence[str]) -> dict[float, str]:
    """Rising numbers count as themselves; anything else counts from 1."""
    if len({level.casefold() for level in levels}) < len(levels) or len(levels) == 1 or "" in levels:
        raise TerselyError("The levels must be two or more different values, from lowest to highest.")
    numbers = np.array([_number(level) for level in levels])
    rising = not np.isnan(numbers).any() and np.all(np.diff(numbers) > 0)
    return dict(
        zip(numbers.tolist() if rising else map(float, range(1, len(levels) + 1)), map(_plain, levels), strict=True)
    )


def _number(text: str) -> float:
    """Also reads "3,5", "4 - good" and "60%"; NaN for anything else."""
    match = NUMBER.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-").lower())
    value = float(match[1].replace(",", ".")) if match else math.nan
    return value if abs(value) <= LARGEST_NUMBER else math.nan


def _score(text: str, points: dict[str, float], line: int, *, is_first: bool) -> float:
    if text.casefold() in points:
        return points[text.casefold()]
    number = _number(text)
    if points:
        for label, point in points.items():
            if _number(label) == number:
                return point
        raise TerselyError(f"Line {line}: the score '{text[:40]}' is not one of the levels.")
    if math.isnan(number):
        raise TerselyError(
            f"Line {line}: the score '{text[:40]}' is not a number. "
            "List a scale of words with --levels, or name a code for no score with --missing."
            + " If the line holds units or descriptions, delete it."
            * is_first
        )
    return number


def _take_numbers(columns: dict[str, list[str]], lines: list[int], covariates: Sequence[str]) -> dict[str, np.ndarray]:
    """Remove the rate, and each covariate that holds numbers, from `columns`."""
    numbers = {}
    for role in [role for role in columns if role in ("rate", *covariates) and role not in REQUIRED]:
        factor = Factor.of(columns[role])
        values = np.array([_number(name) for name in factor.names])
        wrong = [name for name, value in zip(factor.names, values, strict=True) if np.isnan(value)]
        wrong = [name for name in wrong if name.casefold() not in MISSING]
        if wrong and role == "rate" and role in covariates:
            raise TerselyError(f"Line {lines[columns[role].index(wrong[0])]}: the rate '{wrong[0]}' is not a number.")
        if not wrong or role == "rate":
            # No compression is three times the length of its source, so such rates are percentages.
            percentages = role == "rate" and np.mean(values[factor.codes] > 3) > 0.5
            numbers[role] = values[factor.codes] / (100 if percentages else 1)
            del columns[role]
    return numbers
