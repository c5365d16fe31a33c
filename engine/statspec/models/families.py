"""Each family's mathematics, under its canonical link. Every function works elementwise and broadcasts."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import gammaln, xlogy

from statspec.arrays import Floats

LEAST_VARIANCE = float(np.finfo(float).eps)  # as in R, so that no working weight is zero
LARGEST_EXPONENT = 300.0  # squares of the mean stay finite


class Family(ABC):
    name: str
    is_glm = True  # the dispersion is 1, not estimated

    @abstractmethod
    def inverse_link(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def variance(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def unit_deviance(self, y: Floats, eta: Floats) -> Floats: ...

    @abstractmethod
    def start(self, y: Floats) -> Floats:
        """A finite linear predictor near the data."""

    @abstractmethod
    def log_likelihood(self, y: Floats, weights: Floats, deviance: float) -> float: ...


class Gaussian(Family):
    name = "gaussian"
    is_glm = False

    def inverse_link(self, eta: Floats) -> Floats:
        return eta

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        return (y - eta) ** 2

    def start(self, y: Floats) -> Floats:
        return y

    def log_likelihood(self, y: Floats, weights: Floats, deviance: float) -> float:
        if deviance == 0:
            return np.nan
        return float(np.log(weights).sum() - len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1)) / 2


class Logistic(Family):
    """For a response of zeros and ones."""

    name = "logistic"

    def inverse_link(self, eta: Floats) -> Floats:
        odds_against: Floats = np.exp(np.minimum(-eta, 709.0))  # finite; SciPy's expit is slower
        return 1 / (1 + odds_against)

    def variance(self, mu: Floats) -> Floats:
        return np.maximum(mu * (1 - mu), LEAST_VARIANCE)

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        deviance: Floats = 2 * (np.maximum((1 - 2 * y) * eta, 0) + np.log1p(np.exp(-np.abs(eta))))
        return deviance

    def start(self, y: Floats) -> Floats:
        return np.log((y + 0.5) / (1.5 - y))

    def log_likelihood(self, y: Floats, weights: Floats, deviance: float) -> float:
        return -deviance / 2


class Poisson(Family):
    name = "poisson"

    def inverse_link(self, eta: Floats) -> Floats:
        return np.exp(np.minimum(eta, LARGEST_EXPONENT))

    def variance(self, mu: Floats) -> Floats:
        return np.maximum(mu, LEAST_VARIANCE)

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        # In terms of log(μ/y), since the textbook's form cancels for large counts.
        none = (y == 0).astype(float)
        size = y + none
        gap = np.minimum(eta - np.log(size), LARGEST_EXPONENT)
        deviance: Floats = 2 * size * (np.expm1(gap) - (1 - none) * gap + none)
        return deviance

    def start(self, y: Floats) -> Floats:
        return np.log(y + 0.1)

    def log_likelihood(self, y: Floats, weights: Floats, deviance: float) -> float:
        return float(weights @ (xlogy(y, y) - y - gammaln(y + 1))) - deviance / 2


FAMILIES: dict[str, Family] = {family.name: family for family in (Gaussian(), Logistic(), Poisson())}
