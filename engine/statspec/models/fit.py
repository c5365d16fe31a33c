"""A fitted model: the one interface for least squares, weighted least squares and GLMs."""

from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from statspec import frequencies
from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import squared_lengths
from statspec.models.families import Family
from statspec.structs import struct

if TYPE_CHECKING:
    from statspec.models.sparse import SparseQR

UNIT_LEVERAGE = 1 - 1e-10


@struct
class Fit:
    """With W the prior weights times the working weights, √W·X = q r. An intercept is column 0.

    Coefficients times r are "in the q basis", where the classical covariance is a multiple of the
    identity. Working there keeps the digits that an ill-conditioned design would cost.

    A row of frequency f stands for f like observations. f is among its prior weights, so a sum of products
    of q and `residuals` over the rows is that over the observations. What is said of single rows, such as
    `leverage`, is that of one observation.
    """

    family: Family
    intercept: bool
    y: Floats
    weights: Floats | None
    offset: Floats | None
    coef: Floats
    q: Floats
    r: Floats
    root_weights: Floats | None  # √W
    linear_predictor: Floats  # with the offset
    fitted: Floats
    residuals: Floats  # Pearson's: √w (y − μ) / √V(μ)
    deviance: float
    frequency: Floats | None
    factored: "SparseQR | None" = field(default=None, kw_only=True)

    @property
    def sparse(self) -> "SparseQR | None":
        """A quicker form of q and r, for many levels. It is not that of a copy with another q."""
        return self.factored if self.factored and self.factored.q is self.q else None

    @cached_property
    def n(self) -> int:
        """The number of observations."""
        return frequencies.count(self.frequency, self.row_count)

    @property
    def row_count(self) -> int:
        return len(self.y)

    @property
    def p(self) -> int:
        return len(self.coef)

    @property
    def df_residual(self) -> int:
        return self.n - self.parameters

    @property
    def parameters(self) -> int:
        """Of the mean."""
        return self.p

    def df_within(self, clusters: Integers) -> int:
        """The residual degrees of freedom by which clustered errors are scaled."""
        return self.df_residual

    @property
    def has_constant(self) -> bool:
        return self.intercept

    def without_effects(self, column: Floats) -> Floats:
        """A further column, less any effects that the model absorbs."""
        return column

    def unexplained(self, column: Floats) -> Floats:
        """What the model leaves of a further column, which is weighted as q is."""
        return column - self.q @ (column @ self.q)

    @property
    def df_tests(self) -> float:
        return self.df_residual if self.family.estimates_dispersion else np.inf

    @property
    def slopes(self) -> range:
        """The positions of all coefficients but the intercept."""
        return range(self.intercept, self.p)

    @property
    def perfect(self) -> bool:
        """Nothing but rounding error is left to estimate the dispersion by. The residuals are then zero."""
        return self.family.estimates_dispersion and self.deviance == 0

    @property
    def dispersion(self) -> float:
        return self.pearson_dispersion if self.family.estimates_dispersion else 1.0

    @cached_property
    def pearson_dispersion(self) -> float:
        return float(self.residuals @ self.residuals) / self.df_residual if self.df_residual else np.nan

    @property
    def typical_residual(self) -> float:
        # An iterated fit that is exact keeps residuals of rounding error, which must not set the scale.
        size = float(np.linalg.norm(self.residuals)) / self.n**0.5
        return max(size, 0.0 if self.family.is_linear else 1e-3)

    @cached_property
    def prior_weights(self) -> Floats:
        return or_constant(frequencies.times(self.weights, self.frequency), 1.0, self.row_count)

    @property
    def is_weighted(self) -> bool:
        """Whether single observations have weights, given or working."""
        return self.weights is not None or not self.family.is_linear

    @property
    def counts(self) -> Floats:
        """The frequencies, also when they are 1 throughout."""
        return or_constant(self.frequency, 1.0, self.row_count)

    def per_observation(self, values: Floats) -> Floats:
        """A value for each row that is scaled as `residuals` are, without the root of its frequency."""
        return values if self.frequency is None else values / np.sqrt(self.frequency)

    @cached_property
    def single_residuals(self) -> Floats:
        """Pearson's, of one observation in each row."""
        return self.per_observation(self.residuals)

    @property
    def row_scale(self) -> Floats:
        """√W, also when it is 1 throughout."""
        return or_constant(self.root_weights, 1.0, self.row_count)

    def weighted(self, column: Floats) -> Floats:
        """A further column, weighted as q is."""
        return self.row_scale * column

    def unweighted_q(self, rows: slice) -> Floats:
        """Some rows of the design in the q basis: q without its weights."""
        return self.q[rows] / self.row_scale[rows, None]

    def column_totals(self, by_row: Floats) -> Floats:
        """Xᵀv, from q and r."""
        return (by_row / self.row_scale) @ self.q @ self.r

    @property
    def rotated_coef(self) -> Floats:
        """The coefficients in the q basis. In least squares their squares are sequential sums of squares."""
        return self.r @ self.coef

    @cached_property
    def r_inverse(self) -> Floats:
        return self.sparse.r_inverse if self.sparse else np.linalg.inv(self.r).astype(float, copy=False)

    @cached_property
    def leverage(self) -> Floats:
        leverage = squared_lengths(self.q) / self.counts
        return np.where(leverage > UNIT_LEVERAGE, 1.0, leverage)

    @cached_property
    def furthest_leverage(self) -> float:
        """The greatest that a row would have at a weight of 1."""
        return float(np.max(self.leverage * self.counts / self.row_scale**2))

    @cached_property
    def unit_leverage(self) -> Flags:
        return self.leverage > UNIT_LEVERAGE

    @cached_property
    def response_residuals(self) -> Floats:
        """y − μ. Least squares keeps more digits in its own residuals."""
        return self.residuals / self.row_scale if self.family.is_linear else self.y - self.fitted

    @property
    def usual_residuals(self) -> Floats:
        """Those of R's `residuals`."""
        return self.response_residuals if self.family.is_linear else self.deviance_residuals

    @cached_property
    def deviance_residuals(self) -> Floats:
        if self.family.is_linear or self.deviance == 0:
            return self.single_residuals
        weights = or_constant(self.weights, 1.0, self.row_count)
        parts = weights * self.family.unit_deviance(self.y, self.linear_predictor)
        return np.copysign(np.sqrt(np.maximum(parts, 0)), self.y - self.fitted)

    @cached_property
    def log_likelihood(self) -> float:
        weights = or_constant(self.weights, 1.0, self.row_count)
        return self.family.distribution.log_likelihood(self.y, weights, self.deviance, self.frequency)

    @property
    def aic(self) -> float:
        return self._penalized(2)

    @property
    def bic(self) -> float:
        return self._penalized(float(np.log(self.n)))

    @property
    def parameter_count(self) -> int:
        return self.parameters + self.family.distribution.other_parameters

    def _penalized(self, cost: float) -> float:
        return -2 * self.log_likelihood + cost * self.parameter_count


def or_constant(values: Floats | None, constant: float, n: int) -> Floats:
    return np.broadcast_to(constant, n) if values is None else values
