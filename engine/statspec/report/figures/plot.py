"""What a figure shows, as small values that can be sent to the process that draws them."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from statspec.arrays import Floats, Integers
from statspec.parallel import spans

Size = Literal["wide", "half", "third"]
Tone = Literal["data", "fit", "alert", "muted"] | int  # a number is a group: a colour, marker and dash

MOST_POINTS = 2_500  # more are binned
GRID_COLUMNS, GRID_ROWS = 240, 100
MOST_OUTLIERS = 60  # of one box
_BLOCK = 2**16  # points binned at a time, which then stay in the processor's cache
WHISKER_REACH = 1.5  # in interquartile ranges


@dataclass(frozen=True)
class Axis:
    label: str = ""
    categories: tuple[str, ...] = ()  # at 0, 1, 2, ... along an x axis
    limits: tuple[float | None, float | None] | None = None  # an end that is None follows the data
    ticks: bool = True
    whole: bool = False  # ticks at whole numbers only
    dates: bool = False  # values are days since 1970


@dataclass(frozen=True)
class Layer:
    """Marks of one kind. A label puts them in the legend. Values that are not finite are left out."""

    _: KW_ONLY
    tone: Tone = "data"
    label: str = ""


@dataclass(frozen=True)
class Points(Layer):
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True)
class Cloud(Layer):
    """Points counted on a grid: `counts[i, j]` of them are nearest to `x[j]`, `y[i]`."""

    x: Floats
    y: Floats
    counts: Integers


@dataclass(frozen=True)
class Line(Layer):
    x: ArrayLike
    y: ArrayLike
    dashed: bool = False
    tone: Tone = field(default="fit", kw_only=True)


@dataclass(frozen=True)
class Band(Layer):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    tone: Tone = field(default="fit", kw_only=True)


@dataclass(frozen=True)
class Bars(Layer):
    edges: ArrayLike
    heights: ArrayLike


@dataclass(frozen=True)
class Rule(Layer):
    """A line right across the panel, which grows to show it."""

    x: float | None = None
    y: float | None = None
    dashed: bool = True
    tone: Tone = field(default="muted", kw_only=True)


@dataclass(frozen=True)
class Flagged(Layer):
    """Points drawn over all others. Texts are placed in order, and one that finds no room is left out."""

    x: ArrayLike
    y: ArrayLike
    texts: tuple[str, ...] = ()
    tone: Tone = field(default="alert", kw_only=True)


@dataclass(frozen=True)
class Ranges(Layer):
    position: ArrayLike
    estimate: ArrayLike
    low: ArrayLike
    high: ArrayLike
    vertical: bool = True


@dataclass(frozen=True)
class Box:
    position: float
    low: float  # the whiskers end at `low` and `high`
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    outliers: Floats


@dataclass(frozen=True)
class Boxes(Layer):
    summaries: tuple[Box, ...]


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    size: Size = "half"


def scatter(x: ArrayLike, y: ArrayLike) -> Points | Cloud:
    """The points themselves, or their counts on a grid if they are many. A lone point stays visible."""
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if len(xs) > MOST_POINTS and np.isfinite(ends := [xs.min(), xs.max(), ys.min(), ys.max()]).all():
        x_grid, y_grid = np.linspace(ends[0], ends[1], GRID_COLUMNS), np.linspace(ends[2], ends[3], GRID_ROWS)
        counts = np.zeros(GRID_ROWS * GRID_COLUMNS, np.intp)
        for block in spans(len(xs), _BLOCK):
            cells = _nearest(ys[block], y_grid) * GRID_COLUMNS + _nearest(xs[block], x_grid)
            counts += np.bincount(cells, minlength=len(counts))
        return Cloud(x_grid, y_grid, counts.reshape(GRID_ROWS, GRID_COLUMNS))
    finite = np.isfinite(xs) & np.isfinite(ys)
    if finite.all():
        return Points(xs, ys)
    return scatter(xs[finite], ys[finite])


def boxes(values: ArrayLike, codes: ArrayLike, count: int) -> Boxes:
    """Tukey's box for each of the groups 0 to `count - 1` that has values."""
    numbers, groups = np.asarray(values, float), np.asarray(codes)
    kept = np.isfinite(numbers) & (groups >= 0)
    numbers, groups = numbers[kept], groups[kept].astype(np.min_scalar_type(count))  # small, for a radix sort
    grouped = np.split(numbers[np.argsort(groups, kind="stable")], np.cumsum(np.bincount(groups))[:-1])
    summaries = tuple(_box(code, np.sort(group)) for code, group in enumerate(grouped) if len(group))
    return Boxes(summaries)


def _box(position: int, ordered: Floats) -> Box:
    below, beyond = np.divmod(np.array([0.25, 0.5, 0.75]) * (len(ordered) - 1), 1)
    before, after = ordered[below.astype(int)], ordered[np.ceil(below + beyond).astype(int)]
    lower, median, upper = before + beyond * (after - before)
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
