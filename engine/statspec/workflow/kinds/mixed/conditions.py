"""The conditions of least squares within the groups, and those on the groups' own effects."""

from collections.abc import Iterator
from dataclasses import field, replace

import numpy as np

from statspec import diagnostics
from statspec.arrays import Floats
from statspec.formula import Coefficient, RandomTerm
from statspec.frequencies import group_means
from statspec.inference import ChiSquaredTest
from statspec.models import Clustered
from statspec.structs import struct
from statspec.ties import just_above
from statspec.workflow.conditions.normal_errors import DOUBT, NormalErrors, normal_errors
from statspec.workflow.context import MOST_PANELS, Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.judging import judge_coefficients
from statspec.workflow.kinds.mixed.groups import fit_of, groupings, varies_within
from statspec.workflow.model import Model
from statspec.workflow.plotted import Sample
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import is_notably_wider

NOTABLE_SHIFT = 0.5  # in standard errors


@struct
class WithinAndBetween:
    """A coefficient within groups and between them, from adding its column's group means (Mundlak, 1978)."""

    coefficient: str
    group: str
    within: float
    between: float
    p_value: float
    differ: bool  # clearly, and by enough to move the coefficient


@struct
class WideCheck:
    """A coefficient that varies more from group to group than the model allows."""

    coefficient: str
    term: str
    group: str
    ratio: float  # of the jackknife's standard error to the model's


@struct
class GroupedErrors(NormalErrors):
    within_and_between: list[WithinAndBetween]
    varying_slopes: list[WideCheck]
    modes: list[tuple[RandomTerm, str, Sample]] = field(metadata=UNSTORED)

    @property
    def blended(self) -> list[WithinAndBetween]:
        return [each for each in self.within_and_between if each.differ]

    def doubts(self, model: Model) -> Iterator[Doubt]:
        yield from super().doubts(model)
        if self.blended:
            names = tuple(each.coefficient for each in self.blended)
            yield Doubt("within_and_between", {"first": self.blended[0]}, names)
        if self.varying_slopes:
            names = tuple(each.coefficient for each in self.varying_slopes)
            yield Doubt("varying_slopes", {"first": self.varying_slopes[0]}, names)


def grouped_errors(task: Task) -> GroupedErrors:
    """The plots show the residuals within groups, as R's do. The tests take the decorrelated ones."""
    model, fit = task.model, fit_of(task.model)
    X, slopes = model.design.matrix(), [each for each in model.design.coefficients if each.term][:MOST_PANELS]
    return GroupedErrors(
        **vars(normal_errors(model, shown=replace(fit, residuals=fit.deviance_residuals))),
        within_and_between=_within_and_between(model, X, slopes),
        varying_slopes=list(_varying_slopes(task, X, slopes)),
        modes=[
            (term, name, Sample(modes))
            for index, term in enumerate(model.design.random)
            for name, modes in zip(term.effects.names, fit.modes(index).T, strict=True)
            if fit.term_rank(index)
        ],
    )


def _within_and_between(model: Model, X: Floats, slopes: list[Coefficient]) -> list[WithinAndBetween]:
    fit, own = fit_of(model), model.methods.covariance
    covariance = Clustered(fit, fit.clusters) if model.methods.check and fit.clusters is not None else own
    tested = []
    for term in (model.design.random[index] for index in groupings(model)):
        for slope in slopes:
            column = X[:, slope.index]
            means = group_means(term.groups, column)[term.groups]
            if np.ptp(means) > 1e-9 * np.ptp(column) and varies_within(column, term.groups):
                means -= means.mean() * fit.intercept
                test = diagnostics.further_column(fit, covariance, means)
                if not np.isnan(test.p_value):
                    tested.append((term, slope, means, test.p_value))

    found, errors = [], own.std_errors(np.eye(fit.p))
    for term, slope, means, p_value in tested:
        weighted = fit.weighted(means)
        inside = weighted @ fit.q
        gap = float(weighted @ fit.residuals / np.sum((weighted - fit.q @ inside) ** 2))
        shift = gap * float(fit.r_inverse[slope.index] @ inside)
        within = fit.coef[slope.index] - shift
        differ = (
            p_value < DOUBT / len(tested) and abs(shift) > just_above(NOTABLE_SHIFT) * errors[slope.index]
        )
        found.append(WithinAndBetween(slope.name, term.label, within, within + gap, p_value, bool(differ)))
    return found


def _varying_slopes(task: Task, X: Floats, slopes: list[Coefficient]) -> Iterator[WideCheck]:
    """The jackknife's variance over the model's is about χ²/df if the model holds."""
    model, outermost = task.model, fit_of(task.model).outermost
    if outermost is None:
        return
    outer = model.design.random[outermost]
    varied = {
        name for term in model.design.random if term.label == outer.label for name in term.effects.names
    }
    fixed = [
        each for each in slopes if each.name not in varied and varies_within(X[:, each.index], outer.groups)
    ]
    verdicts = judge_coefficients(task, [each.index for each in fixed], featured=False)
    for slope, verdict in zip(fixed, verdicts, strict=True):
        check, own = verdict.check, verdict.own
        if slope.term and check and is_notably_wider(check.std_error, own.std_error):
            ratio = check.std_error / own.std_error
            if ChiSquaredTest.of(check.df * ratio**2, round(check.df)).p_value < DOUBT / 5 / len(fixed):
                yield WideCheck(slope.name, slope.term.label, outer.label, ratio)
