"""Effects on the response's scale, averaged over the rows, as marginaleffects' `avg_slopes`.

With μ the mean as a function of η = Xβ, a slope is the mean of μ'(η) ∂η/∂x, and a level's effect the mean
difference in μ. Standard errors come from their gradients in β. `indices` are the columns that move.
"""

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit
from statspec.structs import struct


@struct
class Averaged:
    """Where the effect is linear in the coefficients, `estimate` is None and the gradient is its contrast."""

    estimate: float | None
    gradient: Floats


def average_difference(fit: Fit, indices: list[int], actual: Floats, this: Floats, that: Floats) -> Averaged:
    """Between all rows having `this` and all having `that` in place of their `actual` columns."""
    gradient = np.zeros(fit.p)
    if fit.family.is_linear:
        gradient[indices] = np.average(this - that, 0, fit.frequency)
        return Averaged(None, gradient)
    total = 0.0
    for sign, change in (1, this - actual), (-1, that - actual):
        mu = fit.family.mean(fit.linear_predictor + change @ fit.coef[indices])
        slopes = sign * fit.counts * fit.family.link.slope(mu)
        gradient += fit.column_totals(slopes)
        gradient[indices] += slopes @ change
        total += sign * float(np.sum(fit.counts * mu))
    return Averaged(total / fit.n, gradient / fit.n)


def average_slope(fit: Fit, indices: list[int], derivatives: Floats) -> Averaged:
    """`derivatives` are those of the columns with respect to the predictor, in each row."""
    if fit.family.is_linear:
        gradient = np.zeros(fit.p)
        gradient[indices] = np.average(derivatives, 0, fit.frequency)
        return Averaged(None, gradient)
    link = fit.family.link
    slopes = fit.counts * link.slope(fit.fitted)
    effects = slopes * (derivatives @ fit.coef[indices])
    gradient = fit.column_totals(effects * link.slope_derivative(fit.fitted))
    gradient[indices] += slopes @ derivatives
    return Averaged(float(effects.sum()) / fit.n, gradient / fit.n)
