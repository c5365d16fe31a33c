"""Tests of several restrictions at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from statspec.inference.distributions import Curve, chi_squared_curve, f_curve
from statspec.models import Covariance, Fit, NotConverged, Restriction, departure, deviance_increase


@dataclass(frozen=True)
class FTest:
    statistic: float
    df1: int
    df2: float
    p_value: float

    @classmethod
    def of(cls, statistic: float, df1: int, df2: float) -> Self:
        return cls(statistic, df1, df2, float(special.fdtrc(df1, df2, statistic)))

    def curve(self) -> Curve:
        return f_curve(self.df1, self.df2, self.statistic)


@dataclass(frozen=True)
class ChiSquaredTest:
    statistic: float
    df: int
    p_value: float

    @classmethod
    def of(cls, statistic: float, df: int) -> Self:
        return cls(statistic, df, float(special.chdtrc(df, statistic)))

    def curve(self) -> Curve:
        return chi_squared_curve(self.df, self.statistic)


JointTest = FTest | ChiSquaredTest


def wald_test(fit: Fit, covariance: Covariance, restriction: Restriction) -> JointTest:
    """F, or chi-squared for a GLM's own covariance. NaN if the covariance is singular or not estimable."""
    statistic = covariance.squared_distance(*departure(fit, restriction))
    if np.isinf(covariance.df):
        return ChiSquaredTest.of(statistic, restriction.df)
    return FTest.of(statistic / restriction.df, restriction.df, covariance.df)


def likelihood_ratio_test(fit: Fit, restriction: Restriction) -> ChiSquaredTest:
    """For a GLM. NaN if the restricted model does not converge."""
    try:
        return ChiSquaredTest.of(deviance_increase(fit, restriction), restriction.df)
    except NotConverged:
        return ChiSquaredTest.of(np.nan, restriction.df)
