from dataclasses import replace

import numpy as np
import pytest

from evaluation.stats import curvature, likelihood
from evaluation.stats.curvature import Curvature, Layout
from evaluation.stats.headline import headline_test, holm
from evaluation.stats.ordinal import Objective, Unfittable
from evaluation.stats.simulation import Population, simulate_study
from tests.evaluation.stats.studies import read, small_study, with_columns, with_rates


def random_terms(generator, scores=700):
    """Any subset of two nested families of terms, one of them three deep."""
    rater, sentence, system = (generator.integers(0, levels, scores) for levels in (120, 9, 3))
    terms = [rater, rater * 3 + system, rater // 7, sentence, sentence * 3 + system]
    return [terms[term] for term in generator.permutation(5)[: generator.integers(1, 6)]]


@pytest.mark.parametrize("seed", range(12))
def test_the_block_factorisation_equals_dense_algebra(seed, monkeypatch):
    monkeypatch.setattr(curvature, "PANEL_ENTRIES", 1)
    generator = np.random.default_rng(seed)
    layout = Layout(random_terms(generator), 700)
    weights, variances = generator.uniform(0.01, 0.5, 700), generator.uniform(0.05, 2, len(layout.codes))
    z = np.hstack([np.eye(size)[codes] for size, codes in zip(layout.sizes, layout.codes, strict=True)])
    inverse = np.linalg.inv(z.T * weights @ z + np.diag(np.repeat(1 / variances, layout.sizes)))
    right = [generator.normal(size=size) for size in layout.sizes]

    factor = Curvature(layout, weights, variances)
    leverage, traces = factor.inverse_diagonals()

    assert factor.log_determinant == pytest.approx(-np.linalg.slogdet(inverse)[1])
    assert np.concatenate(factor.solve(right)[0]) == pytest.approx(inverse @ np.concatenate(right))
    assert leverage == pytest.approx(np.sum(z @ inverse * z, axis=1))
    assert traces == pytest.approx(np.add.reduceat(inverse.diagonal(), np.cumsum([0, *layout.sizes[:-1]])))


@pytest.mark.parametrize("seed", range(4))
def test_the_gradient_equals_finite_differences(seed):
    generator = np.random.default_rng(seed)
    scores, design = generator.integers(0, 2 + seed, 700), generator.normal(size=(700, 2))
    objective = Objective(scores, design, random_terms(generator), np.eye(2))
    values = objective.start() + generator.normal(0, 0.3, len(objective.start()))
    slopes = [(objective(values + step)[0] - objective(values - step)[0]) / 2e-4 for step in 1e-4 * np.eye(len(values))]
    assert objective(values)[1] == pytest.approx(slopes, abs=1e-4)


def test_separate_blocks_give_the_same_fit_as_one(monkeypatch):
    study = small_study(raters=18, sentences=18)
    blocks = study.take(study["rater"].codes // 6 == study["sentence"].codes // 6)
    whole = headline_test(blocks)
    monkeypatch.setattr(likelihood, "PART_SCORES", 1)
    split = headline_test(blocks)
    assert split["log_likelihood"] == pytest.approx(whole["log_likelihood"])
    assert split["effects"]["c"] == pytest.approx(whole["effects"]["c"], abs=1e-3)


def test_the_fit_depends_neither_on_row_order_nor_on_the_numbers_of_the_scale():
    study = small_study()
    shuffled = study.take(np.random.default_rng(1).permutation(len(study)))
    other = headline_test(replace(shuffled, scores=shuffled.scores**3 - 10))
    assert other["effects"]["c"] == pytest.approx(headline_test(study)["effects"]["c"], abs=1e-4)


def test_it_recovers_the_population():
    model = headline_test(simulate_study(Population(), {"a": 0, "b": 1}, 120, 100, seed=1))
    assert model["effects"]["b"]["estimate"] == pytest.approx(1, abs=0.3)
    assert list(model["random_sd"].values()) == pytest.approx([0.7, 0.5, 0.8, 0.3], abs=0.15)


def test_the_rate_as_a_covariate_explains_a_difference_that_is_only_length():
    study = with_rates(small_study({"long": 0, "short": 0}, raters=16, sentences=30))
    rates = study.numbers["rate"] - 0.25 * study["system"].codes
    latent = 8 * rates + np.random.default_rng(1).logistic(size=len(study))
    study = replace(study, scores=np.digitize(latent, [2, 3.5, 5, 6.5]) + 1.0, numbers={"rate": rates})
    adjusted = headline_test(study, covariates=["rate"])
    assert headline_test(study)["omnibus"]["p"] < 0.001 < 0.05 < adjusted["omnibus"]["p"]
    assert adjusted["covariates"]["rate"]["estimate"] == pytest.approx(8, abs=1.5)


@pytest.mark.parametrize(("score", "separated"), [(5, True), (1, True), (3, False)])
def test_a_system_that_always_gets_an_end_of_the_scale_is_reported_as_separation(score, separated):
    study = small_study()
    model = headline_test(replace(study, scores=np.where(study["system"].among("b"), score, study.scores)))
    assert model["separation"] is separated
    assert any(note.startswith("Separation: the scores of b ") for note in model["warnings"]) is separated
    assert model["effects"]["b"]["se"] < 3


def test_terms_that_the_data_cannot_identify_are_left_out_with_a_note():
    study = small_study()
    between = with_columns(study, system=(study["rater"].codes % 2).astype(str))
    model = headline_test(between)
    assert "The random term rater:system is left out: here it is the same as rater." in model["notes"]
    assert model["omnibus"]["df2"] == 12 - 2
    assert list(headline_test(small_study(raters=3))["random_sd"]) == ["rater", "sentence", "rater:system"]


def test_raters_who_each_give_one_score_throughout_do_not_converge():
    study = small_study(sentences=60)
    with pytest.raises(Unfittable, match="did not converge"):
        headline_test(replace(study, scores=study["rater"].codes % 5.0))


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (small_study(raters=2), "at least 3 raters, not 2"),
        (small_study(sentences=1), "at least 3 sentences, not 1"),
        (small_study({"a": 0}), "at least two systems"),
        (replace(small_study(), scores=np.ones(144)), "Every score is the same"),
        (replace(small_study(), scores=np.arange(144.0)), "144 values"),
        (read("rater,sentence,system,score\n1,1,a,1\n2,2,b,2\n3,3,a,3\n"), "too few scores"),
    ],
)
def test_it_says_what_is_missing(study, message):
    with pytest.raises(Unfittable, match=message):
        headline_test(study)


def test_a_rate_that_is_fixed_by_the_system_is_refused():
    study = small_study()
    with pytest.raises(Unfittable, match="rate cannot be told apart"):
        headline_test(replace(study, numbers={"rate": study["system"].codes / 4}), covariates=["rate"])


def test_holm_steps_down_and_never_falls():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])
