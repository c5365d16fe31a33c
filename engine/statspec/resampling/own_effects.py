"""Coefficients that belong to one cluster, as where each has an indicator.

A resample that lacks the cluster cannot estimate them. They are taken out of the other columns once, which
in least squares is exactly the fit that gives each drawn cluster its own.
"""

from dataclasses import replace

import numpy as np

from statspec.arrays import Integers
from statspec.models import Fit, Jackknife
from statspec.models.algebra import column_lengths, complement
from statspec.models.covariances.covariance import NEGLIGIBLE


def without_own_effects(fit: Fit, clusters: Integers | None) -> tuple[Fit, list[int]]:
    """The fit of the coefficients that all clusters share, and their positions among all."""
    if clusters is None or fit.p <= clusters.max() + 1:
        return fit, list(range(fit.p))
    own = Jackknife(fit, 2, clusters).determined
    directions = fit.r_inverse / column_lengths(fit.r_inverse.T)[:, None]
    shared = np.flatnonzero(np.linalg.norm(directions @ own.T, axis=1) < NEGLIGIBLE)
    if len(own) <= clusters.max() or not 0 < len(shared) == fit.p - len(own):
        return fit, list(range(fit.p))
    rest = complement(own.T)
    r = np.linalg.inv(fit.r_inverse[shared] @ rest).astype(float)
    return replace(fit, intercept=False, coef=fit.coef[shared], q=fit.q @ rest, r=r), shared.tolist()
