"""Whether rows that are neighbours, or in one group, have like residuals."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.inference import ChiSquaredTest
from statspec.structs import struct


@struct
class Sharing:
    design_effect: float  # the variance of the values' sum, over what it would be were they independent
    correlation: float  # of two values in one group
    p_value: float


def durbin_watson(residuals: Floats) -> float:
    total = float(residuals @ residuals)
    return float(np.sum(np.diff(residuals) ** 2)) / total if total else np.nan


def sharing(values: Floats, groups: Integers, frequency: Floats | None = None) -> Sharing:
    """Whether values with mean 0 agree within groups, whatever their variances.

    With S and Q each group's sum and sum of squares, Σ (S² − Q) adds the products of all pairs. Were the
    values independent, its mean would be 0 and its variance about 2 (Σ Q² − Σ value⁴). It is referred to a
    χ² with those moments on (Σ Q)² / Σ Q² degrees of freedom, summed over the groups that hold a pair.
    """
    sizes, squares = np.bincount(groups, frequency), values**2
    sums, totals = (np.bincount(groups, frequencies.times(each, frequency)) for each in (values, squares))
    paired = totals[sizes > 1]
    products, variance = (
        sums @ sums - totals.sum(),
        2 * (totals @ totals - frequencies.total(squares**2, frequency)),
    )
    if not (variance > 0 and paired.any()):
        return Sharing(1.0, 0.0, 1.0)
    df = max(int(paired.sum() ** 2 / (paired @ paired)), 1)
    test = ChiSquaredTest.of(max(df + products * np.sqrt(2 * df / variance), 0.0), df)
    return Sharing(1 + products / totals.sum(), products / (totals @ (sizes - 1)), test.p_value)
