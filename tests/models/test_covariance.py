import numpy as np
import pytest

from statspec.inference import Restriction, wald_test
from statspec.models import clustered, sandwich
from tests.models.cases import ALL, case, close, fitted, site


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3", "cluster"])
def test_standard_errors_equal_r(name, kind):
    fit = case(name).fit
    covariance = clustered(fit, 2 * site) if kind == "cluster" else sandwich(fit, kind)
    assert covariance.std_errors(np.eye(fit.p)) == close(case(name).r["std_errors"][kind])
    assert covariance.df == (site.max() if kind == "cluster" else fit.df_residual)


def test_a_row_of_leverage_one_is_left_out():
    y, x = np.random.default_rng(1).normal(size=(2, 12))
    covariance = sandwich(fitted(y, x, np.arange(12) == 0), "HC3")
    errors = covariance.std_errors(np.eye(3))
    assert errors[:2] == close(sandwich(fitted(y[1:], x[1:]), "HC3").std_errors(np.eye(2)))
    assert np.isnan(errors[2])
    assert covariance.estimable(np.eye(3)[:2])
    assert not covariance.estimable(np.eye(3)[1:])


def test_too_few_clusters_give_no_joint_test():
    y, *columns = np.random.default_rng(2).normal(size=(4, 30))
    fit = fitted(y, *columns)
    covariance = clustered(fit, np.arange(30) % 3)
    assert wald_test(fit, covariance, Restriction.on([1, 2], 4)).statistic > 0
    assert np.isnan(wald_test(fit, covariance, Restriction.on([1, 2, 3], 4)).p_value)


def test_a_variance_of_zero_is_no_standard_error():
    groups = np.arange(20) % 2
    fit = fitted(np.random.default_rng(3).normal(size=20), groups)
    assert np.isnan(clustered(fit, groups).std_errors(np.eye(2))).all()
