"""Predictions for the rows that the spec gives."""

from contextlib import suppress
from dataclasses import dataclass, field

from statspec import inference
from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.formula import parse_expression
from statspec.inference import Intervals, Prediction
from statspec.problems import InputError, Problems, listing
from statspec.workflow import scales
from statspec.workflow.fitting import row_weights
from statspec.workflow.meaning import columns_in, roots_of
from statspec.workflow.model import Model
from statspec.workflow.predictors import Values, used_values
from statspec.workflow.storage import INLINE
from statspec.workflow.task import Task


@dataclass(frozen=True)
class OriginalScale:
    """For a logged response. The estimate and `ci` are for the median."""

    estimate: float
    ci: Intervals
    pi: Intervals | None


@dataclass(frozen=True)
class PredictionResult:
    given: dict[str, str]
    prediction: Prediction = field(metadata=INLINE)
    original_scale: OriginalScale | None
    robust_ci: Intervals | None  # where HC3 makes it notably wider; on the original scale, if there is one
    outside: list[str]  # the columns whose value lies outside the data


def run(task: Task, options: tuple[dict[str, str], ...]) -> list[PredictionResult]:
    if not options:
        raise InputError('"predict" takes a list of rows, each with a value for every predictor.')
    problems, results = Problems(), []
    ranges = {name: _range(used_values(task.model, name)) for name in task.model.design.columns}
    for index, row in enumerate(options):
        with problems.at(*task.key, "predict", index):
            results.append(_predict(task, row, ranges))
            _warn_of_extrapolation(task, results[-1])
    problems.raise_any()
    return results


def _range(column: Values) -> tuple[float, float] | None:
    return None if column.levels else (column.values.min(), column.values.max())


def _predict(
    task: Task, row: dict[str, str], ranges: dict[str, tuple[float, float] | None]
) -> PredictionResult:
    model = task.model
    new = model.data.new_rows([row], model.design.columns)
    X, offset = model.design.encode(new)
    (prediction,) = inference.predict(
        model.fit, model.decisive, X, task.levels, offset=offset, weights=_weight(model, row)
    )
    original, robust = None, model.second_opinion(X)
    robust_ci = inference.predict(model.fit, robust, X, task.levels, offset=offset)[0].ci if robust else None
    if model.design.response.form == "log" and not model.fit.family.is_glm:
        undo = scales.to_response(model)
        pi = scales.mapped(prediction.pi, undo) if prediction.pi else None
        original = OriginalScale(undo(prediction.estimate), scales.mapped(prediction.ci, undo), pi)
        robust_ci = robust_ci and scales.mapped(robust_ci, undo)
    predictors = columns_in(model.design.variables)
    outside = [name for name, ends in ranges.items() if name in predictors and _is_outside(new, name, ends)]
    used = roots_of(model, model.design.columns) | set(model.design.columns)
    given = {name: text for key, text in row.items() if (name := model.data.resolve(key)) in used}
    return PredictionResult(given, prediction, original, robust_ci, outside)


def _is_outside(new: Dataset, name: str, ends: tuple[float, float] | None) -> bool:
    return ends is not None and not ends[0] <= Values.of_column(name, new.column(name)).values[0] <= ends[1]


def _weight(model: Model, row: dict[str, str]) -> Floats | None:
    """The new row's weight, if its values give one."""
    with suppress(InputError):
        if text := model.spec.weights:
            new = model.data.new_rows([row], parse_expression(text).columns)
            weights, _ = row_weights(text, new, model.weight_memory)
            return weights if 0 < weights[0] < float("inf") else None
    return None


def _warn_of_extrapolation(task: Task, result: PredictionResult) -> None:
    if result.outside:
        cause = f"the data do not reach that {listing(result.outside)}"
    elif result.prediction.beyond_data:
        cause = "each value is within its range, but no row of the data is as unusual as this combination"
    else:
        return
    given = listing(f"{name} = {text}" for name, text in result.given.items())
    task.notice(
        "extrapolation",
        f"The prediction for {given} is an extrapolation: {cause}. The model may not hold there.",
    )
