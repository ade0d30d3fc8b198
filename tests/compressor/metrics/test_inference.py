import numpy as np
import pytest
from scipy import stats

from benchmarks.score_coverage import DESIGNS, simulate
from compressor.metrics import Correlation, Estimate, clustered_mean, correlate, paired_test
from compressor.metrics.inference import holm

VALUES = np.random.default_rng(1).normal(0.3, size=36)
NINE_DOCUMENTS = [f"d{index // 4}" for index in range(36)]


@pytest.mark.parametrize(("design", "within"), [("similar sizes", 0.1), ("unequal sizes", 0.3)])
def test_intervals_and_tests_hold_with_nine_documents_where_a_bootstrap_does_not(design, within):
    shares = simulate(DESIGNS[design], within, trials=1000)

    assert 0.93 <= shares["interval covers"] <= 0.975
    assert 0.03 <= shares["sign flips reject"] <= 0.07
    assert shares["bootstrap of documents covers"] < 0.92


@pytest.mark.parametrize(("documents", "size"), [([""] * 36, 1), (NINE_DOCUMENTS, 4)])
def test_equal_documents_give_the_t_test_of_their_means(documents, size):
    expected = stats.ttest_1samp(VALUES.reshape(-1, size).mean(axis=1), 0)

    test = paired_test(VALUES, np.zeros(36), documents)

    assert (test.difference.low, test.difference.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert test.p_t == pytest.approx(expected.pvalue)


def test_sign_flips_equal_scipys_exact_test():
    expected = stats.permutation_test([VALUES.reshape(9, 4).sum(axis=1)], np.mean, permutation_type="samples")

    assert paired_test(VALUES, np.zeros(36), NINE_DOCUMENTS).p == pytest.approx(expected.pvalue)


def test_random_flips_are_repeatable_and_close_to_the_t_test():
    test = paired_test(VALUES, np.zeros(36), range(36))

    assert test == paired_test(VALUES, np.zeros(36), range(36))
    assert test.p == pytest.approx(test.p_t, abs=0.01)


def test_a_system_does_not_differ_from_itself():
    test = paired_test(VALUES, VALUES, NINE_DOCUMENTS)

    assert (test.difference, test.p, test.p_t) == (Estimate(0, 0, 0), 1, 1)


def test_one_document_gives_no_interval_and_no_test():
    assert clustered_mean([0.25, 0.75], ["a", "a"]) == Estimate(0.5)
    assert paired_test([1, 1], [0, 0.5], ["a", "a"]).p is None


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_correlations_equal_scipys_and_lie_inside_their_interval():
    ratings = np.round(VALUES + np.random.default_rng(2).normal(size=36))

    found = correlate(VALUES, ratings, NINE_DOCUMENTS)

    assert found.pearson == pytest.approx(stats.pearsonr(VALUES, ratings).statistic)
    assert found.spearman == pytest.approx(stats.spearmanr(VALUES, ratings).statistic)
    assert -1 < found.low < found.pearson < found.high < 1


@pytest.mark.parametrize("values", [[], [1, 1, 1, 1]])
def test_a_correlation_is_undefined_without_variation(values):
    assert correlate(values, range(len(values)), range(len(values))) == Correlation(len(values), None, None)
