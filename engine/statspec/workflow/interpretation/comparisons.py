"""What a predictor does to the response, in the comparisons that suit its form."""

import math
from dataclasses import field
from itertools import combinations, product
from typing import Literal

import numpy as np

from statspec.arrays import Floats
from statspec.inference import Estimate, Pairwise
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.context import Task
from statspec.workflow.interpretation.grid import design_rows
from statspec.workflow.interpretation.in_context import InContext, Quantity, in_context
from statspec.workflow.interpretation.meaning import LOG_STEP, TINY_WHEN_ROUNDED, readable_step
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.judging import judge_contrast, judge_contrasts
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import Verdict

Form = Literal["slope", "groups", "curve"]

YEAR = 365.25
MOST_RANKED = 30  # levels; among more, the clearest pair is taken to be the highest and the lowest
MOST_CHECKED = 28  # pairs


@struct
class At:
    """A predictor at a level, or at a number."""

    predictor: Predictor = field(metadata=UNSTORED)
    value: str | float

    @property
    def chosen(self) -> dict[str, float]:
        value = self.value
        return {self.predictor.name: self.predictor.groups[value] if isinstance(value, str) else value}


@struct
class Step:
    size: float
    unit: Literal["own", "percent", "year"] = "own"


@struct
class Comparison:
    """For a `step` in the predictor, or for `this` value of it against `that`."""

    found: InContext
    verdict: Verdict[Estimate] = field(metadata=UNSTORED)
    weights: Floats
    step: Step | None = None
    this: At | None = None
    that: At | None = None
    where: At | None = None


def form_of(predictor: Predictor, labelled: bool) -> Form:
    """Two values are groups if they are 0 and 1, or labelled. A slope is linear in a number or its log."""
    if predictor.values.levels or (predictor.groups and (labelled or predictor.range == (0, 1))):
        return "groups"
    if _is_logged(predictor) or predictor.is_expression:
        return "slope"
    if len(predictor.variables) == 1 and predictor.variables[0].form == "plain":
        return "slope"
    X = rows_along(predictor, np.linspace(*predictor.range, 8), None)
    return "slope" if np.all(np.abs(np.diff(X, 2, axis=0)) <= 1e-9 * np.abs(X).max(axis=0)) else "curve"


def rows_along(predictor: Predictor, values: Floats | list[float], where: At | None) -> Floats:
    return design_rows(
        predictor.model, {predictor.name: values} | (where.chosen if where else {}), predictor.moving
    )


def slope(task: Task, predictor: Predictor, where: At | None, step: Step) -> Comparison:
    weights = _slope_weights(predictor, where) * _in_own_units(step)
    return Comparison(*_judged(task, weights), weights, step=step, where=where)


def step_for(predictor: Predictor) -> Step:
    low, high = predictor.range
    if _is_logged(predictor):
        return Step(round(100 * (LOG_STEP - 1)), "percent")
    if predictor.values.is_date and high - low >= 2 * YEAR:
        return Step(1, "year")
    per_unit = float(_slope_weights(predictor, None) @ predictor.model.fit.coef)
    return Step(readable_step(predictor.spread, per_unit, TINY_WHEN_ROUNDED))


def difference(task: Task, this: At, that: At, where: At | None) -> Comparison:
    predictor = this.predictor
    X = rows_along(predictor, [at.chosen[predictor.name] for at in (this, that)], where)
    return Comparison(*_judged(task, X[0] - X[1]), X[0] - X[1], this=this, that=that, where=where)


def clearest_pair(task: Task, predictor: Predictor, pairwise: Pairwise) -> Comparison:
    """The higher level comes first. Its interval allows for the choice among all the pairs."""
    model, levels = task.model, list(predictor.groups)
    X = rows_along(predictor, list(predictor.groups.values()), None)
    noise = float(np.fmax.reduce(model.methods.trusted.std_errors(X[[1]] - X[[0]]), initial=0))
    order = largest_first(X @ model.fit.coef * (1 if model.scale.rises else -1), unit=noise).tolist()
    pairs = list(combinations(order, 2)) if len(order) <= MOST_RANKED else [(order[0], order[-1])]
    contrasts = np.array([X[high] - X[low] for high, low in pairs])
    sizes = np.abs(contrasts @ model.fit.coef) / model.methods.trusted.std_errors(contrasts)
    best = int(largest_first(np.nan_to_num(sizes, nan=-1))[0])
    (verdict,) = judge_contrasts(task, contrasts[[best]], pairwise=pairwise)
    if verdict.stated is verdict.check and verdict.conclusion != "reject" and len(pairs) <= MOST_CHECKED:
        # The check doubts this pair, and may doubt another less.
        verdicts = judge_contrasts(task, contrasts, pairwise=pairwise)
        best = int(largest_first([-_larger_p_value(each) for each in verdicts])[0])
        verdict = verdicts[best]
    this, that = (At(predictor, levels[index]) for index in pairs[best])
    return Comparison(in_context(task, verdict), verdict, contrasts[best], this=this, that=that)


def between(task: Task, first: Comparison, second: Comparison) -> Comparison:
    """The second less the first, or as a ratio where they are ratios."""
    weights = second.weights - first.weights
    return Comparison(*_judged(task, weights, "ratio" if task.model.scale.base else "effect"), weights)


def extrapolates(comparison: Comparison, averaged: list[Predictor]) -> bool:
    """Whether it reads a group at a number beyond that group's rows. An `averaged` number is at its mean."""
    places = [at for at in (comparison.this, comparison.that, comparison.where) if at]
    places += [At(each, each.mean) for each in averaged if not each.groups]
    groups = [at for at in places if isinstance(at.value, str)]
    for group, number in product(groups, (at for at in places if not isinstance(at.value, str))):
        members = group.predictor.values.values == group.chosen[group.predictor.name]
        values = number.predictor.values.values[members]
        if not np.nanmin(values) <= number.value <= np.nanmax(values):
            return True
    return False


def _larger_p_value(verdict: Verdict[Estimate]) -> float:
    """Of the tests that its conclusion needs. An unknown one ranks last."""
    tests = filter(None, (verdict.shown, verdict.second_opinion))
    return max(float(np.nan_to_num(test.p_value, nan=2)) for test in tests)


def _judged(
    task: Task, weights: Floats, quantity: Quantity = "effect"
) -> tuple[InContext, Verdict[Estimate]]:
    """A multiple of one coefficient takes that coefficient's verdict."""
    (used,) = np.nonzero(weights)
    multiple = float(weights[used[0]]) if len(used) == 1 else 1.0
    verdict = judge_contrast(task, weights / multiple)
    return in_context(task, verdict, quantity, multiple), verdict


def _slope_weights(predictor: Predictor, where: At | None) -> Floats:
    """For one unit of the predictor, or of its natural logarithm."""
    low, high = predictor.range
    X = rows_along(predictor, [low, high], where)
    weights: Floats = (X[1] - X[0]) / (math.log(high / low) if _is_logged(predictor) else high - low)
    return weights


def _in_own_units(step: Step) -> float:
    return (
        math.log1p(step.size / 100)
        if step.unit == "percent"
        else step.size * (YEAR if step.unit == "year" else 1)
    )


def _is_logged(predictor: Predictor) -> bool:
    variable, *others = (each for each in predictor.variables if each not in predictor.season)
    is_the_column = variable.argument.strip("`").casefold() == predictor.name.casefold()
    return not others and variable.form == "log" and is_the_column
