"""Newton's method for a GLM under any link."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import summed
from statspec.models.errors import NotConverged
from statspec.models.families import Family
from statspec.structs import struct

MOST_STEPS = 100
DAMPINGS = [0.0, *(4.0**power for power in range(-12, 24))]  # each bounds a step by its reciprocal
TOLERANCE = 1e-7  # on the last step, which leaves an error near its square
NO_GAIN = 1e-9
SAFE_CHANGE = 1.0  # a step that moves no linear predictor further is taken without checking the deviance

Solver = Callable[[float], tuple[Floats, float]]  # from a damping to a step and the gain that it promises


@struct
class Iterate:
    model: "Likelihood"
    position: Floats
    eta: Floats
    change: Floats  # of eta, in the last step
    gain: float  # the fall in deviance that the step promised; infinite unless it was a full Newton step

    @cached_property
    def deviance(self) -> float:
        return self.model.deviance(self.eta)

    @cached_property
    def reach(self) -> float:
        """The furthest that the last step moved a linear predictor."""
        return float(np.abs(self.change).max())


@struct
class Likelihood:
    """A GLM whose linear predictor is `offset + q @ position / scale`."""

    family: Family
    y: Floats
    weights: Floats
    offset: Floats
    q: Floats
    scale: Floats

    def root_weights(self, mu: Floats) -> Floats:
        return np.sqrt(self.weights * self.family.expected_information(mu))

    def residuals(self, mu: Floats) -> Floats:
        return self.weights * self.family.score(self.y, mu) / self.root_weights(mu)

    def deviance(self, eta: Floats) -> float:
        def part(rows: slice) -> Floats:
            return self.family.unit_deviance(self.y[rows], eta[rows]) @ self.weights[rows]

        return float(summed(part, (len(eta), 2)))

    def at(self, position: Floats) -> Iterate:
        eta = self.offset + self.q @ position / self.scale
        return Iterate(self, position, eta, np.zeros_like(eta), np.inf)

    def iterates(self, iterate: Iterate, free: Floats | None = None) -> Iterator[Iterate]:
        """Move, within the span of any `free` orthonormal columns, until no linear predictor changes."""
        for _ in range(MOST_STEPS):
            iterate = self._step(iterate, free)
            yield iterate
            if iterate.gain < np.inf and np.all(
                np.abs(iterate.change) <= TOLERANCE * (1 + np.abs(iterate.eta))
            ):
                return
        raise NotConverged

    def maximum(self, start: Iterate, free: Floats) -> Iterate:
        """Iterate until the deviance settles, even if rows that no longer count are still adrift."""
        for iterate in self.iterates(start, free):
            if iterate.gain < NO_GAIN * self.weights.max():
                break
        return iterate

    def derivatives(self, eta: Floats, free: Floats | None = None) -> tuple[Floats, Floats]:
        """The score and the information, along any `free` directions, in one pass over the rows."""
        # With few directions, it is cheaper to project the rows than their sums.
        few = free if free is not None and 3 * free.shape[1] < len(free) else None

        def part(rows: slice) -> Floats:
            y, mu = self.y[rows], self.family.mean(eta[rows])
            columns = self.q[rows].T if few is None else few.T @ self.q[rows].T
            weights, scale = self.weights[rows], self.scale[rows]
            scaled = columns * (np.sqrt(weights * self.family.observed_information(y, mu)) / scale)
            return np.vstack([columns @ (weights * self.family.score(y, mu) / scale), scaled @ scaled.T])

        totals = summed(part, self.q.shape)
        if free is None or few is not None:
            return totals[0], totals[1:]
        return totals[0] @ free, free.T @ totals[1:] @ free

    def solver(self, eta: Floats, free: Floats | None) -> Solver:
        score, information = self.derivatives(eta, free)

        def solve(damping: float) -> tuple[Floats, float]:
            damped = information + damping * np.linalg.norm(score) * np.eye(len(score))
            solution = np.linalg.solve(damped, score).astype(float, copy=False)
            return solution if free is None else free @ solution, float(score @ solution)

        return solve

    def _step(self, last: Iterate, free: Floats | None) -> Iterate:
        """Newton's step, damped as Levenberg's is until it does no harm beyond rounding."""
        solve = self.solver(last.eta, free)
        for damping in DAMPINGS:
            try:
                step, promised = solve(damping)
            except np.linalg.LinAlgError:
                continue
            change, gain = self.q @ step / self.scale, np.inf if damping else abs(promised)
            new = Iterate(self, last.position + step, last.eta + change, change, gain)
            if new.reach <= SAFE_CHANGE or (
                new.deviance <= last.deviance + 1e-11 * (last.deviance + self.weights.max())
            ):
                return new
        raise NotConverged
