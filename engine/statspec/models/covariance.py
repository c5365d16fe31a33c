"""Covariances of the estimates: classical, heteroscedasticity-consistent and clustered."""

from dataclasses import dataclass

import numpy as np

from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import column_lengths, gram
from statspec.models.fit import Fit
from statspec.parallel import in_order

NEGLIGIBLE = 1e-7  # of a standard deviation, so near rounding error in a variance
LEVERAGE_POWERS = {"HC0": 0.0, "HC1": 0.0, "HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True, eq=False)
class Covariance:
    """In the fit's q basis the covariance is `root @ root.T`. A contrast is a row of weights on coefficients."""

    kind: str  # classical, HC0 to HC3, or cluster
    df: float  # infinite for z tests
    root: Floats
    r_inverse: Floats
    left_out: Floats  # the rows of q that have leverage 1, whose variance no residual shows
    floor: float  # a standard deviation in the q basis that is zero within rounding

    def estimable(self, contrasts: Floats) -> bool:
        """Whether every contrast can be estimated without the rows that were left out."""
        return bool(self._seen(self._directions(np.atleast_2d(contrasts))[0]).all())

    def std_errors(self, contrasts: Floats) -> Floats:
        """NaN for a contrast that is not estimable, or whose variance is zero within rounding."""
        directions, lengths = self._directions(contrasts)
        spread = np.linalg.norm(directions @ self.root, axis=1)
        return np.where(self._seen(directions) & (spread > self.floor), spread * lengths, np.nan)

    def squared_distance(self, directions: Floats, distance: Floats) -> float:
        """Wald's quadratic form along orthonormal columns in the q basis; NaN if it is singular there."""
        axes, spread, _ = np.linalg.svd(directions.T @ self.root, full_matrices=False)
        if not (len(spread) and self._seen(directions.T).all() and spread.min() > self.floor):
            return np.nan
        return float(np.sum((distance @ axes / spread) ** 2))

    def _directions(self, contrasts: Floats) -> tuple[Floats, Floats]:
        vectors = contrasts @ self.r_inverse
        lengths = column_lengths(vectors.T)
        return vectors / np.where(lengths > 0, lengths, 1.0)[:, None], lengths

    def _seen(self, directions: Floats) -> Flags:
        seen: Flags = np.linalg.norm(directions @ self.left_out.T, axis=1) < NEGLIGIBLE
        return seen


def classical(fit: Fit) -> Covariance:
    df = np.inf if fit.family.is_glm else fit.df_residual
    root = np.sqrt(np.nan_to_num(fit.dispersion)) * np.eye(fit.p)
    return Covariance("classical", df, root, fit.r_inverse, np.zeros((0, fit.p)), 0.0)


def sandwich(fit: Fit, kind: str) -> Covariance:
    """HC0 to HC3, with t(n − p) for a GLM too."""
    room = np.where(fit.unit_leverage, 1.0, 1 - fit.leverage)
    meat = gram(fit.q, np.where(fit.unit_leverage, 0.0, fit.residuals) / room ** LEVERAGE_POWERS[kind])
    correction = fit.n / max(fit.df_residual, 1) if kind == "HC1" else 1.0
    return _from_meat(fit, kind, fit.df_residual, correction * meat)


def clustered(fit: Fit, groups: Integers) -> Covariance:
    """HC1 on clusters, with one degree of freedom fewer than clusters. `groups` holds two or more codes ≥ 0."""
    sizes = np.bincount(groups)
    count = int(np.count_nonzero(sizes))
    totals = np.empty((fit.p, len(sizes)))

    def add_up(column: int) -> None:
        totals[column] = np.bincount(groups, fit.q[:, column] * fit.residuals)

    list(in_order(add_up, range(fit.p)))
    correction = count / (count - 1) * (fit.n - 1) / max(fit.df_residual, 1)
    return _from_meat(fit, "cluster", count - 1, correction * (totals @ totals.T))


def _from_meat(fit: Fit, kind: str, df: int, meat: Floats) -> Covariance:
    variances, axes = np.linalg.eigh(meat)
    typical = float(fit.residuals @ fit.residuals) / fit.n
    floor = NEGLIGIBLE * float(np.sqrt(variances.max(initial=max(typical, fit.family.is_glm * 1e-8))))
    root = axes * np.sqrt(np.maximum(variances, 0))
    return Covariance(kind, df, root, fit.r_inverse, fit.q[fit.unit_leverage], floor)
