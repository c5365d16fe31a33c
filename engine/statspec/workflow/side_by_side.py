"""The errors of several models on the same unseen rows."""

from collections.abc import Sequence
from functools import reduce
from typing import Literal

import numpy as np

from statspec.structs import struct
from statspec.ties import dense_ranks
from statspec.workflow import predicting
from statspec.workflow.context import Context
from statspec.workflow.model import Model
from statspec.workflow.predicted import Predicted, Scores, scores_of


@struct
class SideBySide:
    """Models of one response, each scored on the rows that all of them can predict."""

    response: str
    original_scale: bool  # some have it logged and others not, so the logs are undone
    measure: Literal["rmse", "mean_deviance"]
    models: dict[str, dict[str, Scores]]  # then by "train", "cv" and "test"
    ranked_on: str | None  # cross-validation if it was made, so that the test rows stay out of the choice
    lowest: list[str]  # several only in a tie


def side_by_side(context: Context, models: Sequence[Model]) -> list[SideBySide]:
    if not (context.steps.validate if context.names("validate") else context.data.split):
        return []
    rivals: dict[tuple[str, tuple[str, ...]], list[Model]] = {}
    for model in models:
        if not model.why_left_out("validate"):
            has_mean = model.scale.effects != "percent" or model.original_scale
            response = model.scale.response if has_mean else model.design.response.label
            rivals.setdefault((response, model.design.response.levels), []).append(model)
    return [_compared(context, group) for group in rivals.values() if len(group) > 1]


def _compared(context: Context, models: list[Model]) -> SideBySide:
    unlogged = len({model.design.response.label for model in models}) > 1
    found = {
        "train": [predicting.on_own_rows(model) for model in models],
        "cv": [Predicted.joined(folds) for model in models if (folds := predicting.in_folds(context, model))],
        "test": [rows for model in models if (rows := predicting.on_test_rows(model))],
    }
    scored: dict[str, dict[str, Scores]] = {model.name: {} for model in models}
    for where, predictions in found.items():
        shared = reduce(np.intersect1d, [each.rows for each in predictions] or [np.arange(0)])
        for model, each in zip(models, predictions, strict=False):
            each = each.take(np.flatnonzero(np.isin(each.rows, shared)))
            if scores := scores_of(each.unlogged() if unlogged else each):
                scored[model.name][where] = scores
    first = scored[models[0].name]
    ranked_on = next((where for where in ("cv", "test") if where in first), None)
    # Deviances compare only under one distribution and one set of weights.
    alike = (
        len({(model.kind, model.spec.weights) for model in models}) == 1
        and not models[0].kind.other_parameters
    )
    measure: Literal["rmse", "mean_deviance"] = "mean_deviance" if alike else "rmse"
    lowest = []
    if ranked_on:
        each_scores = [scores[ranked_on] for scores in scored.values()]
        errors = [each.mean_deviance if alike else each.errors.rmse for each in each_scores]
        lowest = [
            name
            for name, rank in zip(scored, dense_ranks(np.array(errors, float), 0.0), strict=True)
            if rank == 0
        ]
    response = models[0].scale.response if unlogged else models[0].design.response.label
    return SideBySide(response, unlogged, measure, scored, ranked_on, lowest)
