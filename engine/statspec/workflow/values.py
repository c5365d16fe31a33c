"""The predictors as they are plotted: one axis each, however many terms a column is in."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statspec.arrays import Flags, Floats
from statspec.data.cells import cell_text
from statspec.formula import Variable
from statspec.structs import struct
from statspec.workflow.interpretation.meaning import name_of
from statspec.workflow.model import Model

MOST_LEVELS = 12


@struct
class Values:
    """Numbers (NaN where missing), or positions in `levels` (negative where missing)."""

    name: str  # a column, or an expression
    values: NDArray[Any]
    levels: tuple[str, ...] = ()
    is_date: bool = False
    is_log: bool = False  # for a log axis

    @property
    def known(self) -> Flags:
        return self.values >= 0 if self.levels else np.isfinite(self.values)

    @property
    def is_binary(self) -> bool:
        """Whether it holds only the numbers 0 and 1."""
        return not self.levels and bool(np.all((self.values == 0) | (self.values == 1)))

    @classmethod
    def of_column(cls, name: str, column: pd.Series) -> "Values":
        if column.dtype == "category":
            return cls(name, column.cat.codes.to_numpy(), tuple(column.cat.categories))
        if column.dtype == "boolean":
            return cls(name, column.to_numpy(np.int8, na_value=-1), ("FALSE", "TRUE"))
        if column.dtype.kind == "M":
            days: Floats = (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
            return cls(name, days, is_date=True)
        return cls(name, column.to_numpy())

    def as_levels(self) -> "Values":
        """A number with a few values, as a category."""
        return self if self.is_date else self.as_category(MOST_LEVELS)

    @classmethod
    def of_variable(cls, variable: Variable) -> "Values":
        return cls(name_of(variable), variable.values, variable.levels, variable.is_date)

    def as_category(self, most: int) -> "Values":
        """With a level for each value, unless there are more than `most`."""
        if self.levels:
            return self
        codes, values = pd.factorize(self.values, sort=True)
        if not 0 < len(values) <= most:
            return self
        dates = (cell_text(pd.Timestamp(round(day * 86_400), unit="s")) for day in values)
        return Values(self.name, codes, tuple(dates if self.is_date else map("{:.15g}".format, values)))


def used_values(model: Model, column: str) -> Values:
    series, rows = model.data.column(column), model.design.rows
    return Values.of_column(column, series if len(rows) == len(series) else series.iloc[rows])


def modelled_values(model: Model, column: str) -> Values:
    """As a category, with the model's levels, where the formula makes it one."""
    for variable in model.design.variables:
        if variable.form == "plain" and variable.columns == (column,):
            return Values.of_variable(variable)
    return used_values(model, column)


def predictor_values(model: Model) -> list[Values]:
    found: dict[object, Values] = {}
    for variable in model.design.variables:
        if variable.levels:
            found[variable] = Values.of_variable(variable)
        elif variable.values.ndim > 1:
            found.setdefault(variable.columns, used_values(model, variable.columns[0]))
        else:
            found.setdefault(variable.columns, Values.of_variable(variable))
    return list(found.values())
