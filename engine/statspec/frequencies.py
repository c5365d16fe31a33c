"""Statistics of rows that each stand for several like observations, as if they were repeated.

A `frequency` holds a whole number for each row, or is None where each row is one observation.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from statspec.arrays import Flags, Floats, Integers

MOST_POINTS = 50_000


def count(frequency: Floats | None, rows: int) -> int:
    return rows if frequency is None else int(frequency.sum())


def count_where(flags: Flags, frequency: Floats | None) -> int:
    return int(total(flags, frequency))


def tally(codes: Integers, frequency: Floats | None, length: int = 0) -> Integers:
    """The observations that have each code."""
    return np.bincount(codes, frequency, minlength=length).astype(np.intp, copy=False)


def is_fraction(values: Floats) -> Flags:
    """A count may be worked out from a share, and so be off in its last digits."""
    return ~np.isclose(values, np.round(values), rtol=1e-12, atol=0)


def among(frequency: Floats | None, rows: Flags | Integers) -> Floats | None:
    return None if frequency is None else frequency[rows]


def times(weights: Floats | None, frequency: Floats | None) -> Floats | None:
    """What multiplies each row's part of a sum of squares or a log-likelihood."""
    return weights if frequency is None else frequency if weights is None else weights * frequency


def total(values: Floats | Flags, frequency: Floats | None) -> float:
    return float(np.sum(values if frequency is None else values * frequency))


def mean(values: Floats, frequency: Floats | None) -> float:
    return total(values, frequency) / count(frequency, len(values))


def group_means(codes: Integers, values: Floats, frequency: Floats | None = None, length: int = 0) -> Floats:
    """For each code; 0 where it has no row."""
    weighted = values if frequency is None else values * frequency
    means: Floats = np.bincount(codes, weighted, length) / np.maximum(
        np.bincount(codes, frequency, length), 1
    )
    return means


def variance(values: Floats, frequency: Floats | None, ddof: int = 1) -> float:
    return total((values - mean(values, frequency)) ** 2, frequency) / (count(frequency, len(values)) - ddof)


def standard_deviation(values: Floats, frequency: Floats | None, ddof: int = 1) -> float:
    """In any units, even those whose squares are too large or too small to hold."""
    with np.errstate(over="ignore"):
        if 1e-140 < (found := math.sqrt(variance(values, frequency, ddof))) < 1e140:
            return found
    largest = float(np.abs(values).max()) or 1.0
    return largest * math.sqrt(variance(values / largest, frequency, ddof))


def quantiles(values: Floats, shares: ArrayLike, frequency: Floats | None) -> Floats:
    """R's default, type 7."""
    if frequency is None:
        # Sorting is vectorized, and so faster than selecting a few ranks.
        return np.asarray(np.quantile(np.sort(values), np.asarray(shares, float), overwrite_input=True))
    order = np.argsort(values)
    below, beyond = np.divmod(np.asarray(shares, float) * (frequency.sum() - 1), 1)
    low, high = (values[order[row_of(rank, frequency[order])]] for rank in (below, below + (beyond > 0)))
    return np.asarray(low + beyond * (high - low))


def row_of(observations: ArrayLike, frequency: Floats) -> Integers:
    """The row that holds each of these observations, which are numbered from 0 down the table."""
    return np.searchsorted(np.cumsum(frequency), np.asarray(observations), side="right")


def spaced_rows(frequency: Floats | None, rows: int, most: int) -> Integers:
    """The row of each observation, or of `most` evenly spaced ones."""
    n = count(frequency, rows)
    observations = np.linspace(0, n - 1, min(n, most)).astype(np.intp) if n > most else np.arange(n)
    return observations if frequency is None else row_of(observations, frequency)


class Points(NamedTuple):
    """What a figure draws: a point for each observation, or if those are many, for each run of like ones."""

    rows: Integers | slice
    frequency: Floats | None


def points(frequency: Floats | None) -> Points:
    if frequency is None:
        return Points(slice(None), None)
    runs = np.ceil(frequency * min(1, MOST_POINTS / frequency.sum())).astype(np.intp)
    rows = np.arange(len(runs)).repeat(runs)
    shortest, spare = np.divmod(frequency, runs)
    place = np.arange(len(rows)) - (np.cumsum(runs) - runs)[rows]
    return Points(rows, shortest[rows] + (place < spare[rows]) if len(rows) < frequency.sum() else None)
