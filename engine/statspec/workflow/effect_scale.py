"""The scale on which a model's effects are read: units, percentages or ratios."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from statspec.arrays import Floats
from statspec.inference import Interval, Intervals
from statspec.structs import struct

Transform = Callable[[float], float]


@struct
class EffectScale:
    effects: Literal["difference", "percent", "ratio"]
    response: str  # the column or expression that `to_response` gives values of
    to_response: Transform = float  # from the linear predictor to a mean, a chance or a median
    base: float | None = None  # which turns a coefficient into a ratio
    bounds: tuple[float, float] | None = None  # of a chance

    @property
    def rises(self) -> bool:
        """Whether the response rises with the linear predictor."""
        return not self.base or self.base > 1

    def without_log(self, values: Floats) -> Floats:
        """`to_response` of many values at once, for a logged response."""
        with np.errstate(over="ignore"):
            return np.power(self.base or np.nan, values) + (self.to_response(0.0) - 1)

    def ratio(self, change: float) -> float:
        return power(self.base or np.nan, change)

    def effect(self, change: float) -> float:
        """What a change in the linear predictor does to the response."""
        if self.effects == "difference":
            return float(change)
        return self.ratio(change) if self.effects == "ratio" else 100 * (self.ratio(change) - 1)


def power(base: float, exponent: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.power(base, exponent))


def moved(interval: Interval, transform: Transform) -> Interval:
    return Interval(*sorted(map(transform, (interval.low, interval.high))))


def mapped(intervals: Intervals, transform: Transform) -> Intervals:
    return {key: moved(ends, transform) for key, ends in intervals.items()}
