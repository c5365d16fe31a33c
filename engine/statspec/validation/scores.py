"""How far predictions fall from what was observed. A row stands for `counts` observations."""

import numpy as np

from statspec.arrays import Floats
from statspec.structs import struct


@struct
class Errors:
    n: int
    rmse: float
    mae: float


def errors(observed: Floats, predicted: Floats, counts: Floats) -> Errors:
    gaps = np.abs(observed - predicted)
    rmse = np.sqrt(np.average(gaps**2, weights=counts))
    return Errors(round(counts.sum()), float(rmse), float(np.average(gaps, weights=counts)))


def r_squared(observed: Floats, predicted: Floats, counts: Floats) -> float:
    """1 − SSE/SST, which is negative where these rows' own mean does better. NaN if they do not vary."""
    if observed.min() == observed.max():
        return np.nan
    total = counts @ (observed - np.average(observed, weights=counts)) ** 2
    return float(1 - counts @ (observed - predicted) ** 2 / total)
