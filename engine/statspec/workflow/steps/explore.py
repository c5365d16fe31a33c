"""The variables before any model: summary statistics, distributions and correlations."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import field, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from statspec import frequencies
from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.diagnostics import Smooth
from statspec.diagnostics.shares import Shares, shares
from statspec.models.algebra import summed
from statspec.parallel import in_order
from statspec.problems import InputError, Problems
from statspec.spec import ExploreOptions, datasets
from statspec.structs import struct
from statspec.workflow.column_summary import Counts, Numbers, summarize
from statspec.workflow.context import MOST_PANELS, Context
from statspec.workflow.correlations import Correlations, correlations
from statspec.workflow.interpretation.meaning import name_of
from statspec.workflow.model import Model
from statspec.workflow.plots.view import taken
from statspec.workflow.plotted import Scatter
from statspec.workflow.sample_table import SampleTable
from statspec.workflow.steps.plots import PlotResult, against
from statspec.workflow.storage import UNSTORED
from statspec.workflow.values import Values, predictor_values
from statspec.workflow.weighting import as_observed

MOST_GROUPS, MOST_TABLE_COLUMNS = 50, 12


@struct
class Relationship:
    """A model's response against one of its predictors."""

    model: Model
    predictor: Values
    points: Scatter

    def trend(self) -> Smooth:
        return self.points.line() if self.model.kind.trend == "line" else self.points.smoother_within_range()

    def shares(self) -> Shares:
        model, x = self.model, self.predictor
        counts = np.ones(len(x.values)) if model.frequency is None else model.frequency
        return shares(x.values, bool(x.levels), model.design.y.astype(np.intp), counts)


@struct
class TwoWay:
    """Each is by the row's level, then the column's."""

    n: int
    counts: dict[str, dict[str, int]]
    row_totals: dict[str, int]
    column_totals: dict[str, int]
    row_shares: dict[str, dict[str, float]]
    column_shares: dict[str, dict[str, float]]
    shares: dict[str, dict[str, float]]


@struct
class ExploreResult:
    summary: dict[str, Numbers | Counts]
    by: str | None
    groups: dict[str, dict[str, Numbers | Counts]]
    correlations: dict[str, dict[str, float]]
    tables: dict[str, dict[str, TwoWay]]  # by the variable down the side, then that along the top
    out_of: str = field(metadata=UNSTORED)  # the shares to print
    plots: list[PlotResult] = field(metadata=UNSTORED)  # one named column against the others
    sample: SampleTable = field(metadata=UNSTORED)
    related: Correlations = field(metadata=UNSTORED)
    columns: list[Values] = field(metadata=UNSTORED)
    pairs: list[Relationship] = field(metadata=UNSTORED)
    frequency: Floats | None = field(metadata=UNSTORED)

    @property
    def trends(self) -> set[str]:
        return {pair.model.kind.trend for pair in self.pairs if not pair.predictor.levels}


def run(context: Context, options: ExploreOptions) -> ExploreResult | None:
    if not (context.models or context.names("explore") or context.spec.describes_every_column):
        return None
    if not datasets.of_steps(context.spec, context.steps):
        return None
    data, problems, key = as_observed(context.rows, context.models), Problems(), (*context.key, "explore")
    own = (
        name for model in context.models for name in (*model.design.response.columns, *model.design.columns)
    )
    columns, by = [], None
    for index, name in enumerate(
        dict.fromkeys(options.columns or (own if context.models else data.dot_columns))
    ):
        with problems.at(*key, "columns", index):
            columns.append(Values.of_column(data.resolve(name), data.column(name)))
    with problems.at(*key, "by"):
        by = _grouping(data, options.by) if options.by else None
    problems.raise_any()

    groups, frequency = {}, data.frequency
    for code, level in enumerate(by.levels if by else ()):
        if by and len(rows := np.flatnonzero(by.values == code)):
            groups[level] = {c.name: summarize(c, frequency, rows) for c in columns if c.name != by.name}
    numeric = [column for column in columns if not column.levels][:MOST_PANELS]
    names, matrix = [column.name for column in numeric], _correlation_matrix(numeric, frequency)
    pairs = {
        (model.design.response.label, each.name): Relationship(model, each, _points(model, each))
        for model in context.models
        for each in predictor_values(model)
        if not options.columns or any(each.name == column.name for column in columns)
    }
    labelled = [each.as_levels() if context.has_labels(each.name) else each for each in columns]
    plots = _plots(context, labelled, pairs.values(), frequency) if options.columns else []
    is_asked = "tables" in (options.show or ())
    crossed = [each.as_category(MOST_TABLE_COLUMNS) for each in labelled] if is_asked else labelled
    tables = _tables(by, crossed, frequency, named=bool(options.columns))
    with problems.at(*key, "show"):
        if options.show == ("tables",) and not tables:
            raise InputError(
                'a two-way table needs two columns under "columns", or one and "by", that have at most '
                f"{MOST_TABLE_COLUMNS} values each."
            )
    problems.raise_any()
    return ExploreResult(
        summary=dict(in_order(lambda column: (column.name, summarize(column, frequency)), columns)),
        by=by.name if by else None,
        groups=groups,
        correlations={
            name: dict(zip(names, row, strict=True)) for name, row in zip(names, matrix.tolist(), strict=True)
        },
        tables=tables,
        out_of=options.shares,
        plots=plots,
        sample=SampleTable(context, data, columns, by),
        related=correlations(names, matrix),
        columns=columns,
        pairs=[] if plots else list(pairs.values()),
        frequency=frequency,
    )


