"""Lays out one plot: the margins that its labels need, then its axes, legend and layers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import cos, radians, sin
from typing import Any

import matplotlib
import numpy as np

from statspec.arrays import Floats
from statspec.report.figures import lettering
from statspec.report.figures.canvas import Canvas, rectangles, shapes
from statspec.report.figures.legend import draw_legend, legend_rows
from statspec.report.figures.marks import Frame, draw_layer
from statspec.report.figures.plot import Axis, Bars, Drawing, Flagged, Layer, Matrix, Plot, extent
from statspec.report.figures.scales import Scale, Span, span_of, thinned, ticks_of
from statspec.report.figures.style import AXIS_INK, LEADING, SIZES, SMALL_TYPE, TITLE_TYPE
from statspec.structs import struct

# All that its ticks and clipping read. Resetting the rest as well would load pyplot and a backend.
_SETTINGS: Any = {
    name: matplotlib.rcParamsDefault[name]  # type: ignore[index]
    for name in ("axes.autolimit_mode", "path.simplify", "path.simplify_threshold", "_internal.classic_mode")
}
_EDGE = 5  # above the frame and to its right
_TICK, _TICK_PAD = 2.5, 2.5
_USUAL_DEPTH = 19  # of y tick labels, so that neighbouring panels' frames line up
_TITLE_LEADING, _TITLE_PAD = 11, 3
_SLANT = 45
_CELL_GAP = 4
_LONGEST_LEVEL = 55  # beside a y axis
_LONG_NAMES = 0.42  # of a panel's width


@struct
class Labels:
    """What is written along an axis. `depth` is how far the ticks' lines of text reach from it."""

    values: Floats
    lines: list[list[str]]
    depth: float
    title: list[str]
    slanted: bool = False

    @property
    def margin(self) -> float:
        return _TICK + _TICK_PAD + self.depth + _TITLE_PAD + _TITLE_LEADING * len(self.title)


def draw_panels(plots: Sequence[Drawing]) -> list[str]:
    """An SVG for each plot, whatever the user's matplotlib settings."""
    with matplotlib.rc_context(_SETTINGS), np.errstate(all="ignore"):
        titles = {
            lettering.tidy(axis.label)
            for plot in plots
            if isinstance(plot, Plot)
            for axis in (plot.x, plot.y)
        }
        titles |= {lettering.tidy(plot.title) for plot in plots if isinstance(plot, Plot)}
        return [_panel(plot, titles) if isinstance(plot, Plot) else _matrix(plot) for plot in plots]


def _panel(plot: Plot, titles: set[str]) -> str:
    """`titles` are those of all the figure's axes, which must not be cut to the same text."""
    width, height = SIZES[plot.size]
    x_span, y_span = _spans(plot.x, plot.y, plot.layers)
    legend = legend_rows(plot.layers, width - 2 * _EDGE, plot.legend_title)
    heading = (_TITLE_LEADING + _EDGE) * bool(plot.title)
    top, right = height - _EDGE - heading - LEADING * len(legend), width - _EDGE
    # Each axis's labels depend on the room that the other's leave, so the y axis is fitted twice.
    left = _y_labels(plot.y, y_span, top - 30, titles, width).margin
    x_labels = _x_labels(plot.x, x_span, left, right, height, titles)
    y_labels = _y_labels(plot.y, y_span, top - x_labels.margin, titles, width)
    if y_labels.margin > left:
        left = y_labels.margin
        x_labels = _x_labels(plot.x, x_span, left, right, height, titles)

    canvas = Canvas(width, height)
    frame = Frame(canvas, Scale(*x_span, left, right), Scale(*y_span, x_labels.margin, top))
    for layer in sorted(plot.layers, key=lambda layer: isinstance(layer, Flagged)):
        draw_layer(frame, layer)
    _draw_axes(frame, x_labels, y_labels)
    draw_legend(canvas, legend, left, right, height - heading)
    if plot.title:
        title = lettering.shortened(lettering.tidy(plot.title), right - left, TITLE_TYPE, titles)
        canvas.write((left + right) / 2, height - _EDGE - TITLE_TYPE, title, size=TITLE_TYPE)
    return canvas.svg()


