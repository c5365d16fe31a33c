"""Values that a figure shows. Their curves wait until it is drawn, since many builds draw none."""

from dataclasses import field, replace
from functools import partial
from typing import Literal

import numpy as np

from statspec import diagnostics, frequencies
from statspec.arrays import Floats
from statspec.diagnostics import QQ, Smooth
from statspec.structs import struct

Trend = Literal["line", "smoother", "shares"]


@struct
class Scatter:
    x: Floats
    y: Floats
    frequency: Floats | None = field(default=None, kw_only=True)  # of each point

    @classmethod
    def of(cls, points: frequencies.Points, x: Floats, y: Floats) -> "Scatter":
        """From a value for each row."""
        return cls(x[points.rows], y[points.rows], frequency=points.frequency)

    def smoother(self) -> Smooth:
        return diagnostics.smooth(self.x, self.y, self.frequency)

    def line(self) -> Smooth:
        """By least squares, from the lowest x to the highest."""
        mean = partial(frequencies.mean, frequency=self.frequency)
        centred, ends = self.x - mean(self.x), np.array([self.x.min(), self.x.max()])
        scaled = centred / (ends[1] - ends[0] or 1.0)  # so that no square overflows
        slope = mean(scaled * self.y) / (mean(scaled * centred) or 1.0)
        return Smooth(ends, mean(self.y) + slope * (ends - mean(self.x)), np.zeros(2))

    def smoother_within_range(self) -> Smooth:
        """For a response, which may be a chance or a count."""
        curve = self.smoother()
        return replace(curve, y=np.clip(curve.y, self.y.min(), self.y.max()))

    def mean_at_each_x(self) -> "Scatter":
        x, codes = np.unique(self.x, return_inverse=True)
        return Scatter(x, frequencies.group_means(codes, self.y, self.frequency))

    def correlation(self) -> float:
        """NaN if either is constant."""
        if not (np.ptp(self.x) and np.ptp(self.y)):
            return np.nan
        moments = np.cov(self.x, self.y, aweights=self.frequency)
        return float(moments[0, 1] / np.sqrt(moments.diagonal()).prod())

    def means(self) -> Floats:
        """Of y at each level, where x holds codes."""
        return frequencies.group_means(self.x.astype(np.intp), self.y, self.frequency)


@struct
class Sample:
    values: Floats
    frequency: Floats | None = None

    @property
    def n(self) -> int:
        return frequencies.count(self.frequency, len(self.values))

    def normal_quantiles(self) -> QQ:
        return diagnostics.normal_qq(self.values, self.frequency)

    def density(self) -> tuple[Floats, Floats]:
        return diagnostics.density(self.values, self.frequency)

    def normal_density(self, low: float, high: float) -> tuple[Floats, Floats]:
        """With the sample's mean and spread, over at least this range."""
        mean = frequencies.mean(self.values, self.frequency)
        spread = frequencies.standard_deviation(self.values, self.frequency) or 1.0
        x = np.linspace(min(low, mean - 3 * spread), max(high, mean + 3 * spread), 120)
        return x, np.exp(-(((x - mean) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
