"""Tests of a model's conditions that texts ask for. Each is made only if `show` names it."""

from dataclasses import field

from statspec import diagnostics
from statspec.arrays import Integers
from statspec.diagnostics import BoxCox, DevianceTest, LackOfFit
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE
from statspec.workflow.verdict import Conclusion, conclusion_at

USUAL_POWERS = (1.0, 0.0, 0.5, -1.0, 2.0, -0.5, -2.0)  # the simplest first


@struct
class PowerChoice:
    profile: BoxCox = field(metadata=INLINE)
    usual_power: float | None  # the simplest in the interval
    at_the_edge: bool  # of the powers tried


@struct
class FitTest:
    found: LackOfFit | DevianceTest = field(metadata=INLINE)
    conclusion: Conclusion


def box_cox(task: Task) -> PowerChoice | None:
    fit = task.model.qr
    if fit.y.min() <= 0 or fit.offset is not None:
        return None
    profile = diagnostics.box_cox(fit, task.level)
    inside = (power for power in USUAL_POWERS if not (power < profile.low or power > profile.high))
    return PowerChoice(profile, next(inside, None), profile.power in profile.powers[[0, -1]])


def lack_of_fit(task: Task) -> FitTest | None:
    found = diagnostics.lack_of_fit(task.model.qr, _same_predictors(task.model))
    return _judged(task, found, task.model.methods.trusts_variance) if found else None


def goodness_of_fit(task: Task) -> FitTest | None:
    model = task.model
    grouped = model.design.response.levels  # the deviance of single yes/no outcomes says nothing of the fit
    found = diagnostics.deviance_test(model.qr, _same_predictors(model) if grouped else None)
    return _judged(task, found, model.methods.assumes_independence and not found.sparse) if found else None


def _judged(task: Task, found: LackOfFit | DevianceTest, holds: bool) -> FitTest:
    return FitTest(found, conclusion_at(found.p_value, task.alpha) if holds else "withheld")


def _same_predictors(model: Model) -> Integers:
    variables, n = (*model.design.variables, *model.design.offsets), model.qr.row_count
    return diagnostics.combinations((c for each in variables for c in each.values.reshape(n, -1).T), n)
