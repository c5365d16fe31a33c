"""The evidence on linearity and independence, and on the conditions of the model's own kind."""

from collections.abc import Iterator
from dataclasses import field
from functools import partial

import numpy as np

from statspec import diagnostics
from statspec.diagnostics import Curvature
from statspec.parallel import passes_over
from statspec.spec import ConditionOptions
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.conditions import on_request
from statspec.workflow.conditions.dependence import Dependence, are_alike, distinct_ids, find_dependence
from statspec.workflow.conditions.normal_errors import DOUBT
from statspec.workflow.conditions.on_request import FitTest, PowerChoice
from statspec.workflow.context import MOST_PANELS, Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.kind import OwnConditions
from statspec.workflow.model import Model
from statspec.workflow.plotted import Scatter
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.values import Values, predictor_values
from statspec.workflow.verdict import Conclusion, conclusion_at


@struct
class Linearity:
    curvature: Curvature  # along the fitted values
    by_predictor: dict[str, Curvature]
    bent: list[str]  # the predictors whose bend stands out, allowing for how many were tried
    doubtful: bool


@struct
class DurbinWatson:
    statistic: float
    neighbours_alike: bool
    p_value: float | None = None
    conclusion: Conclusion | None = None


@struct
class ConditionsResult:
    linearity: Linearity
    independence: str | None
    durbin_watson: DurbinWatson
    distinct_ids: int | None  # where the `id` column shows repeated measures
    dependence: Dependence
    own: OwnConditions = field(metadata=INLINE)
    looks_like: str | None  # a family that would suit the response
    box_cox: PowerChoice | None
    lack_of_fit: FitTest | None
    goodness_of_fit: FitTest | None
    predictors: list[tuple[Values, Scatter]] = field(metadata=UNSTORED)
    predictors_left_out: int = field(metadata=UNSTORED)


def run(task: Task, options: ConditionOptions) -> ConditionsResult | None:
    model, fit = task.model, task.model.fit
    if fit.perfect:
        return None
    predictors = predictor_values(model)
    linearity = _linearity(model, [each for each in predictors if not each.levels])
    plotted = sorted(predictors, key=lambda each: each.name not in linearity.bent)[:MOST_PANELS]
    own, plain = model.kind.conditions(task), model.kind.with_residuals(model)
    asked = {part for part in model.kind.conditions_on_request if task.computes("conditions", part)}
    return ConditionsResult(
        linearity=linearity,
        independence=options.independence,
        durbin_watson=_durbin_watson(
            task.on(plain), "durbin_watson" in asked, options.shows("durbin_watson")
        ),
        distinct_ids=distinct_ids(model),
        dependence=find_dependence(plain, linearity.bent),
        own=own,
        looks_like=model.kind.looks_like(model),
        box_cox=on_request.box_cox(task) if "box_cox" in asked else None,
        lack_of_fit=on_request.lack_of_fit(task) if "lack_of_fit" in asked else None,
        goodness_of_fit=on_request.goodness_of_fit(task) if "goodness_of_fit" in asked else None,
        predictors=[
            (each, Scatter(each.values[model.points.rows], residuals, frequency=model.points.frequency))
            for each in predictors
            if each in plotted and (residuals := own.residuals) is not None
        ],
        predictors_left_out=len(predictors) - len(plotted),
    )


def doubts(task: Task, result: ConditionsResult) -> Iterator[Doubt]:
    if result.looks_like == "logistic":
        yield Doubt("two_outcomes")
    elif result.linearity.doubtful:
        yield Doubt("bent", names=tuple(result.linearity.bent))
    if not result.independence:
        yield from result.dependence.doubts()
    if any(test and test.conclusion == "reject" for test in (result.lack_of_fit, result.goodness_of_fit)):
        yield Doubt("lack_of_fit")
    yield from result.own.doubts(task.model)


def _durbin_watson(task: Task, tested: bool, shown: bool) -> DurbinWatson:
    fit = task.model.qr
    statistic = diagnostics.durbin_watson(fit.residuals) if task.model.has_order else np.nan
    alike = are_alike(statistic, fit.n)
    if not tested:
        return DurbinWatson(statistic, alike)
    p_value = diagnostics.durbin_watson_p_value(fit, statistic)
    conclusion = conclusion_at(p_value, task.alpha)
    return DurbinWatson(statistic, conclusion == "reject" if shown else alike, p_value, conclusion)


def _linearity(model: Model, numeric: list[Values]) -> Linearity:
    bend = partial(model.kind.curvature, model)
    overall, *bends = passes_over(len(model.fit.y), bend, [None, *(each.values for each in numeric)])
    tested = {
        each.name: bend for each, bend in zip(numeric, bends, strict=True) if not np.isnan(bend.p_value)
    }
    level = DOUBT / (len(tested) + 1)
    clear = [name for name in tested if tested[name].p_value < level]
    bent = [clear[index] for index in largest_first([abs(tested[name].statistic) for name in clear])]
    return Linearity(overall, tested, bent, bool(bent) or overall.p_value < level)
