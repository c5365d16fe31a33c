"""The studies of the first table in docs/error-rates.md. In each, y depends on z and not on x.

The order of the draws is part of a design: another order gives other studies, and slightly other rates.
"""

from functools import partial

import numpy as np

# Each has mean 0 and variance 1.
ERRORS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: rng.exponential(size=n) - 1,
    "t(3)": lambda rng, n: rng.standard_t(3, n) / np.sqrt(3),
}


def mixture(one, other, share):
    """Of two standard normal parts, where the first holds this share of the variance."""
    return np.sqrt(share) * one + np.sqrt(1 - share) * other


def correlated(rng, n, group=0):
    """Normal x and z that correlate by 0.5. With a `group`, x marks that many rows instead."""
    x, own = rng.normal(size=(2, n))
    return 1 * (np.arange(n) < group) if group else x, mixture(x, own, 0.25)


def line(rng, n, errors="normal", shape=np.positive, spread=np.ones_like):
    x, z = correlated(rng, n)
    x = shape(x)
    return {"x": x, "z": z, "y": 1 + z + spread(x) * ERRORS[errors](rng, n)}


def levels(rng, sizes, last_spread=1, errors="normal"):
    names = [0, 1] if len(sizes) == 2 else list("abcd")
    spread, n = np.repeat([1] * (len(sizes) - 1) + [last_spread], sizes), sum(sizes)
    z = rng.normal(size=n)
    return {"x": np.repeat(names, sizes), "z": z, "y": 1 + z + spread * ERRORS[errors](rng, n)}


def clusters(rng, count, fold, treated=0, treated_spread=1, correlation=0.5):
    """Sizes rise geometrically. The predictors correlate by 0.5 within a cluster, and the errors as given."""
    growth = np.geomspace(1, fold, count)
    cluster = np.arange(count).repeat(np.rint(300 * growth / growth.sum()).astype(int).clip(1))

    def alike(share):
        return mixture(rng.normal(size=count)[cluster], rng.normal(size=len(cluster)), share)

    x = 1 * (rng.permutation(count)[cluster] < treated) if treated else alike(0.5)
    z, errors = alike(0.5), alike(correlation)
    return {"x": x, "z": z, "y": 1 + z + np.where(x == 1, treated_spread, 1) * errors, "cluster": cluster}


def events(rng, n, log_odds, group=0):
    x, z = correlated(rng, n, group)
    return {"x": x, "z": z, "y": 1 * (rng.logistic(size=n) < log_odds + z)}


def counts(rng, n, typical, excess=0, group=0):
    """Of variance μ + excess × μ²."""
    x, z = correlated(rng, n, group)
    frailty = rng.gamma(1 / excess, excess, n) if excess else 1
    return {"x": x, "z": z, "y": rng.poisson(typical * np.exp(z / 2) * frailty)}


OPTIONS = {clusters: {"cluster": "cluster"}, events: {"family": "logistic"}, counts: {"family": "poisson"}}


def design(draw, **facts):
    """What draws a study from a generator, and the options of its model."""
    return partial(draw, **facts), OPTIONS.get(draw, {})


DESIGNS = {
    "15 rows": design(line, n=15),
    "27 rows, skewed errors": design(line, n=27, errors="skewed"),
    "27 rows, spread proportional to abs(x)": design(line, n=27, spread=abs),
    "60 rows, the same, t(3) errors": design(line, n=60, spread=abs, errors="t(3)"),
    "200 rows, the same, skewed errors": design(line, n=200, spread=abs, errors="skewed"),
    "27 rows, lognormal x, t(3) errors": design(line, n=27, shape=np.exp, errors="t(3)"),
    "60 rows, lognormal x, spread proportional to it": design(line, n=60, shape=np.exp, spread=abs),
    "200 rows, the same": design(line, n=200, shape=np.exp, spread=abs),
    "a group of 3 in 15": design(levels, sizes=[12, 3]),
    "5 in 27, with 3 times the spread": design(levels, sizes=[22, 5], last_spread=3),
    "10 in 60, with a third of the spread": design(levels, sizes=[50, 10], last_spread=1 / 3),
    "10 in 60, with 3 times the spread, skewed errors": design(
        levels, sizes=[50, 10], last_spread=3, errors="skewed"
    ),
    "4 levels in 27 rows": design(levels, sizes=[11, 8, 5, 3]),
    "4 in 60; the 5 rows of one have 3 times the spread": design(
        levels, sizes=[30, 15, 10, 5], last_spread=3
    ),
    "the same with a third of the spread, t(3) errors": design(
        levels, sizes=[30, 15, 10, 5], last_spread=1 / 3, errors="t(3)"
    ),
    "4 in 200; the 10 rows of one have 3 times the spread": design(
        levels, sizes=[100, 60, 30, 10], last_spread=3
    ),
    "6 clusters, sizes differing 7-fold": design(clusters, count=6, fold=7),
    "12 clusters, the same": design(clusters, count=12, fold=7),
    "50 clusters, sizes differing 50-fold": design(clusters, count=50, fold=50),
    "3 of 12 clusters treated": design(clusters, count=12, fold=7, treated=3, correlation=0.1),
    "5 of 30 treated, with twice the spread": design(clusters, count=30, fold=7, treated=5, treated_spread=2),
    "logistic, 30 rows": design(events, n=30, log_odds=0),
    "logistic, a group of 10 in 60": design(events, n=60, log_odds=-1.5, group=10),
    "logistic, 100 rows": design(events, n=100, log_odds=-1),
    "Poisson, 27 rows": design(counts, n=27, typical=2),
    "counts of variance μ + 0.15μ², 27 rows": design(counts, n=27, typical=3, excess=0.15),
    "counts of variance μ + μ²/2, 60 rows": design(counts, n=60, typical=5, excess=0.5),
    "the same, a group of 8 in 60": design(counts, n=60, typical=5, excess=0.5, group=8),
}
