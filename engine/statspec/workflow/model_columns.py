"""What a fitted model adds to its dataset, for later models and plots: fitted(NAME) and the like."""

from dataclasses import replace

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.data.recipe import Recipe
from statspec.formula import Columns, Memory, encode_rows, model_column, parse_expression, quote_name
from statspec.models import Fit
from statspec.problems import InputError
from statspec.structs import struct
from statspec.workflow.model import Model

_ROW_COLUMNS = {
    "fitted": "fitted",
    "residuals": "residual",
    "resid": "residual",
    "rstandard": "std_residual",
    "rstudent": "studentized_residual",
    "hatvalues": "leverage",
    "cooks.distance": "cooks_distance",
}


@struct
class _Prediction(Recipe):
    """A new row's fitted value is the model's prediction for it."""

    model: Model

    def apply(self, row: Columns, *, lenient: bool = False) -> pd.Series:
        """If `lenient`, a row that the model cannot take gets a missing value."""
        design, fit = self.model.design, self.model.qr
        encoded = encode_rows(design, row) if lenient else None
        X, offset = encoded.matrix() if encoded else design.encode(row)
        means = fit.family.mean(X @ fit.coef + (0.0 if offset is None else offset))
        return pd.Series(means, encoded.rows if encoded else None).reindex(range(len(row)))


def with_columns_of(model: Model, data: Dataset) -> Dataset:
    """Those that the spec uses. They are missing in the rows that the model did not fit."""
    for name, function in awaited_from(data, model.name):
        try:
            column = pd.Series(_values(model, function), model.row_numbers).reindex(data.row_numbers)
        except InputError as error:
            data = replace(data, faults={**data.faults, name: error.problems})
            continue
        data = data.with_column(name, column.reset_index(drop=True))
        if function == "fitted" and isinstance(model.fit, Fit) and not model.why_left_out("predict"):
            inputs = {each: model.data.column(each).iloc[:0].copy() for each in model.design.columns}
            recipe = _Prediction(parse_expression(quote_name(name)), inputs, Memory(), model)
            data = replace(data, recipes={**data.recipes, name: recipe})
    return data


def failing_with(error: InputError, model: str, data: Dataset) -> Dataset:
    """What uses a model that has no fit has the same problems, which are then reported once."""
    return replace(
        data, faults={**data.faults, **{name: error.problems for name, _ in awaited_from(data, model)}}
    )


def awaited_from(data: Dataset, model: str) -> list[tuple[str, str]]:
    found = ((name, model_column(name)) for name in data.from_models)
    return [(name, parts[0]) for name, parts in found if parts and parts[1] == model]


def _values(model: Model, function: str) -> Floats:
    """As R's functions of these names, so a GLM's residuals are deviance residuals."""
    wanted, fit = _ROW_COLUMNS[function], model.fit
    if wanted == "residual" and isinstance(fit, Fit):
        return fit.usual_residuals
    if wanted not in ("fitted", "residual") and (reason := model.why_left_out("influence")):
        raise InputError(f'{function}() cannot apply to "{model.name}": {reason}.')
    values = fit.fitted if wanted == "fitted" else model.kind.row_columns(model).get(wanted)
    if values is None or np.ndim(values) > 1:
        raise InputError(
            f'{function}() gives no column for "{model.name}", whose family is {model.kind.name}.'
        )
    return np.asarray(values, float)
