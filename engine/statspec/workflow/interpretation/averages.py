"""A predictor's effect averaged over the rows: the columns of the design that it would change."""

from functools import reduce

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.inference import Estimate
from statspec.inference.average_effects import Averaged, average_difference, average_slope
from statspec.workflow.context import Task
from statspec.workflow.followers import sources
from statspec.workflow.interpretation.grid import column_at, rows_with_followers
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.judging import judge_contrast, judge_gradients
from statspec.workflow.verdict import Verdict

STEP = 1e-5  # of the predictor's spread, or of its value where that is nearer 0


def average_effect(
    task: Task, predictor: Predictor
) -> Verdict[Estimate] | dict[str, Verdict[Estimate]] | None:
    """None where the response moves in jumps. Raises InputError where the formula has no value nearby."""
    groups, fit = predictor.groups, task.model.qr
    if not predictor.values.levels and not (groups and predictor.range == (0, 1)):
        if any(each.levels for each in predictor.variables if each not in predictor.season):
            return None
        return _verdict(task, average_slope(fit, predictor.moving, _derivatives(predictor)))
    first, *others = groups
    actual, baseline = (
        columns_at(predictor, None),
        columns_at(predictor, np.full(fit.row_count, groups[first])),
    )
    found = {}
    for level in others:
        columns = columns_at(predictor, np.full(fit.row_count, groups[level]))
        found[level] = _verdict(task, average_difference(fit, predictor.moving, actual, columns, baseline))
    return found if predictor.values.levels else found[others[0]]


def _verdict(task: Task, effect: Averaged) -> Verdict[Estimate]:
    if effect.estimate is None:
        return judge_contrast(task, effect.gradient, featured=False)
    return judge_gradients(task, np.array([effect.estimate]), effect.gradient[None])[0]


def _derivatives(predictor: Predictor) -> Floats:
    """By central differences, unless its one column is the predictor itself."""
    x, coefficients = predictor.values.values, predictor.model.design.coefficients
    if [part.variable.form for index in predictor.moving for part in coefficients[index].parts] == ["plain"]:
        return np.ones((len(x), 1))
    step = slope_steps(predictor)
    derivatives: Floats = (columns_at(predictor, x + step) - columns_at(predictor, x - step)) / (
        2 * step[:, None]
    )
    return derivatives


def slope_steps(predictor: Predictor) -> Floats:
    """For each row, half the width of the difference that stands for a derivative."""
    x = predictor.values.values
    if predictor.values.is_date:
        return np.ones(len(x))
    return np.asarray(STEP * np.minimum(np.where(x, abs(x), np.inf), predictor.spread))


def columns_at(predictor: Predictor, values: Floats | None) -> Floats:
    """Its columns of the design, with these values for it in place of the data's."""
    model = predictor.model
    design, changed = model.design, {}
    if values is not None and (
        predictor.is_expression or [each.form for each in predictor.variables] == ["plain"]
    ):
        changed = {predictor.variables[0]: values}
    elif values is not None:
        free = sources(model.followers, [column for each in predictor.variables for column in each.columns])
        columns = {
            name: pd.Series(model.data.column(name).array.take(design.rows), copy=False) for name in free
        }
        rows = rows_with_followers(
            model, columns | {predictor.name: column_at(predictor, values)}, len(design.rows)
        )
        changed = {
            each: design.values_of(each, rows) for each in predictor.variables if each not in predictor.season
        }
    factors = (
        [
            part.column(changed.get(part.variable, part.variable.values))
            for part in design.coefficients[index].parts
        ]
        for index in predictor.moving
    )
    return np.array([reduce(np.multiply, parts) for parts in factors], float).T
