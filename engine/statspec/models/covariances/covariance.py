"""What every covariance offers. A contrast is a row of weights on the coefficients."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from statspec.arrays import Flags, Floats
from statspec.models.algebra import (
    MANY_DIRECTIONS,
    column_lengths,
    is_most,
    picked,
    squared_lengths,
    weighted_rows,
)
from statspec.models.fitted import Fitted
from statspec.models.restriction import Restriction

NEGLIGIBLE = 1e-7  # of a standard deviation, so near rounding error in a variance
_WELL_CONDITIONED = 1e-8  # the least eigenvalue over the greatest, above which solving keeps 8 digits


class ContrastErrors(ABC):
    """Enough for a t test and an interval of any one contrast."""

    name: str

    def __init__(self, fit: Fitted) -> None:
        self.fit = fit

    @abstractmethod
    def errors_and_degrees(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """Each contrast's standard error and its degrees of freedom, which are infinite for a z test.

        The error is NaN for a contrast that is not estimable, or whose variance is zero within rounding.
        """

    def std_errors(self, contrasts: Floats) -> Floats:
        return self.errors_and_degrees(contrasts)[0]

    def affords(self, contrasts: int) -> bool:
        """Whether it is quick for this many contrasts."""
        return True

    def _directions(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """The contrasts in the q basis, as unit rows and their lengths."""
        vectors = weighted_rows(contrasts, self.fit.r_inverse)
        lengths = column_lengths(vectors.T)
        return vectors / np.where(lengths > 0, lengths, 1.0)[:, None], lengths


class Covariance(ContrastErrors):
    """A whole matrix, which also gives joint tests."""

    df: float  # of every test, unless a subclass gives each its own

    @property
    @abstractmethod
    def root(self) -> Floats:
        """In the fit's q basis the covariance is `root @ root.T`."""

    @abstractmethod
    def of(self, other: Any) -> "Covariance":
        """The same kind of covariance for another fit of this kind, to the same rows."""

    def errors_and_degrees(self, contrasts: Floats) -> tuple[Floats, Floats]:
        which = picked(contrasts) if is_most(len(contrasts), self.fit.p) else None
        errors = self._errors_along(contrasts) if which is None else self._coefficient_errors[which]
        return errors, np.full(len(contrasts), self.df)

    @cached_property
    def _coefficient_errors(self) -> Floats:
        return self._errors_along(np.eye(self.fit.p))

    def _errors_along(self, contrasts: Floats) -> Floats:
        directions, lengths = self._directions(contrasts)
        spread = self._spread(directions)
        known = self._estimable(directions) & ((spread > self._floor) | (lengths == 0))
        return np.where(known, spread * lengths, np.nan)

    def joint_degrees(self, restriction: Restriction) -> float:
        """Of the denominator of its F."""
        return self.df

    def estimable(self, contrasts: Floats) -> bool:
        return bool(self._estimable(self._directions(np.atleast_2d(contrasts))[0]).all())

    def squared_distance(self, directions: Floats, distance: Floats) -> float:
        """Wald's quadratic form along orthonormal columns in the q basis; NaN if it is singular there."""
        if not self._estimable(directions.T).all():
            return np.nan
        root = directions.T @ self.root
        if len(root) > MANY_DIRECTIONS and is_far_from_singular(variances := root @ root.T, self._floor):
            return float(distance @ np.linalg.solve(variances, distance))
        axes, spread, _ = np.linalg.svd(root, full_matrices=False)
        if not np.all(spread > self._floor):
            return np.nan
        return float(np.sum((distance @ axes / spread) ** 2))

    def _spread(self, directions: Floats) -> Floats:
        """The standard deviation along each unit row."""
        return np.sqrt(squared_lengths(directions @ self.root))

    @cached_property
    def _floor(self) -> float:
        """A standard deviation in the q basis that is zero within rounding."""
        return 0.0

    def _estimable(self, directions: Floats) -> Flags:
        return np.ones(len(directions), bool)


def square_root(covariance: Floats) -> Floats:
    variances, axes = np.linalg.eigh(covariance)
    root: Floats = axes * np.sqrt(np.maximum(variances, 0))
    return root


def is_far_from_singular(variances: Floats, floor: float) -> bool:
    """V − cI has a Cholesky factor only if every eigenvalue of V is above c. `floor` is the least spread."""
    least = max(floor**2, _WELL_CONDITIONED * min(np.trace(variances), np.linalg.norm(variances, 1)))
    lowered = variances.copy()
    lowered[np.diag_indices_from(lowered)] -= least
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(least))