def _spans(x: Axis, y: Axis, layers: Sequence[Layer]) -> tuple[Span, Span]:
    extents = [extent(layer) for layer in layers]
    grounded = any(isinstance(layer, Bars) for layer in layers)
    return (
        span_of(x, (values for xs, _ in extents for values in xs)),
        span_of(y, (values for _, ys in extents for values in ys), grounded),
    )


def _matrix(matrix: Matrix) -> str:
    """The diagonal names each axis. Ticks stand along the left and the bottom."""
    (width, height), axes = SIZES[matrix.size], matrix.axes
    all_layers = [layer for cell in matrix.cells.values() if not isinstance(cell, str) for layer in cell]
    legend = legend_rows(all_layers, width - 2 * _EDGE, matrix.legend_title)
    top, right = height - _EDGE - LEADING * len(legend), width - _EDGE
    spans = [span_of(axis, ()) for axis in axes]
    bare = [replace(axis, label="") for axis in axes]
    ups = [_y_labels(*each, 0.9 * top / len(axes), set()) for each in zip(bare, spans, strict=True)]
    left = max(labels.margin for labels in ups[1:])
    across = (right - left) / len(axes)
    starts = left + across * np.arange(len(axes))
    alongs = [
        _x_labels(axis, span, start, start + across - _CELL_GAP, height / 3, set())
        for axis, span, start in zip(bare, spans, starts, strict=True)
    ]
    up = (top - max(labels.margin for labels in alongs)) / len(axes)

    canvas, unlabelled = Canvas(width, height), Labels(np.empty(0), [], 0, [])
    names = {lettering.tidy(axis.label) for axis in axes}
    for (row, column), cell in matrix.cells.items():
        x, ceiling = (
            Scale(*spans[column], starts[column], starts[column] + across - _CELL_GAP),
            top - row * up,
        )
        floor, middle = ceiling - up + _CELL_GAP, (x.start + x.end) / 2
        canvas.stroke(rectangles(x.start, floor, x.end, ceiling), AXIS_INK, 0.3, 0.5)
        if isinstance(cell, str):
            canvas.write(middle, (floor + ceiling - SMALL_TYPE) / 2, cell)
            continue
        y = Scale(*spans[row], floor, ceiling)
        if row == column:
            name = lettering.fitted(lettering.tidy(axes[row].label), across - _CELL_GAP, 2, among=names)
            for number, line in enumerate(name, 1):
                canvas.write(middle, ceiling + 1 - number * LEADING, line)
            y = Scale(*_spans(Axis(), Axis(limits=(0, None)), cell)[1], floor, ceiling - LEADING * len(name))
        for layer in cell:
            draw_layer(Frame(canvas, x, y), layer)
        x_labels = alongs[column] if row == len(axes) - 1 else unlabelled
        _draw_axes(Frame(canvas, x, y), x_labels, ups[row] if row and not column else unlabelled)
    draw_legend(canvas, legend, left, right, height)
    return canvas.svg()


def _title(axis: Axis, factor: str, room: float, titles: set[str]) -> list[str]:
    """A long label is cut, but never the factor."""
    label = lettering.tidy(axis.label)
    if not (label and factor):
        return lettering.fitted(label or factor, room, 2, TITLE_TYPE, titles)
    if lettering.width(whole := f"{label} ({factor})", TITLE_TYPE) <= room:
        return [whole]
    return [lettering.shortened(label, room, TITLE_TYPE, titles), f"({factor})"]


