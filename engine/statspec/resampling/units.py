"""The independent units that are resampled or flipped: rows, or whole clusters."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from statspec.arrays import Floats, Integers

Scalar = TypeVar("Scalar", bound=np.generic)


class Rows:
    """Values run along the last axis, so that a block of replicates is handled at once."""

    def __init__(self, n: int) -> None:
        self.count = n

    def spread(self, by_unit: NDArray[Scalar]) -> NDArray[Scalar]:
        return by_unit

    def totals(self, by_row: Floats) -> Floats:
        return by_row

    def rows_of(self, units: Integers) -> Integers:
        return units

    def correction(self, rows: Floats | int, p: int) -> Floats | float:
        """HC1's factor on a variance, for a sample of this many rows."""
        return rows / np.maximum(rows - p, 1)


class Clusters:
    def __init__(self, codes: Integers) -> None:
        _, self._codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
        self._order = np.argsort(codes, kind="stable")
        self._edges = np.concatenate([[0], sizes.cumsum()])
        self.count = len(sizes)

    def spread(self, by_unit: NDArray[Scalar]) -> NDArray[Scalar]:
        return by_unit.take(self._codes, axis=-1)

    def totals(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row.take(self._order, axis=-1), self._edges[:-1], axis=-1)

    def rows_of(self, units: Integers) -> Integers:
        return np.concatenate([self.members(unit) for unit in units])

    def members(self, unit: int) -> Integers:
        return self._order[self._edges[unit] : self._edges[unit + 1]]

    def correction(self, rows: Floats | int, p: int) -> Floats | float:
        return self.count / (self.count - 1) * (rows - 1) / np.maximum(rows - p, 1)


Units = Rows | Clusters


def units_of(n: int, clusters: Integers | None) -> Units:
    return Rows(n) if clusters is None else Clusters(clusters)
