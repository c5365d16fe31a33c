"""An estimate and its interval as a sentence writes them, with their signs put into words."""

import math

from statspec.report import numbers
from statspec.structs import struct
from statspec.workflow.interpretation.in_context import InContext

MOST_DECIMALS = 6


@struct
class Written:
    estimate: str
    way: str  # "higher" or "lower"; empty for a ratio
    low: str
    high: str
    is_across: bool  # then `low` is how much lower, and `high` how much higher
    ends_way: str  # where the whole interval lies on the other side from the estimate


def signed(found: InContext, digits: int, rounded: bool) -> list[str]:
    """The estimate and the two ends. Rounded, they keep what the interval's width makes worth reading."""
    values = [found.stated.estimate, found.stated.interval.low, found.stated.interval.high]
    null = float(found.scale == "ratio")
    if not (rounded and all(map(math.isfinite, values)) and values[1] < values[2]):
        return [
            numbers.together([values[0], null], digits)[0],
            *numbers.together([*values[1:], null], digits)[:2],
        ]
    if null and values[2] > 20 * values[1]:  # no one number of decimals suits
        return [numbers.number(value, 3 if 0.9 < value < 1.1 else 2) for value in values]
    decimals = _decimals_for((values[2] - values[1]) / 2, 2)
    if not null:
        decimals = max(decimals, _decimals_for(max(map(abs, values)), 2 if found.scale == "percent" else 3))
    while decimals < MOST_DECIMALS and any(
        value != null and abs(value - null) < 0.5 * 10.0**-decimals for value in values[1:]
    ):
        decimals += 1
    if decimals >= MOST_DECIMALS or max(map(abs, values)) > 1e9:
        return [numbers.number(value, 3) for value in values]
    return [numbers.fixed(value, max(decimals, 0)) for value in values]


def way(change: float) -> str:
    return "lower" if change < 0 else "higher"


def written(found: InContext, digits: int, rounded: bool) -> Written:
    estimate, low, high = (text.removeprefix("−") for text in signed(found, digits, rounded))
    if found.scale == "ratio":
        return Written(estimate, "", low, high, False, "")
    own, side = way(found.stated.estimate), found.stated.interval.side_of(0)
    ends_way = {"above": "higher", "below": "lower"}.get(side, own)
    low, high = (high, low) if side == "below" else (low, high)
    return Written(estimate, own, low, high, side == "across", ends_way * (ends_way != own))


def _decimals_for(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(size) + 1e-9)
