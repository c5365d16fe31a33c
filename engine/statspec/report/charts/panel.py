"""A plot with its text alternative, and the pieces that several charts share."""

from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from statspec import frequencies
from statspec.arrays import Floats
from statspec.report.figures.plot import Axis, Bars, Drawing, Layer, Plot, Size, Tone
from statspec.report.templating import plain_text
from statspec.report.wording import Words
from statspec.structs import struct
from statspec.workflow.values import Values

DODGE = 0.5  # the width over which groups' intervals at one level are spread
FEWEST_BINS, MOST_BINS = 6, 40


@struct
class Panel:
    plot: Drawing
    alt: str


def panel(
    alt: str, x: Axis | str, y: Axis | str, *layers: Layer, size: Size = "half", title: str = ""
) -> Panel:
    across, up = (labelled(each) if isinstance(each, str) else each for each in (x, y))
    return Panel(Plot(across, up, layers, size, title), alt)


def labelled(label: str, **options: Any) -> Axis:
    """An axis whose label may be what a macro wrote."""
    return Axis(plain_text(label) if isinstance(label, Markup) else label, **options)


def size_for(count: int) -> Size:
    return "half" if count in (1, 2, 4) else "third"


def axis_of(words: Words, column: Values) -> Axis:
    levels = tuple(words.level(column.name, level) for level in column.levels)
    return Axis(words.axis(column.name), levels, dates=column.is_date, log=column.is_log)


def bin_edges(low: float, high: float, count: int) -> Floats:
    if high - low <= 1e-12 * abs(high):
        margin = abs(high) / 10 or 1.0
        return np.linspace(low - margin, high + margin, 2 * FEWEST_BINS)
    return np.linspace(low, high, int(np.clip(1.3 * np.sqrt(count), FEWEST_BINS, MOST_BINS)) + 1)


def edges_for(values: Floats, frequency: Floats | None = None) -> Floats:
    """A bar for each whole number, where those are all the values and few."""
    low, high, n = values.min(), values.max(), frequencies.count(frequency, len(values))
    few_values = high - low < min(MOST_BINS, max(n / 3, 10))
    whole = few_values and abs(high) < 1e12 and not np.any(values % 1)
    return np.arange(low - 0.5, high + 1) if whole else bin_edges(low, high, n)


def spaced_bars(positions: Floats, heights: Floats, width: float = 0.7) -> Bars:
    edges = (positions[:, None] + [-width / 2, width / 2]).ravel()
    return Bars(edges, np.column_stack([heights, 0 * heights]).ravel()[:-1])


def histogram(values: Floats, edges: Floats, tone: Tone = "data", frequency: Floats | None = None) -> Bars:
    heights, _ = np.histogram(values, len(edges) - 1, (edges[0], edges[-1]), weights=frequency)
    return Bars(edges, heights, tone=tone)


def dodge(index: ArrayLike, count: int) -> Floats:
    place: Floats = np.asarray(index, float)
    return DODGE * (place - (count - 1) / 2) / count
