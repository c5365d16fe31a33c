"""A coefficient or a linear combination, with its t or z test and its intervals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from statspec.arrays import Floats
from statspec.inference.intervals import Alternative, Interval, Intervals, keyed_intervals
from statspec.inference.joint import JointTest, joint_test
from statspec.inference.tails import Curve, critical_values, t_curve, t_p_value
from statspec.structs import struct


@struct
class Estimate:
    estimate: float
    std_error: float
    statistic: float
    df: float  # infinite for a z test
    p_value: float
    ci: Intervals  # two-sided, whatever the test's alternative
    method: str = ""

    @property
    def is_profiled(self) -> bool:
        """Whether its intervals come from refits, and not from the standard error."""
        return self.method in ("wald-profile", "likelihood-ratio", "firth")

    def curve(self) -> Curve:
        return t_curve(self.df, self.statistic)

    def shifted(self, by: float) -> "Estimate":
        ci = {key: Interval(ends.low + by, ends.high + by) for key, ends in self.ci.items()}
        return replace(self, estimate=self.estimate + by, ci=ci)

    def squared(self) -> JointTest:
        """The two-sided test, as F or χ² on one degree of freedom."""
        return joint_test(self.statistic**2, 1, self.df, self.method)


def wald_ends(estimates: Floats, std_errors: Floats, degrees: Floats, levels: Sequence[float]) -> Floats:
    """Estimate ± critical value × standard error, as quantities × levels × (low, high)."""
    margins = std_errors[:, None] * critical_values(np.array(levels), degrees[:, None])
    ends: Floats = estimates[:, None, None] + margins[..., None] * np.array([-1.0, 1.0])
    return ends


def as_estimates(
    method: str,
    estimates: Floats,
    std_errors: Floats,
    statistics: Floats,
    degrees: Floats,
    alternative: Alternative,
    levels: Sequence[float],
    ends: Floats,
) -> list[Estimate]:
    table = np.column_stack([estimates, std_errors, statistics, t_p_value(statistics, degrees, alternative)])
    return [
        Estimate(estimate, std_error, statistic, df, p_value, ci, method)
        for (estimate, std_error, statistic, p_value), df, ci in zip(
            table.tolist(), degrees.tolist(), keyed_intervals(levels, ends), strict=True
        )
    ]


def signed_roots(ratios: Floats, wald_statistics: Floats) -> Floats:
    """Of likelihood ratios. Near 0 a root would magnify rounding, and Wald's statistic is as good."""
    return np.where(
        np.abs(wald_statistics) < 1e-4, wald_statistics, np.copysign(np.sqrt(ratios), wald_statistics)
    )
