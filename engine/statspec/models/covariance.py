"""Covariances of the estimates: classical, heteroscedasticity-consistent and clustered."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import column_lengths, gram
from statspec.models.fit import Fit
from statspec.parallel import in_order

NEGLIGIBLE = 1e-7  # of a standard deviation, so near rounding error in a variance
LEVERAGE_POWERS = {"HC0": 0.0, "HC1": 0.0, "HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance of a fit's estimates. A contrast is a row of weights on the coefficients."""

    fit: Fit
    kind: str  # classical, HC0 to HC3, or cluster
    df: float  # infinite for z tests
    groups: Integers | None = None

    @property
    def robust(self) -> bool:
        return self.kind != "classical"

    @cached_property
    def root(self) -> Floats:
        """In the fit's q basis the covariance is `root @ root.T`."""
        if not self.robust:
            return np.diag(np.full(self.fit.p, np.sqrt(np.nan_to_num(self.fit.dispersion))))
        variances, axes = np.linalg.eigh(self.meat(self.fit.q))
        root: Floats = axes * np.sqrt(np.maximum(variances, 0))
        return root

    def meat(self, columns: Floats) -> Floats:
        """The robust covariance of `columns.T @ errors`."""
        fit, groups = self.fit, self.groups
        spare = max(fit.df_residual, 1)
        if groups is None:
            room = np.where(fit.unit_leverage, np.inf, (1 - fit.leverage) ** LEVERAGE_POWERS[self.kind])
            return gram(columns, fit.residuals / room) * (fit.n / spare if self.kind == "HC1" else 1)
        sums = in_order(lambda j: np.bincount(groups, columns[:, j] * fit.residuals), range(columns.shape[1]))
        totals = np.array(list(sums))
        meat: Floats = totals @ totals.T * ((self.df + 1) / self.df * (fit.n - 1) / spare)
        return meat

    def of(self, other: Fit) -> "Covariance":
        """The same kind of covariance for another fit to the same rows."""
        if self.groups is not None:
            return clustered(other, self.groups)
        return sandwich(other, self.kind) if self.robust else classical(other)

    def estimable(self, contrasts: Floats) -> bool:
        """Whether every contrast can be estimated without the rows that were left out."""
        return bool(self._seen(self._directions(np.atleast_2d(contrasts))[0]).all())

    def std_errors(self, contrasts: Floats) -> Floats:
        """NaN for a contrast that is not estimable, or whose variance is zero within rounding."""
        directions, lengths = self._directions(contrasts)
        spread = np.linalg.norm(directions @ self.root, axis=1)
        known = self._seen(directions) & ((spread > self._floor) | (lengths == 0))
        return np.where(known, spread * lengths, np.nan)

    def squared_distance(self, directions: Floats, distance: Floats) -> float:
        """Wald's quadratic form along orthonormal columns in the q basis; NaN if it is singular there."""
        axes, spread, _ = np.linalg.svd(directions.T @ self.root, full_matrices=False)
        if not (self._seen(directions.T).all() and np.all(spread > self._floor)):
            return np.nan
        return float(np.sum((distance @ axes / spread) ** 2))

    @cached_property
    def _floor(self) -> float:
        """A standard deviation in the q basis that is zero within rounding."""
        fit = self.fit
        # A GLM that fits exactly keeps its residuals of rounding error, which must not set the scale.
        typical = max(np.linalg.norm(fit.residuals) / np.sqrt(fit.n), 1e-3 * fit.family.is_glm)
        return NEGLIGIBLE * float(column_lengths(self.root).max(initial=typical)) if self.robust else 0.0

    def _directions(self, contrasts: Floats) -> tuple[Floats, Floats]:
        vectors = contrasts @ self.fit.r_inverse
        lengths = column_lengths(vectors.T)
        return vectors / np.where(lengths > 0, lengths, 1.0)[:, None], lengths

    def _seen(self, directions: Floats) -> Flags:
        """No residual shows the variance of a row of leverage 1, so robust errors leave such rows out."""
        left_out = self.fit.q[self.fit.unit_leverage] if self.robust else self.fit.q[:0]
        seen: Flags = np.linalg.norm(directions @ left_out.T, axis=1) < NEGLIGIBLE
        return seen


def classical(fit: Fit) -> Covariance:
    return Covariance(fit, "classical", np.inf if fit.family.is_glm else fit.df_residual)


def sandwich(fit: Fit, kind: str) -> Covariance:
    """HC0 to HC3, with t(n − p) for a GLM too."""
    return Covariance(fit, kind, fit.df_residual)


def clustered(fit: Fit, groups: Integers) -> Covariance:
    """HC1 on clusters, with one degree of freedom fewer. `groups` holds two or more codes, none negative."""
    return Covariance(fit, "cluster", int(np.count_nonzero(np.bincount(groups))) - 1, groups)
