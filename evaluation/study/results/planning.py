"""What the planner page shows."""

from typing import Any

from compressor.errors import TerselyError
from evaluation.projects.models import Job, User
from evaluation.stats import planner
from evaluation.stats.analysis import select
from evaluation.stats.model import require_enough
from evaluation.stats.settings import Settings
from evaluation.stats.simulation import Population

from ..models import Study
from .data import data_stamp, load_ratings
from .fits import analyses_of, ensure_fit
from .forms import DEVIATIONS


def plan_context(choices: dict[str, Any], user: User) -> dict[str, Any]:
    """The plan, or the job that is still fitting its pilot."""
    deviations = {name: choices[name] for name in DEVIATIONS}
    population: Population | Job = Population(**deviations, thresholds=planner.even_thresholds(choices["points"]))
    if choices["pilot"]:
        population = _pilot_population(choices["pilot"], user)
    if isinstance(population, Job):
        return {"job": population}
    size, seed = planner.Size(choices["raters"], choices["sentences"]), Settings.seed
    plan = planner.plan(population, choices["systems"], choices["difference"], size, seed)
    rows: dict[int, list[float]] = {}
    for (raters, _), power in plan.power.items():
        rows.setdefault(raters, []).append(power)
    advice = plan.smallest_sufficient()
    return {
        "population": population,
        "asked": plan.asked,
        "power": plan.power[plan.asked],
        "advice": advice,
        "advised_power": advice and plan.power[advice],
        "columns": sorted({size.sentences for size in plan.power}),
        "rows": rows.items(),
        "target": planner.TARGET_POWER,
        "simulations": planner.SIMULATIONS,
        "seed": seed,
    }


def _pilot_population(pilot: Study, user: User) -> Population | Job:
    """From the pilot's first criterion. A fit that is a few scores behind is good enough to plan with."""
    settings, stamp = Settings(), data_stamp(pilot)
    try:
        require_enough(select(load_ratings(pilot, stamp), settings), settings.random)
    except TerselyError as error:
        raise TerselyError(f"“{pilot}” cannot be a pilot yet. {error}") from None
    fit = ensure_fit(pilot, settings, stamp, user)
    if fit.job and not fit.analyses:
        return fit.job
    analysis = next(iter(analyses_of(fit).values()))
    if analysis["ordinal"] is None:
        raise TerselyError(f"“{pilot}” cannot be a pilot yet. {analysis['problem']}")
    return planner.pilot_population(analysis["ordinal"])
