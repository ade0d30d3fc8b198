"""Fill a study with ratings from a program, to show what results look like."""

import numpy as np
from django.db import transaction

from compressor.errors import TerselyError
from evaluation.stats.planner import even_thresholds
from evaluation.stats.simulation import Population

from ..models import Stimulus, Study
from ..volunteers.enrolment import enrol
from ..volunteers.trials import reveal, score

# Made up, on the logit scale: gold is better, and so is longer output.
GOLD_BONUS, RATE_SLOPE = 1.2, 4.0


def simulate_raters(study: Study, raters: int = 56, seed: int = 1) -> None:
    """Take an open study `raters` times, through the same steps as a volunteer. It must be marked as simulated."""
    if not study.simulated:
        raise TerselyError(f"“{study}” is for people to rate, so it cannot take simulated ratings.")
    stimuli = study.stimuli.select_related("item", "condition").in_bulk()
    items = {pk: code for code, pk in enumerate(study.items.values_list("pk", flat=True))}
    conditions = {pk: code for code, pk in enumerate(study.conditions.values_list("pk", flat=True))}
    effects = np.array([_effect([cell for cell in stimuli.values() if cell.condition_id == pk]) for pk in conditions])
    population, generator = (
        Population(thresholds=even_thresholds(len(study.protocol.labels))),
        np.random.default_rng(seed),
    )
    codes = np.indices((raters, len(items), len(conditions)))
    draws = {name: population.draw(generator, effects, *codes) for name in study.protocol.criteria}

    def scores(number: int, cell: Stimulus) -> dict[str, int]:
        if cell.item_id is None or cell.condition_id is None:
            return dict.fromkeys(draws, cell.accepted[0] if cell.accepted else 1)
        place = number, items[cell.item_id], conditions[cell.condition_id]
        return {criterion: int(drawn[place]) for criterion, drawn in draws.items()}

    for number in range(raters):
        with transaction.atomic():
            rater = enrol(study)
            for position, pk in enumerate(rater.plan, 1):
                reveal(rater, position)
                score(rater, position, scores(number, stimuli[pk]))


def _effect(cells: list[Stimulus]) -> float:
    is_gold = any(cell.condition and cell.condition.is_gold for cell in cells)
    return GOLD_BONUS * is_gold + RATE_SLOPE * (float(np.mean([cell.rate or 0 for cell in cells])) - 0.6)
