"""Least squares on any subset of the columns, from one factorization of the rows.

With [X y] = QR, every such fit is the same on R as on the data. A change of one block then updates the
pseudo-inverse and the residuals by one projection (Greville 1960), with no cross-product to lose digits.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from statspec.arrays import Floats
from statspec.models import Aliased
from statspec.models.algebra import RANK_TOLERANCE, column_lengths, dependent_columns, row_blocks
from statspec.parallel import in_order
from statspec.selection.search import Columns
from statspec.structs import struct

ALIASED = 100 * RANK_TOLERANCE  # of a column's length; what passes this is sure to be fitted
EXACT = 1e-24  # of y's sum of squares. Below it all fits are equally perfect, and the smallest wins.


@struct
class LeastSquares:
    r: Floats  # with y last, and X's columns scaled to length 1
    # For a column in the model, its row of the pseudo-inverse, which is at right angles to the model's other
    # columns. For any other, and for y, its residual. Either is the direction that a change gains or loses.
    directions: Floats
    columns: frozenset[int]
    most_columns: int

    @property
    def deviance(self) -> float:
        return float(self._floored(self.directions[:, -1] @ self.directions[:, -1]))

    def deviances(self, blocks: Sequence[Columns]) -> list[float]:
        found = np.empty(len(blocks))
        for width in {len(block) for block in blocks}:
            places = [place for place, block in enumerate(blocks) if len(block) == width]
            found[places] = self._deviances([blocks[place] for place in places])
        return list(found.tolist())

    def _deviances(self, blocks: list[Columns]) -> Floats:
        """For blocks of one width, all at once."""
        present = np.array([block[0] in self.columns for block in blocks])
        axes, triangles = np.linalg.qr(self.directions.T[np.array(blocks)].mT)
        residual = self.directions[:, -1]
        moves = np.where(present[:, None], self.r[:, -1] @ axes, -residual @ axes)
        after = residual + np.vecdot(axes, moves[:, None])
        independent = np.abs(np.diagonal(triangles, axis1=1, axis2=2)).min(axis=1) > ALIASED
        addable = independent & (len(self.columns) + len(blocks[0]) <= self.most_columns)
        return np.where(present | addable, self._floored(np.vecdot(after, after)), np.nan)

    def _floored(self, squares: Floats) -> Floats:
        floored: Floats = np.maximum(squares, EXACT * (self.r[:, -1] @ self.r[:, -1]))
        return floored

    def changed(self, block: Columns) -> Self:
        axes, triangle = np.linalg.qr(self.directions[:, block])
        inside = np.zeros(self.r.shape[1], bool)
        inside[list(self.columns)] = True
        along = axes.T @ self.directions
        if block[0] in self.columns:
            whole = axes.T @ self.r
            directions = self.directions + axes @ np.where(inside, -along, whole)
            directions[:, block] = axes @ whole[:, block]
        else:
            inverse = np.linalg.inv(triangle).T
            overlap = inverse @ (self.r[:, block].T @ self.directions)
            directions = self.directions - axes @ np.where(inside, overlap, along)
            directions[:, block] = axes @ inverse
        return replace(self, directions=directions, columns=self.columns.symmetric_difference(block))


def least_squares_submodel(
    X: Floats,
    y: Floats,
    columns: Columns,
    *,
    intercept: bool,
    weights: Floats | None = None,
    n: int | None = None,
) -> LeastSquares:
    """The fit on `columns`, which raises Aliased. The rest of X may be aliased, or wider than tall.

    `n` counts the observations, where the weights hold frequencies.
    """
    means = np.r_[0, X[:, 1:].mean(axis=0), y.mean()] if intercept else np.zeros(X.shape[1] + 1)

    def factor(rows: slice) -> Floats:
        block = np.column_stack([X[rows], y[rows]]) - means
        return _triangle(block if weights is None else block * np.sqrt(weights[rows, None]))

    r = _triangle(np.vstack(list(in_order(factor, row_blocks(*X.shape)))))
    lengths = np.hypot(column_lengths(r), r[0, 0] * means)[:-1]  # before centring
    r[:, :-1] /= np.where(lengths > 0, lengths, 1.0)
    if len(columns) > len(y):
        raise Aliased(columns)
    if aliased := dependent_columns(_triangle(r[:, columns]), np.ones(len(columns))):
        raise Aliased(tuple(columns[place] for place in aliased))
    empty = LeastSquares(r, r, frozenset(), min(len(y), (n or len(y)) - 1))
    return empty.changed(columns) if columns else empty


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))
