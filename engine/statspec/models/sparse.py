"""A wide design that is mostly zeros, as one with many levels is.

Its QR factorization takes n p² multiplications as a dense matrix, but only p³ by way of XᵀWX. That squares
the condition number, so a design that would lose digits by it is left to the dense method.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import splu

from statspec.arrays import Floats
from statspec.models.algebra import BLOCK_CELLS, RANK_TOLERANCE, is_most, other_directions, squared_lengths
from statspec.models.errors import Separated
from statspec.models.families import Family
from statspec.models.newton import SAFE_CHANGE, TOLERANCE, Likelihood, Solver
from statspec.parallel import in_order, spans
from statspec.structs import struct

MOST_INFLATION = 3e4  # of a coefficient's variance by the other columns; rounding errors grow as much
LEAST_SPREAD = 1e-8  # of a centred column, over its mean
MOST_STEPS = 20  # after these, a separated row's weight is near rounding error


@struct
class SparseDesign:
    """The design is `rows + means`. Beside an intercept, the columns that are mostly filled are centred."""

    rows: Any
    means: Floats

    @classmethod
    def of(cls, X: Floats, intercept: bool) -> Self:
        columns, rows = np.divmod(np.flatnonzero(X.T != 0), len(X))
        entries = sparse.csr_array((X[rows, columns], (rows, columns)), X.shape)
        centred = intercept & (np.bincount(columns, minlength=X.shape[1]) > len(X) / 2)
        centred[0] = False
        means = np.where(centred, entries.mean(axis=0), 0.0)
        constant = sparse.csr_array(X[:, :1])
        return cls(entries - constant @ sparse.csr_array(means[None]), means)

    def columns(self, which: list[int]) -> Floats:
        dense: Floats = self.rows[:, which].toarray(order="F") + self.means[which]
        return dense

    def factored(self, root_weights: Floats, X: Floats) -> "SparseQR | None":
        """None if the design is too near to singular. Otherwise q takes the memory of X, its dense form."""
        weighted = sparse.diags_array(root_weights) @ self.rows
        products = (weighted.T @ weighted).toarray(order="F")
        factor, failed = lapack.dpotrf(products)
        if failed:
            return None
        inverse = np.ascontiguousarray(lapack.dtrtri(factor)[0])
        if not np.max(squared_lengths(inverse) * products.diagonal()) < MOST_INFLATION:
            return None
        # Centring must not pass off the rounding of a constant column as its variation.
        if np.any(factor.diagonal() < LEAST_SPREAD * factor[0, 0] * np.abs(self.means)):
            return None
        q = X.T.reshape(X.shape)  # by rows, where X lay by columns

        def fill(rows: slice) -> None:
            q[rows] = weighted[rows] @ inverse

        list(in_order(fill, spans(len(q), 16 * BLOCK_CELLS // len(factor))))
        return SparseQR(self, weighted, inverse, factor, q)

    def maximum(
        self, family: Family, y: Floats, weights: Floats, offset: Floats
    ) -> tuple[Floats, Floats] | None:
        """A GLM's coefficients and linear predictor by Newton's method; None unless it plainly converges.

        Raises Separated if only rows at the ends of their range still move, and those outward.
        """
        X, change = self.rows, np.zeros(len(y))

        def solved(row_weights: Floats, pulls: Floats) -> Floats:
            step: Floats = splu((X.T @ sparse.diags_array(row_weights) @ X).tocsc()).solve(pulls @ X)
            return step

        try:
            coef = solved(weights, weights * (family.start(y) - offset))
            for _ in range(MOST_STEPS):
                mu = family.mean(eta := offset + X @ coef)
                step = solved(weights * family.observed_information(y, mu), weights * family.score(y, mu))
                before, change = change, X @ step
                coef += step * (SAFE_CHANGE / max(np.abs(change).max(), SAFE_CHANGE))
                if np.all(np.abs(change) <= TOLERANCE * (1 + np.abs(eta))):
                    return self._uncentred(coef), eta + change
        except RuntimeError:  # the matrix is singular
            return None
        outward = np.where(y == 0, change < -0.5, (y == family.distribution.largest) & (change > 0.5))
        now, earlier = (np.abs(each[~outward]).max(initial=0) for each in (change, before))
        # A row with an extreme predictor moves outward too, but then the others keep moving a little.
        if outward.any() and now < np.clip(earlier / 2, RANK_TOLERANCE, 1e-8):
            drifts = np.abs(self._uncentred(step)) * abs(X).max(axis=0).toarray() > 0.1
            columns = np.flatnonzero(drifts | (~outward @ abs(X) == 0))
            raise Separated(tuple(columns.tolist()), np.flatnonzero(outward))
        return None

    def _uncentred(self, coef: Floats) -> Floats:
        return np.concatenate([[coef[0] - self.means @ coef], coef[1:]])


@struct
class SparseQR:
    """A fit's q is `weighted @ inverse`."""

    design: SparseDesign
    weighted: Any
    inverse: Floats
    factor: Floats  # Cholesky's, of which `inverse` is the inverse
    q: Floats

    @cached_property
    def r(self) -> Floats:
        r = self.factor.copy()
        r[0] += r[0, 0] * self.design.means
        return r

    @cached_property
    def r_inverse(self) -> Floats:
        r_inverse = self.inverse.copy()
        r_inverse[0] -= self.design.means @ self.inverse
        return r_inverse

    def times(self, columns: Floats) -> Floats:
        """q @ columns"""
        product: Floats = self.weighted @ (self.inverse @ columns)
        return product

    def gram(self, scale: Floats) -> Floats:
        """AᵀA, where A is q with each row multiplied by its `scale`."""
        half = self.products(scale) @ self.inverse
        gram: Floats = blas.dtrmm(1.0, self.inverse.T, half.T, side=1, lower=1, trans_a=1)
        return gram

    def squared_gram(self, scale: Floats) -> float:
        """The sum of the squared entries of `gram`, which is the trace of its square."""
        similar = self.products(scale) @ self._unscaled_covariance
        return float(np.einsum("ij,ji->", similar, similar))

    def products(self, scale: Floats) -> Any:
        scaled = sparse.diags_array(scale) @ self.weighted
        return (scaled.T @ scaled).tocsr()

    @cached_property
    def _unscaled_covariance(self) -> Floats:
        return self.inverse @ self.inverse.T


@struct
class SparseLikelihood(Likelihood):
    qr: SparseQR

    def solver(self, eta: Floats, free: Floats | None) -> Solver:
        """With A the damped information's inverse, and T what is fixed: A s − A T (TᵀA T)⁻¹ TᵀA s."""
        if free is None or not is_most(free.shape[1], len(free)):
            return super().solver(eta, free)
        qr, fixed, mu = self.qr, other_directions(free), self.family.mean(eta)
        score = (self.weights * self.family.score(self.y, mu) / self.scale) @ qr.weighted @ qr.inverse
        score -= fixed @ (score @ fixed)
        curvature = self.weights * self.family.observed_information(self.y, mu) / self.scale**2
        sides = qr.factor.T @ np.column_stack([score, fixed])

        def solve(damping: float) -> tuple[Floats, float]:
            try:
                factors = splu(qr.products(np.sqrt(curvature + damping * np.linalg.norm(score))).tocsc())
            except RuntimeError:
                raise np.linalg.LinAlgError from None
            solved = qr.factor @ factors.solve(sides)
            step = solved[:, 0] - solved[:, 1:] @ np.linalg.solve(
                fixed.T @ solved[:, 1:], solved[:, 0] @ fixed
            )
            return step, float(score @ step)

        return solve
