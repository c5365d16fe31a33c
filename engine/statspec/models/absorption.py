"""Fixed effects that are removed from each column, so that they need no columns of their own.

By the theorem of Frisch, Waugh and Lovell, least squares on what is left has the slopes and residuals of the
model with an indicator for every group.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from statspec import frequencies
from statspec.arrays import Flags, Floats, Integers
from statspec.models.errors import NotConverged
from statspec.structs import struct

TOLERANCE = 1e-13  # of a column's length
MOST_STEPS = 20_000
MOST_DENSE = 300  # groups, besides those of the largest effect
REDUNDANT = 1e-11  # an eigenvalue, where the largest are near 1

Solver = Callable[[Floats, float], Floats]


@struct
class Absorption:
    """Each effect gives every row a code from 0, with no gaps."""

    effects: Sequence[Integers]
    weights: Floats | None = None
    frequency: Floats | None = None

    @cached_property
    def counts(self) -> list[int]:
        return [int(codes.max()) + 1 for codes in self.effects]

    def parameters(self, clusters: Integers | None = None) -> int:
        """As fixest counts them: a constant, and all but one group of each effect that is not nested.

        Where one effect is the clusters themselves, fixest looks for no other that they nest.
        """
        free = [count - 1 for count in self.counts]
        if clusters is None:
            return 1 + sum(free)
        nested = [own for own, codes in zip(free, self.effects, strict=True) if is_nested(codes, clusters)]
        return 1 + sum(free) - (int(clusters.max()) if clusters.max() in nested else sum(nested))

    def remover(self) -> Callable[[Floats], Floats]:
        """What takes a column to its residuals on all the effects. That can raise NotConverged."""
        weights = frequencies.times(self.weights, self.frequency)
        *others, largest = (
            _Indicators(self.effects[index], weights) for index in np.argsort(self.counts, kind="stable")
        )
        remove_others = _remover_of_others(largest, others) if others else None

        def remove(column: Floats) -> Floats:
            left = column - column.mean()
            allowed = TOLERANCE * float(np.sqrt(left @ largest.weighted(left)))
            left -= largest.times(largest.coordinates(left))
            return remove_others(left, allowed) if remove_others and allowed else left

        return remove


class _Indicators:
    """The columns of one effect, each scaled to a weighted length of 1."""

    def __init__(self, codes: Integers, weights: Floats | None) -> None:
        self.codes, self.weights = codes, weights
        self.lengths: Floats = np.sqrt(np.bincount(codes, weights))

    def weighted(self, column: Floats) -> Floats:
        return column if self.weights is None else self.weights * column

    def coordinates(self, column: Floats) -> Floats:
        return np.bincount(self.codes, self.weighted(column)) / self.lengths

    def times(self, coordinates: Floats) -> Floats:
        return (coordinates / self.lengths)[self.codes]

    def products(self, other: "_Indicators", dense: bool) -> Any:
        """With each column of the other."""
        shape = len(self.lengths), len(other.lengths)
        if dense:
            counts = np.bincount(self.codes * shape[1] + other.codes, self.weights, shape[0] * shape[1])
            return counts.reshape(shape) / np.outer(self.lengths, other.lengths)
        from scipy import sparse

        values = self.weighted(1 / self.lengths[self.codes] / other.lengths[other.codes])
        return sparse.csr_array((values, (self.codes, other.codes)), shape)


def is_nested(codes: Integers, clusters: Integers) -> bool:
    """Whether each group lies in one cluster."""
    home = np.zeros(codes.max() + 1, clusters.dtype)
    home[codes] = clusters
    return np.array_equal(home[codes], clusters)


def singletons(effects: Sequence[Integers], frequency: Floats | None = None) -> Flags:
    """The rows alone in a group, or left alone once those are gone. The effects fit them exactly."""
    alone, rows = np.zeros(len(effects[0]), bool), np.arange(len(effects[0]))
    while (found := np.any([(np.bincount(codes, frequency) == 1)[codes] for codes in effects], axis=0)).any():
        alone[rows[found]] = True
        rows, effects = rows[~found], [codes[~found] for codes in effects]
        frequency = frequencies.among(frequency, ~found)
    return alone


def _remover_of_others(largest: _Indicators, others: list[_Indicators]) -> Callable[[Floats, float], Floats]:
    """For a column x that has no mean in any group of the largest effect, and an error that is allowed.

    With A and B the indicators of that effect and of the others, and C = AᵀWB, solve (BᵀWB − CᵀC) b = BᵀWx.
    What is left is x − Bb + ACb.
    """
    edges = np.cumsum([len(other.lengths) for other in others])
    dense = edges[-1] <= MOST_DENSE and edges[-1] * len(largest.lengths) <= 4 * len(largest.codes)
    own = [[one.products(other, dense) for other in others] for one in others]
    crossed = [largest.products(other, dense) for other in others]
    cross, solve = (_direct if dense else _iterative)(own, crossed)

    def remove(column: Floats, allowed: float) -> Floats:
        solution = solve(np.concatenate([other.coordinates(column) for other in others]), allowed)
        for other, part in zip(others, np.split(solution, edges[:-1]), strict=True):
            column -= other.times(part)
        column += largest.times(cross @ solution)
        return column

    return remove


def _direct(own: list[list[Any]], crossed: list[Any]) -> tuple[Any, Solver]:
    """By the pseudo-inverse, for a few groups such as years. It needs no further library."""
    cross = np.hstack(crossed)
    values, axes = np.linalg.eigh(np.block(own) - cross.T @ cross)
    values, axes = values[values > REDUNDANT], axes[:, values > REDUNDANT]
    return cross, lambda target, _: axes @ (target @ axes / values)


def _iterative(own: list[list[Any]], crossed: list[Any]) -> tuple[Any, Solver]:
    """By conjugate gradients, on sparse matrices."""
    from scipy import sparse
    from scipy.sparse.linalg import aslinearoperator, cg

    cross: Any = sparse.hstack(crossed, format="csr")
    whole: Any = sparse.block_array(own, format="csr")
    system = aslinearoperator(whole) - aslinearoperator(cross.T) @ aslinearoperator(cross)

    def solve(target: Floats, allowed: float) -> Floats:
        solution, failed = cg(system, target, rtol=0, atol=allowed, maxiter=MOST_STEPS)
        if failed:
            raise NotConverged
        return np.asarray(solution, float)

    return cross, solve
