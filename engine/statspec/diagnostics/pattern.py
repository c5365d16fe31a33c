"""A bend that is left in the residuals."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.inference import t_p_value
from statspec.models import Covariance, Fit, Robust
from statspec.structs import struct


@struct
class Curvature:
    statistic: float  # positive when the residuals bend upward at both ends
    p_value: float


def curvature(fit: Fit, covariance: Covariance, predictor: Floats | None = None) -> Curvature:
    """Test the square of a predictor as a further column; by default, Tukey's test of the fitted values.

    For a GLM or a robust covariance it is the score test. NaN if the model holds that square already.
    """
    values = fit.linear_predictor if predictor is None else predictor
    centred = values - frequencies.mean(values, fit.frequency) if fit.has_constant else values
    size = np.abs(centred).max()
    # Fitted values that are all zero still hold the rounding of the response.
    unit = 0.0 if predictor is not None else np.abs(fit.y).max() if fit.family.is_linear else 1.0
    if fit.perfect or fit.df_residual < 2 or size <= 1e-12 * max(np.abs(values).max(), unit):
        return Curvature(np.nan, np.nan)
    return further_column(fit, covariance, (centred / size) ** 2, is_tukeys=predictor is None)


def further_column(fit: Fit, covariance: Covariance, column: Floats, is_tukeys: bool = False) -> Curvature:
    """The test of adding a column to the model; NaN if it holds that column already."""
    weighted = fit.weighted(column)
    added = fit.unexplained(weighted)
    length = np.linalg.norm(added)
    if length <= 1e-7 * np.linalg.norm(weighted):
        return Curvature(np.nan, np.nan)
    score, df = float(added @ fit.residuals / length), covariance.df
    if isinstance(covariance, Robust):
        variance = float(covariance.meat(added[:, None] / length)[0, 0])
    elif not fit.family.is_linear:
        variance = fit.dispersion
    else:
        # A column that leaves only rounding error gets a huge statistic, not none.
        variance = max(fit.deviance - score**2, 1e-16 * fit.deviance) / (fit.df_residual - 1)
        df = np.inf if is_tukeys else fit.df_residual - 1
    statistic = score / np.sqrt(variance) if variance > 0 else np.nan
    return Curvature(float(statistic), float(t_p_value(np.asarray(statistic), df)))
