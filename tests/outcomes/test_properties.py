from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from statspec.diagnostics import influence
from statspec.diagnostics.outcomes import outcome_influence
from statspec.models import (
    LOGISTIC,
    Aliased,
    Classical,
    NotConverged,
    Restriction,
    Sandwich,
    Separated,
    fit_model,
)
from statspec.models.outcomes.covariance import OutcomeSandwich
from statspec.models.outcomes.fitting import fit_ordinal
from statspec.models.outcomes.refits import moves_on_counts, restricted
from tests.models.cases import close, with_intercept
from tests.outcomes.cases import fitted

both_families = pytest.mark.parametrize("family", ["multinomial", "ordinal"])
seeds = st.integers(0, 10**6)


def sample(seed, n=120, outcomes=3, strength=1.0):
    rng = np.random.default_rng(seed)
    X = with_intercept(rng.normal(size=n), rng.random(n) < 0.3)
    latent = strength * (X[:, 1] + X[:, 2]) + rng.logistic(size=n)
    return X, np.argsort(np.argsort(latent)) * outcomes // n, rng


def is_separated(family, X, y):
    """Konis's linear program: can some rival outcome be made less likely, and none more?"""
    m = y.max()
    if family == "multinomial":
        picks = np.eye(m + 1)[:, 1:]
        margins = [np.kron(picks[own] - pick, x) for x, own in zip(X, y, strict=True) for pick in picks]
    else:
        cuts = np.eye(m)
        margins = [np.r_[-x[1:], cuts[own]] for x, own in zip(X, y, strict=True) if own < m]
        margins += [np.r_[x[1:], -cuts[own - 1]] for x, own in zip(X, y, strict=True) if own > 0]
    margins = np.array(margins)
    return linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun < -1e-7


@both_families
@settings(max_examples=150)
@given(seeds, st.integers(8, 30), st.integers(2, 5), st.sampled_from([0.5, 3, 20]))
@example(2029, 8, 5, 20)
def test_separation_is_refused_exactly_when_it_is_there(family, seed, n, outcomes, strength):
    X, y, _ = sample(seed, n, outcomes, strength)
    with suppress(Aliased):
        try:
            fitted(family, X, y)
        except Separated:
            assert is_separated(family, X, y)
        else:
            assert not is_separated(family, X, y)


@both_families
def test_separation_names_its_column_and_rows(family):
    X, y, _ = sample(1)
    y[X[:, 2] == 1] = 2
    with pytest.raises(Separated) as caught:
        fitted(family, X, y)
    assert caught.value.columns == (2,)
    assert caught.value.rows.tolist() == np.flatnonzero(X[:, 2]).tolist()


@both_families
@pytest.mark.parametrize("far", [1e3, 1e6, 1e8])
def test_a_row_far_out_on_its_own_side_changes_nothing(family, far):
    X, y, _ = sample(2)
    assert fitted(family, np.vstack([X, [1, far, 0]]), [*y, 2]).coef == close(fitted(family, X, y).coef, 1e-5)


@both_families
@given(seeds)
def test_frequencies_equal_repeated_rows(family, seed):
    X, y, rng = sample(seed)
    counts = rng.integers(1, 5, len(y))
    short, long = fitted(family, X, y, counts * 1.0), fitted(family, X.repeat(counts, 0), y.repeat(counts))
    assert [short.n, short.bic, *short.coef] == close([long.n, long.bic, *long.coef])
    for covariance in (Classical, lambda fit: OutcomeSandwich(fit, "HC3")):
        assert covariance(short).std_errors(np.eye(short.p)) == close(
            covariance(long).std_errors(np.eye(long.p))
        )
    assert outcome_influence(short).cooks_distance.repeat(counts) == close(
        outcome_influence(long).cooks_distance, 1e-6
    )


@both_families
def test_huge_frequencies_only_shrink_the_errors(family):
    X, y, _ = sample(3)
    assert fitted(family, X, y, np.full(len(y), 1e12)).coef == close(fitted(family, X, y).coef)


@both_families
@given(seeds)
def test_two_outcomes_are_a_logistic_regression(family, seed):
    X, y, _ = sample(seed, outcomes=2)
    fit, glm = fitted(family, X, y), fit_model(X.copy(), y * 1.0, LOGISTIC, intercept=True)
    same = np.eye(3) if family == "multinomial" else np.array([[0, 0, -1.0], [1, 0, 0], [0, 1, 0]])
    assert same @ fit.coef == close(glm.coef, 1e-6)
    assert OutcomeSandwich(fit, "HC3").std_errors(same) == close(
        Sandwich(glm, "HC3").std_errors(np.eye(3)), 1e-6
    )
    assert outcome_influence(fit).cooks_distance == close(influence(glm).cooks_distance, 1e-6)
    assert outcome_influence(fit).leverage == close(glm.leverage, 1e-6)


@both_families
@settings(max_examples=10)
@given(seeds)
def test_a_refit_on_counts_is_a_fit_or_is_discarded(family, seed):
    X, y, rng = sample(seed, n=30, strength=0.3)
    try:
        fit = fitted(family, X, y)
    except Separated:
        return
    resamples = rng.multinomial(30, np.full(30, 1 / 30), 12) * 1.0
    for counts, move in zip(resamples, moves_on_counts(fit, resamples), strict=True):
        kept = counts > 0
        try:
            expected = fitted(family, X[kept], y[kept], counts[kept]).coef
        except (Separated, Aliased):
            expected = np.full(fit.p, np.nan)
        assert fit.coef + fit.r_inverse @ move == pytest.approx(expected, abs=1e-5, nan_ok=True)


def test_a_threshold_can_be_held_beyond_its_neighbours_estimate():
    fit = fitted("ordinal", *sample(4)[:2])
    held = restricted(fit, Restriction.on([2], fit.p, 12.0))
    assert held.coef[2] == close(12)
    assert held.coef[3] > 12


def test_thresholds_cannot_be_held_out_of_order():
    fit = fitted("ordinal", *sample(4)[:2])
    with pytest.raises(NotConverged):
        restricted(fit, Restriction(np.array([[0, 0, 1.0, -1]]), np.array([0.5])))


@pytest.mark.parametrize("outcomes", [3, 6])
def test_an_ordinal_likelihood_is_the_sum_of_those_of_its_outcomes(outcomes):
    rng = np.random.default_rng(outcomes)
    X, y = np.c_[np.ones(90), rng.normal(size=(90, 2))], np.arange(90) % outcomes
    fit = fit_ordinal(X, y, offset=rng.normal(size=90))
    positions, counts = fit.position + rng.normal(0, 0.1, (4, fit.p)), rng.poisson(1, (4, 90)).astype(float)
    whole, summed = fit.likelihood.derivatives(positions, counts), fit.likelihood.on_counts(positions, counts)
    for expected, found in zip(whole, summed, strict=True):
        assert found == pytest.approx(expected, rel=1e-12, abs=1e-12)
