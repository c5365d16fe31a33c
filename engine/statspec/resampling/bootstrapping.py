"""The bootstrap: replicates of the coefficients, and the intervals read off them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from statspec.arrays import Floats, Integers
from statspec.inference import Interval, Intervals, level_name
from statspec.models import Fit, clustered, sandwich
from statspec.models.algebra import column_lengths
from statspec.resampling.jackknife import accelerations
from statspec.resampling.schemes import Cases, FixedDesign, Resample, drawn_residuals, flipped_residuals
from statspec.resampling.streams import Block, Draws
from statspec.resampling.suitability import check_method
from statspec.resampling.units import Units, units_of

BootstrapMethod = Literal["cases", "residuals", "wild"]
IntervalKind = Literal["percentile", "basic", "bca", "studentized"]

_REPLICATES_SHOWN = 3  # at each end
_ROUNDING = 1e-8  # of a coefficient's standard error


@dataclass(frozen=True)
class BootstrapEstimate:
    mean: float
    std_error: float
    ci: Intervals


@dataclass(frozen=True, eq=False)
class Replicate:
    number: int  # from 1, counting those discarded
    coef: Floats


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """`estimates` and the rows of `replicates` (each `used` long) follow the indices asked for."""

    reps: int
    used: int
    estimates: tuple[BootstrapEstimate, ...]
    replicates: Floats
    ends: tuple[Replicate, ...]  # the first and last few that were used
    first_resample: Resample
    last_resample: Resample


@dataclass(frozen=True, eq=False)
class _Batch:
    shifts: Floats  # of the asked coefficients from their estimates, in the replicates used
    std_errors: Floats | None
    ends: list[Replicate]
    resamples: list[Resample]


def bootstrap(
    fit: Fit,
    indices: Sequence[int],
    draws: Draws,
    method: BootstrapMethod,
    interval: IntervalKind,
    levels: Sequence[float],
    clusters: Integers | None = None,
) -> Bootstrap:
    """Bootstrap the coefficients at `indices`. Raises Unsuitable."""
    check_method(method, fit, clusters is not None)
    units, chosen = units_of(fit.n, clusters), np.array(indices, dtype=np.intp)
    batch = _replicate(fit, units, chosen, draws, method, interval == "studentized")
    shares = np.array([[(1 - level) / 2, (1 + level) / 2] for level in levels])
    limits = [np.full(shares.shape, np.nan)] * len(chosen)
    if (used := batch.shifts.shape[1]) < 2:
        pass
    elif batch.std_errors is not None:
        covariance = sandwich(fit, "HC1") if clusters is None else clustered(fit, clusters)
        observed = covariance.std_errors(np.eye(fit.p))[chosen]
        limits = [
            _studentized(*row, shares) for row in zip(batch.shifts, batch.std_errors, observed, strict=True)
        ]
    elif interval == "bca":
        acceleration = accelerations(fit, units)
        limits = [_bca(row, acceleration(j), shares) for j, row in zip(indices, batch.shifts, strict=True)]
    elif interval == "basic":
        limits = [-np.quantile(row, 1 - shares) for row in batch.shifts]
    else:
        limits = [np.quantile(row, shares) for row in batch.shifts]
    estimates = tuple(
        _summary(*row, levels) for row in zip(fit.coef[chosen], batch.shifts, limits, strict=True)
    )
    replicates = np.add(batch.shifts, fit.coef[chosen, None], out=batch.shifts)
    first, last = batch.resamples[0], batch.resamples[-1]
    return Bootstrap(draws.reps, used, estimates, replicates, tuple(batch.ends), first, last)


def _replicate(
    fit: Fit, units: Units, chosen: Integers, draws: Draws, method: BootstrapMethod, studentized: bool
) -> _Batch:
    scheme: Cases | FixedDesign
    if method == "cases":
        scheme = Cases(fit, units, studentized)
    else:
        scheme = FixedDesign(
            fit, units, flipped_residuals(fit, units) if method == "wild" else drawn_residuals(fit)
        )
    lengths = column_lengths(fit.r_inverse.T)
    directions = fit.r_inverse / lengths[:, None]

    def work(block: Block) -> _Batch:
        refits = scheme.refit(block)
        used = np.flatnonzero(~np.isnan(refits.moves[:, 0]))
        # All coefficients are computed, since a product's rounding depends on its shape.
        shifts = fit.r_inverse @ refits.moves.T
        std_errors = None
        if studentized:
            variances = np.reshape(list(refits.variances(directions, chosen)), (len(chosen), block.reps))
            std_errors = lengths[chosen, None] * np.sqrt(variances[:, used])
        start = block.span.start
        ends = [Replicate(start + int(i) + 1, fit.coef + shifts[:, i]) for i in used[_ends(len(used))]]
        shown = sorted({0, draws.reps - 1}.intersection({start, block.span.stop - 1}))
        resamples = [refits.resample(replicate - start) for replicate in shown]
        return _Batch(shifts[chosen].take(used, axis=1), std_errors, ends, resamples)

    shifts = np.empty((len(chosen), draws.reps))
    std_errors = np.empty((len(chosen), draws.reps * studentized))
    ends: list[Replicate] = []
    resamples: list[Resample] = []
    used = 0
    for batch in draws.in_blocks("bootstrap", scheme.block_size, work):
        place = slice(used, used := used + batch.shifts.shape[1])
        shifts[:, place] = batch.shifts
        if batch.std_errors is not None:
            std_errors[:, place] = batch.std_errors
        ends += batch.ends
        del ends[_REPLICATES_SHOWN:-_REPLICATES_SHOWN]
        resamples += batch.resamples
    return _Batch(shifts[:, :used], std_errors[:, :used] if studentized else None, ends, resamples)


def _ends(count: int) -> list[int]:
    return [*range(count)[:_REPLICATES_SHOWN], *range(_REPLICATES_SHOWN, count)[-_REPLICATES_SHOWN:]]


def _bca(shifts: Floats, acceleration: float, shares: Floats) -> Floats:
    """Percentiles moved for bias and skew. A replicate that ties with the estimate counts half below it."""
    tie = _ROUNDING * shifts.std()
    bias = special.ndtri((np.mean(shifts < -tie) + np.mean(shifts <= tie)) / 2)
    if np.isinf(bias):
        return np.full(shares.shape, np.nan)
    z = bias + special.ndtri(shares)
    # Past the formula's pole, the share has already reached 0 or 1.
    moved: Floats = special.ndtr(bias + z / np.maximum(1 - acceleration * z, _ROUNDING))
    return np.quantile(shifts, moved)


def _studentized(shifts: Floats, std_errors: Floats, observed: float, shares: Floats) -> Floats:
    """A replicate whose standard error is zero within rounding has no t statistic."""
    defined = std_errors > _ROUNDING * observed
    if defined.sum() < 2:
        return np.full(shares.shape, np.nan)
    return -observed * np.quantile(shifts[defined] / std_errors[defined], 1 - shares)


def _summary(estimate: float, shifts: Floats, limits: Floats, levels: Sequence[float]) -> BootstrapEstimate:
    ci = {
        level_name(level): Interval(*(estimate + pair).tolist())
        for level, pair in zip(levels, limits, strict=True)
    }
    if len(shifts) < 2:
        return BootstrapEstimate(np.nan, np.nan, ci)
    return BootstrapEstimate(float(estimate + shifts.mean()), float(shifts.std(ddof=1)), ci)
