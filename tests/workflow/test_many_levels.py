"""A sparse design must give what the dense one does, which other tests hold to R."""

import numpy as np
import pandas as pd
import pytest

import statspec
from statspec import limits
from statspec.models import POISSON, Aliased, algebra, fit_model, fitting
from statspec.models.families import GAUSSIAN
from statspec.workflow import methods
from tests.workflow.helpers import prose, run

LEVELS = 220
UNRESAMPLED = {"bootstrap": False, "permutation": False, "explore": False}


def sites(fewest=2):
    rng = np.random.default_rng(8)
    site = np.repeat(np.arange(LEVELS), rng.integers(fewest, 8, LEVELS))
    year, x, w = rng.integers(1990, 2020, len(site)), rng.normal(size=len(site)), rng.uniform(1, 3, len(site))
    mean = 0.3 * x + rng.normal(0, 0.3, LEVELS)[site]
    first_or_second = np.diff(site, prepend=-1) + 2 * np.diff(site, append=LEVELS)
    return pd.DataFrame(
        {
            "site": [f"s{each:03}" for each in site],
            "year": year,
            "x": x,
            "w": w,
            "times": rng.integers(1, 4, len(site)),
            "y": mean + rng.normal(size=len(site)),
            "count": 1 + rng.poisson(np.exp(1 + mean) * rng.gamma(4, 1 / 4, len(site))),
            "yes": np.choose(first_or_second % 3, [rng.random(len(site)) < 0.5, 1, 0]),
        }
    )


def flat(value, path=""):
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, item in pairs for name, leaf in flat(item, f"{path}.{key}").items()}
    return {path: value}


@pytest.mark.parametrize(
    ("fewest", "model", "keys"),
    [
        (2, "y ~ x + year + site", {}),
        (1, "y ~ site + x", {"anova": {"type": 3}}),
        (2, {"formula": "y ~ site + x + year", "weights": "w", "covariance": "HC1"}, {"anova": {"type": 2}}),
        (2, {"formula": "y ~ 0 + site + x", "frequency": "times"}, {}),
        (2, {"formula": "y ~ x + site", "cluster": "year"}, {}),
        (
            2,
            {"formula": "count ~ site + x + offset(log(w))", "family": "poisson"},
            {"tests": [{"hypothesis": "sites004 = 3"}]},
        ),
        (2, {"formula": "count ~ site", "family": "quasipoisson"}, {}),
        (5, {"formula": "count ~ x + site", "family": "negative-binomial"}, {}),
        (4, {"formula": "yes ~ x + site", "family": "logistic"}, {}),
    ],
)
def test_every_result_is_that_of_the_dense_design(fewest, model, keys, monkeypatch):
    found = run(sites(fewest), model, **UNRESAMPLED | keys)
    assert found._found.models["main"].fit.sparse
    monkeypatch.setattr(fitting, "SPARSE_COLUMNS", 10**6)
    monkeypatch.setattr(algebra, "MANY_DIRECTIONS", 10**6)
    expected = run(sites(fewest), model, **UNRESAMPLED | keys)
    assert flat(found.results) == {
        path: pytest.approx(leaf, rel=1e-6, abs=1e-7) if isinstance(leaf, float) else leaf
        for path, leaf in flat(expected.results).items()
    }


def test_a_design_near_to_singular_is_left_to_the_dense_method():
    frame = sites()
    dummies = pd.get_dummies(frame.site, dtype=float).to_numpy()
    nearly = dummies @ np.arange(LEVELS) + 1e-4 * frame.x
    fit = fit_model(np.c_[dummies, nearly], frame.y.to_numpy(), GAUSSIAN, intercept=False)
    within = frame[["x", "y"]] - frame.groupby("site")[["x", "y"]].transform("mean")
    assert fit.sparse is None
    assert fit.coef[-1] == pytest.approx(1e4 * (within.x @ within.y) / (within.x @ within.x), rel=1e-7)
    with pytest.raises(Aliased):
        fit_model(np.c_[dummies, dummies[:, 3]], frame["count"].to_numpy(float), POISSON, intercept=False)


@pytest.mark.parametrize("columns", [200, 10**6])
@pytest.mark.parametrize(("empty", "named"), [("s007", "sites007"), ("s000", "site")])
def test_a_level_of_zeros_is_refused_by_name(empty, named, columns, monkeypatch):
    monkeypatch.setattr(fitting, "SPARSE_COLUMNS", columns)
    frame = sites()
    frame.loc[frame.site == empty, "count"] = 0
    first = frame.index[frame.site == empty][0] + 1
    with pytest.raises(statspec.SpecError, match=f"predicted exactly by {named} in rows? {first}\\b"):
        run(frame, {"formula": "count ~ x + site", "family": "poisson"})


@pytest.mark.parametrize(("budget", "method"), [(10**12, "wald-profile"), (1, "classical")])
def test_only_past_the_budget_do_unnamed_dummies_go_without_refits(budget, method, monkeypatch):
    monkeypatch.setattr(methods, "QUICK_REFITS", budget)
    model = {"formula": "count ~ x + site", "family": "poisson"}
    analysis = run(sites(), model, tests=["sites004"], **UNRESAMPLED)
    found = analysis.results["models"]["main"]["coefficients"]
    assert [found[name]["method"] for name in ("x", "sites004", "sites005")] == [
        *["wald-profile"] * 2,
        method,
    ]
    assert found["x"]["alone"] and (found["sites005"]["alone"] is None) == (budget == 1)
    assert ("no further model is fitted" in prose(analysis)) == (budget == 1)


def test_a_separated_model_is_refused_only_past_its_limit(monkeypatch):
    monkeypatch.setattr(methods, "QUICK_REFITS", 1)
    frame, model = sites().head(200), {"formula": "yes ~ x + site", "family": "logistic"}
    frame.loc[frame.site == "s007", "yes"] = 0
    found = run(frame, model, **UNRESAMPLED).results["models"]["main"]["coefficients"]
    assert [found[name]["stated"]["method"] for name in ("x", "sites005")] == ["firth", "classical"]
    assert found["sites007"]["conclusion"] == "withheld"
    monkeypatch.setattr(limits, "SEPARATED_WORK", 1000)
    with pytest.raises(statspec.SpecError, match="rows × coefficients² pass"):
        run(frame, model)
