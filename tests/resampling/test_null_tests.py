import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from statspec.models import Restriction
from statspec.parallel import working_with
from statspec.r_stream import RStream
from statspec.resampling import Draws, ShuffledColumns, null_tests
from tests.resampling.rates import rejection_rate
from tests.resampling.samples import generated, with_intercept

REPS = 12
DRAWS = Draws(REPS, 1, "r")
TIES = with_intercept([0.1, 0.2, 0.3, 0.3, 0.4, 0.5], [0, 0, 0, 1, 1, 1])


def run(fit, columns, draws=DRAWS, *args, **options):
    return null_tests(fit, [Restriction.on(columns, fit.p)], draws, *args, **options)[0]


def studentized(fit, restriction, scores):
    """The t or Wald statistic from the textbook's sandwich, whose meat sums outer products of `scores`."""
    X = fit.q @ fit.r
    side = restriction.matrix @ np.linalg.inv(X.T @ X) @ scores(X * fit.residuals[:, None]).T
    gap = restriction.matrix @ fit.coef - restriction.value
    return gap[0] / np.linalg.norm(side) if len(gap) == 1 else gap @ np.linalg.solve(side @ side.T, gap)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("columns", [[1], [3], [1, 3], [0, 1, 2, 3]])
def test_freedman_lane_equals_refits(columns, weighted):
    data, restriction = generated(weighted=weighted), Restriction.on(columns, 4)
    fit = data.fit()
    others = np.delete(data.X, columns, axis=1) * fit.row_scale[:, None]
    target = (data.y - (data.offset if weighted else 0)) * fit.row_scale
    residuals = target - others @ np.linalg.lstsq(others, target)[0]
    orders = RStream(1).permutations(REPS, 40)
    fits = [fit] + [data.fit(y=data.y + (residuals[order] - residuals) / fit.row_scale) for order in orders]
    expected = [studentized(f, restriction, lambda rows: rows / (1 - fit.leverage[:, None])) for f in fits]
    test = run(fit, columns)
    assert_allclose([test.observed, *test.null], expected, 1e-9)
    assert (test.method, test.statistic) == ("freedman-lane", "t" if len(columns) == 1 else "Wald")
    assert_allclose([test.example.before, *test.example.after], residuals[[0, *orders[:5, 0]]])


@pytest.mark.parametrize("count", [6, 12, 25])
@pytest.mark.parametrize(
    "restriction", [Restriction(np.array([[0, 1, -2, 0.0]]), np.array([0.4])), Restriction.on([1, 3], 4, 0.2)]
)
def test_wild_cluster_equals_refits(restriction, count):
    data, codes = generated(weighted=True), np.arange(40) % count
    fit, L = data.fit(), restriction.matrix
    bread = np.linalg.inv(data.X.T * data.weights @ data.X)
    coef = fit.coef - bread @ L.T @ np.linalg.solve(L @ bread @ L.T, L @ fit.coef - restriction.value)
    mean = data.X @ coef + data.offset
    signs = 2 * RStream(1).choices(REPS, count, 2) - 1
    fits = [fit] + [data.fit(y=mean + row[codes] * (data.y - mean)) for row in signs]
    totals = (codes == np.arange(count)[:, None]) * np.sqrt(count / (count - 1) * 39 / 36)
    [test] = null_tests(fit, [restriction], DRAWS, clusters=codes)
    assert test.method == "wild-cluster"
    assert_allclose(
        [test.observed, *test.null], [studentized(f, restriction, totals.__matmul__) for f in fits]
    )


@pytest.mark.parametrize("family", ["logistic", "poisson"])
@pytest.mark.parametrize("columns", [[1], [3], [1, 3]])
@pytest.mark.parametrize("count", [None, 11])
def test_sign_flip_equals_its_definition(family, columns, count):
    data, codes = generated(family=family, weighted=True), np.arange(40) % (count or 40)
    null = data.fit(X=np.delete(data.X, columns, axis=1))
    off_null = np.eye(40) - null.q @ null.q.T
    tested = off_null @ (data.X[:, columns] * null.root_weights[:, None])
    expected = []
    for signs in [np.ones(40), *(2 * RStream(1).choices(REPS, count or 40, 2) - 1)[:, codes]]:
        flipped = tested * signs[:, None]
        score, variance = null.residuals @ flipped, flipped.T @ off_null @ flipped
        one = len(columns) == 1
        expected.append(
            score[0] / variance.item() ** 0.5 if one else score @ np.linalg.solve(variance, score)
        )
    test = run(data.fit(), columns, clusters=codes if count else None)
    assert (test.method, test.statistic) == ("sign-flip", "score")
    assert_allclose([test.observed, *test.null], expected, 1e-7)


