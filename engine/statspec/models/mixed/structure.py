"""The random part of a model as sparse matrices: Z from its terms, and Λ from θ."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from statspec.arrays import Floats, Integers
from statspec.models.algebra import column_lengths, dependent_columns
from statspec.models.mixed.errors import Confounded
from statspec.structs import struct

NEGLIGIBLE = 1e-10  # of a squared length


@struct
class RandomColumns:
    """One random term: each group has its own coefficients on these columns, which may be correlated."""

    groups: Integers  # a code for each row, from 0 and with none unused
    columns: Floats

    @cached_property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def width(self) -> int:
        return int(self.columns.shape[1])

    def holders(self, outer: "RandomColumns") -> Integers:
        """For each group, one of the outer term's groups that it has a row in."""
        holders = np.empty(self.count, np.intp)
        holders[self.groups] = outer.groups
        return holders

    def is_nested_in(self, outer: "RandomColumns") -> bool:
        return np.array_equal(self.holders(outer)[self.groups], outer.groups)


class Structure:
    """Z has a column for each term, group and coefficient. θ holds each term's lower triangle, row by row.

    A term's columns are first made orthonormal, so that units and origins do not affect the search for θ.
    """

    def __init__(self, terms: Sequence[RandomColumns], row_scale: Floats) -> None:
        self.terms = tuple(terms)
        self.bases = [_basis(term, row_scale, index) for index, term in enumerate(terms)]
        # Eliminating the groupings with the most groups first keeps the factors of a nested model sparse.
        order = np.argsort([-term.count for term in terms], kind="stable")
        sizes = np.array([term.count * term.width for term in terms])[order]
        self.size = int(sizes.sum())
        self._starts = (np.cumsum(sizes) - sizes)[np.argsort(order)]
        self.Z = self.matrix([t.groups for t in terms], [t.columns * row_scale[:, None] for t in terms])
        self.gram = (self.Z.T @ self.Z).tocsc()

        # The term, row and column of each element of θ.
        self.entries = [
            (index, row, column)
            for index, term in enumerate(terms)
            for row in range(term.width)
            for column in range(row + 1)
        ]
        # At this θ, groups differ by as much as sampling error makes their means differ.
        self.resolution = np.sqrt([terms[index].count / len(row_scale) for index, _, _ in self.entries])
        self._pattern = sum((self._unit(k) * (k + 1) for k in range(1, len(self.entries))), self._unit(0))

    def positions(self, index: int) -> Integers:
        """Z's columns for one term, as groups × coefficients."""
        term = self.terms[index]
        return np.asarray(self._starts[index] + np.arange(term.count * term.width).reshape(-1, term.width))

    def matrix(self, groups: Sequence[Integers], columns: Sequence[Floats]) -> sparse.csr_array:
        """Z for any rows. A row with a negative code belongs to none of that term's groups."""
        places = np.hstack([self.positions(index)[codes] for index, codes in enumerate(groups)])
        values = np.hstack(
            [
                block @ basis * (codes >= 0)[:, None]
                for codes, block, basis in zip(groups, columns, self.bases, strict=True)
            ]
        )
        return self.from_rows(values, places)

    def from_rows(self, values: Floats, places: Integers) -> sparse.csr_array:
        """A matrix as wide as Z, with each row's values in these of its columns."""
        n, width = values.shape
        return sparse.csr_array((values.ravel(), places.ravel(), np.arange(n + 1) * width), (n, self.size))

    def factor(self, theta: Floats) -> sparse.csc_array:
        """Λ."""
        pattern = self._pattern
        values = theta[pattern.data.astype(np.intp) - 1]
        return sparse.csc_array((values, pattern.indices, pattern.indptr), pattern.shape)

    def triangle(self, theta: Floats, index: int) -> Floats:
        """One term's block of Λ."""
        width = self.terms[index].width
        block = np.zeros((width, width))
        block[np.tril_indices(width)] = theta[[term == index for term, _, _ in self.entries]]
        return block

    def root(self, theta: Floats, index: int) -> Floats:
        """A group's coefficients on the term's own columns have covariance σ² `root @ root.T`."""
        return self.bases[index] @ self.triangle(theta, index)

    def axes(self, theta: Floats) -> Floats:
        """Columns that each move θ about far enough to matter, however correlated the effects are.

        They move a column of a term's triangle L along the Cholesky factor of LLᵀ + resolution² I.
        """
        axes = np.zeros((len(theta), len(theta)))
        for k, (index, row, column) in enumerate(self.entries):
            triangle = self.triangle(theta, index)
            padded = np.vstack([triangle.T, self.resolution[k] * np.eye(len(triangle))])
            moved = [self.entries.index((index, below, column)) for below in range(row, len(triangle))]
            axes[moved, k] = np.linalg.qr(padded).R[row, row:]
        return axes

    @cached_property
    def linked(self) -> Integers:
        """A code for each column of Z, shared by those that a chain of rows or groups connects."""
        return connected_components(abs(self.gram) + self._pattern, directed=False)[1].astype(np.intp)

    def crossed_effects(self) -> int:
        """The size of the largest dense block of a factor: linked effects that cross the finest groups."""
        finest = max(self.terms, key=lambda term: term.count)
        crossed = [
            self.positions(i).ravel() for i, term in enumerate(self.terms) if not finest.is_nested_in(term)
        ]
        if not crossed:
            return 0
        return int(np.bincount(self.linked[np.concatenate(crossed)]).max())

    def require_identified(self, q: Floats) -> None:
        """Raise Confounded unless every variance can be estimated beside the fixed columns, q."""
        lengths = self.gram.diagonal()
        left = lengths - np.sum((self.Z.T @ q) ** 2, axis=1)
        for index in range(len(self.terms)):
            places = self.positions(index)
            if np.any(left[places].sum(axis=0) < NEGLIGIBLE * lengths[places].sum(axis=0)):
                raise Confounded((index,), with_fixed=True)
        # V is a combination of I and one matrix Z E Zᵀ for each variance and covariance. These must be
        # linearly independent, which their inner products tr(E ZᵀZ F ZᵀZ) show.
        parts = [(unit + unit.T) @ self.gram for unit in map(self._unit, range(len(self.entries)))]
        traces = np.array([part.trace() for part in parts])
        products = np.array([[a.multiply(b.T).sum() for b in parts] for a in parts])
        products = np.block([[products, traces[:, None]], [traces, self.Z.shape[0]]])
        scale = np.sqrt(np.maximum(np.diag(products), NEGLIGIBLE))
        values, vectors = np.linalg.eigh(products / np.outer(scale, scale))
        involved = np.sum(vectors[:-1, values < NEGLIGIBLE] ** 2, axis=1) > 1e-6
        if involved.any():
            raise Confounded(tuple(dict.fromkeys(self.entries[k][0] for k in np.flatnonzero(involved))))

    def _unit(self, k: int) -> sparse.csc_array:
        """Λ when element k of θ is one, and the others zero."""
        index, row, column = self.entries[k]
        places = self.positions(index)
        shape = (self.size, self.size)
        return sparse.csc_array((np.ones(len(places)), (places[:, row], places[:, column])), shape)


def _basis(term: RandomColumns, row_scale: Floats, index: int) -> Floats:
    """The combinations of a term's columns that are uncorrelated over the rows, with a mean square of one."""
    r = np.asarray(np.linalg.qr(term.columns * row_scale[:, None], mode="r"))
    if len(r) < term.width or dependent_columns(r, column_lengths(r)):
        raise Confounded((index,))
    return np.asarray(np.linalg.inv(r) * np.sqrt(len(row_scale)))
