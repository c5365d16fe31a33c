"""Counts of variance μ + μ²/θ, with θ fitted by maximum likelihood as in MASS::glm.nb."""

from typing import Any

import numpy as np
from scipy.special import betainc, betaincc, betaln, digamma, xlogy

from statspec import frequencies
from statspec.arrays import Floats
from statspec.models.distributions import LEAST_VARIANCE, Count, Poisson
from statspec.models.errors import NotConverged
from statspec.models.families import Family
from statspec.models.fit import Fit
from statspec.models.fitting import fit_model, submodel
from statspec.models.links import LOG
from statspec.structs import struct

MOST_ROUNDS = 100
THETAS = 1e-8, 1e7  # beyond the larger, the score for θ is lost in rounding, and the counts are Poisson


@struct
class NegativeBinomial(Count):
    theta: float
    other_parameters = 1

    def variance(self, mu: Floats) -> Floats:
        return np.maximum(mu + mu**2 / self.theta, LEAST_VARIANCE)

    def variance_derivative(self, mu: Floats) -> Floats:
        return 1 + 2 * mu / self.theta

    def unit_deviance(self, y: Floats, eta: Floats) -> Floats:
        """2 (y log(y/μ) + (y + θ) log((μ + θ)/(y + θ)))"""
        shifted = y + self.theta
        deviance: Floats = 2 * (xlogy(y, y) - y * eta + shifted * np.log1p((LOG.inverse(eta) - y) / shifted))
        return deviance

    def log_likelihood(
        self, y: Floats, weights: Floats, deviance: float, frequency: Floats | None = None
    ) -> float:
        return frequencies.total(weights * self._log_chance(y, y), frequency) - deviance / 2

    def at_most(self, y: Floats, mu: Floats) -> Floats:
        return np.asarray(betaincc(y + 1, self.theta, mu / (mu + self.theta)), float)

    def above(self, y: Floats, mu: Floats) -> Floats:
        return np.asarray(betainc(y + 1, self.theta, mu / (mu + self.theta)), float)

    def chance(self, y: Floats, mu: Floats) -> Floats:
        return np.exp(self._log_chance(y, mu))

    def _log_chance(self, y: Floats, mu: Floats) -> Floats:
        theta = self.theta
        ways = -betaln(y + 1, theta) - np.log(y + theta)
        log_chance: Floats = ways + xlogy(y, mu / (mu + theta)) - theta * np.log1p(mu / theta)
        return log_chance


class PoissonLimit(Poisson):
    """Where the counts vary no more than Poisson ones, the likelihood is highest as θ grows without bound."""

    other_parameters = 1


def fit_negative_binomial(X: Floats, y: Floats, **options: Any) -> Fit:
    """Alternate between θ and the coefficients, which are nearly independent. Takes `fit_model`'s options."""
    poisson = fit = fit_model(X, y, Family(PoissonLimit(), LOG), **options)
    theta = np.inf
    for _ in range(MOST_ROUNDS):
        before, theta = theta, _best_theta(fit)
        if np.isinf(theta):
            return poisson
        fit = submodel(poisson, range(fit.p), Family(NegativeBinomial(theta), LOG))
        if abs(1 / theta - 1 / before) < 1e-9 * (1 / theta + 1e-3):
            return fit
    raise NotConverged


def theta_of(fit: Fit) -> float:
    distribution = fit.family.distribution
    return distribution.theta if isinstance(distribution, NegativeBinomial) else np.inf


def _best_theta(fit: Fit) -> float:
    """The root of the score for θ at the fitted means."""
    from scipy.optimize import brentq

    y, mu, weights = fit.y, fit.fitted, fit.prior_weights
    counts, places = np.unique(y, return_inverse=True)
    shares = np.bincount(places, weights)

    def score(log_theta: float) -> float:
        theta = np.exp(log_theta)
        by_count = shares @ (digamma(counts + theta) - digamma(theta))
        return float(by_count + weights @ ((mu - y) / (mu + theta) - np.log1p(mu / theta)))

    low, high = np.log(THETAS[0]), np.log(min(THETAS[1], 1e4 * (1 + mu.max())))
    if weights @ ((y - mu) ** 2 - y) <= 0 or score(high) >= 0:  # the first is the score for 1/θ at 0
        return np.inf
    if score(low) <= 0:
        raise NotConverged
    return float(np.exp(brentq(score, low, high, xtol=1e-12)))
