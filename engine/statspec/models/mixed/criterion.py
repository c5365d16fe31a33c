"""Penalized least squares at a given θ, and the profiled deviance that follows (Bates et al., section 3)."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu, spsolve_triangular

from statspec.arrays import Floats
from statspec.models.mixed.errors import NoResidualVariance
from statspec.models.mixed.structure import Structure
from statspec.structs import struct


@struct
class Solution:
    """With D = [X y] and A = ΛᵀZᵀZΛ + I: `modes` is A⁻¹ΛᵀZᵀD, and DᵀV⁻¹D = `triangle`ᵀ `triangle`."""

    theta: Floats
    factor: sparse.csc_array  # Λ
    system: SuperLU  # A
    modes: Floats
    triangle: Floats
    df: int  # n − p under REML, and n under maximum likelihood

    @cached_property
    def root(self) -> Floats:
        """(XᵀV⁻¹X)⁻¹ = `root @ root.T`."""
        return np.asarray(np.linalg.inv(self.triangle[:-1, :-1]))

    @property
    def coef(self) -> Floats:
        return self.root @ self.triangle[:-1, -1]

    @property
    def variance(self) -> float:
        """σ²."""
        return float(self.triangle[-1, -1] ** 2 / self.df)

    @cached_property
    def effects(self) -> Floats:
        """The conditional modes Λu, one for each column of Z."""
        return np.asarray(self.factor @ (self.modes @ np.append(-self.coef, 1)))

    def decorrelated(self, Z: sparse.csr_array, columns: Floats) -> Floats:
        """W @ columns, where WᵀW = V⁻¹. With A = RᵀR, W = I − ZΛ(R + I)⁻¹R⁻ᵀΛᵀZᵀ (Andrews, 1968).

        For a random intercept, that takes a share of its group's mean from each row.
        """
        upper = self.system.U
        root = sparse.diags_array(upper.diagonal() ** -0.5) @ upper
        inner = spsolve_triangular(root.T.tocsr(), self.factor.T @ (Z.T @ columns))
        inner = spsolve_triangular((root + sparse.eye_array(Z.shape[1])).tocsr(), inner, lower=False)
        return np.asarray(columns - Z @ (self.factor @ inner))


class Criterion:
    """A function of θ that takes no pass over the rows.

    DᵀV⁻¹D is the least value of |D − ZΛU|² + |U|². Expanded about ZΛU = 0, it loses as many digits as the
    groups explain, so it is expanded about the groups' effects in a solution that is `near`.
    """

    def __init__(self, structure: Structure, data: Floats, reml: bool, near: Solution | None = None) -> None:
        self.structure, self.data, self.reml = structure, data, reml
        self.df = len(data) - reml * (data.shape[1] - 1)
        self._effects = near.factor @ near.modes if near else np.zeros((structure.size, data.shape[1]))
        left = data - structure.Z @ self._effects
        self._left_squares, self._left_totals = left.T @ left, structure.Z.T @ left
        self._totals = self._left_totals + structure.gram @ self._effects
        self._identity = sparse.eye_array(structure.size, format="csc")

    def near(self, theta: Floats) -> "Criterion":
        return Criterion(self.structure, self.data, self.reml, self.solve(theta))

    def solve(self, theta: Floats) -> Solution:
        gram, factor = self.structure.gram, self.structure.factor(theta)
        system = factorize(factor.T @ (gram @ factor) + self._identity)
        modes = system.solve(factor.T @ self._totals)
        gap = self._effects - factor @ modes
        cross = gap.T @ self._left_totals
        squares = self._left_squares + cross + cross.T + gap.T @ (gram @ gap) + modes.T @ modes
        try:
            triangle = np.linalg.cholesky(squares, upper=True)
        except np.linalg.LinAlgError:
            raise NoResidualVariance from None
        return Solution(theta, factor, system, modes, triangle, self.df)

    def __call__(self, theta: Floats) -> float:
        """log|A| + df (1 + log 2πσ²), and under REML, + log|XᵀV⁻¹X|."""
        solution = self.solve(theta)
        value = np.log(np.abs(solution.system.U.diagonal())).sum()
        value += self.reml * 2 * np.log(np.diag(solution.triangle)[:-1]).sum()
        return float(value + self.df * (1 + np.log(2 * np.pi * solution.variance)))


def factorize(matrix: sparse.csr_array | sparse.csc_array) -> SuperLU:
    """The matrix is positive definite and already in a good order, so it needs no pivoting."""
    return splu(matrix.tocsc(), "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
