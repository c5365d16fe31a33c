"""The bootstrap: replicates of the coefficients, and the intervals read off them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.inference import Intervals, keyed_intervals
from statspec.models import Fit, Fitted
from statspec.models.algebra import column_lengths
from statspec.resampling.intervals import IntervalKind, IntervalRule, interval_rule
from statspec.resampling.own_effects import without_own_effects
from statspec.resampling.repetition import repeated
from statspec.resampling.schemes import (
    Cases,
    FixedDesign,
    Resample,
    Scheme,
    drawn_residuals,
    wild,
)
from statspec.resampling.streams import Block, Draws
from statspec.resampling.units import units_of
from statspec.structs import struct
from statspec.ties import TIE

BootstrapMethod = Literal["cases", "residuals", "wild"]

_REPLICATES_SHOWN = 3  # at each end


@dataclass(frozen=True)
class BootstrapEstimate:
    mean: float
    std_error: float
    ci: Intervals


@struct
class Replicate:
    number: int  # from 1, counting those discarded
    coef: Floats


@struct
class Bootstrap:
    """`estimates` and the rows of `replicates` (each `used` long) follow `indices`."""

    indices: Sequence[int]  # those asked for, but for any that belong to one cluster
    reps: int
    used: int
    estimates: tuple[BootstrapEstimate, ...]
    replicates: Floats
    ends: tuple[Replicate, ...]  # the first and last few that were used
    first_resample: Resample
    last_resample: Resample

    def in_rows(self, rows: Integers) -> "Bootstrap":
        """For the fit whose `rows` were the ones resampled."""
        first, last = (
            replace(each, rows=rows[each.rows]) for each in (self.first_resample, self.last_resample)
        )
        return replace(self, first_resample=first, last_resample=last)


@struct
class _Batch:
    shifts: Floats  # of the asked coefficients from their estimates, in the replicates used
    std_errors: Floats  # likewise, but with no columns unless the interval is studentized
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
    """Bootstrap the coefficients at `indices`. The method must suit the family and the clusters.

    Raises TooManyObservations.
    """
    if fit.frequency is not None and clusters is None and (method == "residuals" or draws.rng == "r"):
        single, rows = repeated(fit)
        return bootstrap(single, indices, draws, method, interval, levels).in_rows(rows)
    if method == "cases":
        smaller, shared = without_own_effects(fit, clusters)
        if smaller is not fit and (kept := [index for index in indices if index in shared]):
            drawn = bootstrap(smaller, [*map(shared.index, kept)], draws, method, interval, levels, clusters)
            ends = tuple(Replicate(end.number, np.full(fit.p, np.nan)) for end in drawn.ends)
            for end, own in zip(ends, drawn.ends, strict=True):
                end.coef[shared] = own.coef
            return replace(drawn, indices=kept, ends=ends)
    units, studentized = units_of(fit.row_count, clusters, fit.frequency), interval == "studentized"
    scheme: Scheme
    if method == "cases":
        scheme = Cases(fit, units, studentized)
    else:
        scheme = wild(fit, units) if method == "wild" else FixedDesign(fit, units, drawn_residuals(fit))
    rule = partial(interval_rule, fit, clusters, interval)
    return bootstrap_by(scheme, rule, fit, indices, draws, levels, studentized)


def bootstrap_by(
    scheme: Scheme,
    rule: Callable[[Floats], IntervalRule],
    fit: Fitted,
    indices: Sequence[int],
    draws: Draws,
    levels: Sequence[float],
    studentized: bool = False,
) -> Bootstrap:
    """For a fit of any kind. `rule` is given the shares of the replicates that lie below the limits."""
    chosen = np.array(indices, dtype=np.intp)
    batch = _replicate(scheme, fit, chosen, draws, studentized)
    used = batch.shifts.shape[1]
    shares = np.array([[(1 - level) / 2, (1 + level) / 2] for level in levels])
    limits, moments = np.full((len(chosen), *shares.shape), np.nan), np.full((len(chosen), 2), np.nan)
    if used > 1:
        limits_of = rule(shares)
        for i, (index, shifts) in enumerate(zip(indices, batch.shifts, strict=True)):
            limits[i] = fit.coef[index] + limits_of(index, shifts, batch.std_errors[i])
            spread = frequencies.standard_deviation(shifts, None)
            # With a few distinct responses a limit can be exactly zero, and rounding must not give it a sign.
            limits[i][np.abs(limits[i]) <= TIE * spread] = 0
            moments[i] = fit.coef[index] + shifts.mean(), spread
    estimates = tuple(
        BootstrapEstimate(mean, std_error, ci)
        for (mean, std_error), ci in zip(moments.tolist(), keyed_intervals(levels, limits), strict=True)
    )
    replicates = np.add(batch.shifts, fit.coef[chosen, None], out=batch.shifts)
    first, last = batch.resamples[0], batch.resamples[-1]
    return Bootstrap(indices, draws.reps, used, estimates, replicates, tuple(batch.ends), first, last)


def _replicate(scheme: Scheme, fit: Fitted, chosen: Integers, draws: Draws, studentized: bool) -> _Batch:
    lengths = column_lengths(fit.r_inverse.T)
    directions = fit.r_inverse / lengths[:, None]

    def work(block: Block) -> _Batch:
        refits = scheme.refit(block)
        used = np.flatnonzero(~np.isnan(refits.moves[:, 0]))
        # All coefficients are computed, since a product's rounding depends on its shape.
        shifts = fit.r_inverse @ refits.moves.T
        std_errors = np.empty((len(chosen), 0))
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
        std_errors[:, place] = batch.std_errors
        ends += batch.ends
        del ends[_REPLICATES_SHOWN:-_REPLICATES_SHOWN]
        resamples += batch.resamples
    return _Batch(shifts[:, :used], std_errors[:, :used], ends, resamples)


def _ends(count: int) -> list[int]:
    return [*range(count)[:_REPLICATES_SHOWN], *range(_REPLICATES_SHOWN, count)[-_REPLICATES_SHOWN:]]
