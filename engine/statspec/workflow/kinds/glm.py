"""What the generalized linear models share: likelihood ratios, and effects that are ratios."""

import math
from typing import TYPE_CHECKING

import numpy as np

from statspec import frequencies, inference
from statspec.formula import Design
from statspec.inference import ChiSquaredTest, GlmSummary, LikelihoodRatio, ProfiledWald, SingleWald
from statspec.models import Fit, Jackknife
from statspec.models.fit import or_constant
from statspec.workflow.effect_scale import EffectScale
from statspec.workflow.interpretation.meaning import name_of
from statspec.workflow.kinds.kind import Kind, slopes_test
from statspec.workflow.methods import Tests
from statspec.workflow.model import Model

if TYPE_CHECKING:
    from statspec.selection import Columns, Criterion, Submodel
    from statspec.workflow.kinds.candidates import Candidates

OVERDISPERSION_LEVEL = 0.05


class Glm(Kind):
    def submodel(self, candidates: "Candidates", columns: "Columns", by: str) -> "tuple[Submodel, Criterion]":
        from statspec import selection

        if self.other_parameters:  # which each candidate must estimate afresh
            return super().submodel(candidates, columns, by)
        design, weights = candidates.design, or_constant(candidates.weights, 1.0, len(candidates.design.y))
        options = {"weights": frequencies.times(weights, design.frequency), "offset": design.offset}
        most = design.n - self.spare_rows
        first = selection.glm_submodel(
            design.matrix(), design.y, columns, self.family, most_columns=most, **options
        )
        saturated = self.family.distribution.log_likelihood(design.y, weights, 0.0, design.frequency)
        return first, candidates.criterion(by, lambda deviance: saturated - deviance / 2)

    def tests(self, fit: Fit) -> Tests:
        ratio = LikelihoodRatio(fit)
        return Tests(table=ProfiledWald(ratio), own=ratio, check=SingleWald(Jackknife(fit, power=1)))

    def scale(self, design: Design) -> EffectScale:
        def mean(eta: float) -> float:
            return float(self.family.mean(np.asarray(eta)))

        return EffectScale("ratio", name_of(design.response), mean, math.e)

    def summary(self, model: Model) -> GlmSummary:
        own = model.methods.own
        ratio = own if isinstance(own, LikelihoodRatio) else LikelihoodRatio(model.qr)
        wald = None if model.methods.assumes_variance else slopes_test(model)
        return inference.glm_summary(ratio, wald, self.dispersion_test(model.qr))

    def dispersion_test(self, fit: Fit) -> ChiSquaredTest | None:
        """None where the mean settles the variance, or the variance is fitted."""
        return None
