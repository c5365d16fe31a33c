"""What each row adds to the score and the information, in the units of a fit's moves."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models.algebra import row_blocks
from statspec.models.outcomes.fit import OutcomeFit
from statspec.models.outcomes.likelihood import OutcomeLikelihood
from statspec.parallel import in_order
from statspec.structs import struct

INDISPENSABLE = 1e-8  # the share of some direction's information that is left without a row


@struct
class RowParts:
    """One observation in each of a block of rows has the score Zᵀu and the information ZᵀWZ."""

    rows: slice
    z: Floats  # rows × m × directions
    u: Floats  # rows × m
    w: Floats  # rows × m × m

    @property
    def scores(self) -> Floats:
        scores: Floats = np.einsum("...i,...ij->...j", self.u, self.z)
        return scores

    @property
    def leverage(self) -> Floats:
        """Its share of the information. Over all observations these add up to p."""
        leverage: Floats = np.einsum("rjj->r", self._hat)
        return leverage

    @property
    def deletion_moves(self) -> Floats:
        """How far it pulls the estimate, by one Newton step; NaN if the model cannot do without it.

        (I − ZᵀWZ)⁻¹Zᵀu = Zᵀ(I − WZZᵀ)⁻¹u, which is m × m (Lesaffre and Albert, 1989).
        """
        identity = np.eye(self.u.shape[1])
        rest = identity - self._hat
        lost = self.leverage > 1 - INDISPENSABLE
        lost[lost] = np.linalg.eigvals(rest[lost]).real.min(axis=1) < INDISPENSABLE
        rest[lost] = identity
        moves: Floats = (np.linalg.solve(rest, self.u[..., None]).mT @ self.z)[..., 0, :]
        moves[lost] = np.nan
        return moves

    @cached_property
    def _hat(self) -> Floats:
        return self.w @ (self.z @ self.z.mT)


def by_rows(
    likelihood: OutcomeLikelihood, position: Floats, directions: Floats, work: Callable[[RowParts], Floats]
) -> Iterator[Floats]:
    """`work` on each block of rows, in order, with derivatives along the columns of `directions`."""

    def block(rows: slice) -> Floats:
        return work(
            RowParts(rows, likelihood.gradients(directions, rows), *likelihood.row_terms(position, rows))
        )

    return in_order(block, row_blocks(len(likelihood.y), len(likelihood.places) * directions.shape[1]))


def for_each_row(fit: OutcomeFit, work: Callable[[RowParts], Floats]) -> Floats:
    return np.concatenate(list(by_rows(fit.likelihood, fit.position, fit.axes, work)))


def group_totals(by_row: Floats, frequency: Floats, groups: Integers) -> Floats:
    return np.column_stack([np.bincount(groups, column * frequency) for column in by_row.T]).astype(float)
