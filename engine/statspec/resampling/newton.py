"""Newton's method for a GLM on a block of case resamples, from the estimate on the whole sample.

A move is an estimate less that one, in the q basis.
"""

import numpy as np

from statspec.arrays import Counts, Floats
from statspec.models import Fit
from statspec.models.batched import solve_each, tiles, weighted_grams
from statspec.models.newton import SAFE_CHANGE

_MOST_STEPS = 50
_SETTLED = 1e-4  # the last change of any linear predictor, which leaves an error near its square


def newton_moves(fit: Fit, counts: Counts) -> Floats:
    """Each resample's move; NaN if it is singular, separated or unconverged.

    Under separation the steps never shrink, and the information fades until it is singular.
    """
    moves, active = np.zeros((len(counts), fit.p)), np.arange(len(counts))
    at = moves[:1]  # all start from one place
    for _ in range(_MOST_STEPS):
        scores, information = derivatives(fit, counts, at)
        steps = solve_each(information, scores[None])[0].T
        reach = np.max([np.abs(_change(fit, steps, rows)).max(axis=1) for rows in tiles(counts)], axis=0)
        moves[active] += _harmless(fit, counts, moves[active], steps, reach)
        going = reach > _SETTLED
        active, counts = active[going], counts[going]
        if not active.size:
            break
        at = moves[active]
    moves[active] = np.nan
    return moves


def derivatives(fit: Fit, counts: Counts, moves: Floats) -> tuple[Floats, Floats]:
    """Each resample's score (p × reps) and information (p × p × reps) after its move."""
    scores, information = np.zeros((fit.p, len(counts))), np.zeros((fit.p, fit.p, len(counts)))
    for rows in tiles(counts):
        mu, design = means(fit, moves, rows), fit.unweighted_q(rows)
        weights = counts[:, rows] * fit.prior_weights[rows]
        scores += design.T @ (weights * fit.family.score(fit.y[rows], mu)).T
        weights *= fit.family.observed_information(fit.y[rows], mu)
        information += weighted_grams([design], weights)
    return scores, information


def means(fit: Fit, moves: Floats, rows: slice = slice(None)) -> Floats:
    return fit.family.mean(_predictor(fit, moves, rows))


def _harmless(fit: Fit, counts: Counts, moves: Floats, steps: Floats, reach: Floats) -> Floats:
    """The steps, each long one halved until it lowers the deviance."""
    shares, risky = np.ones(len(steps)), np.flatnonzero(reach > SAFE_CHANGE)
    while risky.size:
        before, after = moves[risky], moves[risky] + shares[risky, None] * steps[risky]
        risky = risky[_deviances(fit, counts[risky], after) > _deviances(fit, counts[risky], before)]
        shares[risky] /= 2
        risky = risky[shares[risky] * reach[risky] > SAFE_CHANGE]
    return shares[:, None] * steps


def _deviances(fit: Fit, counts: Counts, moves: Floats) -> Floats:
    deviances = np.zeros(len(counts))
    for rows in tiles(counts):
        parts = fit.family.unit_deviance(fit.y[rows], _predictor(fit, moves, rows))
        deviances += (counts[:, rows] * parts) @ fit.prior_weights[rows]
    return deviances


def _predictor(fit: Fit, moves: Floats, rows: slice) -> Floats:
    return _change(fit, moves, rows) + fit.linear_predictor[rows]


def _change(fit: Fit, moves: Floats, rows: slice) -> Floats:
    return moves @ fit.unweighted_q(rows).T
