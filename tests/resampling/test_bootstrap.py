import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from statspec.models import Aliased, Clustered, Sandwich, Separated
from statspec.parallel import working_with
from statspec.r_stream import RStream
from statspec.resampling import Draws, bootstrap
from statspec.resampling.acceleration import accelerations
from statspec.resampling.units import Clusters
from tests.resampling.rates import coverage
from tests.resampling.samples import generated, with_intercept

INTERVALS = ["percentile", "basic", "bca", "studentized"]


def run(fit, draws, method="cases", interval="percentile", indices=None, clusters=None):
    return bootstrap(
        fit, range(fit.p) if indices is None else indices, draws, method, interval, [0.9], clusters
    )


def limits(result):
    return np.array([[e.ci["90"].low, e.ci["90"].high] for e in result.estimates])


def hc1(fit, clusters):
    return (Sandwich(fit, "HC1") if clusters is None else Clustered(fit, clusters)).std_errors(np.eye(fit.p))


def assert_equals_refits(result, fit, clusters, refits):
    """`refits` pairs each refitted sample with its clusters."""
    coefs = np.array([refit.coef for refit, _ in refits])
    assert_allclose(result.replicates.T, coefs, rtol=1e-8, atol=1e-9)
    t = (coefs - fit.coef) / [hc1(*pair) for pair in refits]
    assert_allclose(
        limits(result).T, fit.coef - hc1(fit, clusters) * np.quantile(t, [0.95, 0.05], axis=0), 1e-6
    )


@settings(max_examples=30)
@given(
    st.integers(0, 999), st.sampled_from(["gaussian", "logistic", "poisson"]), st.booleans(), st.booleans()
)
def test_a_batched_case_resample_equals_a_refit(seed, family, weighted, in_clusters):
    data = generated(seed, 90, 2 + seed % 3, family, weighted)
    codes = np.random.default_rng(seed).integers(20, size=90) * 3 if in_clusters else np.arange(90)
    members = [np.flatnonzero(codes == code) for code in np.unique(codes)]
    clusters, fit = codes if in_clusters else None, data.fit()
    result = run(fit, Draws(8, seed, "r"), interval="studentized", clusters=clusters)
    refits, samples = [], []
    for units in RStream(seed).choices(8, len(members), len(members)):
        samples.append(np.concatenate([members[unit] for unit in units]))
        groups = np.repeat(range(len(units)), [len(members[unit]) for unit in units])
        refits.append((data.take(samples[-1]).fit(), groups if in_clusters else None))
    assert_equals_refits(result, fit, clusters, refits)
    assert np.array_equal(result.first_resample.rows, samples[0][:5])
    assert np.array_equal(result.last_resample.response, data.y[samples[-1][:5]])


@pytest.mark.parametrize(("method", "count"), [("residuals", None), ("wild", None), ("wild", 12)])
@pytest.mark.parametrize("weighted", [False, True])
def test_new_errors_on_a_fixed_design_equal_a_refit(method, count, weighted):
    data = generated(weighted=weighted)
    fit, codes = data.fit(), np.arange(40) % (count or 40)
    clusters = codes if count else None
    if method == "residuals":
        pool = fit.residuals / np.sqrt(1 - fit.leverage)
        errors = (pool - pool.mean())[RStream(1).choices(9, 40, 40)]
    else:
        errors = (
            (2 * RStream(1).choices(9, count or 40, 2) - 1)[:, codes] * fit.residuals / (1 - fit.leverage)
        )
    responses = fit.fitted + errors / fit.row_scale
    result = run(fit, Draws(9, 1, "r"), method, "studentized", clusters=clusters)
    assert_equals_refits(result, fit, clusters, [(data.fit(y=y), clusters) for y in responses])
    assert_allclose(result.last_resample.response, responses[-1, :5])


def levels_of(sizes):
    """A category whose levels have these sizes, and spreads that differ up to a millionfold."""
    codes = np.arange(len(sizes)).repeat(sizes)
    y = np.random.default_rng(0).normal(size=len(codes)) * 10.0 ** -((codes + 6) % 7)
    return with_intercept(y, *(codes == code for code in range(1, len(sizes))))


