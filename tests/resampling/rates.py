"""Simulated error rates. `python -m tests.resampling.rates` prints some of those in docs/error-rates.md."""

from functools import partial

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from statspec.models import Restriction, Separated, fit_model
from statspec.resampling import Draws, bootstrap, null_tests
from tests.models.cases import FAMILIES

OTHER_SLOPE = 0.5


def sample(
    rng, n=60, family="gaussian", correlation=0.3, spread=None, clusters=None, tested=1, extra_variance=False
):
    """A fit of y ~ z + x, where z has a slope and the `tested` columns x have none, and its clusters."""
    groups = None
    noise = partial(rng.normal, size=n)
    if clusters:
        # Sizes differ about sevenfold, and half of each variable's variance lies between clusters.
        shares = np.exp(2 * np.arange(clusters) / (clusters - 1))
        groups = (shares.cumsum() / shares.sum()).searchsorted((np.arange(n) + 0.5) / n)

        def noise():
            return (rng.normal(size=clusters)[groups] + rng.normal(size=n)) / 2**0.5

    z = noise()
    x = [correlation * z + (1 - correlation**2) ** 0.5 * noise() for _ in range(tested)]
    eta = OTHER_SLOPE * z
    if family == "gaussian":
        y = 4 * eta + noise() * (spread(x[0]) if spread else 1)
    else:
        eta += 0.7 * noise() if clusters or extra_variance else 0
        y = rng.poisson(np.exp(1 + eta)) if family == "poisson" else rng.random(n) < expit(eta)
    return fit_model(
        np.column_stack([np.ones(n), z, *x]), y.astype(float), FAMILIES[family], intercept=True
    ), groups


def samples(runs, design):
    for run in range(runs):
        try:
            yield run, *sample(np.random.default_rng(run), **design)
        except Separated:
            continue


def rejection_rate(runs, reps, method="freedman-lane", **design):
    rejected = []
    for run, fit, groups in samples(runs, design):
        [test] = null_tests(
            fit, [Restriction.on(range(2, fit.p), fit.p)], Draws(reps, run), method, clusters=groups
        )
        rejected.append(test is not None and test.p_value <= 0.05)
    return np.mean(rejected)


def coverage(runs, reps, method="cases", interval="percentile", **design):
    covered = []
    for run, fit, groups in samples(runs, design):
        ci = bootstrap(fit, [2], Draws(reps, run), method, interval, [0.95], groups).estimates[0].ci["95"]
        covered.append(ci.low <= 0 <= ci.high)
    return np.mean(covered)


TESTED = {
    "`shuffle`, predictors correlated at 0.9": {"correlation": 0.9, "method": "shuffle"},
    "`shuffle`, spread proportional to abs(x)": {"spread": np.abs, "method": "shuffle"},
}
COVERED = {
    "n = 27": {"n": 27},
    "n = 100, spread proportional to abs(x)": {"n": 100, "spread": np.abs},
    "the same, `wild`": {"n": 100, "spread": np.abs, "method": "wild"},
    "the same, `residuals`": {"n": 100, "spread": np.abs, "method": "residuals"},
    "10 clusters": {"n": 300, "clusters": 10},
    "50 clusters": {"n": 300, "clusters": 50},
    "logistic, n = 100": {"n": 100, "family": "logistic"},
    "Poisson, n = 100, overdispersed": {"n": 100, "family": "poisson", "extra_variance": True},
}

if __name__ == "__main__":
    threadpool_limits(1)
    for name, design in TESTED.items():
        print(f"| {name} | {rejection_rate(4000, 399, **design):.1%} |", flush=True)
    for name, design in COVERED.items():
        kinds = ("percentile", "basic", "bca", "studentized")
        rates = [f"{coverage(1000, 999, interval=kind, **design):.1%}" for kind in kinds]
        print(f"| {name} | {' | '.join(rates)} |", flush=True)