def test_shuffles_equal_infers(from_r):
    x, z, y = (np.array(from_r["data"][name]) for name in "xzy")
    fit, draws = with_intercept(y, x, z, x * z).fit(), Draws(40, 12345, "r")
    predictor = ShuffledColumns((1, 3), np.column_stack([x, x]), np.column_stack([np.ones(30), z]))
    assert_allclose(run(fit, [1], draws, "shuffle", predictors=[predictor]).null, from_r["shuffle"], 1e-10)
    null = np.array(from_r["shuffle_response"])
    tails = {
        "less": null <= fit.coef[1],
        "greater": null >= fit.coef[1],
        "two-sided": abs(null) >= abs(fit.coef[1]),
    }
    for alternative, extreme in tails.items():
        test = run(fit, [1], draws, "shuffle-response", alternative)
        assert_allclose(test.null, null, 1e-10)
        assert (test.extreme, test.p_value) == (extreme.sum(), (extreme.sum() + 1) / 41)
        assert test.p_value_doubled == min(1, 2 * tails["less"].mean(), 2 * tails["greater"].mean())


@pytest.mark.parametrize("method", ["shuffle", "shuffle-response"])
@pytest.mark.parametrize("n", [40, 5462])  # the second ends in a tile of one row
def test_shuffling_for_several_columns_gives_the_refits_f(method, n):
    data, expected = generated(n=n, weighted=True), []
    for order in [np.arange(n), *RStream(1).permutations(REPS, n)]:
        X, y = data.X.copy(), data.y if method == "shuffle" else data.y[order]
        if method == "shuffle":
            X[:, 1:3] = X[order, 1:3]
        full, reduced = data.fit(X=X, y=y), data.fit(X=X[:, [0, 3]], y=y)
        expected.append((reduced.deviance - full.deviance) / 2 / full.dispersion)
    test = run(data.fit(), [1, 2], DRAWS, method, "less")
    assert (test.statistic, test.alternative) == ("F", "two-sided")
    assert_allclose([test.observed, *test.null], expected)


@pytest.mark.parametrize("method", ["freedman-lane", "shuffle", "shuffle-response"])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_ties_count_in_any_units(method, scale):
    # 4 of the 20 splits are as extreme as the data.
    assert run(TIES.fit(y=TIES.y * scale), [1], Draws(4000, 1), method).p_value == pytest.approx(
        0.2, abs=0.02
    )
    assert run(TIES.fit(y=scale * np.array([1, 2, 3, 3, 2, 1])), [1], Draws(200, 1), method).p_value == 1


def test_a_singular_replicate_is_extreme_and_stays_out_of_the_null():
    # 2 of the 20 splits leave no residual, and the other 18 tie with the data.
    test = run(TIES.fit(y=[0, 0, 1, 0, 1, 1]), [1], Draws(2000, 1))
    assert test.singular == 2000 - len(test.null) == pytest.approx(200, abs=45)
    assert test.extreme == 2000
    assert test.null_sd == pytest.approx(abs(test.observed), rel=0.01)


def test_a_shuffle_that_aliases_the_column_is_singular():
    data = with_intercept([1, 4, 2, 8, 5, 7], [0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1])
    assert run(data.fit(), [1], Draws(2000, 1), "shuffle").singular == pytest.approx(200, abs=45)


def test_a_row_of_leverage_one_is_left_out():
    data = generated(n=20)
    fit = data.fit(X=np.column_stack([data.X, np.arange(20) == 0]))
    assert run(fit, [4]) is None
    assert run(fit, [3, 4]) is None
    assert_allclose(run(fit, [1]).null, run(data.take(slice(1, None)).fit(), [1]).null)
    assert run(fit, [1]).example.row == 1


def test_an_undefined_statistic_gives_no_result():
    data = generated()
    assert run(data.fit(y=data.X[:, 1]), [1]) is None
    assert run(data.fit(), [1, 2, 3], clusters=np.arange(40) % 3) is None


@pytest.mark.parametrize(
    ("family", "method", "clusters"),
    [
        ("gaussian", "freedman-lane", None),
        ("gaussian", "shuffle", None),
        ("gaussian", "freedman-lane", np.arange(900) % 400),
        ("poisson", "freedman-lane", None),
    ],
)
def test_neither_threads_nor_other_terms_change_a_bit(family, method, clusters):
    fit, draws = generated(n=900, family=family).fit(), Draws(700, 3)
    restrictions = [Restriction.on(columns, 4) for columns in ([1], [2, 3])]
    both = null_tests(fit, restrictions, draws, method, clusters=clusters)
    with working_with(threads=3):
        alone = run(fit, [2, 3], draws, method, clusters=clusters)
    assert pickle.dumps(alone) == pickle.dumps(both[1])


@pytest.mark.parametrize(
    "design",
    [
        {"correlation": 0.9},
        {"spread": np.abs},
        {"n": 120, "clusters": 6},
        {"family": "logistic"},
        {"family": "poisson", "n": 30, "extra_variance": True},
        {"family": "poisson", "n": 120, "clusters": 20},
    ],
)
def test_the_default_test_keeps_near_its_level(design):
    assert 0.025 < rejection_rate(600, 99, **design) < 0.085


def test_a_shuffle_does_not_keep_its_level_with_a_correlated_predictor():
    assert rejection_rate(200, 99, "shuffle", correlation=0.9) > 0.25
