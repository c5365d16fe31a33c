"""What a figure shows, as small values that can be sent to the process that draws them."""

from dataclasses import KW_ONLY, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.parallel import spans
from statspec.structs import struct

Size = Literal["wide", "half", "third", "square"]
Tone = Literal["data", "fit", "alert", "muted"] | int  # a number is a group: a colour, marker and dash

MOST_POINTS = 2_500  # more are binned
FULL_DETAIL = 4  # so many sets of points in one figure can each have that many
GRID_COLUMNS, GRID_ROWS = 240, 100
MOST_OUTLIERS = 60  # of one box
_BLOCK = 2**16  # points binned at a time, which then stay in the processor's cache
WHISKER_REACH = 1.5  # in interquartile ranges


@struct
class Axis:
    label: str = ""
    categories: tuple[str, ...] = ()  # at 0, 1, 2, ... along the axis
    limits: tuple[float | None, float | None] | None = None  # an end that is None follows the data
    ticks: bool = True
    long_names: bool = False  # categories beside a y axis may take two lines and much of the width
    whole: bool = False  # ticks at whole numbers only
    dates: bool = False  # values are days since 1970
    log: bool = False  # values are logarithms to base 10
    reach: tuple[float, ...] = ()  # values to have room for, so that panels can share a scale


@struct
class Layer:
    """Marks of one kind. A label puts them in the legend. Values that are not finite are left out."""

    _: KW_ONLY
    tone: Tone = "data"
    label: str = ""
    faint: bool = False  # for points that are only a background


@struct
class Points(Layer):
    x: ArrayLike
    y: ArrayLike


@struct
class Cloud(Layer):
    """Points counted on a grid: `counts[i, j]` of them are nearest to `x[j]`, `y[i]`."""

    x: Floats
    y: Floats
    counts: Integers


@struct
class Line(Layer):
    x: ArrayLike
    y: ArrayLike
    dashed: bool = False
    tone: Tone = field(default="fit", kw_only=True)


@struct
class Band(Layer):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    tone: Tone = field(default="fit", kw_only=True)


@struct
class Bars(Layer):
    edges: ArrayLike
    heights: ArrayLike


@struct
class Rule(Layer):
    """A line right across the panel, which grows to show it."""

    x: float | None = None
    y: float | None = None
    dashed: bool = True
    tone: Tone = field(default="muted", kw_only=True)


@struct
class Flagged(Layer):
    """Points drawn over all others. Texts are placed in order, and one that finds no room is left out."""

    x: ArrayLike
    y: ArrayLike
    texts: tuple[str, ...] = ()
    tone: Tone = field(default="alert", kw_only=True)


@struct
class Ranges(Layer):
    position: ArrayLike
    estimate: ArrayLike
    low: ArrayLike
    high: ArrayLike
    vertical: bool = True


@struct
class Box:
    position: float
    low: float  # the whiskers end at `low` and `high`
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    outliers: Floats


@struct
class Boxes(Layer):
    summaries: tuple[Box, ...]
    width: float = 1  # the room that each has, where positions are 1 apart


@struct
class Plot:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    size: Size = "half"
    title: str = ""
    legend_title: str = ""


@struct
class Matrix:
    """Each axis against each other. A cell, by its row and column, holds layers or a text."""

    axes: tuple[Axis, ...]
    cells: dict[tuple[int, int], tuple[Layer, ...] | str]
    legend_title: str = ""
    size: Size = "square"


Drawing = Plot | Matrix


def extent(layer: Layer) -> tuple[list[ArrayLike], list[ArrayLike]]:
    """The x values and the y values that the panel must have room for."""
    match layer:
        case Points(x, y) | Cloud(x, y) | Line(x, y) | Flagged(x, y):
            return [x], [y]
        case Band(x, low, high):
            return [x], [low, high]
        case Bars(edges, heights):
            return [edges], [heights, 0]
        case Rule(at_x, at_y):
            return [] if at_x is None else [at_x], [] if at_y is None else [at_y]
        case Ranges(position, estimate, low, high, vertical):
            return ([position], [estimate, low, high]) if vertical else ([estimate, low, high], [position])
        case Boxes(summaries, width):
            sides = [(box.position - width / 2, box.position + width / 2) for box in summaries]
            return [sides], [[(box.low, box.high) for box in summaries], *(box.outliers for box in summaries)]
    raise TypeError(layer)


