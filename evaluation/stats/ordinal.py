"""Maximum-likelihood fit of a cumulative-logit mixed model: P(score ≤ j) = F(θj − xβ − random intercepts)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from evaluation.stats.fitting import MAX_CROSSED_LEVELS as MAX_CROSSED_LEVELS  # its released path
from evaluation.stats.fitting import Unfittable as Unfittable
from evaluation.stats.fitting import fitting
from evaluation.stats.likelihood import Point, independent_parts

# The search runs on log(variance + OFFSET): nearly quadratic for large variances, yet with a slope at zero.
OFFSET = 0.1
SMALLEST_VARIANCE, LARGEST_VARIANCE, FIRST_VARIANCE = 1e-8, 400.0, 0.4
DIFFERENCE_STEP = 1e-3
# How far from the maximum a search may stop, in standard errors.
TOLERANCE, CROWD_TOLERANCE = 1e-4, 1e-3


@dataclass(frozen=True)
class Fit:
    thresholds: np.ndarray
    effects: np.ndarray
    covariance: np.ndarray
    deviations: np.ndarray
    log_likelihood: float


class Objective:
    """The negative log-likelihood of (first threshold, log gaps between thresholds, effects, transformed variances)."""

    def __init__(self, scores: np.ndarray, design: np.ndarray, terms: list[np.ndarray], penalty: np.ndarray) -> None:
        _, categories, self.counts = np.unique(scores, return_inverse=True, return_counts=True)
        self.parts = independent_parts(categories, design, terms)
        self.penalty, self.terms = penalty, len(terms)
        self.cuts = len(self.counts) - 1
        self.fixed = self.cuts + design.shape[1]

    def start(self) -> np.ndarray:
        shares = np.cumsum(self.counts)[:-1] / self.counts.sum()
        thresholds = 1.25 * np.log(shares / (1 - shares))
        effects, variances = np.zeros(self.fixed - self.cuts), np.full(self.terms, FIRST_VARIANCE)
        return np.concatenate([thresholds[:1], np.log(np.diff(thresholds)), effects, np.log(variances + OFFSET)])

    def point(self, values: np.ndarray) -> Point:
        variances = np.maximum(np.exp(values[self.fixed :]) - OFFSET, SMALLEST_VARIANCE)
        return Point(np.cumsum([values[0], *self._gaps(values)]), values[self.cuts : self.fixed], variances)

    def __call__(self, values: np.ndarray, rough: bool = False) -> tuple[float, np.ndarray]:
        point, gaps, between = self.point(values), self._gaps(values), self.counts[1:-1]
        losses, gradients = zip(*(part.loss(point, rough) for part in self.parts), strict=True)
        loss = sum(losses) - between @ np.log(-np.expm1(-gaps)) + point.effects @ self.penalty @ point.effects / 2
        gradient = sum(np.concatenate(gradient) for gradient in gradients) @ self._jacobian(values)
        gradient[1 : self.cuts] -= between * gaps / np.expm1(gaps)
        gradient[self.cuts : self.fixed] += self.penalty @ point.effects
        return loss, gradient

    def scaling(self, values: np.ndarray) -> np.ndarray:
        """A change of basis in which the Hessian is near the identity. Variances stay apart, for their bounds."""
        fixed, variances = zip(*(part.rough_information(self.point(values)) for part in self.parts), strict=True)
        jacobian, gaps = self._jacobian(values), self._gaps(values)
        information = jacobian.T @ block_diag(sum(fixed), np.diag(np.sum(variances, axis=0))) @ jacobian
        information[1 : self.cuts, 1 : self.cuts] += np.diag(self.counts[1:-1] * (gaps / 2 / np.sinh(gaps / 2)) ** 2)
        information[self.cuts : self.fixed, self.cuts : self.fixed] += self.penalty
        return np.linalg.inv(np.linalg.cholesky(information)).T

    def _gaps(self, values: np.ndarray) -> np.ndarray:
        return np.exp(np.clip(values[1 : self.cuts], -30, 5))

    def _jacobian(self, values: np.ndarray) -> np.ndarray:
        thresholds = np.tri(self.cuts) * np.append(1, self._gaps(values))
        return block_diag(thresholds, np.eye(self.fixed - self.cuts), np.diag(np.exp(values[self.fixed :])))


def fit_ordinal(
    scores: np.ndarray, design: np.ndarray, terms: list[np.ndarray], penalty: np.ndarray | None = None
) -> Fit:
    """`design` has no intercept, each term is an array of level codes, and `penalty` is a prior precision."""
    objective = Objective(scores, design, terms, np.zeros((design.shape[1],) * 2) if penalty is None else penalty)
    with fitting([part.layout for part in objective.parts]):
        return _maximise(objective)


def _maximise(objective: Objective) -> Fit:
    """Search and measure the Hessian with the rough likelihood, which is the exact one except in a crowd."""
    values, rough = objective.start(), partial(objective, rough=True)
    for _ in range(3):
        basis = objective.scaling(values)
        values, loss, gradient = _search(rough, values, basis, objective.fixed, TOLERANCE)
        rough_gradient = gradient
        if any(part.algebra.is_crowd for part in objective.parts):
            basis = objective.scaling(values)
            values, loss, gradient = _search(objective, values, basis, objective.fixed, CROWD_TOLERANCE)
            rough_gradient = rough(values)[1]
        point = objective.point(values)
        at_zero = point.variances < 10 * SMALLEST_VARIANCE
        # A variance on its boundary has no curvature to speak of, and counts as known.
        basis = basis[:, np.append(np.ones(objective.fixed, dtype=bool), ~at_zero)]
        moved = np.array([rough(values + DIFFERENCE_STEP * direction)[1] for direction in basis.T])
        hessian = (moved - rough_gradient) @ basis / DIFFERENCE_STEP
        hessian = (hessian + hessian.T) / 2
        if np.linalg.eigvalsh(hessian)[0] < 1e-6 or (point.variances > 0.99 * LARGEST_VARIANCE).any():
            continue
        covariance = basis @ np.linalg.solve(hessian, basis.T)
        if gradient @ covariance @ gradient < 1e-5:
            effects = slice(objective.cuts, objective.fixed)
            deviations = np.where(at_zero, 0, np.sqrt(point.variances))
            log_likelihood = float(point.effects @ objective.penalty @ point.effects / 2 - loss)
            return Fit(point.thresholds, point.effects, covariance[effects, effects], deviations, log_likelihood)
    raise np.linalg.LinAlgError("No maximum was found.")


def _search(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]],
    start: np.ndarray,
    basis: np.ndarray,
    fixed: int,
    tolerance: float,
) -> tuple[np.ndarray, float, np.ndarray]:
    def scaled(steps: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = objective(start + basis @ steps)
        return loss, gradient @ basis

    limits = np.log(np.array([SMALLEST_VARIANCE, LARGEST_VARIANCE]) + OFFSET)
    bounds = [(None, None)] * fixed
    bounds += [tuple((limits - start[index]) / basis[index, index]) for index in range(fixed, len(start))]
    options = {"gtol": tolerance, "ftol": 1e-14, "maxcor": 30, "maxfun": 200}
    result = minimize(scaled, np.zeros(len(start)), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return start + basis @ result.x, result.fun, np.linalg.solve(basis.T, result.jac)
