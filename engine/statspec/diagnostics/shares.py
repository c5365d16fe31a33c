"""The share of each of several outcomes, in groups of rows along a predictor."""

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.diagnostics.binning import equal_count_bins, totals
from statspec.structs import struct
from statspec.ties import just_above

MOST_BINS, FEWEST_EACH = 8, 8  # observations in a bin, for each outcome


@struct
class Shares:
    """Each outcome's share in groups of rows, as groups × outcomes."""

    x: Floats  # the group's level, or its mean
    observed: Floats
    expected: Floats
    std_errors: Floats

    @property
    def outside(self) -> int:
        return int(np.sum(np.abs(self.observed - self.expected) > just_above(2) * self.std_errors))


def shares(x: Floats, is_category: bool, y: Integers, counts: Floats, fitted: Floats | None = None) -> Shares:
    """By the levels of x, or in bins of about as many observations. With no `fitted`, none is expected."""
    outcomes = int(y.max()) + 1
    bins = int(np.clip(counts.sum() // (FEWEST_EACH * outcomes), 2, MOST_BINS))
    codes = (
        x.astype(np.intp) if is_category else equal_count_bins((x - x.min()) / (np.ptp(x) or 1), bins, counts)
    )
    sizes = totals(codes, counts)

    def means(columns: Floats) -> Floats:
        return np.column_stack([totals(codes, counts * column) / sizes for column in columns.T])

    observed = (
        np.bincount(codes * outcomes + y, counts, len(sizes) * outcomes).reshape(-1, outcomes)
        / sizes[:, None]
    )
    middles = means(x[:, None])[:, 0]
    if fitted is None:
        return Shares(middles, observed, np.nan * observed, np.nan * observed)
    return Shares(middles, observed, means(fitted), np.sqrt(means(fitted * (1 - fitted)) / sizes[:, None]))


def likeliest(chances: Floats) -> Integers:
    """The first of any that tie."""
    first: Integers = np.argmax(just_above(1) * chances >= chances.max(axis=1, keepdims=True), axis=1)
    return first
