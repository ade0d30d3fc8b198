"""From a table whose columns are named by role to Ratings."""

from collections.abc import Collection

import numpy as np

from compressor.errors import TerselyError
from evaluation.stats.curvature import nests
from evaluation.stats.ratings import Factor, Ratings, rater_status
from evaluation.stats.reading.answers import READERS
from evaluation.stats.reading.sheets import Sheet
from evaluation.stats.reading.values import MISSING, TRUE, Layout, numbers
from evaluation.stats.settings import MAX_SYSTEMS

UNFINISHED = {"active", "timed_out", "unfinished", "incomplete"}
ONLY_SYSTEM = "all"


def build(sheet: Sheet, task: str, layout: Layout, covariates: Collection[str] = ()) -> Ratings:
    if (
        len(sheet["corpus"]) > 1
        and len(sheet["sentence"])
        and not nests(sheet["sentence"].codes, sheet["corpus"].codes)
    ):
        sheet = _number_by_corpus(sheet)
    sheet, scores, more = READERS[task](sheet, layout)
    absent = [role for role in ("rater", "sentence") if role not in sheet.columns]
    own = sheet.columns.get("trial") or Factor.counting(np.arange(len(sheet)))
    simulated = bool(sheet.having("simulated", TRUE).any())
    sheet = sheet.adding(**dict.fromkeys(absent, own), status=_statuses(sheet)).without("simulated", "excluded")
    sheet = sheet.adding(system=sheet.columns.get("system", sheet.constant(ONLY_SYSTEM)))
    if len(sheet["system"]) > MAX_SYSTEMS:
        raise TerselyError(f"The system column has {len(sheet['system'])} values, and the limit is {MAX_SYSTEMS}.")
    numeric = _numbers(sheet, covariates, layout.keep)
    method = "ordinal" if task == "scales" else task.replace("-", "_")
    factors = sheet.without(*numeric).columns
    return Ratings(scores, factors, numeric, simulated=simulated, method=method, absent=absent, **more)


def _number_by_corpus(sheet: Sheet) -> Sheet:
    """Each corpus numbers its own sentences."""
    if "sentence" not in sheet.columns:
        return sheet
    pairs = zip(sheet["corpus"].labels(), sheet["sentence"].labels(), strict=True)
    return sheet.adding(sentence=Factor.of([sentence and f"{corpus}/{sentence}" for corpus, sentence in pairs]))


def _statuses(sheet: Sheet) -> Factor:
    """Reduce `status` and `excluded` to one column. Statuses that we don't know leave nobody out."""
    is_ours = sheet.having("status", ["complete", "excluded", *UNFINISHED]).all()
    excluded = (sheet.having("status", ["excluded"]) & is_ours) | sheet.having("excluded", TRUE)
    finished = sheet.having("status", ["complete"]) | ~is_ours
    names = [rater_status(finished=bool(code % 2), excluded=code > 1) for code in range(4)]
    return Factor(finished + 2 * excluded, names).renamed(str).take(np.arange(len(sheet)))


def _numbers(sheet: Sheet, covariates: Collection[str], keep: Collection[str]) -> dict[str, np.ndarray]:
    """The rate, and each covariate or further column that holds numbers."""
    found = {}
    for role in dict.fromkeys(role for role in ("rate", *covariates, *keep) if role in sheet.columns):
        values = numbers(sheet[role])
        wrong = np.isnan(values) & ~sheet.having(role, MISSING)
        if role == "rate":
            sheet.refuse(wrong & (role in covariates), "Line {line}: the rate '{rate}' is not a number.")
            # No compression is three times the length of its source, so such rates are percentages.
            found[role] = values / (100 if 2 * np.sum(values > 3) > len(values) else 1)
        elif not wrong.any() and role not in ("rater", "sentence", "system"):
            found[role] = values
    return found
