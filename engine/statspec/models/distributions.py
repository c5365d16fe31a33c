"""How a response varies around its mean, whatever the link. Every function works elementwise."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from scipy.special import gammaln, pdtr, pdtrc, xlogy

from statspec import frequencies
from statspec.arrays import Floats
from statspec.models.links import IDENTITY, LARGEST_EXPONENT, LOG, LOGIT, Link

LEAST_VARIANCE = float(np.finfo(float).eps)  # as in R, so that no working weight is zero


class Distribution(ABC):
    canonical_link: ClassVar[Link | None] = None
    deviance_link: ClassVar[Link]  # `unit_deviance` takes the mean on this scale, where it keeps its digits
    estimates_dispersion: ClassVar[bool] = False  # else it is 1
    other_parameters: ClassVar[int] = 0  # that the likelihood has beside the coefficients
    largest: ClassVar[float] = np.inf  # response

    @abstractmethod
    def variance(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def variance_derivative(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def unit_deviance(self, y: Floats, eta: Floats) -> Floats: ...

    @abstractmethod
    def start(self, y: Floats) -> Floats:
        """Means near the data, and inside the range that a mean can take."""

    @abstractmethod
    def log_likelihood(
        self, y: Floats, weights: Floats, deviance: float, frequency: Floats | None = None
    ) -> float: ...


class Discrete(Distribution):
    @abstractmethod
    def at_most(self, y: Floats, mu: Floats) -> Floats:
        """P(Y ≤ y), for y of 0 or more."""

    @abstractmethod
    def above(self, y: Floats, mu: Floats) -> Floats:
        """P(Y > y), computed directly so that a far tail keeps its digits."""

    @abstractmethod
    def chance(self, y: Floats, mu: Floats) -> Floats: ...

    def around(self, y: Floats, mu: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """P(Y < y), P(Y = y) and P(Y > y). Weights matter only where they are trials."""
        below = np.where(y > 0, self.at_most(np.maximum(y - 1, 0), mu), 0.0)
        return below, self.chance(y, mu), self.above(y, mu)


class Normal(Distribution):
    canonical_link = deviance_link = IDENTITY
    estimates_dispersion, other_parameters = True, 1

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def variance_derivative(self, mu: Floats) -> Floats:
        return np.zeros_like(mu)

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        return (y - eta) ** 2

    def start(self, y: Floats) -> Floats:
        return y

    def log_likelihood(
        self, y: Floats, weights: Floats, deviance: float, frequency: Floats | None = None
    ) -> float:
        if deviance == 0:
            return np.nan
        n = frequencies.count(frequency, len(y))
        return (
            float(frequencies.total(np.log(weights), frequency) - n * (np.log(2 * np.pi * deviance / n) + 1))
            / 2
        )


class Bernoulli(Discrete):
    canonical_link = deviance_link = LOGIT
    largest = 1.0

    def variance(self, mu: Floats) -> Floats:
        return np.maximum(mu * (1 - mu), LEAST_VARIANCE)

    def variance_derivative(self, mu: Floats) -> Floats:
        return 1 - 2 * mu

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        deviance: Floats = 2 * (np.maximum((1 - 2 * y) * eta, 0) + np.log1p(np.exp(-np.abs(eta))))
        return deviance

    def start(self, y: Floats) -> Floats:
        return (y + 0.5) / 2

    def log_likelihood(
        self, y: Floats, weights: Floats, deviance: float, frequency: Floats | None = None
    ) -> float:
        return -deviance / 2

    def at_most(self, y: Floats, mu: Floats) -> Floats:
        return np.where(y > 0, 1.0, 1 - mu)

    def above(self, y: Floats, mu: Floats) -> Floats:
        return (1 - y) * mu

    def chance(self, y: Floats, mu: Floats) -> Floats:
        return np.where(y > 0, mu, 1 - mu)


class Count(Discrete):
    deviance_link = LOG

    def start(self, y: Floats) -> Floats:
        return y + 0.1


class Poisson(Count):
    canonical_link = LOG

    def variance(self, mu: Floats) -> Floats:
        return np.maximum(mu, LEAST_VARIANCE)

    def variance_derivative(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        # 2 (y log(y/μ) − y + μ), in terms of log(μ/y), since that form cancels for large counts.
        none = (y == 0).astype(float)
        size = y + none
        gap = np.minimum(eta - np.log(size), LARGEST_EXPONENT)
        deviance: Floats = 2 * size * (np.expm1(gap) - (1 - none) * gap + none)
        return deviance

    def log_likelihood(
        self, y: Floats, weights: Floats, deviance: float, frequency: Floats | None = None
    ) -> float:
        return frequencies.total(weights * (xlogy(y, y) - y - gammaln(y + 1)), frequency) - deviance / 2

    def at_most(self, y: Floats, mu: Floats) -> Floats:
        return pdtr(y, mu)

    def above(self, y: Floats, mu: Floats) -> Floats:
        return pdtrc(y, mu)

    def chance(self, y: Floats, mu: Floats) -> Floats:
        return np.exp(xlogy(y, mu) - mu - gammaln(y + 1))
