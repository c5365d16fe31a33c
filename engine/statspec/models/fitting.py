"""From a design matrix to a Fit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from statspec import frequencies
from statspec.arrays import Floats
from statspec.models.algebra import column_lengths, dependent_columns, orthogonalize
from statspec.models.errors import Aliased
from statspec.models.families import Family
from statspec.models.fit import Fit, or_constant
from statspec.models.newton import Likelihood
from statspec.models.separation import refuse_separation

if TYPE_CHECKING:
    from statspec.models.sparse import SparseDesign, SparseQR

ROUNDING = 4e-15  # of numbers written with 15 digits, and of the arithmetic on them
ITERATED_ROUNDING = 1e-11
REFINED_CELLS = 100_000  # a design this small is cheap to keep in extended precision
SPARSE_COLUMNS, SPARSE_SHARE = 200, 0.05  # a design this wide, with so few cells filled, is sparse


class _Maximum(NamedTuple):
    coef: Floats
    eta: Floats
    q: Floats
    r: Floats
    sparse: "SparseQR | None"


def fit_model(
    X: Floats,
    y: Floats,
    family: Family,
    *,
    intercept: bool,
    weights: Floats | None = None,
    offset: Floats | None = None,
    frequency: Floats | None = None,
) -> Fit:
    """Fit by maximum likelihood, turning X into the fit's q. Weights and frequencies must be positive.

    Raises Aliased, Separated or NotConverged.
    """
    q, prior = np.require(X, float, ["F", "W"]), frequencies.times(weights, frequency)
    root_weights = None if prior is None else np.sqrt(prior)
    scale, shift = or_constant(root_weights, 1.0, len(y)), or_constant(offset, 0.0, len(y))
    is_refined = family.is_linear and q.size <= REFINED_CELLS
    mostly_zeros = None if is_refined else _if_sparse(q, intercept)
    if not family.is_linear:
        model = Likelihood(family, y, or_constant(prior, 1.0, len(y)), shift, q, scale)
        found = mostly_zeros and _sparse_maximum(model, mostly_zeros)
        coef, eta, q, r, sparse = found or _dense_maximum(model, root_weights, intercept)
        mu, deviance = family.mean(eta), model.deviance(eta)
        root_weights, residuals = model.root_weights(mu), model.residuals(mu)
        if len(y) == len(r) or np.all(np.abs(y - mu) <= ITERATED_ROUNDING * y):
            residuals[:], deviance = 0, 0.0
    else:
        design = np.multiply(scale[:, None], q, dtype=np.longdouble) if is_refined else None
        sparse = mostly_zeros.factored(scale, q) if mostly_zeros else None
        q, r = (sparse.q, sparse.r) if sparse else (q, factor(q, root_weights, intercept))
        effects, residuals = project(q, target := scale * (y - shift))
        coef = sparse.r_inverse @ effects if sparse else _solve(r, effects)
        if design is not None:
            coef, residuals = _refined(q, r, design, target, coef, residuals)
        # Rounding scales with the numbers that were added up, however much of them cancels.
        added_up = np.linalg.norm(scale * y) + np.abs(coef) @ column_lengths(r)
        if np.linalg.norm(residuals) <= ROUNDING * added_up:
            residuals[:] = 0
        eta = mu = y - residuals / scale
        deviance = float(residuals @ residuals)
    return Fit(
        family,
        intercept,
        y,
        weights,
        offset,
        coef,
        q,
        r,
        root_weights,
        eta,
        mu,
        residuals,
        deviance,
        frequency,
        factored=sparse,
    )


def submodel(fit: Fit, columns: Sequence[int], family: Family | None = None) -> Fit:
    """The fit on some of the design's columns, in ascending order. They are rebuilt from the fit."""
    used = max(columns, default=0) + 1  # since r is triangular
    if fit.sparse:
        X = fit.sparse.design.columns(list(columns))
    else:
        X = (fit.r[:used, columns].T @ fit.q[:, :used].T / fit.row_scale).T
    intercept = fit.intercept and 0 in columns
    return fit_model(
        X,
        fit.y,
        family or fit.family,
        intercept=intercept,
        weights=fit.weights,
        offset=fit.offset,
        frequency=fit.frequency,
    )


def project(q: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The coordinates of `values` in q, and what is left. A second pass removes the first one's rounding."""
    first = values @ q
    left = values - q @ first
    second = left @ q
    return first + second, left - q @ second


def factor(X: Floats, root_weights: Floats | None, intercept: bool) -> Floats:
    """Overwrite X with q and return r. Centring first spares the digits that a large mean would take."""
    means = X[:, 1:].mean(axis=0) if intercept else np.zeros(0)
    if intercept:
        X[:, 1:] -= means
    if root_weights is not None:
        X *= root_weights[:, None]
    # A count table may have fewer rows than columns, which are then aliased.
    r = orthogonalize(X) if len(X) >= X.shape[1] else np.pad(X, ((0, X.shape[1] - len(X)), (0, 0)))
    if intercept:
        r[:, 1:] += np.outer(r[:, 0], means)
    if columns := dependent_columns(r, column_lengths(r)):
        raise Aliased(columns)
    return r


def _if_sparse(X: Floats, intercept: bool) -> "SparseDesign | None":
    if X.shape[1] < SPARSE_COLUMNS or np.count_nonzero(X != 0) > SPARSE_SHARE * X.size:
        return None
    from statspec.models.sparse import SparseDesign

    return SparseDesign.of(X, intercept)


def _dense_maximum(model: Likelihood, root_weights: Floats | None, intercept: bool) -> _Maximum:
    """The model's q is the design until this factors it."""
    q, scale = model.q, model.scale
    r = factor(q, root_weights, intercept)
    start = model.at((scale * (model.family.start(model.y) - model.offset)) @ q)
    for iterate in model.iterates(start):
        refuse_separation(model, r, iterate, intercept)
    q *= (model.root_weights(model.family.mean(iterate.eta)) / scale)[:, None]
    return _Maximum(_solve(r, iterate.position), iterate.eta, q, orthogonalize(q) @ r, None)


def _sparse_maximum(model: Likelihood, design: "SparseDesign") -> _Maximum | None:
    if not (found := design.maximum(model.family, model.y, model.weights, model.offset)):
        return None
    coef, eta = found
    sparse = design.factored(model.root_weights(model.family.mean(eta)), model.q)
    return _Maximum(coef, eta, sparse.q, sparse.r, sparse) if sparse else None


def _refined(
    q: Floats, r: Floats, design: NDArray[np.longdouble], target: Floats, coef: Floats, residuals: Floats
) -> tuple[Floats, Floats]:
    """One step of Björck's refinement wins back digits lost to conditioning."""
    unexplained = (target - design @ coef - residuals).astype(float)
    correction = unexplained @ q + (residuals @ design).astype(float) @ np.linalg.inv(r)
    return coef + _solve(r, correction), residuals + unexplained - q @ correction


def _solve(r: Floats, position: Floats) -> Floats:
    return np.linalg.solve(r, position).astype(float, copy=False)
