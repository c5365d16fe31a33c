"""Least squares with fixed effects that are absorbed, as by fixest's feols."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from statspec import inference
from statspec.arrays import Floats, Integers
from statspec.formula import Design, Term
from statspec.inference import LeastSquaresSummary, Restriction, Wald
from statspec.models import Classical, Sandwich
from statspec.models.absorbed_fit import AbsorbedFit, fit_absorbed
from statspec.models.absorption import Absorption, is_nested
from statspec.problems import InputError, counted
from statspec.resampling import Draws
from statspec.spec import ModelSpec
from statspec.structs import struct
from statspec.workflow.conditions.normal_errors import NormalErrors, normal_errors
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.kind import slopes_test
from statspec.workflow.kinds.least_squares import LeastSquares
from statspec.workflow.methods import Methods, Tests
from statspec.workflow.model import Model
from statspec.workflow.row_structure import codes_among

MOST_FLIPPED = 1_000  # with more clusters, flipping them is slow and adds nothing to the usual test

_NO_LEVEL = "the absorbed effects are not estimated, so the model gives only differences"


@struct
class AbsorbedDesign(Design):
    effects: dict[str, Integers]  # by column, each row's group

    @classmethod
    def of(cls, design: Design, groups: Mapping[str, Integers]) -> "AbsorbedDesign":
        """The effects take the intercept's place. `groups` covers all rows of the data."""
        if not design.intercept:
            raise InputError('"absorb" already takes the intercept\'s place. Remove the "0 +" or "- 1".')
        if not design.terms:
            raise InputError('with "absorb", the formula needs a predictor.')
        terms = {term: replace(term, indices=tuple(i - 1 for i in term.indices)) for term in design.terms}
        own: dict[str, Any] = {each.name: getattr(design, each.name) for each in fields(Design)}
        own["coefficients"] = tuple(
            replace(each, index=each.index - 1, term=terms[each.term])
            for each in design.coefficients
            if each.term
        )
        own |= {"intercept": False, "terms": tuple(terms.values())}
        return cls(**own, effects={name: codes_among(codes, design.rows) for name, codes in groups.items()})


@struct
class AbsorbedSummary(LeastSquaresSummary):
    within_r_squared: float
    absorbed: dict[str, int]  # the number of groups, by column


class Absorbed(LeastSquares):
    wording = ("absorbed", "least-squares")
    family_proviso = ' Only least squares has "absorb", so also move its columns to the formula, in factor().'
    bootstrap_methods = ("cases",)
    permutation_methods = ("freedman-lane",)
    conditions_on_request = ()
    left_out = {  # noqa: RUF012
        "effects": _NO_LEVEL,
        "means": _NO_LEVEL,
        "predict": _NO_LEVEL,
        "validate": _NO_LEVEL,
        "influence": "a row’s leverage depends on the absorbed effects, which are not estimated",
    }

    def fit(self, design: Design, weights: Floats | None) -> AbsorbedFit:
        assert isinstance(design, AbsorbedDesign)
        absorption = Absorption(list(design.effects.values()), weights, design.frequency)
        n, p, absorbed = design.n, len(design.coefficients), absorption.parameters()
        if n <= p + absorbed:
            raise InputError(
                f"{counted(p, 'coefficient')} and {counted(absorbed, 'absorbed effect')} leave the "
                f"{counted(n, 'row')} no residual degrees of freedom. Absorb fewer effects."
            )
        return fit_absorbed(design.matrix(), design.y, absorption, design.offset)

    def tests(self, fit: Any) -> Tests:
        classical = Wald(Classical(fit))
        return Tests(table=classical, own=classical, check=Wald(Sandwich(fit, "HC1")), robust="HC1")

    def methods(
        self, fit: Any, spec: ModelSpec, clusters: Integers | None, draws: Draws, textbook: bool
    ) -> Methods:
        """Resampling whole clusters leaves the effects as they are only if each group lies in one cluster."""
        methods = super().methods(fit, spec, clusters, draws, textbook)
        if clusters is not None and clusters.max() >= MOST_FLIPPED:
            methods = replace(methods, joint_check=None, flips=None)
        if clusters is not None and all(is_nested(codes, clusters) for codes in fit.absorption.effects):
            return methods
        return replace(
            methods,
            no_resampling="with absorbed effects it needs clusters that hold each absorbed group whole",
        )

    def summary(self, model: Model) -> AbsorbedSummary:
        fit, design = model.qr, model.design
        assert isinstance(design, AbsorbedDesign)
        response = fit.y if fit.offset is None else fit.y - fit.offset
        total = float(fit.prior_weights @ (response - np.average(response, weights=fit.prior_weights)) ** 2)
        within = float(fit.rotated_coef @ fit.rotated_coef) + fit.deviance
        return AbsorbedSummary(
            **vars(inference.least_squares_summary(fit, slopes_test(model), total - within)),
            within_r_squared=1 - fit.deviance / within if within else np.nan,
            absorbed={name: int(codes.max()) + 1 for name, codes in design.effects.items()},
        )

    def fixed_groups(self, model: Model) -> Mapping[str, Integers]:
        assert isinstance(model.design, AbsorbedDesign)
        return model.design.effects

    def conditions(self, task: Task) -> NormalErrors:
        return normal_errors(task.model, independent=False)

    def alone(self, model: Model, term: Term) -> None:
        return None

    def nesting(self, small: Model, large: Model) -> Restriction | None:
        same = self.fixed_groups(small).keys() == self.fixed_groups(large).keys()
        return super().nesting(small, large) if same else None

    def leave_one_out_rmse(self, model: Model) -> float:
        return np.nan

    def looks_like(self, model: Model) -> None:
        """No other family absorbs effects."""
        return None

    def row_columns(self, model: Model) -> dict[str, Any]:
        fit = model.qr
        return {
            "observed": fit.y,
            "fitted": fit.fitted,
            "residual": fit.y - fit.fitted,
            "weight": fit.weights,
            "frequency": fit.frequency,
        }

    def doubts(self, model: Model) -> Iterator[Doubt]:
        if "singleton" in model.set_aside:
            yield Doubt("singletons", {"rows": model.set_aside["singleton"].tolist()})
