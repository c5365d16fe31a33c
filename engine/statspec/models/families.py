"""A distribution with a link, and the derivatives of a row's log-likelihood with respect to η.

With μ' = dμ/dη and V the variance, the score is (y − μ) μ'/V. Under the canonical link μ' = V.
"""

import numpy as np

from statspec.arrays import Floats
from statspec.models.distributions import LEAST_VARIANCE, Bernoulli, Distribution, Normal, Poisson
from statspec.models.links import IDENTITY, LOG, LOGIT, Link
from statspec.structs import struct


@struct
class Family:
    distribution: Distribution
    link: Link

    @property
    def is_canonical(self) -> bool:
        return self.link is self.distribution.canonical_link

    @property
    def is_linear(self) -> bool:
        """Whether the fit is least squares, which takes no iteration."""
        return self.is_canonical and self.link is IDENTITY

    @property
    def estimates_dispersion(self) -> bool:
        return self.distribution.estimates_dispersion

    def mean(self, eta: Floats) -> Floats:
        return self.link.inverse(eta)

    def start(self, y: Floats) -> Floats:
        """A finite linear predictor near the data."""
        return self.link.of(self.distribution.start(y))

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        scale = self.distribution.deviance_link
        return self.distribution.unit_deviance(y, eta if self.link is scale else scale.of(self.mean(eta)))

    def score(self, y: Floats, mu: Floats) -> Floats:
        return y - mu if self.is_canonical else (y - mu) * self._slope(mu) / self.distribution.variance(mu)

    def expected_information(self, mu: Floats) -> Floats:
        """μ'²/V: the working weight."""
        variance = self.distribution.variance(mu)
        return variance if self.is_canonical else self._slope(mu) ** 2 / variance

    def observed_information(self, y: Floats, mu: Floats) -> Floats:
        """Minus the score's derivative, kept positive so that Newton's step goes uphill."""
        expected = self.expected_information(mu)
        if self.is_canonical:
            return expected
        growth = self._slope(mu) * self.distribution.variance_derivative(mu) / self.distribution.variance(mu)
        observed = expected - self.score(y, mu) * (self.link.slope_derivative(mu) - growth)
        return np.maximum(observed, 1e-8 * expected)

    def _slope(self, mu: Floats) -> Floats:
        return np.maximum(self.link.slope(mu), LEAST_VARIANCE)


GAUSSIAN, LOGISTIC, POISSON = Family(Normal(), IDENTITY), Family(Bernoulli(), LOGIT), Family(Poisson(), LOG)
