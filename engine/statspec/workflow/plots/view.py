"""The rows of one plot, divided by colour and facet."""

from dataclasses import field, replace
from functools import cached_property

import numpy as np

from statspec import diagnostics, frequencies
from statspec.arrays import Floats, Integers
from statspec.structs import struct
from statspec.workflow.plotted import Scatter
from statspec.workflow.values import Values

GRID_POINTS = 60
JITTER, JITTER_OF_OUTCOMES = 0.2, 0.04  # the furthest move, as a share of the smallest gap between values
_SEED = 1
_SAMPLE = 20_000  # rows enough to find that gap


@struct
class Series(Scatter):
    """The rows of one colour in one facet. Without a y, `y` is `x`."""

    rows: Integers  # positions in the view
    color: int
    facet: int


@struct
class Curve:
    """A line of the model. Its `color` is None if it is the same for every colour."""

    x: Floats
    y: Floats
    band: tuple[Floats, Floats] | None = None
    color: int | None = None
    facet: int | None = None
    outer: tuple[Floats, ...] = ()  # the edges of a second band


@struct
class View:
    """No value is missing, and every level has a row."""

    x: Values
    y: Values | None = None
    color: Values | None = None
    facet: Values | None = None
    event: str | None = None  # the level that 1 stands for, where y was a category
    curves: list[Curve] = field(default_factory=list)
    frequency: Floats | None = None

    def __len__(self) -> int:
        return len(self.x.values)

    @property
    def colors(self) -> int:
        return len(self.color.levels) if self.color else 1

    @property
    def facets(self) -> int:
        return len(self.facet.levels) if self.facet else 1

    @cached_property
    def series(self) -> list[Series]:
        codes = np.zeros(len(self), np.int16)  # small, for a radix sort
        for split, step in ((self.color, 1), (self.facet, self.colors)):
            codes += step * split.values.astype(np.int16) if split else 0
        x, y = (np.asarray(axis.values, float) for axis in (self.x, self.y or self.x))
        parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return [
            Series(
                x[rows],
                y[rows],
                rows,
                code % self.colors,
                code // self.colors,
                frequency=frequencies.among(self.frequency, rows),
            )
            for code, rows in enumerate(parts)
            if len(rows)
        ]

    @property
    def repeats_x(self) -> bool:
        return any(len(np.unique(each.x)) < len(each.x) for each in self.series)

    def jitter(self) -> tuple[Floats, Floats]:
        """How far to move each row across and up."""
        x, y = noise(2 * len(self)).reshape(2, -1)
        up = self.y or self.x
        return x * JITTER * _gap(self.x), y * (JITTER_OF_OUTCOMES if up.is_binary else JITTER * _gap(up))

    def empirical_logits(self, bins: int) -> list["Logit"]:
        return [
            Logit(
                self.x.levels[round(x)] if self.x.levels else x,
                self.color.levels[each.color] if self.color else None,
                self.facet.levels[each.facet] if self.facet else None,
                *rest,
            )
            for each in self.series
            for x, *rest in zip(*(part.tolist() for part in self.logits_of(each, bins)), strict=True)
        ]

    def logits_of(self, series: Series, bins: int) -> diagnostics.Logits:
        return diagnostics.empirical_logits(series.x, series.y, len(self.x.levels) or bins, series.frequency)


@struct
class Logit:
    x: float | str  # the group's mean, or its level
    color: str | None
    facet: str | None
    n: int
    events: int
    logit: float


def noise(count: int) -> Floats:
    """Even from −1 to 1. NumPy promises to keep a generator's raw output, so every build has the same."""
    return (np.random.PCG64(_SEED).random_raw(count) >> np.uint64(11)) / 2.0**52 - 1


def spread_rows(x: Floats) -> Integers:
    """Rows in order of x: one for each value, or if those are many, from the least to the most."""
    values, firsts = np.unique(x, return_index=True)
    if len(values) <= 2 * GRID_POINTS:
        return firsts
    return firsts[np.unique(values.searchsorted(np.linspace(values[0], values[-1], GRID_POINTS)))]


def _gap(axis: Values) -> float:
    if axis.levels:
        return 1.0
    gaps = np.diff(np.unique(axis.values[:: 1 + len(axis.values) // _SAMPLE]))
    gaps = gaps[gaps > 1e-9 * gaps.sum()]  # more than rounding
    return float(gaps.min()) if len(gaps) else 0.0


def taken(column: Values, rows: Integers) -> Values:
    """Some rows that have a value, without the levels that they lack."""
    values = column.values if len(rows) == len(column.values) else column.values[rows]
    if not column.levels:
        return replace(column, values=values)
    held = np.bincount(values, minlength=len(column.levels)) > 0
    levels = tuple(level for level, is_held in zip(column.levels, held, strict=True) if is_held)
    return replace(column, values=(np.cumsum(held) - 1)[values], levels=levels)
