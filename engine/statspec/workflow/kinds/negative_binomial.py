"""Counts whose variance is μ + μ²/θ. Tests, intervals and resamples hold θ at its estimate, as R's do."""

import math
from collections.abc import Iterator

from statspec.arrays import Floats
from statspec.formula import Design
from statspec.inference import GlmSummary
from statspec.models import POISSON, Fit
from statspec.models.negative_binomial import fit_negative_binomial, theta_of
from statspec.structs import struct
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.counts import Counts
from statspec.workflow.kinds.kind import fit_options
from statspec.workflow.model import Model


@struct
class NegativeBinomialSummary(GlmSummary):
    theta: float  # infinite where the counts vary no more than Poisson ones


class NegativeBinomial(Counts):
    name, title, wording = "negative-binomial", "negative binomial", ("negative-binomial", "counts", "glm")
    family = POISSON  # for its link; each fit has its own θ
    other_parameters = 1

    def fit(self, design: Design, weights: Floats | None) -> Fit:
        return fit_negative_binomial(design.matrix(), design.y, **fit_options(design, weights))

    def summary(self, model: Model) -> NegativeBinomialSummary:
        return NegativeBinomialSummary(**vars(super().summary(model)), theta=theta_of(model.qr))

    def doubts(self, model: Model) -> Iterator[Doubt]:
        if math.isinf(theta_of(model.qr)):
            yield Doubt("no_overdispersion")
