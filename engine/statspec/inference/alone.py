"""A term's coefficients with no other predictor in the model."""

from collections.abc import Sequence

import numpy as np

from statspec.arrays import Floats
from statspec.models import Classical, Covariance, Fit, NotConverged, Separated, submodel
from statspec.models.algebra import column_lengths
from statspec.structs import struct


@struct
class LoneEstimate:
    estimate: float
    std_error: float


def fitted_alone(fit: Fit, covariance: Covariance, columns: Sequence[int]) -> list[LoneEstimate]:
    """A term's coefficients in a model with only them, and any intercept and offset."""
    first = int(fit.intercept)
    kept = [*range(first), *columns]
    if not (fit.family.is_linear and isinstance(covariance, Classical)):
        try:
            lone = submodel(fit, kept)
        except (Separated, NotConverged):
            return [LoneEstimate(np.nan, np.nan)] * len(columns)
        coef, std_errors = lone.coef, covariance.of(lone).std_errors(np.eye(lone.p))
    else:
        coef, std_errors = _least_squares_on(fit, kept)
    return [
        LoneEstimate(*pair) for pair in zip(coef[first:].tolist(), std_errors[first:].tolist(), strict=True)
    ]


def _least_squares_on(fit: Fit, columns: Sequence[int]) -> tuple[Floats, Floats]:
    """r holds all that this needs, so it takes no pass over the rows."""
    q, r = np.linalg.qr(fit.r[:, columns])
    dropped = np.delete(fit.r, columns, axis=1) @ np.delete(fit.coef, columns)
    r_inverse = np.linalg.inv(r)
    deviance = fit.deviance + np.sum((dropped - q @ (dropped @ q)) ** 2)
    sigma = np.sqrt(deviance / (fit.n - len(columns))) if deviance else np.nan
    return fit.coef[list(columns)] + r_inverse @ (dropped @ q), sigma * column_lengths(r_inverse.T)
