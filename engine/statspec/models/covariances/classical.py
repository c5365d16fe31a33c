"""The covariance that the model itself implies: the dispersion times (XᵀWX)⁻¹."""

from functools import cached_property

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import squared_lengths
from statspec.models.covariances.covariance import Covariance
from statspec.models.fitted import Fitted


class Classical(Covariance):
    name = "classical"

    def __init__(self, fit: Fitted) -> None:
        super().__init__(fit)
        self.df = fit.df_tests

    @cached_property
    def root(self) -> Floats:
        return np.diag(self._spread(np.eye(self.fit.p)))

    def of(self, other: Fitted) -> "Classical":
        return Classical(other)

    def squared_distance(self, directions: Floats, distance: Floats) -> float:
        """The variance is the same in every direction."""
        variance = self.fit.dispersion
        return float(distance @ distance / variance) if variance > 0 else np.nan

    def _spread(self, directions: Floats) -> Floats:
        return np.sqrt(squared_lengths(directions) * float(np.nan_to_num(self.fit.dispersion)))
