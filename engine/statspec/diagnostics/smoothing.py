"""A smooth curve through a scatter, and the spread around it, in time proportional to the rows."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.diagnostics.binning import equal_width_bins, totals
from statspec.structs import struct

BINS = 400
SPAN = 2 / 3  # the share of the rows that each local line uses
FEWEST_ROWS = 8  # in a local line, where there are that many


@struct
class Smooth:
    x: Floats  # ascending, and only where there are data
    y: Floats
    spread: Floats  # the local root mean square around y


def smooth(x: Floats, y: Floats, frequency: Floats | None = None) -> Smooth:
    """Local linear regression with tricube weights, on narrow bins of x. Rows with a NaN are left out."""
    known = ~(np.isnan(x) | np.isnan(y))
    if not known.all():
        x, y, frequency = x[known], y[known], frequencies.among(frequency, known)
    if not len(x):
        return Smooth(x, y, y)
    codes = equal_width_bins(x, BINS)
    counts = np.bincount(codes, frequency).astype(float)

    def by_bin(values: Floats) -> Floats:
        means: Floats = totals(codes, values if frequency is None else values * frequency) / counts
        return means

    centres, means = by_bin(x), by_bin(y)
    gaps = (centres - centres[:, None]) / (np.ptp(centres) or 1.0)
    weights = _local_weights(np.abs(gaps), counts)
    lean = np.sum(weights * gaps, axis=1)
    centred = gaps - lean[:, None]
    slopes = (weights * centred) @ means / np.maximum(np.sum(weights * centred**2, axis=1), 1e-12)
    curve = weights @ means - slopes * lean
    return Smooth(centres, curve, np.sqrt(weights @ by_bin((y - curve[codes]) ** 2)))


def _local_weights(distances: Floats, counts: Floats) -> Floats:
    """Row i weighs the bins for the line at bin i, and sums to 1."""
    order = np.argsort(distances, axis=1, kind="stable")
    wanted = min(max(SPAN * counts.sum(), FEWEST_ROWS), counts.sum())
    last = np.argmax(np.cumsum(counts[order], axis=1) >= wanted, axis=1)
    radius = np.sort(distances, axis=1)[np.arange(len(counts)), last]
    weights = counts * (1 - np.minimum(distances / (1.1 * radius[:, None] + 1e-12), 1) ** 3) ** 3
    shares: Floats = weights / weights.sum(axis=1)[:, None]
    return shares