def _points(model: Model, predictor: Values) -> Scatter:
    """A share counts by its trials."""
    found = Scatter.of(model.points, predictor.values, model.design.y)
    if not model.design.is_grouped:
        return found
    return replace(
        found,
        frequency=frequencies.times(
            (model.qr.prior_weights / model.qr.counts)[model.points.rows], found.frequency
        ),
    )


def _grouping(data: Dataset, name: str) -> Values:
    column = data.column(name)
    if (count := column.nunique()) > MOST_GROUPS:
        raise InputError(
            f'"{name}" has {count:,} values, and "by" takes a column with at most {MOST_GROUPS}.'
        )
    return Values.of_column(data.resolve(name), column).as_category(MOST_GROUPS)


def _plots(
    context: Context, columns: list[Values], pairs: Iterable[Relationship], frequency: Floats | None
) -> list[PlotResult]:
    """The first column, or a model's response, against the others; unless the models' own pairs are those."""
    responses = {name_of(model.design.response) for model in context.models}
    y = next((column for column in columns if column.name in responses), columns[0])
    others = [column for column in columns if column is not y]
    if y.name in responses and {x.name for x in others} <= {pair.predictor.name for pair in pairs}:
        return []
    plots = []
    for x in others[:MOST_PANELS]:
        with suppress(InputError):  # such as a column of names, which no axis can show
            plots.append(against(y, x, frequency))
    return plots


def _tables(
    by: Values | None, columns: list[Values], frequency: Floats | None, named: bool
) -> dict[str, dict[str, TwoWay]]:
    """Of `by`, or else of the first category that the author named, with each other category."""
    categories = [column for column in columns if column.levels]
    side = by or (categories[0] if named and categories else None)
    if not side or not side.levels:
        return {}
    found = {top.name: _two_way(side, top, frequency) for top in categories if top.name != side.name}
    tables = {name: table for name, table in found.items() if table}
    return {side.name: tables} if tables else {}


def _two_way(side: Values, top: Values, frequency: Floats | None) -> TwoWay | None:
    """None if it would be empty, or too large to read."""
    rows = np.flatnonzero(side.known & top.known)
    side, top = taken(side, rows), taken(top, rows)
    shape = len(side.levels), len(top.levels)
    if not len(rows) or shape[0] > MOST_GROUPS or shape[1] > MOST_TABLE_COLUMNS:
        return None
    cells = side.values * shape[1] + top.values
    counts = frequencies.tally(cells, frequencies.among(frequency, rows), shape[0] * shape[1]).reshape(shape)
    across, down = counts.sum(axis=1), counts.sum(axis=0)

    def named(cells: NDArray[Any]) -> dict[str, dict[str, Any]]:
        lines = (dict(zip(top.levels, line, strict=True)) for line in cells.tolist())
        return dict(zip(side.levels, lines, strict=True))

    return TwoWay(
        n=int(counts.sum()),
        counts=named(counts),
        row_totals=dict(zip(side.levels, across.tolist(), strict=True)),
        column_totals=dict(zip(top.levels, down.tolist(), strict=True)),
        row_shares=named(counts / across[:, None]),
        column_shares=named(counts / down),
        shares=named(counts / counts.sum()),
    )


def _correlation_matrix(columns: list[Values], frequency: Floats | None) -> Floats:
    """On the rows that have all of these columns; NaN for a column that is constant there."""
    if not columns:
        return np.empty((0, 0))
    table = [np.asarray(column.values, float) for column in columns]
    if not (complete := reduce(np.logical_and, map(np.isfinite, table))).all():
        table, frequency = [each[complete] for each in table], frequencies.among(frequency, complete)
    if len(table[0]) < 2:
        return np.full((len(columns),) * 2, np.nan)
    ranges = np.array([np.ptp(each) for each in table])
    units = np.ldexp(1.0, np.frexp(ranges)[1])[:, None]  # lest squares overflow; exact, as powers of 2
    means = np.array([[np.average(each, weights=frequency)] for each in table])

    def part(rows: slice) -> Floats:
        centred = (np.array([each[rows] for each in table]) - means) / units
        if frequency is not None:
            centred *= np.sqrt(frequency[rows])
        block: Floats = centred @ centred.T
        return block

    products = summed(part, (len(table[0]), len(table)))
    lengths = np.sqrt(np.where(ranges > 0, np.diag(products), np.nan))
    matrix: Floats = np.clip(products / np.outer(lengths, lengths), -1.0, 1.0)
    return matrix
