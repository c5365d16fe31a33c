"""Tests against a simulated null distribution, by the method that suits the design."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.inference import Alternative
from statspec.models import Covariance, Fit, Fitted, NotConverged, Restriction, Sandwich
from statspec.resampling.null_methods import NullMethod, RowUnderDraws, TestMethod, draws_by_row, null_method
from statspec.resampling.repetition import repeated
from statspec.resampling.shuffles import ShuffledColumns
from statspec.resampling.statistic import Statistic, StatisticName
from statspec.resampling.streams import Block, Draws
from statspec.resampling.units import units_of
from statspec.structs import struct

_DRAWS_SHOWN = 5
_TIE = 1e-9
_CELLS_HELD = 2**24  # by the statistics that share one pass over the draws


@struct
class NullTest:
    method: str  # as asked, or wild-cluster or sign-flip in place of freedman-lane
    statistic: StatisticName
    alternative: Alternative  # two-sided whenever several columns are tested
    observed: float
    null_sd: float
    extreme: int
    p_value: float
    p_value_doubled: float | None  # for the shuffles
    singular: int  # counted as extreme, and left out of `null` and `null_sd`
    null: Floats
    example: RowUnderDraws | None

    def in_rows(self, rows: Integers) -> "NullTest":
        """For the fit whose `rows` were the ones tested."""
        return replace(self, example=self.example and self.example.in_rows(rows))


def null_tests(
    fit: Fit,
    restrictions: Sequence[Restriction],
    draws: Draws,
    method: TestMethod = "freedman-lane",
    alternative: Alternative = "two-sided",
    clusters: Integers | None = None,
    *,
    predictors: Sequence[ShuffledColumns | None] | None = None,
) -> list[NullTest | None]:
    """Test each restriction on the same draws. A shuffle needs least squares and no clusters.

    There is no result where the observed statistic is undefined, or rests on a row of leverage 1.
    `predictors` says, for `shuffle`, what moves for each restriction. Raises TooManyObservations.
    """
    if fit.perfect:
        return [None] * len(restrictions)
    if fit.frequency is not None and clusters is None and (draws.rng == "r" or not draws_by_row(fit, method)):
        single, rows = repeated(fit)
        moved = [each and each.taken(rows) for each in predictors or ()]
        tests = null_tests(single, restrictions, draws, method, alternative, predictors=moved)
        return [test and test.in_rows(rows) for test in tests]
    chosen = null_method(fit, method, units_of(fit.row_count, clusters, fit.frequency))
    robust = Sandwich(fit, "HC3") if method in ("freedman-lane", "wild") else None
    return null_tests_by(chosen, fit, restrictions, draws, alternative, robust, predictors)


def null_tests_by(
    chosen: NullMethod,
    fit: Fitted,
    restrictions: Sequence[Restriction],
    draws: Draws,
    alternative: Alternative,
    robust: Covariance | None = None,
    predictors: Sequence[ShuffledColumns | None] | None = None,
) -> list[NullTest | None]:
    """For a fit of any kind. A restriction must be estimable under `robust`."""
    results: list[NullTest | None] = [None] * len(restrictions)

    def statistics() -> Iterator[tuple[int, Statistic]]:
        for i, restriction in enumerate(restrictions):
            if robust is None or robust.estimable(restriction.matrix):
                with suppress(NotConverged):
                    statistic = chosen.statistic(restriction, predictors[i] if predictors else None)
                    if not np.isnan(statistic.observed):
                        yield i, statistic

    waiting = statistics()
    while group := dict(islice(waiting, max(1, _CELLS_HELD // (len(fit.y) * fit.p)))):
        nulls, first_draws = _simulate(chosen, list(group.values()), draws)
        for (i, statistic), null in zip(group.items(), nulls, strict=True):
            side = alternative if restrictions[i].df == 1 else "two-sided"
            example = chosen.scheme.first_row(statistic.values, first_draws)
            results[i] = _judge(chosen.name, statistic, null, side, example)
    return results


def _simulate(
    method: NullMethod, statistics: Sequence[Statistic], draws: Draws
) -> tuple[Floats, list[float]]:
    """Each statistic in every replicate, and what the first few replicates drew for the first unit."""
    nulls = np.empty((len(statistics), draws.reps))

    def work(block: Block) -> list[float]:
        drawn = method.scheme.draw(block)
        for null, statistic in zip(nulls, statistics, strict=True):
            null[block.span] = statistic.under(drawn)
        return list(drawn[: max(0, _DRAWS_SHOWN - block.span.start), 0])

    blocks = draws.in_blocks("permutation", method.block_size, work)
    return nulls, [first for firsts in blocks for first in firsts]


def _judge(
    method: str,
    statistic: Statistic,
    replicates: Floats,
    alternative: Alternative,
    example: RowUnderDraws | None,
) -> NullTest:
    observed, reps = statistic.observed, len(replicates)
    tie = _TIE * (abs(observed) + statistic.unit)
    null = replicates[~np.isnan(replicates)]
    milder = {
        "less": null > observed + tie,
        "greater": null < observed - tie,
        "two-sided": np.abs(null) < abs(observed) - tie,
    }
    extreme = {side: reps - int(np.count_nonzero(flags)) for side, flags in milder.items()}
    doubled = min(1.0, 2 * min(extreme["less"], extreme["greater"]) / reps)
    return NullTest(
        method=method,
        statistic=statistic.name,
        alternative=alternative,
        observed=observed,
        null_sd=float(null.std(ddof=1)) if len(null) > 1 else np.nan,
        extreme=extreme[alternative],
        p_value=(extreme[alternative] + 1) / (reps + 1),
        p_value_doubled=doubled if "shuffle" in method else None,
        singular=reps - len(null),
        null=null,
        example=example,
    )
