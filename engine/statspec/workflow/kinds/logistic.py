"""A response with two outcomes, whose log odds are linear."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from statspec import diagnostics, limits
from statspec.arrays import Flags, Floats, Integers
from statspec.data import Dataset
from statspec.formula import Design, Formula, build_design
from statspec.inference import Firth
from statspec.models import LOGISTIC, Fit, Separated, fit_model
from statspec.models.separated_fit import SeparatedFit, fit_separated
from statspec.problems import counted
from statspec.resampling import Draws
from statspec.spec import ModelSpec
from statspec.workflow.conditions.grouped import GroupedResiduals, grouped_residuals
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.effect_scale import EffectScale
from statspec.workflow.kinds.glm import Glm
from statspec.workflow.kinds.kind import fit_options
from statspec.workflow.methods import Methods, Tests, separated_methods
from statspec.workflow.model import Model

# With this many rows of the rarer outcome, in all and for each coefficient, Firth's penalty changes little.
PLENTY, PLENTY_EACH = 2_000, 20


class Logistic(Glm):
    name, family = "logistic", LOGISTIC
    wording: ClassVar[tuple[str, ...]] = ("logistic", "glm")
    likelihood: ClassVar[str | None] = "bernoulli"
    separation_advice = (
        "Firth’s penalty would give some, but only for independent outcomes: not with clusters, a series in "
        "time or overdispersion. Merge rare levels, remove that predictor, or filter those rows out."
    )
    weights_are_frequencies = True
    conditions_on_request = ("goodness_of_fit",)

    def design(self, formula: Formula, data: Dataset, keep: Flags) -> Design:
        return build_design(formula, data, data.dot_columns, keep, binary_response=True)

    def fit(self, design: Design, weights: Floats | None) -> Fit:
        options = fit_options(design, weights)
        try:
            return fit_model(design.matrix(), design.y, self.family, **options)
        except Separated as found:
            if _is_too_large_for_firth(design):
                raise
            return fit_separated(design.matrix(), design.y, self.family, found, **options)

    def why_separated(self, design: Design, error: Separated) -> str | None:
        if not _is_too_large_for_firth(design):
            return None
        return (
            f"separation: {design.response.label} is predicted exactly in {counted(len(error.rows), 'row')}, "
            "as where a level has only one outcome. Firth’s penalty gives estimates, but not where rows × "
            f"coefficients² pass {limits.SEPARATED_WORK:,}, the limit. Merge rare levels, or filter them out."
        )

    def allow_dependence(self, fit: Fit) -> None:
        if isinstance(fit, SeparatedFit):
            raise Separated(fit.columns, fit.limit.exact)

    def methods(
        self, fit: Fit, spec: ModelSpec, clusters: Integers | None, draws: Draws, textbook: bool
    ) -> Methods:
        if isinstance(fit, SeparatedFit):
            return separated_methods(fit, spec.covariance)
        return super().methods(fit, spec, clusters, draws, textbook)

    def doubts(self, model: Model) -> Iterator[Doubt]:
        if isinstance(fit := model.fit, SeparatedFit):
            coefficients, (_, finite) = model.design.coefficients, fit.limit.among_rest(np.eye(fit.p))
            terms = [term for index in fit.columns if (term := coefficients[index].term)]
            facts = {
                "terms": list(dict.fromkeys(terms)),
                "rows": model.row_numbers[fit.limit.exact].tolist(),
                "is_complete": fit.limit.rest is None,
            }
            yield Doubt(
                "separation", facts, tuple(each.name for each in coefficients if not finite[each.index])
            )

    def tests(self, fit: Fit) -> Tests:
        trials = fit.counts if self.weights_are_frequencies else fit.prior_weights
        rarer = min(fit.y @ trials, (1 - fit.y) @ trials)
        firth = Firth(fit) if rarer < max(PLENTY, PLENTY_EACH * fit.p) else None
        return replace(super().tests(fit), check=firth, joint_check=firth)

    def scale(self, design: Design) -> EffectScale:
        return replace(super().scale(design), bounds=(0, 1))

    def conditions(self, task: Task) -> GroupedResiduals:
        fit = task.model.qr
        return replace(
            grouped_residuals(task), roc=diagnostics.roc(fit.y, fit.linear_predictor, fit.prior_weights)
        )


def _is_too_large_for_firth(design: Design) -> bool:
    return len(design.y) * len(design.names) ** 2 > limits.SEPARATED_WORK
