"""The shape of a fitted curve, and the values of its predictor that show it."""

from typing import Literal

import numpy as np

from statspec.arrays import Floats
from statspec.rounding import to_digits
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.interpretation.comparisons import At, Comparison, difference, rows_along
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.typical import quartile_rows, ranked_rows

POINTS = 401
MIDDLE = 0.05, 0.95  # beyond these quantiles, too few rows stand behind a shape
UNEVEN = 1.5  # the rise in one half over that in the other


@struct
class Shape:
    """Between `low` and `high`. `steeper` is the end at which a curve with no turn moves faster."""

    course: Literal["rises", "falls", "peak", "trough", "waves", "flat"]
    low: float
    high: float
    turning_point: float | None = None
    turn_is_clear: bool | None = None  # the intervals on both sides of it leave out zero
    steeper: Literal["low", "high"] | None = None


def read_curve(task: Task, predictor: Predictor) -> tuple[Shape, list[Comparison]]:
    """A turn is compared with both ends, a wave's highest point with its lowest, and else the quartiles."""
    model = task.model
    low, high = _middle(predictor)
    x = np.linspace(low, high, POINTS)
    y = rows_along(predictor, x, None) @ model.fit.coef * (1 if model.scale.rises else -1)
    steps = np.diff(y)
    moving = np.flatnonzero(np.abs(steps) > 1e-9 * np.abs(y).max())
    turns = moving[1:][np.diff(np.sign(steps[moving])) != 0]

    def compared(this: float, that: float) -> Comparison:
        return difference(task, At(predictor, this), At(predictor, that), None)

    if not len(moving):
        return Shape("flat", low, high), []
    if len(turns) > 1:
        highest, lowest = (_readable(predictor, x[end]) for end in (y.argmax(), y.argmin()))
        return Shape("waves", low, high), [compared(highest, lowest)]
    rises = steps[moving[0]] > 0
    if len(turns) == 1 and low < (turn := _readable(predictor, _vertex(x, y, int(turns[0])))) < high:
        legs = [compared(turn, low), compared(high, turn)]
        is_clear = not any(leg.found.stated.includes_zero for leg in legs)
        return Shape("peak" if rises else "trough", low, high, turn, is_clear), legs
    first, second = abs(y[POINTS // 2] - y[0]), abs(y[-1] - y[POINTS // 2])
    steeper: Literal["low", "high"] | None = (
        "low" if first > UNEVEN * second else "high" if second > UNEVEN * first else None
    )
    lower, upper = telling_pair(predictor, (low, high))
    return Shape("rises" if y[-1] > y[0] else "falls", low, high, steeper=steeper), [compared(upper, lower)]


def telling_pair(predictor: Predictor, wider: tuple[float, float]) -> tuple[float, float]:
    """Its quartiles, unless the model cannot tell them apart, as below a hinge."""
    pair = quartiles(predictor)
    return pair if np.ptp(rows_along(predictor, [*pair], None), axis=0).any() else wider


def quartiles(predictor: Predictor) -> tuple[float, float]:
    """The outer two, as the fitted effects have them. Where most rows share one value, its ends stand in."""
    values = predictor.values.values
    low, _, high = values[quartile_rows(ranked_rows(predictor.model, values))].tolist()
    return (low, high) if low < high else predictor.range


def _middle(predictor: Predictor) -> tuple[float, float]:
    """Between which most rows lie, rounded to be read."""
    values, frequency = predictor.known
    found = np.quantile(values, MIDDLE, method="inverted_cdf", weights=frequency)
    low, high = (_readable(predictor, value) for value in found)
    return (low, high) if low < high else predictor.range


def _readable(predictor: Predictor, value: float) -> float:
    """To about a hundredth of the range, and never outside it."""
    low, high = predictor.range
    decimals = 0 if predictor.values.is_date else 2 - to_digits(high - low, 1).adjusted()
    is_whole = high - low >= 10 and not np.any(predictor.values.values[:999] % 1)
    rounded = round(float(value), min(decimals, 0) if is_whole else decimals)
    return rounded if low <= rounded <= high else float(value)


def _vertex(x: Floats, y: Floats, at: int) -> float:
    """Of the parabola through a turn and its two neighbours."""
    before, here, after = y[at - 1 : at + 2]
    return float(x[at] + (x[1] - x[0]) * (before - after) / (2 * (before - 2 * here + after)))
