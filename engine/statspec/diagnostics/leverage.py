"""How much each row moves the fit."""

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit
from statspec.structs import struct


@struct
class Influence:
    """One value for each row. All but the leverage are NaN at leverage 1 and in a perfect fit."""

    leverage: Floats
    sigma: Floats | None  # with the row left out, in least squares
    cooks_distance: Floats
    std_residual: Floats  # from deviance residuals in a GLM


def influence(fit: Fit) -> Influence:
    spread = residual_variances(fit)
    return Influence(
        leverage=fit.leverage,
        sigma=sigma_without(fit) if fit.family.is_linear else None,
        cooks_distance=(fit.single_residuals / spread) ** 2 * fit.leverage / (fit.dispersion * fit.p),
        std_residual=standardized_residuals(fit),
    )


def sigma_without(fit: Fit) -> Floats:
    """The root of the mean deviance, with each row left out."""
    spare = fit.df_residual - 1 if fit.df_residual > 1 else np.nan
    return np.sqrt(np.maximum(fit.deviance - fit.deviance_residuals**2 / residual_variances(fit), 0) / spare)


def standardized_residuals(fit: Fit) -> Floats:
    return fit.deviance_residuals / np.sqrt(residual_variances(fit) * fit.dispersion)


def residual_variances(fit: Fit) -> Floats:
    """1 − h, as multiples of the dispersion."""
    return np.where(fit.unit_leverage | fit.perfect, np.nan, 1 - fit.leverage)
