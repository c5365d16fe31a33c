"""Functions that learn from the data. Each gives a transform, which serves for new rows too."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from statspec import frequencies, limits
from statspec.arrays import Floats
from statspec.formula.vectors import (
    FALSE,
    TRUE,
    Vector,
    as_category,
    held_levels,
    name_levels,
    recode,
    require_levels,
    rowwise,
)
from statspec.problems import InputError, counted
from statspec.structs import struct

Transform = Callable[[Vector], Vector]


def finite_values(x: Vector, *, dates: bool = True) -> tuple[Floats, Floats | None]:
    """With their frequencies."""
    values = x.numbers(dates=dates)
    if not (finite := np.isfinite(values)).any():
        raise InputError(f"{x.label} has no values to work from: all are missing or not finite.")
    return (values, x.frequency) if finite.all() else (values[finite], frequencies.among(x.frequency, finite))


@struct
class Scale:
    center: float
    spread: float

    def __call__(self, x: Vector) -> Vector:
        return rowwise(lambda values: (values - self.center) / self.spread, x)


def scale(x: Vector, center: Vector = TRUE, scale: Vector = TRUE) -> Transform:
    values, frequency = finite_values(x)
    mean = frequencies.mean(values, frequency)
    middle = center.number() if center.kind != "logical" else mean if center.flag() else 0.0
    if scale.kind != "logical":
        return Scale(float(middle), scale.number())
    if not scale.flag():
        return Scale(float(middle), 1.0)
    if values.min() == values.max():
        raise InputError(f"{x.label} has the same value in every row, so it cannot be scaled.")
    squares = frequencies.total((values - middle) ** 2, frequency)
    return Scale(float(middle), float(np.sqrt(squares / (frequencies.count(frequency, len(values)) - 1))))


@struct
class Powers:
    degree: int

    def __call__(self, x: Vector) -> Vector:
        return rowwise(lambda values: np.array([values**k for k in range(1, self.degree + 1)]).T, x)


@struct
class OrthogonalPolynomials:
    """The recurrence norms[k + 1] p[k + 1] = (x - center - shifts[k]) p[k] - norms[k] p[k - 1]."""

    center: float
    shifts: tuple[float, ...]
    norms: tuple[float, ...]

    def __call__(self, x: Vector) -> Vector:
        return rowwise(self._basis, x)

    def _basis(self, values: Floats) -> Floats:
        centered = values - self.center
        basis = np.empty((len(values), len(self.shifts)), order="F")
        previous, current = np.zeros(1), np.array([1 / self.norms[0]])
        for k, shift in enumerate(self.shifts):
            basis[:, k] = ((centered - shift) * current - self.norms[k] * previous) / self.norms[k + 1]
            previous, current = current, basis[:, k]
        return basis


def poly(x: Vector, degree: Vector | None = None, *, raw: Vector = FALSE) -> Transform:
    (values, frequency), count = finite_values(x), degree.whole(1, limits.POLY_DEGREE) if degree else 1
    if raw.flag():
        return Powers(count)
    if count >= (distinct := len(np.unique(values))):
        raise InputError(
            f"{x.label} has {counted(distinct, 'different value')}, too few for degree {count}. "
            "The degree must be lower than that."
        )
    center = frequencies.mean(values, frequency)
    centered = values - center
    shifts, norms = [], [np.sqrt(frequencies.count(frequency, len(values)))]
    previous, current = np.zeros(1), np.array([1 / norms[0]])
    for _ in range(count):
        shifts.append(frequencies.total(centered * current**2, frequency))
        following = (centered - shifts[-1]) * current - norms[-1] * previous
        norms.append(np.sqrt(frequencies.total(following**2, frequency)))
        previous, current = current, following / norms[-1]
    return OrthogonalPolynomials(center, tuple(shifts), tuple(norms))


@struct
class Factor:
    known: tuple[str, ...]  # the values that may be met
    levels: tuple[str, ...]  # those kept, in order
    labels: tuple[str, ...]
    ordered: bool

    def __call__(self, x: Vector) -> Vector:
        category = as_category(x)
        require_levels(held_levels(category), self.known, x.label)
        return self.coded(category)

    def coded(self, x: Vector) -> Vector:
        """A value that is not among the levels becomes missing."""
        return name_levels(replace(recode(as_category(x), self.levels), ordered=self.ordered), self.labels)


def factor(
    x: Vector, levels: Vector | None = None, labels: Vector | None = None, *, ordered: Vector = FALSE
) -> Transform:
    """An ordered factor is coded like any other, against its first level."""
    ordered.flag()
    category = as_category(x)
    held = held_levels(category)
    kept = levels.texts() if levels else held
    if len(set(kept)) < len(kept):
        raise InputError("a level is listed twice.")
    if set(held) - set(kept):  # beside a value left out, a level that never occurs is a misspelling
        require_levels(kept, category.levels, x.label)
    names = _labels(labels, len(kept)) if labels else tuple(kept)
    return Factor((*held, *kept), tuple(kept), names, ordered=bool(levels) or category.ordered)


def relevel(x: Vector, ref: Vector) -> Transform:
    levels = as_category(x).levels
    if x.kind == "category" and ref.kind == "number":
        first = levels[ref.whole(1, len(levels)) - 1]  # a position, as in R
    else:
        first, *others = ref.texts()
        if others:
            raise InputError(f"the baseline must be one level, not {ref.label}.")
        require_levels([first], levels, x.label)
    ordered = tuple(dict.fromkeys([first, *levels]))
    return Factor(ordered, ordered, ordered, ordered=len(ordered) == 2)


@struct
class Bins:
    breaks: tuple[float, ...]
    labels: tuple[str, ...] | None  # None gives the bins' numbers
    right: bool
    include_end: bool

    def __call__(self, x: Vector) -> Vector:
        count = len(self.breaks) - 1
        bins = np.searchsorted(self.breaks, x.data, side="left" if self.right else "right") - 1.0
        if self.include_end:
            bins[x.data == self.breaks[0 if self.right else -1]] = 0 if self.right else count - 1
        bins[(bins < 0) | (bins >= count)] = np.nan
        numbered = replace(
            x, kind="number", data=np.where(np.isnan(x.data), x.data, bins + (not self.labels))
        )
        return name_levels(replace(numbered, ordered=True), self.labels) if self.labels else numbered


def cut(
    x: Vector,
    breaks: Vector,
    labels: Vector | None = None,
    include_lowest: Vector = FALSE,
    right: Vector = TRUE,
    dig_lab: Vector | None = None,
) -> Transform:
    (values, _), edges = finite_values(x, dates=False), np.sort(breaks.constants())
    if len(edges) == 1:
        edges = _even_breaks(values.min(), values.max(), breaks.whole(2, limits.LEVELS))
    if not (len(edges) <= limits.LEVELS + 1 and (edges[1:] > edges[:-1]).all()):
        raise InputError(f"the breaks must all differ, and make at most {limits.LEVELS:,} intervals.")
    if labels is None:
        digits = dig_lab.whole(1, 17) if dig_lab else 3
        names = _interval_labels(edges, digits, right.flag(), include_lowest.flag())
    elif labels.kind == "logical" and not labels.flag():
        names = None
    else:
        names = _labels(labels, len(edges) - 1)
    return Bins(tuple(edges), names, right.flag(), include_lowest.flag())


def _even_breaks(low: float, high: float, count: int) -> Floats:
    """R moves the outer breaks out by a thousandth of the range."""
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    return np.array([low - margin, *np.linspace(low, high, count + 1)[1:-1], high + margin])


def _interval_labels(edges: Floats, digits: int, right: bool, include_end: bool) -> tuple[str, ...] | None:
    infinity = " Inf" if edges[0] == -np.inf else "Inf"  # R pads it to the width of "-Inf"
    for shown in range(digits, 18):
        texts = [f"{edge + 0:.{shown}g}".replace("-inf", "-Inf").replace("inf", infinity) for edge in edges]
        if len(set(texts)) == len(texts):
            break
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(texts)]
    if include_end:
        end = 0 if right else -1
        labels[end] = f"[{labels[end][1:-1]}]"
    return tuple(labels)


def _labels(labels: Vector, count: int) -> tuple[str, ...]:
    if len(texts := labels.texts()) != count:
        raise InputError(
            f"{labels.label} gives {counted(len(texts), 'label')} for {counted(count, 'level')}."
        )
    return tuple(texts)
