"""Grouping rows by a value. Values that differ only by rounding count as ties, and ties stay together."""

import numpy as np

from statspec.arrays import Floats, Integers

TIE = 1e-12  # of the largest value


def equal_width_bins(values: Floats, most: int) -> Integers:
    """Codes from 0 upward, with the empty bins left out. No sorting is needed."""
    low, high = values.min(), values.max()
    if high - low <= TIE * max(abs(low), abs(high)):
        return np.zeros(len(values), np.intp)
    return _without_gaps(((values - low) * ((most - 1) / (high - low)) + 0.5).astype(np.intp))


def equal_count_bins(values: Floats, most: int) -> Integers:
    ranks = dense_ranks(values)
    sizes = np.bincount(ranks)
    middles = np.cumsum(sizes) - sizes / 2
    return _without_gaps((middles * most / len(values)).astype(np.intp))[ranks]


def dense_ranks(values: Floats) -> Integers:
    order = np.argsort(values)
    ranks = np.zeros(len(values), np.intp)
    ranks[order[1:]] = np.cumsum(np.diff(values[order]) > TIE * np.abs(values).max())
    return ranks


def totals(codes: Integers, values: Floats) -> Floats:
    return np.bincount(codes, values).astype(float, copy=False)


def _without_gaps(codes: Integers) -> Integers:
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
