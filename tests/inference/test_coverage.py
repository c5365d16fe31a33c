"""Seeded simulations. For the rates in docs/methods.md: python -m tests.inference.test_coverage"""

import numpy as np
import pytest

from statspec.inference import combination, dispersion_test
from statspec.models import Separated, classical, sandwich
from tests.models.cases import drawn, fitted

SLOPE = 0.5


def unequal_variance(rng, x):
    fit = fitted(rng.normal(SLOPE * x, np.exp(x / 2)), x)
    return sandwich(fit, "HC3"), classical(fit)


def known_weights(rng, x):
    y = rng.normal(SLOPE * x, np.exp(x / 2))
    return classical(fitted(y, x, weights=np.exp(-x))), classical(fitted(y, x))


def logistic(rng, x):
    return (classical(fitted(drawn(rng, "logistic", SLOPE * x), x, family="logistic")),)


def poisson(rng, x):
    return (classical(fitted(drawn(rng, "poisson", SLOPE * x), x, family="poisson")),)


def overdispersed(rng, x):
    fit = fitted(rng.poisson(np.exp(1.5 + SLOPE * x) * rng.gamma(2, 1 / 2, len(x))), x, family="poisson")
    return sandwich(fit, "HC3") if dispersion_test(fit).p_value < 0.05 else classical(fit), classical(fit)


SCENARIOS = [unequal_variance, known_weights, logistic, poisson, overdispersed]


def coverage(scenario, n, runs):
    """Of 95% intervals for the slope: by the right method, then by the one that ignores the trouble."""
    rng, hits = np.random.default_rng(1), []
    while len(hits) < runs:
        try:
            covariances = scenario(rng, rng.normal(size=n))
        except Separated:
            continue
        intervals = [combination(c.fit, c, np.array([0.0, 1]), [0.95]).ci["95"] for c in covariances]
        hits.append([interval.low <= SLOPE <= interval.high for interval in intervals])
    return np.mean(hits, axis=0)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_intervals_cover(scenario):
    right, *wrong = coverage(scenario, n=60, runs=400)
    assert 0.91 < right < 0.98
    assert all(rate < 0.9 for rate in wrong)


if __name__ == "__main__":
    for scenario in SCENARIOS:
        print(scenario.__name__, *(f"n = {n}: {coverage(scenario, n, 5000)}" for n in (30, 200)))
