"""Tests against a simulated null distribution, by the method that suits the design."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from statspec.arrays import Floats, Integers
from statspec.inference import Alternative
from statspec.models import Fit, NotConverged, Restriction, sandwich
from statspec.resampling.freedman_lane import freedman_lane
from statspec.resampling.shuffles import Predictor, shuffled_predictor, shuffled_response
from statspec.resampling.sign_flip import sign_flip
from statspec.resampling.sizes import block_size
from statspec.resampling.statistic import Statistic, StatisticName
from statspec.resampling.streams import Block, Draws
from statspec.resampling.suitability import check_method
from statspec.resampling.units import Clusters, Units, units_of
from statspec.resampling.wild_cluster import cluster_multipliers, wild_cluster

TestMethod = Literal["freedman-lane", "shuffle", "shuffle-response"]

_DRAWS_SHOWN = 5
_TIE = 1e-9
_CELLS_HELD = 2**24  # by the statistics that share one pass over the draws


@dataclass(frozen=True, eq=False)
class RowUnderDraws:
    """One row in the first few replicates. Rows are positions in the fit.

    The value is the null model's residual (scaled by √w), or the shuffled response or column.
    """

    row: int
    before: float
    after: Floats
    donors: Integers | None  # whose value it got; None if its own was flipped


@dataclass(frozen=True, eq=False)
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
    example: RowUnderDraws


@dataclass(frozen=True, eq=False)
class _Method:
    name: str
    block_size: int
    draw: Callable[[Block], NDArray[Any]]
    statistic: Callable[[Restriction, Predictor | None], Statistic]
    permuted: Integers | None  # the rows that change places; None if units are flipped


def null_tests(
    fit: Fit,
    restrictions: Sequence[Restriction],
    draws: Draws,
    method: TestMethod = "freedman-lane",
    alternative: Alternative = "two-sided",
    clusters: Integers | None = None,
    *,
    predictors: Sequence[Predictor | None] | None = None,
    step: str = "permutation",
) -> list[NullTest | None]:
    """Test each restriction on the same draws, from the stream of `step`. Raises Unsuitable.

    There is no result where the observed statistic is undefined, or rests on a row of leverage 1.
    `predictors` says, for `shuffle`, what moves for each restriction.
    """
    check_method(method, fit, clusters is not None)
    if fit.perfect:
        return [None] * len(restrictions)
    units = units_of(fit.n, clusters)
    chosen = _choose(fit, method, units)
    needs_variance = None if "shuffle" in method else sandwich(fit, "HC0")
    results: list[NullTest | None] = [None] * len(restrictions)

    def statistics() -> Iterator[tuple[int, Statistic]]:
        for i, restriction in enumerate(restrictions):
            if needs_variance is None or needs_variance.estimable(restriction.matrix):
                with suppress(NotConverged):
                    statistic = chosen.statistic(restriction, predictors[i] if predictors else None)
                    if not np.isnan(statistic.observed):
                        yield i, statistic

    waiting = statistics()
    while group := dict(islice(waiting, max(1, _CELLS_HELD // (fit.n * fit.p)))):
        nulls, first_draws = _simulate(chosen, list(group.values()), draws, step)
        for (i, statistic), null in zip(group.items(), nulls, strict=True):
            side = alternative if restrictions[i].df == 1 else "two-sided"
            example = _example(statistic.values, first_draws, chosen.permuted, units)
            results[i] = _judge(chosen.name, statistic, null, side, example)
    return results


def _choose(fit: Fit, method: TestMethod, units: Units) -> _Method:
    size = block_size(fit.n, fit.p)
    if fit.family.is_glm:
        return _Method(
            "sign-flip",
            size,
            lambda block: block.signs(units.count),
            lambda r, _: sign_flip(fit, r, units),
            None,
        )
    if isinstance(units, Clusters):
        return _Method(
            "wild-cluster",
            block_size(units.count, fit.p),
            lambda block: cluster_multipliers(block, units.count),
            lambda r, _: wild_cluster(fit, r, units),
            None,
        )
    rows = np.flatnonzero(~fit.unit_leverage) if method == "freedman-lane" else np.arange(fit.n)
    residual_test = freedman_lane(fit, rows)
    statistics: dict[str, Callable[[Restriction, Predictor | None], Statistic]] = {
        "freedman-lane": lambda r, _: residual_test(r),
        "shuffle": lambda r, predictor: shuffled_predictor(fit, r, predictor),
        "shuffle-response": lambda r, _: shuffled_response(fit, r),
    }
    return _Method(method, size, lambda block: block.permutations(len(rows)), statistics[method], rows)


def _simulate(
    method: _Method, statistics: Sequence[Statistic], draws: Draws, step: str
) -> tuple[Floats, NDArray[Any]]:
    """Each statistic in every replicate, and what the first few replicates drew for the first unit."""
    nulls = np.empty((len(statistics), draws.reps))
    first_draws: list[float] = []

    def work(block: Block) -> NDArray[Any]:
        drawn = method.draw(block)
        for null, statistic in zip(nulls, statistics, strict=True):
            null[block.span] = statistic.under(drawn)
        return drawn[:_DRAWS_SHOWN, 0].copy()

    for drawn in draws.in_blocks(step, method.block_size, work):
        first_draws = [*first_draws, *drawn][:_DRAWS_SHOWN]
    return nulls, np.array(first_draws)


def _example(values: Floats, drawn: NDArray[Any], permuted: Integers | None, units: Units) -> RowUnderDraws:
    if permuted is not None:
        return RowUnderDraws(int(permuted[0]), float(values[0]), values[drawn], permuted[drawn])
    row = int(units.rows_of(np.array([0]))[0])
    return RowUnderDraws(row, float(values[row]), values[row] * drawn, None)


def _judge(
    method: str, statistic: Statistic, replicates: Floats, alternative: Alternative, example: RowUnderDraws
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
