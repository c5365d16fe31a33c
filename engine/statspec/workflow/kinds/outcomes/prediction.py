"""The chance of each outcome for the rows that the spec gives, and how often the likeliest is right."""

from dataclasses import field
from typing import Any, Literal

import numpy as np

from statspec import inference
from statspec.arrays import Flags, Floats
from statspec.diagnostics import outcomes as checks
from statspec.diagnostics.shares import likeliest
from statspec.models import Classical
from statspec.problems import InputError
from statspec.spec import ClassifyOptions
from statspec.structs import struct
from statspec.workflow import predicting
from statspec.workflow.context import Task
from statspec.workflow.kinds.outcomes.conditions import Confusion, confusion_of
from statspec.workflow.kinds.outcomes.parts import (
    Chance,
    as_chances,
    chance_ends,
    column_fit,
    in_columns,
    outcome_fit,
)
from statspec.workflow.model import Model
from statspec.workflow.predicted import Predicted
from statspec.workflow.steps import predict
from statspec.workflow.steps.predict import NewRow
from statspec.workflow.storage import INLINE, UNSTORED


@struct
class OutcomePrediction:
    given: dict[str, str]
    chances: dict[str, Chance]
    likeliest: str
    beyond_data: bool
    outside: list[str]  # the columns whose value lies outside the data

    @property
    def is_extrapolation(self) -> bool:
        return bool(self.outside) or self.beyond_data


@struct
class Classification:
    confusion: Confusion = field(metadata=INLINE)
    rows: Literal["test", "fitted"]
    predicted: Predicted = field(metadata=UNSTORED)


def run(task: Task, options: tuple[dict[str, str], ...]) -> list[OutcomePrediction]:
    model, fit = task.model, outcome_fit(task.model)
    levels = model.design.response.levels

    def predicted(task: Task, row: NewRow) -> OutcomePrediction:
        X = in_columns(model, row.X)
        chances = fit.chances(X, row.offset)
        found = as_chances(chances[0], fit.jacobian(X, row.offset)[0], model.methods.bands, task.levels)
        return OutcomePrediction(
            given=row.given,
            chances=dict(zip(levels, found, strict=True)),
            likeliest=levels[likeliest(chances)[0]],
            beyond_data=bool(_beyond_data(model, X)[0]),
            outside=row.outside,
        )

    return predict.for_each_row(task, options, predicted)


def columns(task: Task, X: Floats, offset: Floats | None) -> dict[str, Any]:
    """For predictions.csv."""
    model, levels = task.model, np.array(task.model.design.response.levels, object)
    chances, ends = chance_ends(model, X, offset, model.methods.trusted, task.levels)
    found: dict[str, Any] = {"likeliest": levels[likeliest(chances)]}
    for at, outcome in enumerate(levels):
        found[f"chance_{outcome}"] = chances[:, at]
        for place, level in enumerate(map(inference.level_name, task.levels)):
            low, high = ends[:, at, place].T
            found |= {f"ci_{level}_low_{outcome}": low, f"ci_{level}_high_{outcome}": high}
    return found | {"extrapolation": _beyond_data(model, in_columns(model, X))}


def _beyond_data(model: Model, X: Floats) -> Flags:
    design = column_fit(model)
    return inference.predict_many(design, Classical(design), X, (), None, None).beyond_data


def classify(task: Task, options: ClassifyOptions) -> Classification | None:
    model = task.model
    if "threshold" in options.model_fields_set and not any(other.design.event for other in task.models):
        raise InputError(f'{model.kind.name} models predict the likeliest outcome. Remove "threshold".')
    found = predicting.to_classify(model)
    counts = checks.confusion(found.observed.argmax(axis=1), found.expected, found.frequency)
    confusion = confusion_of(model.design.response.levels, counts)
    return Classification(confusion, "test" if model.data.split else "fitted", found)
