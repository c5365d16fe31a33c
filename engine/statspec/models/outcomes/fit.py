"""A fitted multinomial or ordinal model."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models.algebra import summed
from statspec.models.outcomes.likelihood import OutcomeLikelihood
from statspec.structs import struct


class Parameter(NamedTuple):
    column: int  # of the design
    outcome: int | None  # compared with the first, or just below a threshold; None for a slope that all share
    role: Literal["intercept", "slope", "threshold"]


@struct
class OutcomeFit:
    """The likelihood works on an orthonormal basis of the design, where the estimate is `position`.

    A *move* is a change of the estimate in units whose classical covariance is the identity. It changes
    the position by `axes @ move` and the coefficients by `r_inverse @ move`.
    """

    likelihood: OutcomeLikelihood
    parameters: tuple[Parameter, ...]
    sign: Floats  # of each column in the linear predictors: an ordinal model subtracts its slopes
    design_r: Floats  # the design is the basis times this
    to_position: Floats  # from coefficients
    position: Floats
    axes: Floats
    deviance: float

    dispersion, df_tests, perfect = 1.0, np.inf, False

    @cached_property
    def coef(self) -> Floats:
        return np.linalg.solve(self.to_position, self.position).astype(float)

    @cached_property
    def r_inverse(self) -> Floats:
        return np.linalg.solve(self.to_position, self.axes).astype(float)

    @cached_property
    def r(self) -> Floats:
        return np.linalg.solve(self.axes, self.to_position).astype(float)

    @property
    def y(self) -> Integers:
        return self.likelihood.y

    @property
    def frequency(self) -> Floats:
        return self.likelihood.frequency

    @property
    def prior_weights(self) -> Floats:
        return self.frequency

    @property
    def outcomes(self) -> int:
        return self.likelihood.distribution.outcomes

    @cached_property
    def n(self) -> int:
        """Observations, each row counted as often as its frequency."""
        return round(float(self.frequency.sum()))

    @property
    def p(self) -> int:
        return len(self.position)

    @property
    def df_residual(self) -> int:
        return self.n - self.p

    @property
    def slopes(self) -> list[int]:
        return [index for index, parameter in enumerate(self.parameters) if parameter.role == "slope"]

    @property
    def log_likelihood(self) -> float:
        return -self.deviance / 2

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.p

    @property
    def bic(self) -> float:
        return self.deviance + float(np.log(self.n)) * self.p

    @cached_property
    def fitted(self) -> Floats:
        """Each row's chances, as rows × outcomes."""
        return self.likelihood.distribution.chances(self.likelihood.predictors(self.position[None]))[:, 0].T

    @property
    def log_chances(self) -> Floats:
        """Of the outcome that each row had."""
        eta = self.likelihood.predictors(self.position[None])
        return (
            self.likelihood.distribution.terms(eta, self.y, information=False).log_chance.ravel().clip(max=0)
        )

    def chances(self, X: Floats, offset: Floats | None = None) -> Floats:
        """For rows of a design, as rows × outcomes."""
        return self.likelihood.distribution.chances(self._predictors(X, offset))[:, 0].T

    def jacobian(self, X: Floats, offset: Floats | None = None) -> Floats:
        """The derivatives of `chances` in the coefficients, as rows × outcomes × p."""
        slopes = self.likelihood.distribution.chance_slopes(self._predictors(X, offset))[:, :, 0]
        return self._placed(np.einsum("kjr,rc->rkjc", slopes, X))

    def total_chances(self, X: Floats, weights: Floats, offset: Floats | None = None) -> Floats:
        """The weighted sums of `chances` and `jacobian` over the rows, as outcomes × (1 + p)."""
        distribution = self.likelihood.distribution

        def part(rows: slice) -> Floats:
            eta = self._predictors(X[rows], None if offset is None else offset[rows])
            slopes = distribution.chance_slopes(eta)[:, :, 0] * weights[rows]
            totals = (slopes.reshape(-1, slopes.shape[2]) @ X[rows]).reshape(*slopes.shape[:2], -1)
            return np.column_stack([distribution.chances(eta)[:, 0] @ weights[rows], self._placed(totals)])

        return summed(part, X.shape)

    def _predictors(self, X: Floats, offset: Floats | None) -> Floats:
        eta: Floats = (self.coef[self.likelihood.places] * self.sign) @ X.T
        return (eta if offset is None else eta - offset)[:, None]

    def _placed(self, slopes: Floats) -> Floats:
        """From derivatives by linear predictor and column, on the last two axes, to those by coefficient."""
        placed = np.zeros((*slopes.shape[:-2], self.p))
        for j, places in enumerate(self.likelihood.places):
            placed[..., places] += slopes[..., j, :] * self.sign
        return placed
