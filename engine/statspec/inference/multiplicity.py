"""Tests and intervals that allow for comparing every pair of several means."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np
from scipy import special

from statspec.arrays import Floats
from statspec.inference.estimates import Estimate
from statspec.inference.intervals import Alternative, Interval, level_name
from statspec.inference.methods import SingleMethod
from statspec.inference.tails import critical_value, t_p_value
from statspec.structs import struct

Adjustment = Literal["tukey", "holm", "bonferroni", "none"]


@struct
class Pairwise:
    """Holm's method has no intervals of its own, and takes Bonferroni's as emmeans does."""

    adjustment: Adjustment
    means: int

    @property
    def pairs(self) -> int:
        return self.means * (self.means - 1) // 2

    def p_values(self, estimates: Sequence[Estimate]) -> Floats:
        """For Holm's, the estimates are all the pairs or the clearest of them."""
        if self.adjustment == "tukey":
            return np.array(
                [range_tail(abs(each.statistic) * 2**0.5, self.means, each.df) for each in estimates]
            )
        plain = np.array([each.p_value for each in estimates])
        if self.adjustment == "bonferroni":
            return np.asarray(np.minimum(self.pairs * plain, 1))
        order = np.argsort(plain)
        plain[order] = np.maximum.accumulate((self.pairs - np.arange(len(order))) * plain[order])
        return np.asarray(np.minimum(plain, 1))

    def critical_value(self, level: float, df: float) -> float:
        if self.adjustment == "tukey" and not np.isnan(df):
            return _range_quantile(level, self.means, df) / 2**0.5
        return critical_value(1 - (1 - level) / self.pairs, df)

    def adjusted(self, found: list[Estimate], levels: Sequence[float]) -> list[Estimate]:
        """Those whose intervals come from their standard errors."""
        if self.adjustment == "none" or self.pairs == 1:
            return found
        return [
            replace(
                each, p_value=p_value, ci={level_name(level): self._around(each, level) for level in levels}
            )
            for each, p_value in zip(found, self.p_values(found).tolist(), strict=True)
        ]

    def _around(self, found: Estimate, level: float) -> Interval:
        margin = self.critical_value(level, found.df) * found.std_error
        return Interval(found.estimate - margin, found.estimate + margin)


class Adjusted(SingleMethod):
    def __init__(self, method: SingleMethod, pairwise: Pairwise) -> None:
        self.method, self.pairwise, self.name = method, pairwise, method.name

    def estimates(
        self,
        contrasts: Floats,
        levels: Sequence[float] = (),
        value: float = 0.0,
        alternative: Alternative = "two-sided",
    ) -> list[Estimate]:
        found = self.method.estimates(contrasts, (), value)
        if not found[0].is_profiled:
            return self.pairwise.adjusted(found, levels)
        # All have one df, and the ends come from refits at stricter levels.
        keys = [level_name(level) for level in levels]
        critical = np.array([self.pairwise.critical_value(level, found[0].df) for level in levels])
        stricter = (1 - t_p_value(critical, found[0].df)).tolist()
        intervals = [list(each.ci.values()) for each in self.method.estimates(contrasts, stricter, value)]
        return [
            replace(each, p_value=p_value, ci=dict(zip(keys, ends, strict=True)))
            for each, p_value, ends in zip(
                found, self.pairwise.p_values(found).tolist(), intervals, strict=True
            )
        ]


def range_tail(q: float, means: int, df: float) -> float:
    """The upper tail of the studentized range. SciPy's takes half a second to import, and as long to invert.

    The range of k normals passes w with chance k ∫ φ(z) (Φ(z)^(k−1) − (Φ(z) − Φ(z − w))^(k−1)) dz, and w is q
    times s = √(χ²/df). Both integrands die away smoothly, so the trapezoid rule converges geometrically.
    """
    if np.isnan(q + df):
        return np.nan
    if np.isinf(df):
        widths, weights = np.array([q]), np.ones(1)
    else:  # in log s, around where the product of the two densities peaks
        peak, spread = -np.log1p(q**2 / (2 * df)) / 2, (2 * df) ** -0.5
        step = min(spread / 2, 0.1)
        log_s = peak + np.arange(-9 * spread - 30 / df, 9 * spread + min(-peak, 2), step)
        half = df / 2
        log_density = (
            np.log(2) + half * np.log(half) - special.gammaln(half) + df * log_s - half * np.exp(2 * log_s)
        )
        widths, weights = q * np.exp(log_s), step * np.exp(log_density)
    z = np.minimum(widths, 70)[:, None] / 2 + np.linspace(-9, 9, 73)
    below = special.ndtr(z)
    share = np.minimum(special.ndtr(z - widths[:, None]) / below, 1 - 1e-16)
    beyond = np.exp(-(z**2) / 2) * below ** (means - 1) * -np.expm1((means - 1) * np.log1p(-share))
    return min(float(weights @ beyond.sum(axis=1)) * means * 0.25 / np.sqrt(2 * np.pi), 1.0)


@cache
def _range_quantile(level: float, means: int, df: float) -> float:
    """By the secant method on logarithms, from the values for one pair and by Bonferroni's bound."""
    pairs = means * (means - 1) / 2
    old, new = (np.log(2**0.5 * critical_value(1 - (1 - level) / count, df)) for count in (1, pairs))

    def gap(log_q: float) -> float:
        return float(np.log(range_tail(np.exp(log_q), means, df) / (1 - level)))

    old_gap = gap(old)
    for _ in range(50):
        if abs(new_gap := gap(new)) < 1e-11 or new_gap == old_gap:
            break
        old, new, old_gap = new, new - new_gap * (new - old) / (new_gap - old_gap), new_gap
    return float(np.exp(new))
