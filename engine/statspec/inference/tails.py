"""Tail areas, critical values and curves. Tails are computed directly, so tiny p-values keep their digits."""

import numpy as np
from scipy import special

from statspec.arrays import Floats
from statspec.inference.intervals import Alternative
from statspec.structs import struct

CURVE_POINTS = 241
CURVE_TAIL = 0.002  # the area left off an end of a curve, unless the statistic lies there
CURVE_STRETCH = 2.5  # a statistic further out than this many times the usual range stays off the curve


@struct
class Curve:
    x: Floats
    density: Floats


def t_p_value(statistic: Floats, df: Floats | float, alternative: Alternative = "two-sided") -> Floats:
    """With infinite df this is the normal distribution."""
    if alternative == "two-sided":
        return 2 * t_p_value(np.abs(statistic), df, "greater")
    return np.asarray(special.stdtr(df, statistic if alternative == "less" else -statistic), float)


def critical_value(level: float, df: float) -> float:
    """The multiplier of a two-sided interval."""
    return float(critical_values(np.asarray(level), np.asarray(df)))


def critical_values(levels: Floats, degrees: Floats) -> Floats:
    return -special.stdtrit(degrees, (1 - levels) / 2)


def t_curve(df: float, statistic: float) -> Curve:
    end = _end(min(critical_value(1 - CURVE_TAIL, df), 8.0), abs(statistic))
    x = np.linspace(-end, end, CURVE_POINTS)
    if np.isinf(df):
        return Curve(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi))
    return Curve(x, np.exp(-(df + 1) / 2 * np.log1p(x**2 / df) - special.betaln(0.5, df / 2)) / np.sqrt(df))


def f_curve(df1: float, df2: float, statistic: float) -> Curve:
    x = _positive_grid(min(float(special.fdtri(df1, df2, 1 - CURVE_TAIL)), 20.0), statistic)
    ratio = df1 * x / df2
    log_density = (
        df1 / 2 * np.log(ratio) - (df1 + df2) / 2 * np.log1p(ratio) - special.betaln(df1 / 2, df2 / 2)
    )
    return Curve(x, np.exp(log_density) / x)


def chi_squared_curve(df: float, statistic: float) -> Curve:
    x = _positive_grid(float(special.chdtri(df, CURVE_TAIL)), statistic)
    return Curve(x, np.exp(df / 2 * np.log(x / 2) - x / 2 - special.gammaln(df / 2)) / x)


def _positive_grid(usual_end: float, statistic: float) -> Floats:
    """Zero is left out, where a density with one degree of freedom is infinite."""
    return np.linspace(0, _end(usual_end, statistic), CURVE_POINTS + 1)[1:]


def _end(usual_end: float, statistic: float) -> float:
    return max(usual_end, 1.1 * statistic) if statistic < CURVE_STRETCH * usual_end else usual_end
