"""Newton's method for a GLM, which under a canonical link is iteratively reweighted least squares."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import gram
from statspec.models.errors import NotConverged
from statspec.models.families import Family

MOST_STEPS = 100
MOST_HALVINGS = 80
TOLERANCE = 1e-7  # on the last step, which leaves an error near its square


@dataclass(frozen=True)
class Iterate:
    position: Floats
    eta: Floats
    deviance: float
    change: Floats  # of eta, had the last step been taken in full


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

    def climb(self, position: Floats, free: Floats) -> Iterator[Iterate]:
        """Move within the span of `free`'s columns. The last iterate is the maximum."""
        eta = self.offset + self.basis @ position / self.scale
        deviance = self.deviance(eta)
        for _ in range(MOST_STEPS):
            step = self._step(eta, free)
            change = self.basis @ step / self.scale
            converged = np.all(np.abs(change) <= TOLERANCE * (1 + np.abs(eta)))
            share, deviance = self._share(eta, change, deviance)
            position, eta = position + share * step, eta + share * change
            yield Iterate(position, eta, deviance, change)
            if converged:
                return
        raise NotConverged

    def _step(self, eta: Floats, free: Floats) -> Floats:
        mu = self.family.inverse_link(eta)
        score = free.T @ ((self.weights * (self.y - mu) / self.scale) @ self.basis)
        information = free.T @ gram(self.basis, self.root_weights(mu) / self.scale) @ free
        # A ridge of the size of rounding error keeps the system solvable as the weights of rows vanish.
        information[np.diag_indices_from(information)] *= 1 + 1e-15
        step: Floats = free @ np.linalg.solve(information, score)
        return step

    def _share(self, eta: Floats, change: Floats, deviance: float) -> tuple[float, float]:
        """Halve the step until it does no harm beyond rounding."""
        for halvings in range(MOST_HALVINGS):
            share = 0.5**halvings
            reached = self.deviance(eta + share * change)
            if reached <= deviance + 1e-11 * (deviance + self.weights.max()):
                return share, reached
        raise NotConverged
