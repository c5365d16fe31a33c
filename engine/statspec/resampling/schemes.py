"""The ways to draw a bootstrap sample, each refitting a whole block of them by matrix products."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models import Fit
from statspec.models.batched import solve_each, weighted_grams
from statspec.resampling.least_squares import least_squares_moves
from statspec.resampling.newton import derivatives, means, newton_moves
from statspec.resampling.sizes import block_size, counts_block_size
from statspec.resampling.streams import FIRST_FEW, Block
from statspec.resampling.units import Observations, Units
from statspec.structs import struct


@struct
class Resample:
    """The first few rows of a bootstrap sample, as positions in the fit, and their responses there."""

    rows: Integers
    response: Floats


@struct
class Refits:
    """A block of refits. Work that is seldom wanted waits behind the functions."""

    moves: Floats  # each estimate less the fit's, in the q basis: reps × p, NaN where discarded
    resample: Callable[[int], Resample]
    # HC1, along the chosen rows of the directions, if the scheme can be studentized.
    variances: Callable[[Floats, Integers], Iterator[Floats]] = lambda directions, chosen: iter(())


class Scheme(Protocol):
    block_size: int

    def refit(self, block: Block) -> Refits: ...


class Cases:
    """Draws units with replacement. A resample is a vector of counts, which weight the rows."""

    def __init__(self, fit: Fit, units: Units, studentized: bool) -> None:
        self.fit, self.units = fit, units
        holds_floats = studentized or not fit.family.is_linear or fit.frequency is not None
        self.block_size = (block_size if holds_floats else counts_block_size)(fit.row_count, fit.p)

    def refit(self, block: Block) -> Refits:
        fit, units = self.fit, self.units
        resamples = units.resamples(block)
        counts = units.multipliers(resamples.counts)
        moves = (least_squares_moves if fit.family.is_linear else newton_moves)(fit, counts)

        def resample(replicate: int) -> Resample:
            rows = units.rows_of(resamples.first_drawn(replicate))[:FIRST_FEW].copy()
            return Resample(rows, fit.y[rows])

        def variances(directions: Floats, chosen: Integers) -> Iterator[Floats]:
            if fit.family.is_linear:
                residuals, information = fit.residuals - moves @ fit.q.T, weighted_grams([fit.q], counts)
            else:
                residuals = fit.family.score(fit.y, means(fit, moves)) * (fit.prior_weights / fit.row_scale)
                _, information = derivatives(fit, counts, moves)
            solved = solve_each(information, directions[..., None])
            repeats = resamples.counts / np.square(units.repeats)
            correction = units.correction(counts @ fit.counts, fit.p)
            for j in chosen:
                scores = units.totals(solved[j].T @ fit.q.T * residuals)
                yield correction * np.einsum("ru,ru,ru->r", repeats, scores, scores)

        return Refits(moves, resample, variances)


class FixedDesign:
    """Keeps the predictors, and adds new errors (scaled by √w) to the fitted values.

    In a count table an error is the mean of a row's, which are all of the size `sizes` and differ in sign.
    """

    def __init__(
        self, fit: Fit, units: Units, errors: Callable[[Block], Floats], sizes: Floats | None = None
    ) -> None:
        self.fit, self.units, self.errors, self.sizes = fit, units, errors, sizes
        self.block_size = block_size(fit.row_count, fit.p)

    def refit(self, block: Block) -> Refits:
        fit, units, errors = self.fit, self.units, self.errors(block)
        moves = errors @ fit.q
        single = errors if self.sizes is None else np.copysign(self.sizes, errors)

        def resample(replicate: int) -> Resample:
            rows = np.arange(min(fit.row_count, FIRST_FEW))
            return Resample(rows, fit.fitted[rows] + single[replicate, rows] / fit.row_scale[rows])

        def variances(directions: Floats, chosen: Integers) -> Iterator[Floats]:
            residuals = errors - moves @ fit.q.T
            within = None if self.sizes is None else single**2 - errors**2
            for j in chosen:
                column = fit.q @ directions[j] / np.sqrt(units.repeats)
                scores = units.totals(residuals * column)
                squares = np.vecdot(scores, scores) + (0 if within is None else within @ column**2)
                yield units.correction(fit.n, fit.p) * squares

        return Refits(moves, resample, variances)


def drawn_residuals(fit: Fit) -> Callable[[Block], Floats]:
    """Draws from the centred e/√(1 − h). A row of leverage 1 has none to give."""
    pool = (fit.residuals / np.sqrt(one_minus_leverage(fit)))[~fit.unit_leverage]
    pool -= pool.mean()
    return lambda block: pool.take(block.choices(fit.n, len(pool)))


def wild(fit: Fit, units: Units) -> FixedDesign:
    inflated = fit.residuals / one_minus_leverage(fit)
    sizes = inflated if isinstance(units, Observations) else None
    return FixedDesign(fit, units, lambda block: units.spread(units.signs(block)) * inflated, sizes)


def one_minus_leverage(fit: Fit) -> Floats:
    """1 − h, but infinite at leverage 1, so that dividing by it leaves such a row out."""
    return np.where(fit.unit_leverage, np.inf, 1 - fit.leverage)
