"""Comparing computed numbers so that rounding, which differs between computers, decides nothing."""

import numpy as np
from numpy.typing import ArrayLike

from statspec.arrays import Floats, Integers

TIE = 1e-10  # numbers this close, for their size, are equal
_WIDEST_TIE = 1e-6  # that a chain of ties spans
_HUGE = 1e300  # stands for infinity, and can be subtracted


def just_above(limit: float) -> float:
    """What a value must pass to be above a positive limit. Designed data can put it exactly on the limit."""
    return limit * (1 + TIE)


def dense_ranks(values: ArrayLike, unit: float = 1.0) -> Integers:
    """Ranks from 0 upward, which tied values share. A value below `unit` is as uncertain as `unit` is."""
    numbers = np.nan_to_num(np.asarray(values, float), nan=_HUGE, posinf=_HUGE, neginf=-_HUGE)
    order = np.argsort(numbers)
    ordered, ranks = numbers[order], np.zeros(len(numbers), np.intp)
    ranks[order[1:]] = np.cumsum(np.diff(ordered) > TIE * np.maximum(np.abs(ordered[1:]), unit))
    return ranks


def largest_first(values: ArrayLike, unit: float = 1.0) -> Integers:
    """The positions of the values from the largest down, with NaN first. Ties keep their order."""
    return np.argsort(-dense_ranks(values, unit), kind="stable")


def largest(values: Floats, count: int) -> Integers:
    """The start of `largest_first`, for finite values, without sorting them all."""
    last = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    near = np.flatnonzero(values >= last - _WIDEST_TIE * max(abs(last), 1))
    return near[largest_first(values[near])[:count]]
