"""Refits under a linear restriction, from the fit's own q and r."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from functools import singledispatch
from typing import Any, Self

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import complement, is_most, other_directions, picked, weighted_rows
from statspec.models.errors import NotConverged
from statspec.models.fit import Fit
from statspec.models.fitted import Fitted
from statspec.models.newton import Likelihood
from statspec.structs import struct


@struct
class Restriction:
    """The hypothesis `matrix @ coefficients = value`. The rows must be linearly independent."""

    matrix: Floats
    value: Floats
    # The latest fit and its `restricted_directions`, which each test of one hypothesis asks for.
    latest: list[tuple[Fitted, Floats, Floats]] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def on(cls, indices: Iterable[int], p: int, value: float = 0.0) -> Self:
        """Each of these coefficients, among p, equals `value`."""
        columns = np.fromiter(indices, np.intp)
        return cls((columns[:, None] == np.arange(p)).astype(float), np.full(len(columns), float(value)))

    @classmethod
    def spanning(cls, contrasts: Sequence[Floats]) -> Self:
        """All these contrasts, of which some may follow from the others, are 0."""
        kept: list[Floats] = []
        for contrast in contrasts:
            if np.linalg.matrix_rank(np.array([*kept, contrast])) > len(kept):
                kept.append(contrast)
        return cls(np.array(kept), np.zeros(len(kept)))

    @property
    def key(self) -> tuple[bytes, bytes]:
        """For keeping a test that several steps ask for."""
        return self.matrix.tobytes(), self.value.tobytes()

    @property
    def df(self) -> int:
        return len(self.value)


@struct
class RestrictedFit:
    """The fields mean what they do in Fit, at the restricted estimate.

    `tested` (p × k) and `free` (p × (p − k)) are orthonormal directions in the full fit's q basis:
    `fit.q @ free / fit.row_scale[:, None]` spans the restricted model's design.
    """

    coef: Floats
    tested: Floats
    free: Floats
    root_weights: Floats | None
    linear_predictor: Floats
    fitted: Floats
    residuals: Floats
    deviance: float


def restricted_directions(fit: Fitted, restriction: Restriction) -> tuple[Floats, Floats]:
    """Orthonormal directions that the restriction fixes in the q basis, and how far off the estimate is."""
    for known, tested, distance in restriction.latest[:]:
        if known is fit:
            return tested, distance
    gap = restriction.matrix @ fit.coef - restriction.value
    if is_most(restriction.df, fit.p) and (columns := picked(restriction.matrix)) is not None:
        tested = complement(np.delete(fit.r, columns, axis=1))
        distance = (fit.r @ (gap @ restriction.matrix)) @ tested
    else:
        tested, triangle = np.linalg.qr(weighted_rows(restriction.matrix, fit.r_inverse).T)
        # Reversed, the lower triangle is an upper one, which `solve` back-substitutes without pivoting.
        distance = np.linalg.solve(triangle.T[::-1, ::-1], gap[::-1])[::-1].astype(float)
    restriction.latest[:] = [(fit, tested, distance)]
    return tested, distance


def likelihood_around(fit: Fit) -> Likelihood:
    """The fit's likelihood as a function of a displacement from its estimate, in the q basis."""
    parts = fit.family, fit.y, fit.prior_weights, fit.linear_predictor, fit.q, fit.row_scale
    if not fit.sparse:
        return Likelihood(*parts)
    from statspec.models.sparse import SparseLikelihood

    return SparseLikelihood(*parts, fit.sparse)


def restricted(fit: Fit, restriction: Restriction) -> RestrictedFit:
    """The best fit that obeys the restriction. For a GLM it can raise NotConverged."""
    tested, distance = restricted_directions(fit, restriction)
    free = other_directions(tested)
    move = tested @ -distance
    if not fit.family.is_linear:
        model = likelihood_around(fit)
        # The quadratic approximation is usually close; where it is wild, coefficients near zero are safer.
        least = np.linalg.lstsq(restriction.matrix, restriction.value)[0] if restriction.value.any() else 0
        plain = fit.r @ (least - fit.coef)
        starts = model.at(move), model.at(move + free @ (plain @ free))
        best = model.maximum(min(starts, key=lambda start: start.deviance), free)
        move, eta, deviance = best.position, best.eta, best.deviance
        mu = fit.family.mean(eta)
        root_weights, residuals = model.root_weights(mu), model.residuals(mu)
        return RestrictedFit(
            fit.coef + fit.r_inverse @ move, tested, free, root_weights, eta, mu, residuals, deviance
        )
    residuals = fit.residuals - fit.q @ move
    mu = fit.y - residuals / fit.row_scale
    deviance = fit.deviance + float(distance @ distance)
    return RestrictedFit(
        fit.coef + fit.r_inverse @ move, tested, free, fit.root_weights, mu, mu, residuals, deviance
    )


@singledispatch
def deviance_increase(fit: Any, restriction: Restriction) -> float:
    """What the restriction costs. For least squares this takes no pass over the rows.

    NaN if the restricted model does not converge. A fit that is no QR `Fit` registers its own.
    """
    if fit.family.is_linear:
        _, distance = restricted_directions(fit, restriction)
        return float(distance @ distance)
    try:
        return max(restricted(fit, restriction).deviance - float(fit.deviance), 0.0)
    except NotConverged:
        return np.nan