def _x_labels(axis: Axis, span: Span, left: float, right: float, height: float, titles: set[str]) -> Labels:
    length = right - left
    if not (axis.categories and axis.ticks):
        ticks = ticks_of(axis, span, length, across=True)
        title = _title(axis, ticks.factor, length + _EDGE, titles)
        return Labels(ticks.values, [[text] for text in ticks.texts], LEADING - 2, title)
    ticks, title = (
        thinned(axis.categories, length, 1.4 * SMALL_TYPE),
        _title(axis, "", length + _EDGE, titles),
    )
    room = length / len(ticks.values)
    lines = [lettering.wrapped(text, room - 3, 2) for text in ticks.texts]
    widths = [max(map(lettering.width, label), default=0) for label in lines]
    crowded = any((a + b) / 2 > room - 3 for a, b in pairwise([room - 2 * _EDGE, *widths, room - 2 * _EDGE]))
    if len(ticks.values) == len(axis.categories) and not crowded:
        return Labels(ticks.values, lines, LEADING * max(map(len, lines)) - 2, title)
    to_edge = (Scale(*span, left, right)(ticks.values) - 4) / cos(radians(_SLANT))
    texts = [
        lettering.shortened(text, min(reach, 0.36 * height), among=ticks.texts)
        for text, reach in zip(ticks.texts, to_edge, strict=True)
    ]
    depth = max(map(lettering.width, texts)) * sin(radians(_SLANT)) + 5
    return Labels(ticks.values, [[text] for text in texts], depth, title, slanted=True)


def _y_labels(axis: Axis, span: Span, length: float, titles: set[str], width: float = 0) -> Labels:
    if axis.long_names:
        names = [*map(lettering.tidy, axis.categories)]
        lines = [lettering.fitted(name, _LONG_NAMES * width, 2, among=names) for name in names]
        depth = max(lettering.width(line) for label in lines for line in label)
        return Labels(np.arange(len(names), dtype=float), lines, depth, [])
    if axis.categories:
        ticks = thinned(axis.categories, length, LEADING)
        ticks = replace(
            ticks, texts=[lettering.shortened(t, _LONGEST_LEVEL, among=ticks.texts) for t in ticks.texts]
        )
    else:
        ticks = ticks_of(axis, span, length, across=False)
    depth = max((max(_USUAL_DEPTH, lettering.width(text)) for text in ticks.texts), default=0)
    title = _title(axis, ticks.factor, length + _EDGE, titles)
    return Labels(ticks.values, [[text] for text in ticks.texts], depth, title)


def _draw_axes(frame: Frame, x_labels: Labels, y_labels: Labels) -> None:
    canvas, (left, bottom, right, top) = frame.canvas, frame.box.extents
    xs, ys, away = frame.x(x_labels.values), frame.y(y_labels.values), _TICK + _TICK_PAD
    rules = [
        shapes((left, bottom), ((left, right), (top, bottom))),
        shapes((xs, bottom), (xs, bottom - _TICK)),
        shapes((left, ys), (left - _TICK, ys)),
    ]
    canvas.stroke(np.concatenate(rules), AXIS_INK, 0.5)
    for x, label in zip(xs, x_labels.lines, strict=True):
        for row, line in enumerate(label):
            if x_labels.slanted:
                canvas.write(x + 2, bottom - away - 3, line, "right", angle=_SLANT)
            else:
                on_canvas = min(x, right + _EDGE - lettering.width(line) / 2 - 0.5)
                canvas.write(on_canvas, bottom - away - 6 - row * LEADING, line)
    for y, label in zip(ys, y_labels.lines, strict=True):
        for row, line in enumerate(label):
            canvas.write(
                left - away, y - SMALL_TYPE / 3 + ((len(label) - 1) / 2 - row) * LEADING, line, "right"
            )
    for row, line in enumerate(reversed(x_labels.title)):
        canvas.write((left + right) / 2, 3 + row * _TITLE_LEADING, line, size=TITLE_TYPE)
    for row, line in enumerate(y_labels.title):
        canvas.write(8 + row * _TITLE_LEADING, (bottom + top) / 2, line, size=TITLE_TYPE, angle=90)
