"""A logistic model whose likelihood has no maximum: where that likelihood tends, and Firth's fit."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import orthogonalize, squared_lengths
from statspec.models.covariances.covariance import NEGLIGIBLE
from statspec.models.errors import NotConverged, Separated
from statspec.models.families import Family
from statspec.models.firth import PenalizedLikelihood
from statspec.models.fit import Fit, or_constant
from statspec.models.fitting import factor, fit_model
from statspec.models.newton import Likelihood
from statspec.structs import struct


@struct
class Limit:
    """As the likelihood rises, some rows come to be fitted exactly and the rest settle at their own fit.

    That fit has a coefficient for each direction that the rest determine (Albert and Anderson, 1984).
    """

    exact: Integers
    rest: Fit | None  # unless every row is fitted exactly
    r_inverse: Floats  # of the design with its prior weights
    directions: Floats  # in that design's q basis, as orthonormal columns

    def among_rest(self, contrasts: Floats) -> tuple[Floats, Flags]:
        """The contrasts in the coefficients of `rest`, and which of them have a finite limit."""
        whole = contrasts @ self.r_inverse
        inside = whole @ self.directions
        outside = whole - inside @ self.directions.T
        return inside, squared_lengths(outside) < NEGLIGIBLE**2 * squared_lengths(whole)


@struct
class SeparatedFit(Fit):
    """The estimates are Firth's. The deviance is that of the limit, so likelihood ratios and AIC are R's."""

    limit: Limit
    columns: tuple[int, ...]  # that separate


def fit_separated(
    X: Floats,
    y: Floats,
    family: Family,
    found: Separated,
    *,
    intercept: bool,
    weights: Floats | None,
    offset: Floats | None,
    frequency: Floats | None,
) -> SeparatedFit:
    """Takes what `fit_model` took, and what it raised. Raises NotConverged."""
    prior, shift = (
        or_constant(frequencies.times(weights, frequency), 1.0, len(y)),
        or_constant(offset, 0.0, len(y)),
    )
    q, scale = np.require(X, float, ["F", "W"]), np.sqrt(prior)
    r = factor(q, scale, intercept)
    model = Likelihood(family, y, prior, shift, q, scale)
    limit, columns = _limit(model, r, found, weights, frequency)
    position = PenalizedLikelihood(model).best
    if np.isnan(position).any():
        raise NotConverged
    eta = model.at(position).eta
    mu = family.mean(eta)
    root_weights, residuals = model.root_weights(mu), model.residuals(mu)
    q *= (root_weights / scale)[:, None]
    return SeparatedFit(
        family=family,
        intercept=intercept,
        y=y,
        weights=weights,
        offset=offset,
        coef=limit.r_inverse @ position,
        q=q,
        r=orthogonalize(q) @ r,
        root_weights=root_weights,
        linear_predictor=eta,
        fitted=mu,
        residuals=residuals,
        deviance=limit.rest.deviance if limit.rest else 0.0,
        frequency=frequency,
        limit=limit,
        columns=columns,
    )


def _limit(
    model: Likelihood, r: Floats, found: Separated, weights: Floats | None, frequency: Floats | None
) -> tuple[Limit, tuple[int, ...]]:
    """The rows that remain may be separated in their turn."""
    rows, rest, directions = np.arange(len(model.y)), None, np.zeros((len(r), 0))
    columns = found.columns
    while rest is None and len(rows := np.delete(rows, found.rows)):
        _, sizes, axes = np.linalg.svd(np.linalg.qr(model.q[rows], mode="r"), full_matrices=False)
        spanned = axes[sizes > 1e-10].T
        try:
            rest = fit_model(
                model.q[rows] @ spanned / model.scale[rows, None],
                model.y[rows],
                model.family,
                intercept=False,
                weights=None if weights is None else weights[rows],
                offset=model.offset[rows],
                frequency=frequencies.among(frequency, rows),
            )
            directions = spanned
        except Separated as further:
            found = further
    exact = np.delete(np.arange(len(model.y)), rows)
    return Limit(exact, rest, np.linalg.inv(r).astype(float), directions), columns
