import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from statspec.models import Separated
from tests.models.cases import drawn, fitted, with_intercept


def refusal(y, *columns, **options):
    with pytest.raises(Separated) as caught:
        fitted(y, *columns, **options)
    return caught.value.columns, caught.value.rows.tolist()


@pytest.mark.parametrize("n", [30, 20_000])
def test_complete_separation_names_the_column_that_does_it(n):
    other, x = np.random.default_rng(1).normal(size=(2, n))
    assert refusal(x > 0.3, other, x * 1e-9, family="logistic") == ((2,), list(range(n)))


def test_quasi_separation_leaves_out_the_tied_rows():
    x = np.array([1, 2, 3, 3, 4, 5])
    assert refusal([0, 0, 0, 1, 1, 1], x, family="logistic") == ((0, 1), [0, 1, 4, 5])


@pytest.mark.parametrize("family", ["logistic", "poisson"])
@pytest.mark.parametrize(("n", "size"), [(40, 1), (40, 10), (30_000, 2), (30_000, 15_000)])
def test_a_level_of_all_zeros(family, n, size):
    rng = np.random.default_rng(2)
    x, level = rng.normal(size=n), np.arange(n) < size
    y = drawn(rng, family, x) * ~level
    assert refusal(y, x, level, family=family) == ((2,), list(range(size)))


def test_a_level_of_zeros_among_huge_counts():
    y = np.r_[0, 0, 0, np.random.default_rng(3).poisson(1e9, 20)]
    assert refusal(y, y == 0, family="poisson") == ((1,), [0, 1, 2])


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.arange(-500.0, 500), np.r_[np.zeros(499), 1, 0, np.ones(499)]),
        (np.array([1, 2, 3, 4, 5, 1e6]), np.array([0, 1, 0, 1, 1, 1])),
        (np.array([-2, -1, 0, 1e-4, 1, 2]), np.array([0, 0, 1, 0, 1, 1])),
    ],
)
def test_a_steep_fit_is_not_refused(x, y):
    fit = fitted(y, x, family="logistic")
    assert np.abs(fit.linear_predictor).max() > 20
    assert with_intercept(x).T @ (y - fit.fitted) == pytest.approx([0, 0], abs=1e-8)


@given(st.lists(st.tuples(st.integers(-4, 4), st.booleans()), min_size=3, max_size=12))
def test_one_predictor_separates_exactly_when_the_outcomes_do_not_overlap(rows):
    x, y = np.array(rows).T
    assume(np.ptp(x) and np.ptp(y))
    if x[y == 0].max() <= x[y == 1].min() or x[y == 1].max() <= x[y == 0].min():
        assert 1 in refusal(y, x, family="logistic")[0]
    else:
        assert fitted(y, x, family="logistic").fitted.sum() == pytest.approx(y.sum())
