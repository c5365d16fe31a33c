"""The model's own lines over a plot of its response."""

from dataclasses import replace

import numpy as np
import pandas as pd

from statspec import frequencies, inference
from statspec.arrays import Floats, Integers
from statspec.data import Dataset
from statspec.formula import evaluate
from statspec.problems import InputError, listing
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.followers import sources as free_columns
from statspec.workflow.interpretation.grid import rows_with_followers
from statspec.workflow.interpretation.meaning import name_of, roots_of
from statspec.workflow.model import Model
from statspec.workflow.plots.reading import Evaluated
from statspec.workflow.plots.view import GRID_POINTS, Curve, View, spread_rows
from statspec.workflow.typical import column_of, new_rows
from statspec.workflow.values import Values, modelled_values


@struct
class Held:
    """Where the lines hold the predictors that are not on an axis."""

    typical: dict[str, str | float]
    by_group: list[str]  # which vary within a colour or facet, and are at their typical values there


def fitted_lines(
    task: Task, view: View, rows: Integers, sources: dict[str, Evaluated], band: str
) -> tuple[list[Curve], Held]:
    """`rows` are the positions of the view's rows in the fit. Each line spans only its own rows."""
    model, x = task.model, sources["x"]
    assert view.y
    _check_response(model, view.y)
    moving = _moving(model, x)
    splitting = {
        role: [name for name in _predictors_in(model, sources[role]) if name not in moving]
        for role in ("color", "facet")
        if role in sources
    }
    split = {name: modelled_values(model, name) for names in splitting.values() for name in names}
    others = {
        name: column_of(model, name, task.has_labels(name))
        for name in model.design.columns
        if name not in (*moving, *split, *model.followers)
    }
    curves, varying = [], []
    # One line serves all the colours if the model does not tell them apart.
    by_color = bool(splitting.get("color"))
    for series in (view if by_color else replace(view, color=None)).series:
        own = rows[series.rows]
        grid = spread_rows(series.x)
        picks = {name: np.full(len(grid), column.typical) for name, column in others.items()}
        for name, column in split.items():
            picks[name] = np.full(len(grid), own[_typical(column, own, series.frequency)])
            varying += [name] * bool(np.ptp(column.values[own]))
        new, at = new_rows(model, picks | dict.fromkeys(moving, own[grid])), series.x[grid]
        if len(moving) == 1 and x.columns == (moving[0],) and _is_continuous(model, view.x, moving[0]):
            new, at = _evenly_spaced(model, new, x, view.x.is_log)
        y, *ends = _heights(task, new, view.y, band)
        limits = (ends[0], ends[1]) if ends else None
        curves.append(Curve(at, y, limits, series.color if by_color else None, series.facet, tuple(ends[2:])))
    typical = {name: column.shown(column.typical) for name, column in others.items()}
    return curves, Held(typical, list(dict.fromkeys(varying)))


def _check_response(model: Model, y: Values) -> None:
    names = dict.fromkeys([name_of(model.design.response), model.scale.response.strip("`")])
    if y.name not in names:
        raise InputError(
            f'"line: fit" draws the model\'s response, so "y" must be {listing(names, "or")}. '
            'For a line through these points, write "line: straight".'
        )


def _predictors_in(model: Model, source: Evaluated) -> list[str]:
    """The model's free columns that this expression reads, directly or through what `derive` made."""
    read = free_columns(model.followers, source.columns)
    free = (name for name in model.design.columns if name not in model.followers)
    derived = [{name} for name in read if name not in model.design.columns]
    return [name for name in free if name in read or roots_of(model, [name]) in derived]


def _moving(model: Model, x: Evaluated) -> list[str]:
    moving, design, name = _predictors_in(model, x), model.design, x.values.name
    if any(column in model.followers for column in x.columns):
        raise InputError(f'{name} is made from {listing(moving)}, so "line: fit" needs that as "x".')
    affected = [
        each.label
        for each in (*design.variables, *design.offsets)
        if set(free_columns(model.followers, each.columns)) & set(moving)
    ]
    if not moving or (len(x.columns) > 1 and affected != [name]):
        raise InputError(
            f'"line: fit" needs one of the model\'s predictors as "x", and {name} is not. '
            'For a line through these points, write "line: straight".'
        )
    return moving


def _typical(column: Values, rows: Integers, frequency: Floats | None) -> int:
    """The place among `rows` of one with the median or the commonest level."""
    values = column.values[rows]
    if column.levels:
        return int(np.argmax(values == np.bincount(values, frequency).argmax()))
    order, middle = np.argsort(values), frequencies.count(frequency, len(values)) // 2
    return int(order[middle if frequency is None else frequencies.row_of(middle, frequency[order])])


def _is_continuous(model: Model, x: Values, name: str) -> bool:
    """Whether the formula and the axis can take any value between those of the rows."""
    if x.levels or model.data.column(name).dtype != "float64":
        return False
    return not any(each.levels for each in model.design.variables if name in each.columns)


def _evenly_spaced(model: Model, new: Dataset, x: Evaluated, is_log: bool) -> tuple[Dataset, Floats]:
    """The rows' own values too, which are dense where a transformed axis needs it."""
    (name,) = x.columns
    own = new.column(name).to_numpy()
    even = np.geomspace if is_log and own.min() > 0 else np.linspace
    values = np.union1d(own, even(own.min(), own.max(), GRID_POINTS))
    new = new.take(np.zeros(len(values), np.intp)).with_column(name, pd.Series(values))
    new = rows_with_followers(model, dict(new.columns), len(values))
    at = evaluate(x.expression, new, x.memory).to_numpy(float)
    return new, _logged(at) if is_log else at


def _heights(task: Task, new: Dataset, y: Values, band: str) -> Floats:
    """The line, and the two edges of each band, on the axis's scale."""
    model = task.model
    X, offset = model.design.encode(new)
    fitted = inference.predict(model.qr, model.methods.bands, X, [task.level], offset=offset)
    lines = [[each.estimate for each in fitted]]
    for kind in {"none": [], "both": ["confidence", "prediction"]}.get(band, [band]):
        intervals = [each.pi if kind == "prediction" else each.ci for each in fitted]
        ends = [each[task.level_key] for each in intervals if each]
        if not ends:
            raise InputError("a prediction band needs least squares with classical errors and no weights.")
        lines += [[end.low for end in ends], [end.high for end in ends]]
    heights = np.array(lines)
    if y.name != name_of(model.design.response):
        heights = np.vectorize(model.scale.to_response)(heights)
    return _logged(heights) if y.is_log else heights


def _logged(values: Floats) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan))
