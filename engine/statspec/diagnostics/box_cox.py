"""Which power of a positive response suits the model best (Box and Cox 1964)."""

import numpy as np
from scipy import special

from statspec import frequencies
from statspec.arrays import Floats
from statspec.models import Fit
from statspec.structs import struct

POWERS = np.arange(-20, 21) / 10


@struct
class BoxCox:
    """An end of the interval is NaN if it lies beyond the powers tried."""

    power: float
    low: float
    high: float
    cutoff: float  # the log-likelihood at the interval's ends
    powers: Floats
    log_likelihood: Floats


def box_cox(fit: Fit, level: float) -> BoxCox:
    """The profile of `MASS::boxcox`: −n/2 · log RSS of (y^λ − 1)/λ, with y over its geometric mean."""
    from scipy.optimize import brentq, minimize_scalar  # slow to import

    logs = np.log(fit.y)
    relative = np.exp(
        np.clip(logs - frequencies.mean(logs, fit.frequency), -100, 100)
    )  # so that squares of its powers stay finite

    def profile(power: float) -> float:
        target = fit.row_scale * special.boxcox(relative, power)
        residuals = target - fit.q @ (target @ fit.q)
        return float(-fit.n / 2 * np.log(max(float(residuals @ residuals), float(np.finfo(float).tiny))))

    heights = np.array([profile(power) for power in POWERS])
    top = int(heights.argmax())
    around = float(POWERS[max(top - 1, 0)]), float(POWERS[min(top + 1, len(POWERS) - 1)])
    peak = minimize_scalar(lambda power: -profile(power), None, around, (), method="bounded")
    best = float(peak.x if -peak.fun > heights[top] else POWERS[top])
    cutoff = profile(best) - float(special.chdtri(1, 1 - level)) / 2

    def end(side: int) -> float:
        if heights[side] >= cutoff:
            return np.nan
        return float(brentq(lambda power: profile(power) - cutoff, best, POWERS[side], xtol=1e-10))

    return BoxCox(best, end(0), end(-1), cutoff, POWERS, heights)
