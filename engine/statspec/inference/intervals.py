"""Intervals, keyed by their confidence level as results.json has them."""

from dataclasses import dataclass
from typing import Literal

Alternative = Literal["two-sided", "less", "greater"]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


Intervals = dict[str, Interval]


def level_name(level: float) -> str:
    """0.95 is "95", and 0.999 is "99.9"."""
    return f"{100 * level:.12g}"
