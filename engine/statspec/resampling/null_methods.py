"""How a null distribution is simulated for each design: what is drawn, and which statistic is computed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.models import Fit, Restriction
from statspec.resampling import null_residuals
from statspec.resampling.null_residuals import redrawn_residuals
from statspec.resampling.shuffles import ShuffledColumns, shuffled_predictor, shuffled_response
from statspec.resampling.sign_flip import sign_flip
from statspec.resampling.sizes import block_size, orders_block_size
from statspec.resampling.statistic import Statistic
from statspec.resampling.streams import Block
from statspec.resampling.units import Clusters, Observations, Units, units_of
from statspec.resampling.wild_cluster import wild_cluster
from statspec.structs import struct

TestMethod = Literal["freedman-lane", "wild", "shuffle", "shuffle-response"]

_CELL_COST = 4  # of drawing a cell of an exchange, in observations permuted
_MOST_EXCHANGED = 10**9  # NumPy's hypergeometric draws take fewer
_CELLS_AT_ONCE = 2**21


@struct
class RowUnderDraws:
    """One row in the first few replicates. Rows are positions in the fit.

    The value is the null model's residual (scaled by √w), or the shuffled response or column.
    """

    row: int
    before: float
    after: Floats
    donors: Integers | None  # whose value it got; None if its own was flipped

    def in_rows(self, rows: Integers) -> "RowUnderDraws":
        return replace(
            self, row=int(rows[self.row]), donors=None if self.donors is None else rows[self.donors]
        )


@struct
class Permuting:
    rows: Integers

    def draw(self, block: Block) -> Integers:
        return block.permutations(len(self.rows))

    def first_row(self, values: Floats, drawn: list[float]) -> RowUnderDraws:
        places = np.array(drawn, dtype=np.intp)
        return RowUnderDraws(int(self.rows[0]), float(values[0]), values[places], self.rows[places])


@struct
class Exchanging:
    """Permutes the observations of a count table, whose rows are of these sizes."""

    sizes: Integers

    def draw(self, block: Block) -> Floats:
        return block.exchanges(self.sizes) / self.sizes[:, None]

    def first_row(self, values: Floats, drawn: list[float]) -> None:
        return None


@struct
class Flipping:
    units: Units
    rows: Integers | None = None  # the fit's rows that take part, unless all do

    def draw(self, block: Block) -> Floats:
        return self.units.signs(block)

    def first_row(self, values: Floats, drawn: list[float]) -> RowUnderDraws | None:
        if isinstance(self.units, Observations):  # none of which is followed by itself
            return None
        row = int(self.units.rows_of(np.array([0]))[0])
        place = row if self.rows is None else int(self.rows[row])
        return RowUnderDraws(place, float(values[row]), values[row] * np.array(drawn), None)


@struct
class NullMethod:
    name: str
    block_size: int
    scheme: Permuting | Exchanging | Flipping
    statistic: Callable[[Restriction, ShuffledColumns | None], Statistic]


def draws_by_row(fit: Fit, asked: TestMethod) -> bool:
    """Whether a count table can be drawn from by its rows, and more quickly than by its observations."""
    if not fit.family.is_linear or asked == "wild":
        return True
    return asked == "freedman-lane" and _CELL_COST * fit.row_count**2 <= fit.n < _MOST_EXCHANGED


def null_method(fit: Fit, asked: TestMethod, units: Units) -> NullMethod:
    if not fit.family.is_linear:
        size = block_size(fit.row_count, fit.p)
        return NullMethod("sign-flip", size, Flipping(units), lambda r, _: sign_flip(fit, r, units))
    if isinstance(units, Clusters):
        size = block_size(units.count, fit.p)
        return NullMethod("wild-cluster", size, Flipping(units), lambda r, _: wild_cluster(fit, r, units))
    size = orders_block_size(fit.row_count, fit.p)
    rows = np.flatnonzero(~fit.unit_leverage)
    frequency = frequencies.among(fit.frequency, rows)
    if asked == "freedman-lane" and frequency is not None:
        exchanged = redrawn_residuals(fit, rows, null_residuals.exchanged)
        size = min(size, _CELLS_AT_ONCE // len(rows) ** 2 + 1)
        return NullMethod(asked, size, Exchanging(frequency.astype(np.intp)), lambda r, _: exchanged(r))
    if asked == "freedman-lane":
        permuted = redrawn_residuals(fit, rows, null_residuals.permuted)
        return NullMethod(asked, size, Permuting(rows), lambda r, _: permuted(r))
    if asked == "wild":
        flip = null_residuals.flipped if frequency is None else null_residuals.flipped_within_rows
        flipped = redrawn_residuals(fit, rows, flip)
        return NullMethod(
            asked, size, Flipping(units_of(len(rows), None, frequency), rows), lambda r, _: flipped(r)
        )
    every_row = Permuting(np.arange(fit.n))
    if asked == "shuffle":
        return NullMethod(asked, size, every_row, lambda r, moved: shuffled_predictor(fit, r, moved))
    return NullMethod(asked, size, every_row, lambda r, _: shuffled_response(fit, r))
