"""Tests of several restrictions at once."""

from typing import Self

import numpy as np
from scipy import special

from statspec.inference.tails import Curve, chi_squared_curve, f_curve
from statspec.structs import struct


@struct
class FTest:
    statistic: float
    df1: int
    df2: float
    p_value: float
    method: str = ""

    @classmethod
    def of(cls, statistic: float, df1: int, df2: float, method: str = "") -> Self:
        return cls(statistic, df1, df2, float(special.fdtrc(df1, df2, statistic)), method)

    def curve(self) -> Curve:
        return f_curve(self.df1, self.df2, self.statistic)


@struct
class ChiSquaredTest:
    statistic: float
    df: int
    p_value: float
    method: str = ""

    @classmethod
    def of(cls, statistic: float, df: int, method: str = "") -> Self:
        return cls(statistic, df, float(special.chdtrc(df, statistic)), method)

    def curve(self) -> Curve:
        return chi_squared_curve(self.df, self.statistic)


JointTest = FTest | ChiSquaredTest


def joint_test(squared_distance: float, restrictions: int, df: float, method: str) -> JointTest:
    """F, or χ² where the degrees of freedom are infinite."""
    if np.isinf(df):
        return ChiSquaredTest.of(squared_distance, restrictions, method)
    return FTest.of(squared_distance / restrictions, restrictions, df, method)
