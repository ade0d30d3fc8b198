import pytest

from compressor.errors import TerselyError
from evaluation.stats.headline import headline_test
from evaluation.stats.planner import Size, effects_for, even_thresholds, pilot_population, plan
from evaluation.stats.simulation import Population, simulate_study


def test_power_grows_with_the_study_and_the_advice_is_the_smallest_that_suffices():
    result = plan(Population(), systems=3, difference=0.5, size=Size(25, 31))
    assert result.asked == Size(24, 30)
    assert result.power[min(result.power)] < result.power[result.asked] < result.power[max(result.power)]
    advice = result.smallest_sufficient()
    cheaper = [size for size in result.power if size.raters * size.sentences < advice.raters * advice.sentences]
    assert result.power[advice] >= 0.8 > max(result.power[size] for size in cheaper)


def test_no_difference_is_detected_at_the_tests_own_level_on_each_side():
    result = plan(Population(), systems=2, difference=0, size=Size(20, 20))
    assert sum(result.power.values()) / len(result.power) == pytest.approx(0.025, abs=0.015)
    assert result.smallest_sufficient() is None


def test_the_difference_is_in_points_of_the_scale():
    population = Population(thresholds=even_thresholds(7))
    effects = dict(zip("ab", effects_for(population, 2, 1.5), strict=True))
    sums, counts = simulate_study(population, effects, 400, 400, seed=1).by_system("rater")
    assert sums.sum(axis=0) / counts.sum(axis=0) == pytest.approx([3.25, 4.75], abs=0.15)


def test_a_pilot_gives_its_variances_and_its_average_system():
    pilot = simulate_study(Population(sentence_system=1.5), {"a": 0, "b": 2}, 30, 60, seed=1)
    population = pilot_population(headline_test(pilot))
    assert population.sentence_system == pytest.approx(1.5, abs=0.3)
    assert population.mean_score(0) == pytest.approx(pilot.scores.mean(), abs=0.1)


@pytest.mark.parametrize(("difference", "size", "message"), [(4, (8, 8), "below 3.96"), (1, (999, 99), "up to 15,000")])
def test_an_impossible_plan_is_refused(difference, size, message):
    with pytest.raises(TerselyError, match=message):
        plan(Population(), 2, difference, Size(*size))
