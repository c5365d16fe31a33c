"""The rows that stand out or move the fit."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec import diagnostics, frequencies
from statspec.arrays import Flags, Floats, Integers
from statspec.diagnostics import Influence
from statspec.inference import t_p_value
from statspec.spec import InfluenceOptions
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.conditions import deletion
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED

RARE = 0.05
TOO_MANY = 3  # times the outliers expected
HEAVY = 1.0  # a Cook's distance
FIRST_ROWS, MOST_FLAGGED = 6, 15


@struct
class Row:
    row: int
    id: str | None
    observed: float
    fitted: float
    residual: float
    leverage: float
    sigma: float | None  # with the row left out; a GLM has none
    cooks_distance: float
    std_residual: float
    flags: list[str]
    frequency: int  # each measure is that of one of these observations


@struct
class InfluenceResult:
    thresholds: dict[str, float]
    max_cooks_distance: float
    max_abs_std_residual: float
    influential_rows: list[int]
    high_leverage_rows: list[int]
    outlier_rows: list[int]
    outlier_count: int  # of observations
    expected_outliers: float  # among as many normal residuals
    far_outlier: bool  # further out than as many normal residuals would plausibly go
    most_influential: Row | None
    flagged_count: int
    flagged: list[Row]  # the most notable
    first_rows: list[Row]
    outlier_test: deletion.OutlierTest | None
    dffits: deletion.Changes | None
    dfbetas: dict[str, deletion.Changes] | None
    flagged_by_influence: list[Row] = field(metadata=UNSTORED)
    measures: Influence = field(metadata=UNSTORED)
    flags: dict[str, Flags] = field(metadata=UNSTORED)


def run(task: Task, options: InfluenceOptions) -> InfluenceResult:
    model, fit = task.model, task.model.qr
    measures = diagnostics.influence(fit)
    thresholds = {
        "cooks_distance": options.cooks_distance,
        "leverage": options.leverage or 2 * fit.p / fit.n,
        "std_residual": options.std_residual,
    }
    flags = {name: np.abs(getattr(measures, name)) > just_above(limit) for name, limit in thresholds.items()}
    flagged = np.flatnonzero(np.logical_or.reduce(list(flags.values())))
    notable = flagged[largest_first(measures.cooks_distance[flagged], unit=1 / fit.n)[:MOST_FLAGGED]]
    largest, furthest = _largest(measures.cooks_distance), _largest(np.abs(measures.std_residual))

    def rows(positions: Integers) -> list[Row]:
        return _rows(model, measures, flags, positions)

    return InfluenceResult(
        thresholds=thresholds,
        max_cooks_distance=largest,
        max_abs_std_residual=furthest,
        influential_rows=model.row_numbers[flags["cooks_distance"]].tolist(),
        high_leverage_rows=model.row_numbers[flags["leverage"]].tolist(),
        outlier_rows=model.row_numbers[flags["std_residual"]].tolist(),
        outlier_count=frequencies.count_where(flags["std_residual"], fit.frequency),
        expected_outliers=expected_beyond(options.std_residual, fit.n),
        far_outlier=expected_beyond(furthest, fit.n) < RARE,
        most_influential=next(
            iter(rows(np.flatnonzero(just_above(1) * measures.cooks_distance >= largest)[:1])), None
        ),
        flagged_count=len(flagged),
        flagged=rows(np.sort(notable)),
        first_rows=rows(np.arange(min(fit.row_count, FIRST_ROWS))),
        outlier_test=deletion.outlier_test(task),
        dffits=deletion.dffits(model, options) if task.computes("influence", "dffits") else None,
        dfbetas=deletion.dfbetas(model, options) if task.computes("influence", "dfbetas") else None,
        flagged_by_influence=rows(notable),
        measures=measures,
        flags=flags,
    )


def doubts(task: Task, result: InfluenceResult) -> Iterator[Doubt]:
    # Overdispersion multiplies every Cook's distance, and the spec's threshold may be a low one.
    overdispersion, outliers = task.model.methods.overdispersion, result.outlier_rows
    heavy = result.max_cooks_distance > HEAVY * (overdispersion or 1)
    if result.influential_rows and (heavy or not overdispersion):
        values = {"heavy": heavy, "row": result.most_influential, "rows": result.influential_rows}
        yield Doubt("influential_rows", values)
    elif (
        outliers
        and not overdispersion
        and (result.far_outlier or result.outlier_count > TOO_MANY * result.expected_outliers)
    ):
        yield Doubt("outliers", {"rows": outliers, "furthest": result.max_abs_std_residual})
    elif (test := result.outlier_test) and test.conclusion == "reject" and _shows_test(task):
        yield Doubt("outliers", {"rows": [test.row], "furthest": result.max_abs_std_residual})


def _shows_test(task: Task) -> bool:
    return bool(task.steps.influence and task.steps.influence.shows("studentized"))


def expected_beyond(size: float, n: int) -> float:
    return n * float(t_p_value(np.asarray(size), np.inf))


def _largest(values: Floats) -> float:
    return float(np.fmax.reduce(values))


def _rows(model: Model, measures: Influence, flags: dict[str, Flags], positions: Integers) -> list[Row]:
    fit, ids = model.qr, model.ids(positions)
    return [
        Row(
            row=int(model.row_numbers[row]),
            id=ids[index] if ids else None,
            observed=fit.y[row],
            fitted=fit.fitted[row],
            residual=fit.response_residuals[row],
            leverage=measures.leverage[row],
            sigma=None if measures.sigma is None else measures.sigma[row],
            cooks_distance=measures.cooks_distance[row],
            std_residual=measures.std_residual[row],
            flags=[name for name, flagged in flags.items() if flagged[row]],
            frequency=int(fit.counts[row]),
        )
        for index, row in enumerate(positions)
    ]
