"""Covariances that take the errors' variance from the residuals, row by row or cluster by cluster."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import column_lengths, gram, is_most, other_directions
from statspec.models.covariances.covariance import NEGLIGIBLE, Covariance, is_far_from_singular, square_root
from statspec.models.fit import Fit
from statspec.parallel import in_order

LEVERAGE_POWERS = {"HC0": 0.0, "HC1": 0.0, "HC2": 0.5, "HC3": 1.0}


class Robust(Covariance):
    fit: Fit

    @abstractmethod
    def meat(self, columns: Floats) -> Floats:
        """The covariance of `columns.T @ errors`."""

    @cached_property
    def root(self) -> Floats:
        return square_root(self.meat(self.fit.q))

    @cached_property
    def _floor(self) -> float:
        return NEGLIGIBLE * float(column_lengths(self.root).max(initial=self.fit.typical_residual))

    def _estimable(self, directions: Floats) -> Flags:
        """No residual shows the variance of a row of leverage 1, so such rows are left out."""
        estimable: Flags = (
            np.linalg.norm(directions @ self.fit.q[self.fit.unit_leverage].T, axis=1) < NEGLIGIBLE
        )
        return estimable


class Sandwich(Robust):
    """HC0 to HC3, with t(n − p) for a GLM too."""

    def __init__(self, fit: Fit, name: str) -> None:
        super().__init__(fit)
        self.name, self.df = name, fit.df_residual

    def meat(self, columns: Floats) -> Floats:
        return gram(columns, self._errors)

    @cached_property
    def root(self) -> Floats:
        return super().root if self._triangle is None else self._triangle

    def squared_distance(self, directions: Floats, distance: Floats) -> float:
        """Along most directions, it is the least that moving along the others leaves of the whole form."""
        if self._triangle is None or not is_most(len(distance), self.fit.p) or self.fit.unit_leverage.any():
            return super().squared_distance(directions, distance)
        from scipy.linalg import solve_triangular

        moves = np.column_stack([other_directions(directions), directions @ distance])
        whitened = solve_triangular(self._triangle, moves, lower=True, check_finite=False)
        return float(np.linalg.qr(whitened).R[-1, -1] ** 2)

    @cached_property
    def _errors(self) -> Floats:
        """Each row's estimated standard deviation, but for its sign."""
        fit = self.fit
        divisors = np.where(fit.unit_leverage, np.inf, (1 - fit.leverage) ** LEVERAGE_POWERS[self.name])
        factor = fit.n / max(fit.df_residual, 1) if self.name == "HC1" else 1
        return np.asarray(fit.single_residuals / divisors * factor**0.5)

    @cached_property
    def _triangle(self) -> Floats | None:
        """A quick root for a sparse design, unless its rounding could pass for a variance.

        No estimable contrast depends on a row of leverage 1, so any variance will do for one.
        """
        fit = self.fit
        if not fit.sparse:
            return None
        variances = fit.sparse.gram(np.where(fit.unit_leverage, fit.typical_residual, self._errors))
        is_sound = is_far_from_singular(variances, NEGLIGIBLE * fit.typical_residual)
        return np.linalg.cholesky(variances).astype(float, copy=False) if is_sound else None

    def of(self, other: Fit) -> "Sandwich":
        return Sandwich(other, self.name)


class Clustered(Robust):
    """HC1 on clusters, with t(G − 1). `groups` holds two or more codes, none negative."""

    name = "cluster"

    def __init__(self, fit: Fit, groups: Integers) -> None:
        super().__init__(fit)
        self.groups, self.count = groups, int(np.count_nonzero(np.bincount(groups)))
        self.df = self.count - 1

    def meat(self, columns: Floats) -> Floats:
        fit = self.fit
        sums = in_order(
            lambda j: np.bincount(self.groups, columns[:, j] * fit.residuals), range(columns.shape[1])
        )
        totals = np.array(list(sums))
        factor = self.count / (self.count - 1) * (fit.n - 1) / max(fit.df_within(self.groups), 1)
        meat: Floats = totals @ totals.T * factor
        return meat

    def of(self, other: Fit) -> "Clustered":
        return Clustered(other, self.groups)
