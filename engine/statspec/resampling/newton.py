"""Newton's method for a GLM on a block of case resamples, from the estimate on the whole sample."""

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit
from statspec.resampling.batched import solve_each, weighted_grams
from statspec.resampling.streams import Counts

_MOST_STEPS = 50
_SETTLED = 1e-5  # the last change of any linear predictor, which leaves an error near its square
_SAFE = 1.0  # in these families, a step that changes none by more than this cannot raise the deviance


def newton_moves(fit: Fit, counts: Counts) -> Floats:
    """Each resample's estimate less the fit's, in the q basis; NaN if singular, separated or unconverged.

    Under separation the steps never shrink, and the information fades until it is singular.
    """
    moves = np.zeros((len(counts), fit.p))
    active, weights = np.arange(len(counts)), counts.astype(float)
    eta = fit.linear_predictor[None]
    for _ in range(_MOST_STEPS):
        residuals, curvature = derivatives(fit, eta)
        scores = fit.q.T @ (weights * residuals).T
        steps = solve_each(weighted_grams([fit.q], weights * curvature), scores[None])[0].T
        change = steps @ fit.q.T
        change /= fit.row_scale
        reach = np.maximum(change.max(axis=1), -change.min(axis=1))
        shares = _harmless_shares(fit, weights, np.broadcast_to(eta, change.shape), change, reach)
        moves[active] += shares[:, None] * steps
        change[shares < 1] *= shares[shares < 1, None]
        eta = np.add(change, eta, out=change)
        going = reach > _SETTLED
        if not going.any():
            return moves
        if not going.all():
            active, weights, eta = active[going], weights[going], eta[going]
    moves[active] = np.nan
    return moves


def derivatives(fit: Fit, eta: Floats) -> tuple[Floats, Floats]:
    """What multiplies a row of q in the score, and its outer product in the information."""
    mu = fit.family.inverse_link(eta)
    scale = fit.prior_weights / fit.row_scale
    return (fit.y - mu) * scale, fit.family.variance(mu) * (scale / fit.row_scale)


def _harmless_shares(fit: Fit, weights: Floats, eta: Floats, change: Floats, reach: Floats) -> Floats:
    """Halve each long step until it lowers the deviance."""
    shares, risky = np.ones(len(reach)), np.flatnonzero(reach > _SAFE)
    while risky.size:
        before = fit.family.unit_deviance(fit.y, eta[risky])
        after = fit.family.unit_deviance(fit.y, eta[risky] + shares[risky, None] * change[risky])
        risky = risky[(weights[risky] * (after - before)) @ fit.prior_weights > 0]
        shares[risky] /= 2
        risky = risky[shares[risky] * reach[risky] > _SAFE]
    return shares
