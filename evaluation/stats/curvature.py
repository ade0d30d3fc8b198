"""The curvature of the random effects, H = Z'WZ + diag(1 / variance), factorised by its block structure.

Terms that nest (rater:system within rater) touch one rater at a time, so each is eliminated by a division. Only the
other terms (sentence and sentence:system) need a dense Cholesky factor. The cost is therefore linear in the raters, or
in the sentences where those are the larger side.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, pairwise

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

PANEL_ENTRIES = 1_000_000


def nests(fine: np.ndarray, coarse: np.ndarray) -> bool:
    """Whether each level of `fine` occurs with one level of `coarse` only."""
    parent = np.zeros(fine.max() + 1, dtype=coarse.dtype)
    parent[fine] = coarse
    return bool(np.array_equal(parent[fine], coarse))


def largest_chain(terms: list[np.ndarray]) -> list[int]:
    """The positions of the nested terms that hold the most levels between them, finest first."""
    sizes = [int(codes.max()) + 1 for codes in terms]
    chains: list[list[int]] = [[]]
    for term in sorted(range(len(terms)), key=lambda term: -sizes[term]):
        chains += [[*chain, term] for chain in chains if not chain or nests(terms[chain[-1]], terms[term])]
    return max(chains, key=lambda chain: sum(sizes[term] for term in chain))


class Layout:
    """Each score's level in each random term. `order` sorts the scores so that nested levels are runs."""

    def __init__(self, terms: list[np.ndarray], scores: int) -> None:
        terms = [np.unique(codes, return_inverse=True)[1] for codes in terms]
        self.nested = largest_chain(terms)
        self.crossed = [term for term in range(len(terms)) if term not in self.nested]
        self.order = np.lexsort([np.arange(scores), *(terms[term] for term in self.nested)])
        self.codes = [codes[self.order] for codes in terms]
        for term in self.nested:
            self.codes[term] = np.cumsum(np.diff(self.codes[term], prepend=self.codes[term][0]) != 0)
        self.counts = [np.bincount(codes) for codes in self.codes]
        self.sizes = [len(counts) for counts in self.counts]
        offsets = np.cumsum([0, *(self.sizes[term] for term in self.crossed)])
        self.spans = {term: slice(*span) for term, span in zip(self.crossed, pairwise(offsets), strict=True)}
        self.width = int(offsets[-1])
        self.columns = np.empty((scores, len(self.crossed)), dtype=np.int32)
        for position, term in enumerate(self.crossed):
            self.columns[:, position] = self.codes[term] + offsets[position]
        self.pairs = (self.columns.T[:, None] * np.int64(self.width) + self.columns.T[None]).reshape(-1, scores)

    def totals(self, values: np.ndarray) -> list[np.ndarray]:
        """Z' values: a sum for each level of each term."""
        return [np.bincount(codes, values) for codes in self.codes]

    def panels(self, term: int, weights: np.ndarray) -> Iterator[tuple[slice, slice, csr_array]]:
        """A nested term's coupling to the crossed terms, as (levels, scores, matrix), in pieces of bounded size."""
        starts = np.append(0, np.cumsum(self.counts[term])).astype(np.int32)
        step, depth = max(256, PANEL_ENTRIES // self.width), len(self.crossed)
        for first in range(0, self.sizes[term], step):
            bounds = starts[first : first + step + 1]
            rows = slice(bounds[0], bounds[-1])
            entries = (np.repeat(weights[rows], depth), self.columns[rows].ravel(), (bounds - bounds[0]) * depth)
            yield slice(first, first + step), rows, csr_array(entries, shape=(len(bounds) - 1, self.width))


class Curvature:
    """An LDL' factorisation of H at the given weights, one for each score, and variances, one for each term."""

    def __init__(self, layout: Layout, weights: np.ndarray, variances: np.ndarray) -> None:
        self.layout = layout
        self.weights: dict[int, np.ndarray] = {}
        self.pivots: dict[int, np.ndarray] = {}
        self.shrinkage: dict[int, np.ndarray] = {}
        remaining = weights
        for term in layout.nested:
            self.weights[term] = remaining
            self.pivots[term] = np.bincount(layout.codes[term], remaining) + 1 / variances[term]
            self.shrinkage[term] = (1 / (variances[term] * self.pivots[term]))[layout.codes[term]]
            remaining = remaining * self.shrinkage[term]
        self.log_determinant = float(sum(np.log(pivots).sum() for pivots in self.pivots.values()))
        if layout.width:
            self.factor, failed = lapack.dpotrf(self._complement(weights, variances).T, lower=True, overwrite_a=True)
            if failed:
                raise np.linalg.LinAlgError("The curvature is not positive definite.")
            self.log_determinant += 2 * np.log(self.factor.diagonal()).sum()

    def _complement(self, weights: np.ndarray, variances: np.ndarray) -> np.ndarray:
        layout, width = self.layout, self.layout.width
        block = np.bincount(layout.pairs.ravel(), np.tile(weights, len(layout.pairs)), width**2).reshape(width, width)
        block.flat[:: width + 1] += np.repeat(1 / variances[layout.crossed], np.take(layout.sizes, layout.crossed))
        self.panels = {term: list(layout.panels(term, self.weights[term])) for term in layout.nested}
        for term, panels in self.panels.items():
            for levels, _, coupling in panels:
                block -= coupling.T @ (coupling.toarray() / self.pivots[term][levels, None])
        return block

    def solve(self, right: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
        """x = H⁻¹ right, term by term, and Z x."""
        layout, solution = self.layout, list(right)
        explained, fitted = np.zeros((2, len(layout.order)))
        for term in layout.nested:
            solution[term] = (right[term] - np.bincount(layout.codes[term], explained)) / self.pivots[term]
            explained += self.weights[term] * solution[term][layout.codes[term]]
        if layout.width:
            rest = np.concatenate([right[term] - np.bincount(layout.codes[term], explained) for term in layout.crossed])
            crossed, _ = lapack.dpotrs(self.factor, rest, lower=True)
            for term, span in layout.spans.items():
                solution[term] = crossed[span]
                fitted += solution[term][layout.codes[term]]
        for term in reversed(layout.nested):
            solution[term] -= np.bincount(layout.codes[term], self.weights[term] * fitted) / self.pivots[term]
            fitted += solution[term][layout.codes[term]]
        return solution, fitted

    def inverse_diagonals(self) -> tuple[np.ndarray, np.ndarray]:
        """The diagonal of Z H⁻¹ Z', and the trace of each term's block of H⁻¹: all that a gradient needs."""
        layout, nested = self.layout, self.layout.nested
        leverage, traces = np.zeros(len(layout.order)), np.zeros(len(layout.codes))
        reach = {term: np.zeros(len(layout.order)) for term in nested}
        if layout.width:
            lower, _ = lapack.dpotri(self.factor, lower=True)
            inverse = np.ascontiguousarray(lower + lower.T)
            inverse.flat[:: layout.width + 1] /= 2
            leverage += inverse.ravel()[layout.pairs].sum(axis=0)
            for term, span in layout.spans.items():
                traces[term] = inverse.diagonal()[span].sum()
            for term, panels in self.panels.items():
                for levels, rows, coupling in panels:
                    product = coupling @ inverse / self.pivots[term][levels, None]
                    row_of_score = layout.codes[term][rows] - levels.start
                    reach[term][rows] = product[row_of_score, layout.columns[rows].T].sum(axis=0)
        gram = self._nested_gram(reach)
        loadings = self._loadings(nested, 1.0)
        leverage += _quadratic_form(gram, loadings) - 2 * sum(loadings[term] * reach[term] for term in nested)
        for position, term in enumerate(nested):
            loadings = {term: np.ones(1), **self._loadings(nested[position + 1 :], self.shrinkage[term] - 1)}
            traces[term] = np.sum(_quadratic_form(gram, loadings) / layout.counts[term][layout.codes[term]])
        return leverage, traces

    def _nested_gram(self, reach: dict[int, np.ndarray]) -> dict[tuple[int, int], np.ndarray]:
        """For each score, the covariances between its eliminated levels."""
        gram = {}
        for fine, coarse in combinations_with_replacement(self.layout.nested, 2):
            codes = self.layout.codes[fine]
            covariance = np.bincount(codes, self.weights[fine] * reach[coarse]) + (fine == coarse)
            gram[fine, coarse] = (covariance / self.pivots[fine])[codes]
        return gram

    def _loadings(self, terms: list[int], first: np.ndarray | float) -> dict[int, np.ndarray]:
        """What elimination leaves of a vector that starts with the same entry at each of these nested terms."""
        loadings, loading = {}, np.asarray(first)
        for term in terms:
            loadings[term] = loading
            loading = loading * self.shrinkage[term]
        return loadings


def _quadratic_form(gram: dict[tuple[int, int], np.ndarray], loadings: dict[int, np.ndarray]) -> np.ndarray | int:
    pairs = combinations_with_replacement(loadings, 2)
    return sum((1 if a == b else 2) * loadings[a] * loadings[b] * gram[a, b] for a, b in pairs)
