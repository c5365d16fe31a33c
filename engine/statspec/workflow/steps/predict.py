"""Predictions for the rows that the spec gives."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import field, replace
from typing import NamedTuple, TypeVar

from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.data.cells import cell_text
from statspec.data.new_rows import new_rows
from statspec.formula import Scope, parse_expression, to_series
from statspec.inference import Estimate, Intervals, Prediction, Wald
from statspec.problems import InputError, Problems
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.effect_scale import mapped
from statspec.workflow.interpretation.meaning import columns_in, roots_of
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.values import Values, used_values
from statspec.workflow.verdict import is_notably_wider, wider_under_hc3
from statspec.workflow.weighting import row_weights

Result = TypeVar("Result")

_CALL = re.compile(r"\w\(")


class NewRow(NamedTuple):
    written: dict[str, str]
    X: Floats
    offset: Floats | None
    given: dict[str, str]  # the values that the model uses
    outside: list[str]


@struct
class OriginalScale:
    """For a logged response. The estimate and `ci` are for the median."""

    estimate: float
    ci: Intervals
    pi: Intervals | None
    mean: float | None  # by smearing


@struct
class StatedMean:
    """On the response's original scale."""

    method: str
    estimate: float
    ci: Intervals
    is_check: bool = field(metadata=UNSTORED)  # in place of an interval that would else stand


@struct
class PredictionResult:
    given: dict[str, str]
    prediction: Prediction = field(metadata=INLINE)
    original_scale: OriginalScale | None
    robust_ci: Intervals | None  # where HC3 makes it notably wider; on the original scale, if there is one
    outside: list[str]  # the columns whose value lies outside the data
    stated: StatedMean

    @property
    def printed_ci(self) -> Intervals:
        """The table keeps R's interval where the stated one is only a wider second."""
        return (self.original_scale or self.prediction).ci if self.stated.is_check else self.stated.ci

    @property
    def is_extrapolation(self) -> bool:
        return bool(self.outside) or self.prediction.beyond_data


def run(task: Task, options: tuple[dict[str, str], ...]) -> list[PredictionResult]:
    return for_each_row(task, options, _predict)


def for_each_row(
    task: Task, options: tuple[dict[str, str], ...], predict: Callable[[Task, NewRow], Result]
) -> list[Result]:
    if not options:
        raise InputError('"predict" takes a list of rows, each with a value for every predictor.')
    problems, results = Problems(), []
    ranges = {name: _range(used_values(task.model, name)) for name in task.model.design.columns}
    for index, row in enumerate(options):
        with problems.at(*task.key, "predict", index):
            results.append(predict(task, _new_row(task.model, with_statistics(task.model, row), ranges)))
    problems.raise_any()
    return results


def doubts(task: Task, result: list[PredictionResult]) -> Iterator[Doubt]:
    for row in result:
        if row.is_extrapolation:
            yield Doubt("extrapolation", {"given": row.given}, tuple(row.outside))


def with_statistics(model: Model, row: dict[str, str]) -> dict[str, str]:
    """A value such as `median(age)` is worked out from the rows that the model uses."""

    def value(name: str, text: str) -> str:
        if not _CALL.search(text) or Values.of_column(name, model.data.column(name)).levels:
            return text
        expression, scope = parse_expression(text), Scope(model.data.take(model.design.rows))
        scope.check_names(expression)
        found = scope.operand(expression.tree)
        if found.per_row or len(found.data) != 1:
            raise InputError(
                f"{found.label} gives several values, and a row to predict takes one, as from median()."
            )
        return cell_text(to_series(found).iloc[0])

    problems, values = Problems(), {}
    for name, text in row.items():
        with problems.at():
            values[name] = value(name, text)
    if problems.found:  # their offsets point into the value, and not into the row
        raise InputError(*(replace(problem, offset=None) for problem in problems.found))
    return values


def _range(column: Values) -> tuple[float, float] | None:
    return None if column.levels else (column.values.min(), column.values.max())


def _new_row(model: Model, row: dict[str, str], ranges: dict[str, tuple[float, float] | None]) -> NewRow:
    new = new_rows(model.data, [row], model.design.columns)
    X, offset = model.design.encode(new)
    predictors = columns_in(model.design.variables)
    outside = [name for name, ends in ranges.items() if name in predictors and _is_outside(new, name, ends)]
    columns = (*model.design.effect_columns, *model.design.grouping_columns)
    used = roots_of(model, columns) | set(columns)
    given = {name: text for key, text in row.items() if (name := model.data.resolve(key)) in used}
    return NewRow(row, X, offset, given, outside)


def _predict(task: Task, new: NewRow) -> PredictionResult:
    model, (row, X, offset, given, outside) = task.model, new
    methods, undo = model.methods, model.scale.to_response
    prediction = model.kind.predict(task, row, X, offset, _weight(model, row))
    original = robust_ci = None
    if methods.hc3 and methods.trusts_variance and any(wider_under_hc3(model, X)):
        robust_ci = _on_response_scale(model, methods.hc3.estimates(X, task.levels)[0], offset).ci
    if model.scale.effects == "percent":
        pi = mapped(prediction.pi, undo) if prediction.pi else None
        mean = undo(prediction.estimate + model.original_scale.shift) if model.original_scale else None
        original = OriginalScale(undo(prediction.estimate), mapped(prediction.ci, undo), pi, mean)
    if prediction.is_contrast:
        stated = _stated(task, X, offset)
    else:
        own = original or prediction
        stated = StatedMean(methods.table.name, own.estimate, own.ci, is_check=False)
    return PredictionResult(given, prediction, original, robust_ci, outside, stated)


def _is_outside(new: Dataset, name: str, ends: tuple[float, float] | None) -> bool:
    return ends is not None and not ends[0] <= Values.of_column(name, new.column(name)).values[0] <= ends[1]


def _weight(model: Model, row: dict[str, str]) -> Floats | None:
    """The new row's weight, if its values give one."""
    with suppress(InputError):
        if text := model.spec.weights:
            new = new_rows(model.data, [row], parse_expression(text).columns)
            weights, _ = row_weights(text, new, model.weight_memory)
            return weights if 0 < weights[0] < float("inf") else None
    return None


def _stated(task: Task, X: Floats, offset: Floats | None) -> StatedMean:
    """The interval of R's `predict`, unless the check decides alone or is notably wider."""
    methods = task.model.methods
    (usual,) = Wald(methods.covariance).estimates(X, task.levels)
    if methods.check and not methods.textbook and X.any():
        (check,), key = methods.check.method.estimates(X, task.levels), task.level_key
        alone = methods.check.role == "alone"
        if alone or is_notably_wider(check.ci[key].width, usual.ci[key].width):
            return _on_response_scale(task.model, check, offset, is_check=not alone)
    return _on_response_scale(task.model, usual, offset)


def _on_response_scale(
    model: Model, estimate: Estimate, offset: Floats | None, is_check: bool = False
) -> StatedMean:
    def undo(eta: float) -> float:
        return model.scale.to_response(eta + (0.0 if offset is None else offset[0]))

    return StatedMean(estimate.method, undo(estimate.estimate), mapped(estimate.ci, undo), is_check)
