"""Refits that run side by side must end where separate fits do."""

import numpy as np
import pytest
from scipy.optimize import minimize

from statspec import inference
from statspec.inference import profile
from statspec.models import POISSON, Classical, fit_model
from statspec.models.fitting import submodel
from statspec.parallel import working_with
from tests.models.cases import drawn, fitted


def wide_fit(family, rows, columns, strength):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(rows, columns)) + 0.3 * rng.normal(size=(rows, 1))
    y = drawn(rng, family, strength * (X[:, 0] - X[:, 3] / 2))
    return fitted(y, *X.T, family=family, offset=X[:, 1] ** 2 / 20), np.c_[np.ones(rows), X]


@pytest.mark.parametrize("family", ["logistic", "poisson"])
@pytest.mark.parametrize("strength", [0.2, 2.0])
def test_deviances_are_those_of_separate_fits(family, strength, monkeypatch):
    monkeypatch.setattr(profile, "ENDS_AT_ONCE", 4)
    fit, _ = wide_fit(family, 400, 12, strength)
    terms = [(1,), (2, 3), *((column,) for column in range(4, 11)), (11, 12)]
    nested = [submodel(fit, range(term[0])).deviance for term in terms] + [fit.deviance]
    without = [submodel(fit, sorted(set(range(13)) - set(term))).deviance - fit.deviance for term in terms]
    for table, expected in (
        (inference.sequential_anova(fit, Classical(fit), terms), -np.diff(nested)),
        (inference.marginal_anova(fit, Classical(fit), terms, [()] * len(terms)), without),
    ):
        assert [row.sum_sq for row in table.terms] == pytest.approx(expected, rel=1e-8, abs=1e-8)


def test_firth_ends_on_the_penalized_maximum_with_many_columns():
    fit, X = wide_fit("logistic", 1000, 70, 0.5)

    def loss(coef):
        eta = X @ coef + fit.offset
        mu = 1 / (1 + np.exp(-eta))
        q, r = np.linalg.qr(np.sqrt(mu * (1 - mu))[:, None] * X)
        value = np.sum(np.logaddexp(0, eta) - fit.y * eta) - np.log(np.abs(np.diag(r))).sum()
        return value, -(fit.y - mu + np.sum(q**2, axis=1) * (0.5 - mu)) @ X

    def least(last):
        options = {"ftol": 0, "gtol": 1e-6}
        return minimize(
            loss, fit.coef, jac=True, bounds=[(None, None)] * 70 + [(last, last)], options=options
        )

    found = inference.Firth(fit).estimates(np.eye(71)[-1:], [0.95])[0]
    best, interval = least(None), found.ci["95"]
    assert found.estimate == pytest.approx(best.x[-1], abs=1e-6)
    rises = [2 * (least(value).fun - best.fun) for value in (0, interval.low, interval.high)]
    assert rises == pytest.approx([found.statistic**2, 3.841458821, 3.841458821], abs=1e-6)


def test_cores_change_no_deviance():
    fit, _ = wide_fit("logistic", 6000, 30, 1.0)
    terms = [(column,) for column in range(1, 31)]
    alone = inference.sequential_anova(fit, Classical(fit), terms).terms
    with working_with(3):
        assert inference.sequential_anova(fit, Classical(fit), terms).terms == alone


@pytest.mark.parametrize("levels", [20, 210])
def test_profiles_of_many_levels_are_those_of_poisson_totals(levels):
    rng, group = np.random.default_rng(4), np.arange(4 * levels) % levels
    y, exposure = rng.poisson(3, len(group)) + 1.0, rng.uniform(1, 2, len(group))
    X = (group[:, None] == np.arange(levels)).astype(float)
    fit = fit_model(X, y, POISSON, intercept=False, offset=np.log(exposure))
    assert (fit.sparse is not None) == (levels > 200)
    total, exposed = np.bincount(group, y), np.bincount(group, exposure)

    def rise(log_rate):
        expected = exposed * np.exp(log_rate)
        return 2 * (total * np.log(total / expected) - total + expected)

    assert profile.deviance_rises(fit, np.eye(levels), 0.8) == pytest.approx(rise(0.8), abs=1e-8)
    for ends in profile.profile_ends(fit, np.eye(levels), [2.0])[:, 0].T:
        assert rise(ends) == pytest.approx(4, abs=1e-5)
