"""The marks of each kind of plot that the author can choose."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.report.charts.panel import axis_of, edges_for, histogram, spaced_bars
from statspec.report.figures.plot import (
    FULL_DETAIL,
    Band,
    Boxes,
    Cloud,
    Layer,
    Line,
    Points,
    Ranges,
    Rule,
    Tone,
    boxes,
    joined,
    scatter,
)
from statspec.report.wording import Words
from statspec.structs import struct
from statspec.workflow.plots.view import Curve, Series, View
from statspec.workflow.plotted import Sample, Scatter
from statspec.workflow.steps.plots import PlotResult

Marks = TypeVar("Marks", bound=Layer)
Layers = tuple[Layer, ...]

GROUP_WIDTH = 0.8  # that all the colours at one level share
MOST_MARKED = 40  # points along a line


@struct
class Painter:
    words: Words
    plot: PlotResult
    view: View

    def layers(self, facet: int) -> list[Layer]:
        """Lines lie over all the points, and bands under them."""
        kinds: dict[str, Callable[[Series], Layers]] = {
            "histogram": self.histogram,
            "density": self._density,
            "box": self._boxes,
            "bar": self.bars,
            "line": self._joined,
            "qq": self._quantiles,
            "empirical-logit": self._logits,
        }
        own = [series for series in self.view.series if series.facet == facet]
        layers = [
            *self._references(),
            *(layer for series in own for layer in kinds.get(self.plot.kind, self.points)(series)),
            *(layer for series in own for layer in self._trends(series)),
            *(layer for c in self.view.curves if c.facet in (None, facet) for layer in self._curve(c)),
        ]
        return sorted(layers, key=lambda layer: isinstance(layer, Line | Ranges) - isinstance(layer, Band))

    def points(self, series: Series) -> Layers:
        x, y = self._beside(series.x, series.color), series.y
        if self._jitter:
            across, up = (moves[series.rows] for moves in self._jitter)
            x, y = x + across * self._width, y + up * (self.plot.kind != "box")
        marks = scatter(x, y, self._detail)
        hides_lines = bool(self.view.color and self.plot.spec.line) and isinstance(marks, Cloud)
        return (self._coloured(replace(marks, faint=hides_lines), series.color),)

    def histogram(self, series: Series) -> Layers:
        return (self._coloured(histogram(series.x, self._edges, frequency=series.frequency), series.color),)

    def bars(self, series: Series) -> Layers:
        levels, codes = len(self.view.x.levels), series.x.astype(np.intp)
        heights = np.bincount(codes, series.frequency, levels).astype(float)
        if self.view.y:
            heights = frequencies.group_means(codes, series.y, series.frequency, levels)
        elif self.plot.spec.shares:
            beside = [each for each in self.view.series if each.facet == series.facet]
            totals = np.sum(
                [np.bincount(each.x.astype(np.intp), each.frequency, levels) for each in beside], axis=0
            )
            heights /= np.maximum(totals, 1) if self.view.color else totals.sum()
        positions = self._beside(np.arange(float(levels)), series.color)
        return (
            self._coloured(
                spaced_bars(positions, heights, 0.9 * min(self._width, GROUP_WIDTH)), series.color
            ),
        )

    def _density(self, series: Series) -> Layers:
        x, y = Sample(series.x, series.frequency).density()
        area = Band(x[::4], 0 * x[::4], y[::4], tone=self._tone(series.color, "fit"))
        return area, self._coloured(Line(x, y), series.color)

    def _boxes(self, series: Series) -> Layers:
        """With jitter every row is drawn, so none is drawn again as an outlier."""
        found = [
            replace(
                box,
                position=box.position + self._shift(series.color),
                outliers=box.outliers[:0] if self._jitter else box.outliers,
            )
            for box in boxes(
                series.y, series.x.astype(np.intp), len(self.view.x.levels), series.frequency
            ).summaries
        ]
        layer = self._coloured(Boxes(tuple(found), self._width), series.color)
        return (layer, *(self.points(series) if self._jitter else ()))

    def _joined(self, series: Series) -> Layers:
        means = series.mean_at_each_x()
        line = replace(joined(means.x, means.y), tone="data")
        marks = [Points(means.x, means.y)] if len(means.x) <= MOST_MARKED else []
        return tuple(self._coloured(layer, series.color) for layer in (line, *marks))

    def _quantiles(self, series: Series) -> Layers:
        qq = Sample(series.x, series.frequency).normal_quantiles()
        ends = qq.theoretical[[0, -1]]
        return (
            self._coloured(scatter(qq.theoretical, qq.sample, self._detail), series.color),
            self._coloured(Line(ends, qq.intercept + qq.slope * ends), series.color),
        )

    def _logits(self, series: Series) -> Layers:
        found = self.view.logits_of(series, self.plot.logit_bins)
        layers: list[Layer] = [Points(self._beside(found.x, series.color), found.logit)]
        if not self.view.x.levels:
            line = Scatter(found.x, found.logit).line()
            layers.append(Line(line.x, line.y))
        return tuple(self._coloured(layer, series.color) for layer in layers)

    def _references(self) -> Iterable[Layer]:
        if "zero" in self.plot.spec.line:
            yield Rule(y=0)
        if "diagonal" in self.plot.spec.line and self.view.y:
            x, y = self.view.x.values, self.view.y.values
            ends = [min(x.min(), y.min()), max(x.max(), y.max())]
            yield Line(ends, ends, dashed=True, tone="muted")

    def _trends(self, series: Series) -> Iterable[Layer]:
        """The first of the lines asked for has the series' look, and the next is dashed."""
        lines = [line for line in dict.fromkeys(self.plot.spec.line) if line in ("straight", "smooth")]
        if self.plot.kind == "partial-residual" and not self.view.x.levels:
            lines = ["smooth"]
        for line in sorted(lines, reverse=True):
            curve = series.line() if line == "straight" else series.smoother_within_range()
            is_second = bool(self.view.curves) or (line == "smooth" and len(lines) > 1)
            tone = self._tone(series.color, "alert" if is_second and line == "smooth" else "fit")
            layer = Line(curve.x, curve.y, dashed=is_second, tone=tone)
            yield layer if is_second else self._coloured(layer, series.color)

    def _curve(self, curve: Curve) -> Iterable[Layer]:
        tone: Tone = curve.color if curve.color is not None else "data" if self.view.color else "fit"
        label = "" if curve.color is None else self._labels[curve.color]
        low, high = curve.band or (curve.y, curve.y)
        if self.view.x.levels:
            x = curve.x if curve.color is None else self._beside(curve.x, curve.color)
            yield Ranges(x + 0.3 * self._width, curve.y, low, high, tone=tone)
            if curve.outer:
                yield Ranges(x + 0.4 * self._width, curve.y, curve.outer[0], curve.outer[1], tone="muted")
            return
        yield from (Line(curve.x, edge, dashed=True, tone=tone) for edge in curve.outer)
        if curve.band:
            yield Band(curve.x, low, high, tone=tone)
        yield Line(curve.x, curve.y, tone=tone, label=label)

    def _tone(self, color: int, alone: Tone) -> Tone:
        return color if self.view.color else alone

    def _coloured(self, layer: Marks, color: int) -> Marks:
        return replace(layer, tone=color, label=self._labels[color]) if self.view.color else layer

    def _shift(self, color: int) -> float:
        return (color - (self.view.colors - 1) / 2) * self._width if self._is_dodged else 0.0

    def _beside(self, x: Floats, color: int) -> Floats:
        return x + self._shift(color)

    @property
    def _is_dodged(self) -> bool:
        """Whether the colours stand side by side at each level."""
        x, color = self.view.x, self.view.color
        return bool(x.levels and color and color.name != x.name and self.plot.kind != "pairs")

    @property
    def _width(self) -> float:
        return GROUP_WIDTH / self.view.colors if self._is_dodged else 1.0

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        return axis_of(self.words, self.view.color).categories if self.view.color else ()

    @cached_property
    def _detail(self) -> float:
        count = len(self.plot.views)
        panels = count * (count - 1) / 2 if self.plot.kind == "pairs" else count
        return min(1, FULL_DETAIL / (panels * len(self.view.series)))

    @cached_property
    def _edges(self) -> Floats:
        """The same for every colour and facet."""
        values, bins = self.view.x.values, self.plot.spec.bins
        return np.histogram_bin_edges(values, bins) if bins else edges_for(values, self.view.frequency)

    @cached_property
    def _jitter(self) -> tuple[Floats, Floats] | None:
        """In the kinds that have no `jitter` key, a category is always spread out."""
        view = self.view
        if self.plot.spec.jitter:
            return view.jitter()
        if self.plot.kind in ("pairs", "partial-residual") and view.y and (view.x.levels or view.y.levels):
            across, up = view.jitter()
            return across * bool(view.x.levels), up * bool(view.y.levels)
        return None
