"""The likelihood of a response with several outcomes, and its derivatives in the parameters."""

from collections.abc import Callable
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models.batched import weighted_grams
from statspec.models.outcomes.distributions import CumulativeLogits, Distribution
from statspec.parallel import in_order, spans
from statspec.structs import struct

_TILE_CELLS = 2**17  # of linear predictors: near the cache's size, and enough work to share among threads
_NO_CHANCE = -1e200  # in place of log 0, so that a row with a count of zero adds nothing


class Derivatives(NamedTuple):
    """For each of several fits."""

    deviance: Floats
    score: Floats
    information: Floats


@struct
class OutcomeLikelihood:
    """Linear predictor j is `basis @ position[places[j]] + offset`.

    The table `places` (m × columns) is all that tells a column with a slope for each outcome from one whose
    slope they share. Positions come as fits × p. `counts` (fits × rows) stand in for the frequencies.
    """

    distribution: Distribution
    places: Integers
    basis: Floats
    y: Integers
    frequency: Floats
    offset: Floats | None

    @property
    def p(self) -> int:
        return int(self.places.max()) + 1

    def on_counts(self, positions: Floats, counts: Floats) -> Derivatives:
        """`derivatives` for many fits, which are quicker from each outcome's own linear predictors."""
        if not self._by_outcome:
            return self.derivatives(positions, counts)
        fits = len(counts)
        total = Derivatives(np.zeros(fits), np.zeros((fits, self.p)), np.zeros((fits, self.p, self.p)))
        for rows, own in self._by_outcome:
            deviance, score, information = own.derivatives(positions, counts.take(rows, axis=1))
            total.deviance[:] += deviance
            total.score[:, : own.p] += score
            total.information[:, : own.p, : own.p] += information
        return total

    @cached_property
    def _by_outcome(self) -> list[tuple[Integers, "OutcomeLikelihood"]]:
        """An ordinal outcome depends only on the thresholds beside it, so its rows make a smaller model."""
        if not isinstance(self.distribution, CumulativeLogits):
            return []
        parts = []
        for outcome in np.unique(self.y).tolist():
            rows, first = np.flatnonzero(self.y == outcome), max(outcome - 1, 0)
            places, offset = (
                self.places[first : outcome + 1],
                None if self.offset is None else self.offset[rows],
            )
            own = self.basis[rows], self.y[rows] - first, self.frequency[rows], offset
            parts.append((rows, OutcomeLikelihood(CumulativeLogits(len(places) + 1), places, *own)))
        return parts

    def changes(self, moves: Floats, rows: slice = slice(None)) -> Floats:
        """What these moves add to the linear predictors, as m × fits × rows."""
        slopes = moves[:, self.places].swapaxes(0, 1)
        return (slopes.reshape(-1, slopes.shape[2]) @ self.basis[rows].T).reshape(*slopes.shape[:2], -1)

    def predictors(self, positions: Floats, rows: slice = slice(None)) -> Floats:
        eta = self.changes(positions, rows)
        return eta if self.offset is None else eta + self.offset[rows]

    def reach(self, moves: Floats) -> Floats:
        """The furthest that each move takes a linear predictor."""
        by_tile = [np.abs(self.changes(moves, rows)).max(axis=(0, 2)) for rows in self.tiles(len(moves))]
        reach: Floats = np.max(by_tile, axis=0)
        return reach

    def tiles(self, fits: int) -> list[slice]:
        return spans(len(self.y), max(256, _TILE_CELLS // (fits * len(self.places))))

    def derivatives(
        self, positions: Floats, counts: Floats | None = None, *, information: bool = True
    ) -> Derivatives:
        """Without `information`, which is most of the cost, that field is empty."""
        m, columns = self.places.shape
        fits = len(positions if counts is None else counts)

        def part(rows: slice) -> tuple[Floats, ...]:
            weights = self.frequency[None, rows] if counts is None else counts[:, rows]
            eta = self.predictors(positions, rows)
            terms = self.distribution.terms(eta, self.y[rows], information=information)
            scores = (terms.score * weights).reshape(m * fits, -1) @ self.basis[rows]
            deviance = -2 * np.vecdot(np.maximum(terms.log_chance, _NO_CHANCE), weights)
            if terms.information is None:
                return deviance, scores
            return deviance, scores, self._grams(terms.information * weights, rows)

        deviance, scores, *grams = self._summed(part, fits)
        score = np.zeros((fits, self.p))
        for places, part_score in zip(self.places, scores.reshape(m, fits, columns), strict=True):
            score[:, places] += part_score
        deviance[deviance >= -_NO_CHANCE] = np.inf
        return Derivatives(deviance, score, self._placed(*grams) if grams else np.empty((fits, 0, 0)))

    def expected_information(self, position: Floats) -> Floats:
        def part(rows: slice) -> tuple[Floats]:
            information = self.distribution.expected_information(self.predictors(position[None], rows))
            return (self._grams(information * self.frequency[rows], rows),)

        information: Floats = self._placed(*self._summed(part, 1))[0]
        return information

    def gradients(self, directions: Floats, rows: slice | Integers) -> Floats:
        """How the linear predictors change along the columns of `directions`: rows × m × directions."""
        gradients: Floats = (self.basis[rows] @ directions[self.places]).swapaxes(0, 1)
        return gradients

    def row_terms(self, position: Floats, rows: slice) -> tuple[Floats, Floats]:
        """The score (rows × m) and information (rows × m × m) of one observation in each row."""
        eta = self.predictors(position[None], rows)
        _, score, information = self.distribution.terms(eta, self.y[rows], information=True)
        assert information is not None
        return score[:, 0].T, self.distribution.square(information[:, 0])

    def _summed(self, part: Callable[[slice], tuple[Floats, ...]], fits: int) -> tuple[Floats, ...]:
        return reduce(lambda a, b: tuple(map(np.add, a, b)), in_order(part, self.tiles(fits)))

    def _grams(self, weights: Floats, rows: slice) -> Floats:
        """XᵀWX for each pair and fit. A weight is positive on the diagonal, and negative off it."""
        pairs, fits, _ = weights.shape
        grams = weighted_grams([self.basis[rows]], np.abs(weights).reshape(pairs * fits, -1)).T
        grams = grams.reshape(pairs, fits, *grams.shape[1:])
        grams[len(self.places) :] *= -1
        return grams

    def _placed(self, grams: Floats) -> Floats:
        information = np.zeros((grams.shape[1], self.p, self.p))
        for (j, k), gram in zip(self.distribution.pairs.T, grams, strict=True):
            information[:, self.places[j, :, None], self.places[k]] += gram
            if j != k:
                information[:, self.places[k, :, None], self.places[j]] += gram
        return information
