"""The span of an axis, and the ticks and titles that fit along it."""

from collections.abc import Iterable
from math import ceil, floor, log10

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike

from statspec.arrays import Floats
from statspec.report import numbers
from statspec.report.figures import lettering
from statspec.report.figures.plot import Axis
from statspec.structs import struct

Span = tuple[float, float]

_MARGIN = 0.05
_MOST_BINS = 9
_LARGEST, _SMALLEST = 1e290, 1e-280  # sizes that leave room for arithmetic
_FLAT = 1e-12  # a relative spread that is only rounding error
_PLAIN_POWERS = range(-3, 7)
_ROUND_STEPS = (1, 2, 5, 10)
_DAYS_IN = {"Y": 365.25, "M": 30.44, "D": 1, "m": 1 / 1440}
_CALENDAR_DAYS = 1e7


@struct
class Scale:
    """Takes values from `low` to `high` to places on the canvas from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: ArrayLike) -> Floats:
        given: Floats = np.asarray(values, float)
        return self.start + (given - self.low) / (self.high - self.low) * (self.end - self.start)

    def clipped(self, values: ArrayLike) -> Floats:
        return np.clip(self(values), self.start, self.end)

    @property
    def unit(self) -> float:
        return abs((self.end - self.start) / (self.high - self.low))


@struct
class Ticks:
    values: Floats
    texts: list[str]
    factor: str = ""  # the power of ten that the texts leave out


def span_of(axis: Axis, shown: Iterable[ArrayLike], grounded: bool = False) -> Span:
    """Room for all that is shown, with a margin. A grounded axis has none below zero."""
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    fixed_low, fixed_high = axis.limits or (None, None)
    values = np.concatenate(
        [np.ravel(np.asarray(v, float)) for v in (*shown, axis.reach, [fixed_low, fixed_high])]
    )
    values = values[np.isfinite(values)].clip(-_LARGEST, _LARGEST)
    least, most = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    least, most = least if fixed_low is None else fixed_low, most if fixed_high is None else fixed_high
    size = max(abs(least), abs(most))
    margin = _MARGIN * (most - least)
    if not most - least > max(_FLAT * size, _SMALLEST):
        margin = max(size / 1e6, 2) if axis.dates else max(size / 10, axis.whole) if size > _SMALLEST else 1
        fixed_high = None
    low = least if fixed_low is not None or (grounded and least == 0) else least - margin
    return low, most if fixed_high is not None else most + margin


def ticks_of(axis: Axis, span: Span, length: float, across: bool) -> Ticks:
    """Round values, as many as have room for their texts. `across` is an x axis."""
    if not axis.ticks:
        return Ticks(np.empty(0), [])
    dated = axis.dates and max(map(abs, span)) < _CALENDAR_DAYS
    for bins in range(min(_MOST_BINS, round(length / (24 if across else 18)) + 1), 0, -1):
        if axis.log:
            ticks = _log_ticks(span, bins)
        else:
            ticks = _date_ticks(span, bins) if dated else _number_ticks(span, bins, axis.whole)
        needed = max(map(lettering.width, ticks.texts), default=0) + 12 if across else 16
        # A text at the right end is moved in, to stay on the canvas.
        places = np.minimum(Scale(*span, 0, length)(ticks.values), length + 10 - across * needed / 2)
        if (np.diff(places) >= needed).all() and (len(places) > 1 or not axis.log):
            return ticks
    if axis.log:  # whose scale cannot be guessed from one tick
        ticks = _log_ticks(span, _MOST_BINS)
        return Ticks(ticks.values[[0, -1]], [ticks.texts[0], ticks.texts[-1]], ticks.factor)
    return Ticks(ticks.values[:1], ticks.texts[:1], ticks.factor)


def thinned(categories: tuple[str, ...], length: float, needed: float) -> Ticks:
    """Every category, or every second, third, ... so that they stand `needed` apart."""
    step = ceil(needed * len(categories) / length)
    return Ticks(np.arange(0.0, len(categories), step), [lettering.tidy(c) for c in categories[::step]])


def _round_values(span: Span, bins: int, whole: bool, steps: tuple[int, ...] = _ROUND_STEPS) -> Floats:
    values = np.asarray(
        MaxNLocator(bins, steps=steps, integer=whole, min_n_ticks=2 - whole).tick_values(*span)
    )
    slack = 1e-6 * (span[1] - span[0])
    return values[(values >= span[0] - slack) & (values <= span[1] + slack)]


def _number_ticks(span: Span, bins: int, whole: bool) -> Ticks:
    values = _round_values(span, bins, whole)
    power = floor(log10(max(map(abs, span))))
    power = 0 if power in _PLAIN_POWERS else power
    step = (values[1] - values[0] if len(values) > 1 else span[1] - span[0]) / 10.0**power
    decimals = 0 if whole and not power else max(0, -floor(log10(step) + 0.01))
    texts = [numbers.fixed(value / 10.0**power, decimals) for value in values]
    return Ticks(values, texts, numbers.times_ten_to(power) if power else "")


def _log_ticks(span: Span, bins: int) -> Ticks:
    """At 1, 2 and 5 times a power of ten, or fewer. Less than a factor of ten gets evenly spaced values."""
    low, high = (10.0 ** np.clip(span, -300, 300)).tolist()
    if high < 10 * low:
        plain = _number_ticks((low, high), bins, whole=False)
        return Ticks(np.log10(plain.values), plain.texts, plain.factor)
    for multiples in ((1.0, 2.0, 5.0), (1.0, 3.0), (1.0,)):
        values = np.asarray(LogLocator(subs=multiples, numticks=max(bins, 2) + 1).tick_values(low, high))
        if 0 < len(values := values[(values >= low) & (values <= high)]) <= bins + 1:
            break
    return Ticks(np.log10(values), [_log_text(value) for value in values.tolist()])


def _log_text(value: float) -> str:
    power = floor(log10(value) + 1e-9)
    if power in _PLAIN_POWERS:
        return numbers.fixed(value, max(0, -power))
    return f"{value / 10.0**power:.0f} {numbers.times_ten_to(power)}".removeprefix("1 ×").strip()


def _date_ticks(span: Span, bins: int) -> Ticks:
    """Whole years if the span holds a few, or else months, days or minutes, written as in ISO 8601."""
    unit = next((unit for unit, days in _DAYS_IN.items() if span[1] - span[0] >= 2.2 * days), "m")
    ends = (np.array(span) * 86_400).astype("datetime64[s]").astype(f"datetime64[{unit}]").astype(float)
    origin = 1970 * (unit == "Y")
    steps = _ROUND_STEPS if unit in "YD" else (1, 2, 3, 6, 10)
    counts = _round_values((ends[0] + origin + 0.5, ends[1] + origin + 0.6), bins, True, steps) - origin
    moments = counts.round().astype(int).astype(f"datetime64[{unit}]")
    days = moments.astype("datetime64[s]").astype(float) / 86_400
    return Ticks(days, [text.replace("T", " ") for text in np.datetime_as_string(moments).tolist()])
