"""A numeric response, fitted by least squares."""

import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from statspec import frequencies, inference, limits, validation
from statspec.arrays import Floats, Integers
from statspec.formula import Design, Encoded, Variable, quote_name
from statspec.inference import LeastSquaresSummary, SingleWald, Wald
from statspec.models import GAUSSIAN, Classical, Fit, Jackknife, Restriction, deviance_increase
from statspec.models.fit import or_constant
from statspec.workflow.conditions.normal_errors import NormalErrors, normal_errors
from statspec.workflow.context import Task
from statspec.workflow.effect_scale import EffectScale, power
from statspec.workflow.interpretation.meaning import is_indicator, name_of
from statspec.workflow.kinds.kind import Kind, slopes_test
from statspec.workflow.methods import Tests
from statspec.workflow.model import Model, OriginalFit
from statspec.workflow.predicted import Predicted

if TYPE_CHECKING:
    from statspec.selection import Columns, Criterion, Submodel
    from statspec.workflow.kinds.candidates import Candidates


class LeastSquares(Kind):
    name, family, likelihood = "gaussian", GAUSSIAN, "normal"
    wording: ClassVar[tuple[str, ...]] = ("least-squares",)
    weights_are_variances = True
    trend = "line"
    conditions_on_request: ClassVar[tuple[str, ...]] = ("durbin_watson", "box_cox", "lack_of_fit")
    bootstrap_methods: ClassVar[tuple[str, ...]] = ("cases", "residuals", "wild")
    permutation_methods: ClassVar[tuple[str, ...]] = ("freedman-lane", "wild", "shuffle", "shuffle-response")
    criteria, most_subset_terms = ("aic", "bic", "adj_r_squared"), limits.SUBSET_TERMS
    other_parameters = 1

    def submodel(self, candidates: "Candidates", columns: "Columns", by: str) -> "tuple[Submodel, Criterion]":
        from statspec import selection

        design, n, rows = candidates.design, candidates.design.n, len(candidates.design.y)
        y, weights = (
            design.y - or_constant(design.offset, 0.0, rows),
            or_constant(candidates.weights, 1.0, rows),
        )
        prior = frequencies.times(candidates.weights, design.frequency)
        first = selection.least_squares_submodel(
            design.matrix(), y, columns, intercept=design.intercept, weights=prior, n=n
        )
        if by == "adj_r_squared":
            total = frequencies.total((y - design.intercept * np.average(y, weights=prior)) ** 2, prior)
            return first, selection.adjusted_r_squared(total, n, design.intercept)
        at_one = self.family.distribution.log_likelihood(y, weights, 1.0, design.frequency)
        return first, candidates.criterion(by, lambda deviance: at_one - n / 2 * math.log(deviance))

    def tests(self, fit: Fit) -> Tests:
        classical = Wald(Classical(fit))
        return Tests(table=classical, own=classical, check=SingleWald(Jackknife(fit, power=2)))

    def scale(self, design: Design) -> EffectScale:
        response = design.response
        if response.form != "log":
            return EffectScale("difference", name_of(response))
        shift = _log_shift(response)
        name = response.argument if shift is None else response.columns[0]
        return EffectScale(
            "percent", name, lambda eta: power(response.base, eta) - (shift or 0.0), response.base
        )

    def summary(self, model: Model) -> LeastSquaresSummary:
        return inference.least_squares_summary(model.qr, slopes_test(model))

    def conditions(self, task: Task) -> NormalErrors:
        return normal_errors(task.model)

    def predicted(self, model: Model, rows: Integers, new: Encoded | None, weights: Floats) -> Predicted:
        found = super().predicted(model, rows, new, weights)
        if not model.original_scale:
            return found
        logs = np.column_stack([found.observed, found.expected + model.original_scale.shift])
        return replace(found, original=model.scale.without_log(logs))

    def original_scale(self, model: Model) -> OriginalFit | None:
        base, fit, undo = model.scale.base, model.qr, model.scale.without_log
        if not base or fit.weights is not None:  # then each row would need a factor of its own
            return None
        smearing = inference.smearing_factor(fit.single_residuals, base, fit.prior_weights)
        shift = math.log(smearing, base)
        with np.errstate(over="ignore", invalid="ignore"):
            r_squared = validation.r_squared(undo(fit.y), undo(fit.fitted + shift), fit.prior_weights)
        return OriginalFit(smearing, r_squared, shift)

    def share_explained(self, model: Model, restriction: Restriction) -> float | None:
        explained = deviance_increase(model.qr, restriction)
        return round(explained / (explained + model.fit.deviance), 15) if model.fit.deviance else None

    def looks_like(self, model: Model) -> str | None:
        response, y = model.design.response, model.qr.y
        if is_indicator(replace(response, form="plain")):
            return "logistic"
        return "poisson" if response.form == "plain" and y.min() == 0 and not np.any(y % 1) else None


def _log_shift(response: Variable) -> float | None:
    """The c of a response log(column + c), where it has that form."""
    if len(response.columns) != 1:
        return None
    pattern = re.escape(quote_name(response.columns[0])) + r"(?: ([+-] [\d.]+(?:e[+-]\d+)?))?"
    found = re.fullmatch(pattern, response.argument, re.IGNORECASE)
    return float((found[1] or "0").replace(" ", "")) if found else None
