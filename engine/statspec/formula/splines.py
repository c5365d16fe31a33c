"""R's `ns` and `bs`. The knots are learned from the data, and serve for new rows too."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from statspec import frequencies, limits
from statspec.arrays import Floats
from statspec.formula.spelling import number_text
from statspec.formula.transforms import Transform, finite_values
from statspec.formula.vectors import FALSE, Vector, rowwise
from statspec.problems import InputError, counted
from statspec.structs import struct

if TYPE_CHECKING:
    from scipy.interpolate import BSpline

CUBIC = 3


@struct
class Spline:
    """Beyond its boundary knots a natural spline goes on straight, and another follows its outer pieces."""

    knots: tuple[float, ...]  # the interior ones
    boundary: tuple[float, float]
    degree: int
    intercept: bool
    natural: bool

    def __call__(self, x: Vector) -> Vector:
        return rowwise(self._basis, x)

    def _basis(self, values: Floats) -> Floats:
        columns = np.eye(len(self.knots) + self.degree + 1)[:, not self.intercept :]
        if not self.natural:
            return np.asarray(self._curves(columns)(values))
        # The combinations of B-splines with no second derivative at the boundary. R takes them from the same
        # Householder reflections, whose signs a negative zero would turn.
        bends = self._curves(columns)(self.boundary, nu=2) + 0.0
        curves = self._curves(columns @ np.linalg.qr(bends.T, mode="complete").Q[:, 2:])
        inside = np.clip(values, *self.boundary)
        basis, beyond = np.asarray(curves(inside)), values != inside
        basis[beyond] += (values - inside)[beyond, None] * curves(inside[beyond], nu=1)
        return basis

    def _curves(self, weights: Floats) -> "BSpline":
        """A sum of B-splines for each column of weights."""
        from scipy.interpolate import BSpline  # slow to import

        return BSpline(np.sort([*self.boundary * (self.degree + 1), *self.knots]), weights, self.degree)


def ns(
    x: Vector,
    df: Vector | None = None,
    knots: Vector | None = None,
    intercept: Vector = FALSE,
    Boundary_knots: Vector | None = None,
) -> Transform:
    inner, boundary = _knots(x, df, knots, Boundary_knots, 1 + intercept.flag())
    return Spline(inner, boundary, CUBIC, intercept.flag(), natural=True)


def bs(
    x: Vector,
    df: Vector | None = None,
    knots: Vector | None = None,
    degree: Vector | None = None,
    intercept: Vector = FALSE,
    Boundary_knots: Vector | None = None,
) -> Transform:
    power = degree.whole(1, limits.POLY_DEGREE) if degree else CUBIC
    inner, boundary = _knots(x, df, knots, Boundary_knots, power + intercept.flag())
    return Spline(inner, boundary, power, intercept.flag(), natural=False)


def _knots(
    x: Vector, df: Vector | None, knots: Vector | None, boundary: Vector | None, least_df: int
) -> tuple[tuple[float, ...], tuple[float, float]]:
    """The interior and boundary knots. With no interior knot, the spline has `least_df` columns."""
    values, frequency = finite_values(x)
    low, high = _boundary(boundary) if boundary else (float(values.min()), float(values.max()))
    count = df.whole(least_df, limits.SPLINE_DF) - least_df if df and not knots else 0
    inner = np.sort(_positions(knots)) if knots else np.zeros(0)
    if (columns := least_df + count + len(inner)) > limits.SPLINE_DF:
        raise InputError(f"this spline has {columns:,} columns; the limit is {limits.SPLINE_DF}.")
    if (distinct := len(np.unique(values))) < max(columns, 2):
        raise InputError(
            f"{x.label} has {counted(distinct, 'different value')}, too few for a spline of "
            f"{counted(columns, 'column')}."
        )
    if count:
        inside = (low <= values) & (values <= high)
        inner = _quantile_knots(values[inside], frequencies.among(frequency, inside), count, low, high)
    if knots and not (low < inner[0] and inner[-1] < high):
        raise InputError(
            f"the knots must lie between the boundary knots, {number_text(low)} and {number_text(high)}. "
            f'Those are the least and greatest {x.label}, unless "Boundary.knots" gives others.'
        )
    return tuple(inner.tolist()), (low, high)


def _boundary(given: Vector) -> tuple[float, float]:
    ends = np.unique(_positions(given))
    if len(given.data) != 2 or len(ends) != 2 or np.isinf(ends).any():
        raise InputError(f'"Boundary.knots" takes two different finite numbers, not {given.label}.')
    return float(ends[0]), float(ends[1])


def _quantile_knots(values: Floats, frequency: Floats | None, count: int, low: float, high: float) -> Floats:
    """As in R, a knot on the boundary moves an eighth of the way to the next knot."""
    if len(values) == 0:
        raise InputError('no value lies between the "Boundary.knots", so the other knots have no place.')
    knots = frequencies.quantiles(values, np.arange(1, count + 1) * (1 / (count + 1)), frequency)
    for end in (low, high):
        if (on_end := knots == end).all():
            raise InputError(
                f"so many values are {number_text(end)} that every knot would fall there. "
                'Place the knots yourself, with "knots".'
            )
        gaps = knots[~on_end] - end
        knots[on_end] += gaps[np.abs(gaps).argmin()] / 8
    return knots


def _positions(knots: Vector) -> Floats:
    return (replace(knots, kind="number") if knots.kind == "date" else knots).constants()
