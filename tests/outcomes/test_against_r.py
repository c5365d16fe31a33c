"""R's fitters stop near the maximum, and polr differentiates numerically, which sets the tolerances."""

import numpy as np
import pytest

from statspec.diagnostics.outcomes import confusion, outcome_curvature, proportional_odds
from statspec.models import Classical, Restriction
from statspec.models.outcomes.covariance import OutcomeClustered, OutcomeSandwich
from statspec.models.outcomes.refits import moves_on_counts, restricted
from tests.models.cases import close
from tests.outcomes.cases import CASES, ORDINAL, case

every_case = pytest.mark.parametrize(("family", "name"), CASES)
every_ordinal_case = pytest.mark.parametrize(("family", "name"), ORDINAL)


@every_case
def test_estimates_and_fit(family, name):
    fit, r = case(family, name).fit, case(family, name).r
    assert np.abs((fit.coef - r["coef"]) / r["std_errors"]).max() < 1e-5
    assert Classical(fit).std_errors(np.eye(fit.p)) == close(r["std_errors"], 1e-4)
    assert [fit.deviance, fit.aic, fit.bic, fit.n] == close([r["deviance"], r["aic"], r["bic"], r["n"]], 1e-9)


@every_case
def test_likelihood_ratios(family, name):
    each = case(family, name)
    fit, r = each.fit, each.r
    assert restricted(fit, Restriction.on(fit.slopes, fit.p)).deviance == close(r["null_deviance"], 1e-9)
    assert restricted(fit, Restriction.on(each.tested, fit.p)).deviance - fit.deviance == close(
        r["without"], 1e-6
    )


@every_case
def test_chances_and_their_errors(family, name):
    each = case(family, name)
    fit, r, X, offset = each.fit, each.r, each.X[:3], None if each.offset is None else each.offset[:3]
    assert fit.chances(X, offset) == close(r["chances"], 1e-4)
    assert fit.fitted[:3] == close(r["chances"], 1e-4)
    jacobian = fit.jacobian(X, offset)
    assert Classical(fit).std_errors(jacobian.reshape(-1, fit.p)) == close(np.ravel(r["chance_errors"]), 1e-4)
    weights = np.array([1.0, 2.0, 5.0])
    assert fit.total_chances(X, weights, offset) == close(
        np.c_[weights @ fit.chances(X, offset), np.tensordot(weights, jacobian, 1)]
    )
    assert confusion(fit.y, fit.fitted, fit.frequency).tolist() == r["confusion"]


@every_case
def test_robust_and_clustered_errors(family, name):
    each = case(family, name)
    fit, r = each.fit, each.r
    sites = each.rows.site.to_numpy() if name == "awkward" else np.arange(1, fit.n + 1) % 18
    assert OutcomeSandwich(fit, "HC0").std_errors(np.eye(fit.p)) == close(r.get("sandwich", r["hc0"]), 2e-4)
    assert OutcomeClustered(fit, sites).std_errors(np.eye(fit.p)) == close(r["clustered"], 2e-4)


@every_case
def test_refit_on_counts(family, name):
    each = case(family, name)
    fit, r = each.fit, each.r
    counts = (1 + (each.rows.index.to_numpy() + 1) % 3) * fit.frequency
    (move,) = moves_on_counts(fit, counts[None])
    assert np.abs((fit.coef + fit.r_inverse @ move - r["recounted"]) / r["std_errors"]).max() < 1e-4


@every_case
def test_curvature(family, name):
    each = case(family, name)
    test = outcome_curvature(each.fit, each.X[:, each.column])
    assert (test.statistic, test.df) == (close(each.r["curvature"], 1e-4), len(each.tested))


@every_ordinal_case
def test_proportional_odds(family, name):
    each = case(family, name)
    fit, r, slopes = each.fit, each.r, range(1, each.X.shape[1])
    every, one = proportional_odds(fit, [[each.column]])
    assert (every.statistic, every.df) == (
        close(r["proportional_odds"], 1e-4),
        len(slopes) * (fit.outcomes - 2),
    )
    assert (one.statistic, one.df) == (close(r["proportional_odds_of_one"], 1e-4), fit.outcomes - 2)


@every_ordinal_case
def test_deviance_at_the_ends_of_a_profile_interval(family, name):
    each = case(family, name)
    for end in each.r["profile"]:
        rise = restricted(each.fit, Restriction.on(each.tested, each.fit.p, end)).deviance - each.fit.deviance
        assert rise == close(3.841458820694124, 1e-5)
