"""How much each row moves the fit."""

from dataclasses import dataclass

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit


@dataclass(frozen=True, eq=False)
class Influence:
    """One value for each row. All but the leverage are NaN at leverage 1 and in a perfect fit."""

    leverage: Floats
    sigma: Floats  # with the row left out
    cooks_distance: Floats
    std_residual: Floats  # from deviance residuals in a GLM


def influence(fit: Fit) -> Influence:
    room = np.where(fit.unit_leverage | fit.perfect, np.nan, 1 - fit.leverage)
    scaled = fit.deviance_residuals / np.sqrt(room)
    spare = fit.df_residual - 1 if fit.df_residual > 1 else np.nan
    return Influence(
        leverage=fit.leverage,
        sigma=np.sqrt(np.maximum(fit.deviance - scaled**2, 0) / spare),
        cooks_distance=(fit.residuals / room) ** 2 * fit.leverage / (fit.dispersion * fit.p),
        std_residual=scaled / np.sqrt(fit.dispersion),
    )
