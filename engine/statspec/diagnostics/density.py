"""A smooth estimate of a distribution, in time proportional to the rows."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats

POINTS = 512
REACH = 3  # in bandwidths, beyond the least and the greatest value


def bandwidth(values: Floats, frequency: Floats | None = None) -> float:
    """Silverman's rule of thumb, as R's bw.nrd0."""
    n = frequencies.count(frequency, len(values))
    spread = frequencies.standard_deviation(values, frequency) if n > 1 else 0.0
    between_quartiles = float(np.ptp(frequencies.quantiles(values, [0.25, 0.75], frequency)))
    scale = min(spread, between_quartiles / 1.34) or spread or abs(float(values[0])) or 1.0
    return float(0.9 * scale * n**-0.2)


def density(values: Floats, frequency: Floats | None = None) -> tuple[Floats, Floats]:
    """R's density(): values are shared between their nearest grid points, then smoothed."""
    width = bandwidth(values, frequency)
    x = np.linspace(values.min() - REACH * width, values.max() + REACH * width, POINTS)
    step = (x[-1] - x[0]) / (POINTS - 1) or 1.0
    below, beyond = np.divmod((values - x[0]) / step, 1)
    places = below.astype(np.intp)
    lower, upper = (frequencies.times(share, frequency) for share in (1 - beyond, beyond))
    counts = np.bincount(places, lower, POINTS + 1) + np.bincount(places + 1, upper, POINTS + 1)
    kernel = np.exp(-((np.arange(1 - POINTS, POINTS) * step / width) ** 2) / 2)
    return x, np.convolve(kernel, counts[:POINTS], "valid") / (kernel.sum() * step * counts.sum())
