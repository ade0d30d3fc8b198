from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from evaluation.stats.anova import range_tail, repeated_measures
from evaluation.stats.means import mean_interval
from evaluation.stats.reliability import krippendorff_alpha, split_half
from evaluation.stats.simulation import Population, simulate_study
from tests.evaluation.stats.studies import small_study


@pytest.mark.parametrize(("q", "groups", "freedom"), [(0, 3, 9), (3, 2, 1), (4, 4, 6), (6, 40, 3), (5, 12, 20_000)])
def test_the_studentised_range_matches_scipy(q, groups, freedom):
    assert range_tail(q, groups, freedom) == pytest.approx(stats.studentized_range.sf(q, groups, freedom), rel=1e-5)


def test_the_studentised_range_keeps_its_digits_far_into_the_tail():
    assert range_tail(30, 2, 165) == pytest.approx(2 * stats.t.sf(30 / np.sqrt(2), 165), rel=1e-6, abs=0)


def test_an_anova_of_two_systems_is_a_paired_t_test():
    study = small_study({"a": 0, "b": 1})
    sums, counts = study.by_system("sentence")
    assert repeated_measures(study, "sentence")["p"] == pytest.approx(stats.ttest_rel(*(sums / counts).T).pvalue)


def test_a_rater_with_an_empty_cell_is_left_out_of_the_anova_and_counted():
    study = small_study()
    first = study["rater"].codes == 0
    anova = repeated_measures(study.take(~(first & study["system"].among("b"))), "rater")
    assert anova == {**repeated_measures(study.take(~first), "rater"), "left_out": 1}


def test_an_anova_without_error_variance_gives_no_result():
    study = small_study()
    assert repeated_measures(replace(study, scores=study["system"].codes / 10), "rater") is None


def test_intervals_on_the_mean_cover_it_when_raters_and_sentences_both_vary():
    population = Population(rater=1, sentence=1)
    intervals = [mean_interval(simulate_study(population, {"a": 0.5}, 15, 15, seed)) for seed in range(400)]
    assert 0.92 <= np.mean([low < population.mean_score(0.5) < high for low, high in intervals]) <= 0.98


def alpha_by_definition(units, values, level):
    pairable = [(unit, value) for unit, value in zip(units, values, strict=True) if units.count(unit) > 1]

    def distance(a, b):
        if level != "ordinal":
            return a != b if level == "nominal" else (a - b) ** 2
        return sum((min(a, b) <= v <= max(a, b)) - (v == a) / 2 - (v == b) / 2 for _, v in pairable) ** 2

    pairs = list(permutations(pairable, 2))
    observed = sum(distance(a, b) / (units.count(u) - 1) for (u, a), (w, b) in pairs if u == w)
    return 1 - observed / (sum(distance(a, b) for (_, a), (_, b) in pairs) / (len(pairable) - 1))


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("seed", range(3))
def test_alpha_equals_its_definition(level, seed):
    generator = np.random.default_rng(seed)
    units, values = generator.integers(0, 14, 30).tolist(), generator.choice([1, 2, 4, 9], 30).tolist()
    assert krippendorff_alpha(units, values, level) == pytest.approx(alpha_by_definition(units, values, level))


@pytest.mark.parametrize(("units", "values"), [([], []), ([1, 2], [1, 2]), ([1, 1, 2], [True, True, False])])
def test_alpha_is_undefined_without_pairs_or_variation(units, values):
    assert krippendorff_alpha(units, values) is None


def test_split_half_is_high_for_distinct_systems_and_undefined_for_two():
    distinct = small_study({"a": -2, "b": 0, "c": 2, "d": 4}, raters=24)
    noise = replace(distinct, scores=np.random.default_rng(1).permutation(distinct.scores))
    assert split_half(*distinct.by_system("rater"), seed=1) > 0.95 > 0.8 > split_half(*noise.by_system("rater"), seed=1)
    assert split_half(*small_study({"a": 0, "b": 2}).by_system("rater"), seed=1) is None
