"""Newton's method for a GLM, which under a canonical link is iteratively reweighted least squares."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import gram
from statspec.models.errors import NotConverged
from statspec.models.families import Family

MOST_STEPS = 100
DAMPINGS = [0.0, *(4.0**power for power in range(-12, 24))]  # each bounds a step by its reciprocal
TOLERANCE = 1e-7  # on the last step, which leaves an error near its square
NO_GAIN = 1e-9


@dataclass(frozen=True)
class Iterate:
    position: Floats
    eta: Floats
    deviance: float
    change: Floats  # of eta, in the last step
    gain: float  # the fall in deviance that the step promised; infinite unless it was a full Newton step


@dataclass(frozen=True)
class Likelihood:
    """A GLM whose linear predictor is `offset + basis @ position / scale`."""

    family: Family
    y: Floats
    weights: Floats
    offset: Floats
    basis: Floats
    scale: Floats

    def deviance(self, eta: Floats) -> float:
        return float(self.weights @ self.family.unit_deviance(self.y, eta))

    def root_weights(self, mu: Floats) -> Floats:
        return np.sqrt(self.weights * self.family.variance(mu))

    def residuals(self, mu: Floats) -> Floats:
        return self.weights * (self.y - mu) / self.root_weights(mu)

    def at(self, position: Floats) -> Iterate:
        eta = self.offset + self.basis @ position / self.scale
        return Iterate(position, eta, self.deviance(eta), np.zeros_like(eta), np.inf)

    def climb(self, iterate: Iterate, free: Floats) -> Iterator[Iterate]:
        """Move within the span of `free`'s orthonormal columns, until no linear predictor changes."""
        for _ in range(MOST_STEPS):
            iterate = self._step(iterate, free)
            yield iterate
            if iterate.gain < np.inf and np.all(
                np.abs(iterate.change) <= TOLERANCE * (1 + np.abs(iterate.eta))
            ):
                return
        raise NotConverged

    def maximum(self, start: Iterate, free: Floats) -> Iterate:
        """Climb until the deviance settles, even if rows that no longer count are still adrift."""
        for iterate in self.climb(start, free):
            if iterate.gain < NO_GAIN * self.weights.max():
                break
        return iterate

    def score(self, mu: Floats) -> Floats:
        score: Floats = (self.weights * (self.y - mu) / self.scale) @ self.basis
        return score

    def _step(self, last: Iterate, free: Floats) -> Iterate:
        """Newton's step, damped as Levenberg's is until it does no harm beyond rounding."""
        mu = self.family.inverse_link(last.eta)
        score = self.score(mu) @ free
        information = free.T @ gram(self.basis, self.root_weights(mu) / self.scale) @ free
        tolerable = last.deviance + 1e-11 * (last.deviance + self.weights.max())
        for damping in DAMPINGS:
            try:
                solution = np.linalg.solve(
                    information + damping * np.linalg.norm(score) * np.eye(len(score)), score
                )
            except np.linalg.LinAlgError:
                continue
            step = free @ solution
            change = self.basis @ step / self.scale
            if (deviance := self.deviance(last.eta + change)) <= tolerable:
                gain = np.inf if damping else abs(float(score @ solution))
                return Iterate(last.position + step, last.eta + change, deviance, change, gain)
        raise NotConverged
