"""A sparse design must give what the dense one does, which other tests hold to R."""

import numpy as np
import pandas as pd
import pytest

import statspec
from statspec import limits
from statspec.diagnostics import breusch_pagan
from statspec.models import POISSON, Aliased, algebra, fit_model, fitting, sparse
from statspec.models.families import GAUSSIAN
from statspec.workflow import methods
from tests.workflow.helpers import codes, main, prose, run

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


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_a_column_that_varies_only_by_rounding_is_constant(family):
    frame = sites()
    frame["k"] = np.where(frame.index % 2, 0.1 + 0.2, 0.3)
    with pytest.raises(statspec.SpecError, match="k is constant"):
        run(frame, {"formula": "count ~ x + k + site", "family": family})


def test_an_extreme_predictor_is_not_taken_for_separation():
    frame = sites()
    frame.loc[3, ["count", "x"]] = 0, -3.7e10
    X = np.c_[pd.get_dummies(frame.site, dtype=float), frame.x]
    design = sparse.SparseDesign.of(X, intercept=False)
    assert design.maximum(POISSON, frame["count"].to_numpy(float), np.ones(len(X)), np.zeros(len(X))) is None


def test_the_rounding_of_an_exact_fit_shows_no_dependence():
    frame = sites()
    frame["count"] = frame.site.str[1:].astype(int) + 1
    analysis = run(frame, {"formula": "count ~ x + site", "family": "poisson"}, **UNRESAMPLED)
    assert main(analysis)["conditions"]["durbin_watson"]["statistic"] is None
    assert "repeated_units" not in codes(analysis)


def test_the_test_of_equal_variance_survives_extreme_weights():
    frame = sites()
    X = np.c_[frame.x, pd.get_dummies(frame.site, dtype=float)]
    weights = 10.0 ** -(frame.site.str[1:].astype(int).to_numpy() % 13)
    fit = fit_model(X.copy(), frame.y.to_numpy(), GAUSSIAN, intercept=False, weights=weights)
    excess = fit.residuals**2 - np.mean(fit.residuals**2)
    explained = X @ np.linalg.lstsq(X, excess)[0]
    assert fit.sparse
    assert breusch_pagan(fit).statistic == pytest.approx(len(X) * (explained @ explained) / (excess @ excess))


def test_hundreds_of_dummies_under_separation_are_past_the_budget():
    frame = sites(4)
    frame.loc[frame.site == "s007", "yes"] = 0
    analysis = run(frame, {"formula": "yes ~ x + site", "family": "logistic"}, **UNRESAMPLED)
    assert "no further model is fitted" in prose(analysis)
