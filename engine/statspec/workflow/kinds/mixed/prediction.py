"""A row that names a group of the data is predicted for that group, and any other for a new one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace

import numpy as np

from statspec import inference
from statspec.arrays import Floats, Integers
from statspec.data.new_rows import new_rows
from statspec.formula import Encoded, RandomTerm
from statspec.inference import Prediction, Predictions
from statspec.inference.estimates import wald_ends
from statspec.models import Classical, mixed
from statspec.problems import InputError
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.mixed.groups import fit_of
from statspec.workflow.model import Model
from statspec.workflow.steps import predict as predict_step
from statspec.workflow.storage import UNSTORED


@struct
class GroupPrediction(Prediction):
    groups: dict[str, str | None]  # for each grouping; None for a new group
    unknown: list[str] = field(metadata=UNSTORED)  # the groupings whose group is named, but not in the fit

    @property
    def new(self) -> list[str]:
        return [label for label, level in self.groups.items() if level is None]

    @property
    def is_contrast(self) -> bool:
        return len(self.new) == len(self.groups)


def predict_row(
    task: Task, row: Mapping[str, str], X: Floats, offset: Floats | None, weights: Floats | None
) -> GroupPrediction:
    model, terms = task.model, task.model.design.random
    groups = [_group(model, term, row) for term in terms]
    columns = [term.effects.encode(new_rows(model.data, [row], term.effects.columns))[0] for term in terms]
    (found,) = _predict(task, X, offset, groups, columns, weights).each(task.levels)
    levels = {
        t.label: t.levels[code] if code >= 0 else None for t, (code,) in zip(terms, groups, strict=True)
    }
    given = {model.data.resolve(name) for name in row}
    named = dict.fromkeys(term.label for term in terms if given.issuperset(term.grouping_columns))
    return GroupPrediction(
        **vars(found), groups=levels, unknown=[each for each in named if levels[each] is None]
    )


def predict_rows(task: Task, new: Encoded, part: slice, weights: Floats | None) -> Predictions:
    columns = [replace(new, design=term.effects).matrix(part)[0] for term in task.model.design.random]
    return _predict(task, *new.matrix(part), [codes[part] for codes in new.groups], columns, weights)


def doubts(task: Task, result: list[predict_step.PredictionResult]) -> Iterator[Doubt]:
    yield from predict_step.doubts(task, result)
    for row in result:
        if isinstance(row.prediction, GroupPrediction) and row.prediction.unknown:
            yield Doubt("unknown_group", {"given": row.given}, tuple(row.prediction.unknown))


def _predict(
    task: Task,
    X: Floats,
    offset: Floats | None,
    groups: Sequence[Integers],
    columns: Sequence[Floats],
    weights: Floats | None,
) -> Predictions:
    """Whether a row is an extrapolation is judged by the fixed terms, as in least squares."""
    fit, covariance, levels = fit_of(task.model), task.model.methods.covariance, task.levels
    assert isinstance(covariance, mixed.Satterthwaite)
    ordinary = inference.predict_many(fit.ordinary, Classical(fit.ordinary), X, levels, offset, weights)
    if not len(X):
        return ordinary
    found = mixed.predict(covariance, X, groups, columns, 1.0 if weights is None else weights)
    mean = found.mean + (0.0 if offset is None else offset)
    return replace(
        ordinary,
        estimate=mean,
        ci=wald_ends(mean, found.mean_std_error, found.mean_df, levels),
        pi=None
        if ordinary.pi is None
        else wald_ends(mean, found.outcome_std_error, found.outcome_df, levels),
        linear_predictor=mean,
        std_error=found.mean_std_error,
    )


def _group(model: Model, term: RandomTerm, row: Mapping[str, str]) -> Integers:
    with suppress(InputError):  # the row names no group, or none that the data have
        return term.groups_of(new_rows(model.data, [row], term.grouping_columns))
    return np.array([mixed.NEW_GROUP])
