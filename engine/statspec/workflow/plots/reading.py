"""From a plot's expressions to its values, in the rows that have them all."""

from dataclasses import replace

import numpy as np

from statspec import frequencies, limits
from statspec.arrays import Floats, Integers
from statspec.data import Dataset
from statspec.formula import Expression, Memory, Scope, evaluate, parse_expression
from statspec.formula.syntax import Name
from statspec.problems import InputError, counted, listing
from statspec.structs import struct
from statspec.workflow.plots.view import taken
from statspec.workflow.values import Values


@struct
class Evaluated:
    """An expression, with its value in each row of the data."""

    expression: Expression
    columns: tuple[str, ...]
    memory: Memory
    values: Values

    @classmethod
    def read(cls, text: str, data: Dataset, rows: Integers | None = None) -> "Evaluated":
        """As in a formula, the expression sees all the data, and `rows` are chosen afterwards."""
        expression, scope = parse_expression(text), Scope(data)
        tree, series = expression.tree, evaluate(expression, data, scope.memory)
        name = scope.resolve(tree.name) if isinstance(tree, Name) else tree.label
        values = Values.of_column(name, series if rows is None else series.iloc[rows])
        return cls(expression, scope.sources(tree), scope.memory, values)


@struct
class Complete:
    columns: list[Values]
    rows: Integers  # a count table's are repeated, as its points are
    frequency: Floats | None
    missing: int  # observations left out for a value that is missing or not finite
    not_positive: int  # and for one that a log axis cannot show


def complete(columns: list[Values], frequency: Floats | None = None) -> Complete:
    """Those marked `is_log` are replaced by their logarithms."""
    known = np.all([c.known for c in columns], axis=0)
    positive = np.all([known, *(c.values > 0 for c in columns if c.is_log)], axis=0)
    if not len(rows := np.flatnonzero(positive)):
        need = "positive values for the log scale" if known.any() else "a value"
        raise InputError(f"no row has {need} in {listing(dict.fromkeys(c.name for c in columns))}.")
    points = frequencies.points(frequencies.among(frequency, rows))
    kept = [taken(column, rows) for column in columns]
    kept = [replace(column, values=column.values[points.rows]) for column in kept]
    kept = [replace(c, values=np.log10(c.values)) if c.is_log else c for c in kept]
    missing, not_positive = (frequencies.count_where(lost, frequency) for lost in (~known, known & ~positive))
    return Complete(kept, rows[points.rows], points.frequency, missing, not_positive)


def on_log_scale(column: Values) -> Values:
    if column.levels or column.is_date:
        raise InputError(f"{column.name} is not a number, so it can have no log scale.")
    return replace(column, is_log=True)


def as_groups(column: Values, most: int, role: str) -> Values:
    """A category with few enough levels. Each value of a number is a level."""
    column = column.as_category(most)
    count = (
        int(np.count_nonzero(np.bincount(column.values.astype(np.intp) + 1)[1:])) if column.levels else None
    )
    if count is None and np.isnan(column.values).all():
        raise InputError(f"no row has a value in {column.name}.")
    if count is None or count > most:
        found = counted(count, "level") if count else f"more than {most} values"
        cure = "Use fewer." if count else f"Group them, as in cut({column.name}, 3)."
        raise InputError(f"{column.name} has {found}, and {role} can show at most {most}. {cure}")
    return column


def as_positions(column: Values) -> Values:
    return as_groups(column, limits.PLOT_LEVELS, "an axis")


def as_outcome(column: Values) -> tuple[Values, str | None] | None:
    """As 0 and 1, with the level that 1 stands for. None unless there are two outcomes."""
    if len(column.levels) == 2:
        return Values(column.name, column.values.astype(float)), column.levels[1]
    return (column, None) if column.is_binary else None
