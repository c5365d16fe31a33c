"""How near to normal a set of residuals is."""

import numpy as np
from scipy.special import ndtr, ndtri

from statspec import frequencies
from statspec.arrays import Floats
from statspec.structs import struct

SHAPIRO_WILK_ROWS = range(3, 5001)


@struct
class ShapiroWilk:
    statistic: float
    p_value: float


@struct
class Shape:
    skewness: float
    excess_kurtosis: float


@struct
class QQ:
    theoretical: Floats
    sample: Floats  # ascending
    intercept: float  # of the line through the quartiles
    slope: float


def shapiro_wilk(values: Floats, frequency: Floats | None = None) -> ShapiroWilk:
    """Royston's approximation (algorithm AS R94)."""
    n = frequencies.count(frequency, len(values))
    if n not in SHAPIRO_WILK_ROWS or np.ptp(values) == 0:
        return ShapiroWilk(np.nan, np.nan)
    values = values[frequencies.points(frequency).rows]
    centred = np.sort(values - values.mean()) / np.ptp(values)
    w = min(float((_shapiro_wilk_weights(n) @ centred) ** 2 / (centred @ centred)), 1.0)
    return ShapiroWilk(w, _shapiro_wilk_p_value(w, n))


def shape(values: Floats, frequency: Floats | None = None) -> Shape:
    spread = frequencies.standard_deviation(values, frequency, ddof=0)
    if spread == 0:
        return Shape(np.nan, np.nan)
    z = (values - frequencies.mean(values, frequency)) / spread
    squares = z * z
    return Shape(frequencies.mean(squares * z, frequency), frequencies.mean(squares**2, frequency) - 3)


def normal_qq(values: Floats, frequency: Floats | None = None) -> QQ:
    """As R's qqnorm and qqline, of the values that are not NaN; there must be one."""
    known = ~np.isnan(values)
    values, frequency = values[known], frequencies.among(frequency, known)
    lower, upper = frequencies.quantiles(values, [0.25, 0.75], frequency).tolist()
    slope = (upper - lower) / (2 * float(ndtri(0.75)))
    if frequency is None:
        scores = _normal_scores(len(values), 3 / 8 if len(values) <= 10 else 1 / 2)
    else:  # each run of like values stands at its middle rank
        runs = frequency[np.argsort(values)]
        scores = ndtri((np.cumsum(runs) - runs / 2) / runs.sum())
    return QQ(scores, np.sort(values), (lower + upper) / 2, slope)


def _normal_scores(n: int, shift: float) -> Floats:
    return ndtri((np.arange(1.0, n + 1) - shift) / (n + 1 - 2 * shift))


def _shapiro_wilk_weights(n: int) -> Floats:
    scores = _normal_scores(n, 3 / 8)
    scores /= np.linalg.norm(scores)
    if n == 3:
        return scores
    corrections = [
        np.polyval([-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0], n**-0.5),
        np.polyval([-2.706056, 4.434685, -2.071190, -0.147981, 0.221157, 0], n**-0.5),
    ]
    count = 2 if n > 5 else 1
    top, middle = scores[-count:] + corrections[-count:], scores[count:-count]
    middle = middle * np.sqrt((1 - 2 * top @ top) / (middle @ middle))
    return np.concatenate([-top[::-1], middle, top])


def _shapiro_wilk_p_value(w: float, n: int) -> float:
    if w == 1:
        return 1.0
    if n == 3:
        return max(float(6 / np.pi * np.arcsin(np.sqrt(w)) - 2), 0.0)
    if n <= 11:
        transformed = -np.log(0.459 * n - 2.273 - np.log1p(-w))
        mean = np.polyval([-6.714e-4, 0.025054, -0.39978, 0.544], n)
        log_sd = np.polyval([-0.0020322, 0.062767, -0.77857, 1.3822], n)
    else:
        transformed = np.log1p(-w)
        mean = np.polyval([0.0038915, -0.083751, -0.31082, -1.5861], np.log(n))
        log_sd = np.polyval([0.0030302, -0.082676, -0.4803], np.log(n))
    return float(ndtr((mean - transformed) / np.exp(log_sd)))