def scatter(x: ArrayLike, y: ArrayLike, detail: float = 1) -> Points | Cloud:
    """The points themselves, or their counts on a grid if they are many. A lone point stays visible.

    `detail` is below 1 for one of many layers or a small panel, which must take fewer bytes.
    """
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if len(xs) > MOST_POINTS * detail and np.isfinite(ends := [xs.min(), xs.max(), ys.min(), ys.max()]).all():
        columns, rows = (round(count * max(detail, 0.25) ** 0.25) for count in (GRID_COLUMNS, GRID_ROWS))
        x_grid, y_grid = np.linspace(ends[0], ends[1], columns), np.linspace(ends[2], ends[3], rows)
        counts = np.zeros(rows * columns, np.intp)
        for block in spans(len(xs), _BLOCK):
            cells = _nearest(ys[block], y_grid) * columns + _nearest(xs[block], x_grid)
            counts += np.bincount(cells, minlength=len(counts))
        return Cloud(x_grid, y_grid, counts.reshape(rows, columns))
    finite = np.isfinite(xs) & np.isfinite(ys)
    if finite.all():
        return Points(xs, ys)
    return scatter(xs[finite], ys[finite], detail)


def joined(x: Floats, y: Floats) -> Line:
    """Through points in order of x. Of very many, each narrow strip keeps its lowest and highest."""
    if len(x) <= MOST_POINTS:
        return Line(x, y)
    starts = np.flatnonzero(np.diff(_nearest(x, np.linspace(x[0], x[-1], 2 * GRID_COLUMNS)), prepend=-1))
    strips = zip(starts, np.split(y, starts[1:]), strict=True)
    kept = np.unique(
        [start + np.array([0, strip.argmin(), strip.argmax(), len(strip) - 1]) for start, strip in strips]
    )
    return Line(x[kept], y[kept])


def boxes(values: ArrayLike, codes: ArrayLike, count: int, frequency: Floats | None = None) -> Boxes:
    """Tukey's box for each of the groups 0 to `count - 1` that has values."""
    numbers, groups = np.asarray(values, float), np.asarray(codes)
    kept = np.isfinite(numbers) & (groups >= 0)
    numbers, groups = numbers[kept], groups[kept].astype(np.min_scalar_type(count))  # small, for a radix sort
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    frequency = frequencies.among(frequency, kept)
    summaries = tuple(
        _box(code, numbers[rows], frequencies.among(frequency, rows))
        for code, rows in enumerate(members)
        if len(rows)
    )
    return Boxes(summaries)


def _box(position: int, values: Floats, frequency: Floats | None) -> Box:
    lower, median, upper = frequencies.quantiles(values, [0.25, 0.5, 0.75], frequency)
    ordered = np.sort(values)
    reach = WHISKER_REACH * (upper - lower)
    start, stop = ordered.searchsorted(lower - reach), ordered.searchsorted(upper + reach, "right")
    outliers = np.concatenate([ordered[:start], ordered[stop:]])
    if len(outliers) > MOST_OUTLIERS:
        places = _nearest(outliers, np.linspace(outliers[0], outliers[-1], MOST_OUTLIERS))
        outliers = outliers[np.union1d(np.unique(places, return_index=True)[1], -1)]
    return Box(position, ordered[start], lower, median, upper, ordered[stop - 1], outliers)


def _nearest(values: Floats, grid: Floats) -> Integers:
    """Each value's place on an even grid that spans them all."""
    places: Floats = values - grid[0]
    places /= grid[-1] - grid[0] or 1
    places *= len(grid) - 1
    places += 0.5
    return places.astype(np.intp)