@pytest.mark.parametrize(
    "data",
    [
        generated(1, 9, 6),
        generated(1, 112, 70),
        levels_of([5] * 70),
        with_intercept(np.arange(12) ** 1.5, range(12), np.isin(range(12), [2, 8])),
        generated(2, 14, 3, "logistic"),
        with_intercept(
            [0, 0, 3, 1, 5, 2, 40, 0], [1, 1, 1, 0, 0, 0, 0, 0], [1, 2, 3, 1, 2, 3, 9, 0], family="poisson"
        ),
    ],
    ids=["few rows", "wide with few rows", "many rare levels", "rare level", "logistic", "poisson"],
)
def test_just_the_resamples_without_an_estimate_are_discarded(data):
    kept = {}
    for number, rows in enumerate(RStream(1).choices(80, len(data.y), len(data.y)), 1):
        try:
            kept[number] = data.take(rows).fit().coef
        except (Aliased, Separated):
            continue
    result = run(data.fit(), Draws(80, 1, "r"))
    assert 6 < result.used == len(kept) < 80
    assert_allclose(result.replicates.T, list(kept.values()), rtol=1e-6, atol=1e-8)
    assert [end.number for end in result.ends] == [*kept][:3] + [*kept][-3:]
    assert_allclose(result.ends[-1].coef, result.replicates[:, -1])


@pytest.mark.parametrize("unit", [1, 1e-60, 1e60])
def test_a_wide_resample_keeps_the_digits_of_its_smallest_coefficients(unit):
    data = levels_of([120] * 70)
    codes, y = np.arange(70).repeat(120), data.y * unit
    fit, samples = data.fit(y=y), [np.arange(len(y)), *RStream(1).choices(6, len(y), len(y))]
    means = np.array([np.bincount(codes[rows], y[rows]) / np.bincount(codes[rows]) for rows in samples])
    means[:, 1:] -= means[:, :1]
    shifts = run(fit, Draws(6, 1, "r")).replicates.T - fit.coef
    assert_allclose(shifts, means[1:] - means[0], rtol=0, atol=1e-13 * unit)


def test_intervals_and_replicates_equal_rs(from_r):
    x, z, y = (np.array(from_r["data"][name]) for name in "xzy")
    fit = with_intercept(y, x, z, x * z).fit()
    assert_allclose(run(fit, Draws(40, 12345, "r")).replicates[1], from_r["cases"], 1e-10)
    for interval, expected in from_r["limits_90"].items():
        assert_allclose(limits(run(fit, Draws(500, 7, "r"), interval=interval))[1], expected, 1e-10)


def test_acceleration_by_cluster_is_the_jackknifes():
    data, codes = generated(weighted=True), np.arange(40) % 7
    left_out = np.array([data.take(codes != code).fit().coef[1] for code in range(7)])
    gaps = left_out.mean() - left_out
    expected = np.sum(gaps**3) / (6 * np.sum(gaps**2) ** 1.5)
    assert accelerations(data.fit(), Clusters(codes))(1) == pytest.approx(expected)


@pytest.mark.parametrize("interval", INTERVALS)
def test_no_usable_resample_gives_undefined_numbers(interval):
    result = run(generated(n=31, p=30).fit(), Draws(50, 1), interval=interval)
    assert (result.used, result.ends, result.replicates.shape) == (0, (), (30, 0))
    assert np.isnan([*limits(result).ravel(), result.estimates[0].mean, result.estimates[0].std_error]).all()


@pytest.mark.parametrize("interval", INTERVALS)
@pytest.mark.parametrize("method", ["cases", "residuals", "wild"])
def test_a_row_of_leverage_one_and_extreme_units_change_no_other_interval(method, interval):
    data = generated(n=20)
    X = np.column_stack([data.X, np.arange(20) == 19])
    scales = np.array([1, 1e-12, 1e12, 1, 1])
    plain, scaled = (limits(run(data.fit(X=x), Draws(200, 1), method, interval)) for x in (X, X * scales))
    assert np.isfinite(plain[:4]).all()
    assert_allclose(scaled * scales[:, None], plain, 1e-7)


@pytest.mark.parametrize(
    ("family", "method", "interval"),
    [("gaussian", "cases", "bca"), ("gaussian", "wild", "studentized"), ("logistic", "cases", "studentized")],
)
def test_neither_threads_nor_other_terms_change_a_bit(family, method, interval):
    fit, draws = generated(n=1200, p=5, family=family).fit(), Draws(1000, -5)
    every = run(fit, draws, method, interval)
    with working_with(threads=3):
        assert pickle.dumps(run(fit, draws, method, interval)) == pickle.dumps(every)
    alone = run(fit, draws, method, interval, indices=[3])
    assert alone.estimates[0] == every.estimates[3]
    assert np.array_equal(alone.replicates[0], every.replicates[3])
    assert run(fit, Draws(1, 1), method, interval, indices=[]).estimates == ()


def test_memory_grows_only_by_the_estimates_kept():
    fit, peaks = generated(n=300).fit(), []
    for reps in (10_000, 100_000):
        tracemalloc.start()
        run(fit, Draws(reps, 1), indices=[1])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 3 * 8 * 90_000


@pytest.mark.parametrize(
    "design", [{"n": 100, "spread": np.abs}, {"n": 200, "clusters": 50}, {"n": 100, "family": "logistic"}]
)
def test_intervals_cover(design):
    assert 0.89 < coverage(300, 199, **design) < 0.98
