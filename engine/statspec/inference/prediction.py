"""Predictions for new rows."""

from collections.abc import Sequence

import numpy as np

from statspec.arrays import Flags, Floats
from statspec.inference.estimates import wald_ends
from statspec.inference.intervals import Intervals, keyed_intervals
from statspec.models import Classical, ContrastErrors, Fit
from statspec.models.algebra import squared_lengths
from statspec.structs import struct


@struct
class Prediction:
    estimate: float  # on the response's scale, as are the intervals
    ci: Intervals
    pi: Intervals | None
    linear_predictor: float
    std_error: float  # of the linear predictor
    leverage: float  # at weight 1
    beyond_data: bool  # that leverage is above every fitted row's, though each value may be in range

    @property
    def is_contrast(self) -> bool:
        """Whether the coefficients alone give it."""
        return True


@struct
class Predictions:
    """The fields of a Prediction, for many rows. Intervals are rows × levels × (low, high)."""

    estimate: Floats
    ci: Floats
    pi: Floats | None
    linear_predictor: Floats
    std_error: Floats
    leverage: Floats
    beyond_data: Flags

    def each(self, levels: Sequence[float]) -> list[Prediction]:
        pi = [None] * len(self.ci) if self.pi is None else keyed_intervals(levels, self.pi)
        rest = (self.linear_predictor, self.std_error, self.leverage, self.beyond_data)
        fields = (
            self.estimate.tolist(),
            keyed_intervals(levels, self.ci),
            pi,
            *(each.tolist() for each in rest),
        )
        return [Prediction(*row) for row in zip(*fields, strict=True)]


def predict(
    fit: Fit,
    errors: ContrastErrors,
    X: Floats,
    levels: Sequence[float],
    *,
    offset: Floats | None = None,
    weights: Floats | None = None,
) -> list[Prediction]:
    return predict_many(fit, errors, X, levels, offset, weights).each(levels)


def predict_many(
    fit: Fit,
    errors: ContrastErrors,
    X: Floats,
    levels: Sequence[float],
    offset: Floats | None,
    weights: Floats | None,
) -> Predictions:
    """A prediction interval needs least squares, the classical covariance and, if weighted, `weights`."""
    eta = X @ fit.coef + (0.0 if offset is None else offset)
    std_errors, degrees = errors.errors_and_degrees(X)
    if len(degrees) and (degrees == degrees[0]).all():  # then one critical value serves every row
        degrees = degrees[:1]
    ci = fit.family.mean(wald_ends(eta, std_errors, degrees, levels))
    pi = None
    knows_weights = weights is not None or fit.weights is None
    if fit.family.is_linear and isinstance(errors, Classical) and knows_weights:
        spread = np.sqrt(std_errors**2 + fit.dispersion / (1.0 if weights is None else weights))
        pi = wald_ends(eta, spread, degrees, levels)
    leverage = squared_lengths(X @ fit.r_inverse)
    beyond = leverage > (1 + 1e-6) * fit.furthest_leverage
    return Predictions(fit.family.mean(eta), ci, pi, eta, std_errors, leverage, beyond)
