"""Least squares on a block of case resamples. With counts W, a move in the q basis solves QᵀWQ m = QᵀWe."""

import numpy as np

from statspec.arrays import Counts, Floats
from statspec.models import Fit
from statspec.models.batched import WIDE, separate_grams, solve_each, tiles, weighted_grams

_HIGH_LEVERAGE = 0.45  # as in a level of two rows; many resamples are then singular, and would be done twice
_LEAST_EIGENVALUE = 1e-4  # far above single precision's error in QᵀWQ, which is near the identity
_MOST_STEPS = 6
_SETTLED = 1e-9  # the last step as a share of the move; each step gains three or four digits


def least_squares_moves(fit: Fit, counts: Counts) -> Floats:
    """Each resample's move; NaN if it is singular."""
    refine = fit.p > WIDE and fit.leverage.max() < _HIGH_LEVERAGE
    moves = _refined(fit, counts) if refine else np.full((len(counts), fit.p), np.nan)
    if (left := np.isnan(moves[:, 0])).any():
        grams = weighted_grams([fit.q, fit.residuals[:, None]], counts if left.all() else counts[left])
        moves[left] = solve_each(grams[:-1, :-1], grams[-1:, :-1])[0].T
    return moves


def _refined(fit: Fit, counts: Counts) -> Floats:
    """The moves of the resamples that are far from singular, and NaN for the others.

    QᵀWQ is most of the work, and takes half as long in single precision. Iterative refinement against the
    data restores the digits (Higham, Accuracy and Stability of Numerical Algorithms, chapter 12).
    """
    from scipy.linalg.lapack import spotrf, spotrs  # slow to import

    moves, factors = np.full((len(counts), fit.p), np.nan), {}
    grams, diagonal = separate_grams([fit.q], counts, np.float32).T, np.arange(fit.p)
    grams[:, diagonal, diagonal] -= _LEAST_EIGENVALUE  # so that one near to singular has no factor
    for i, gram in enumerate(grams):
        factor, failed = spotrf(gram.T, lower=True, clean=False, overwrite_a=True)
        if not failed:
            moves[i], factors[i] = 0, factor
    active = np.array([*factors], dtype=np.intp)
    for _ in range(_MOST_STEPS):
        if not active.size:
            break
        steps = _scores(fit, counts[active], moves[active])
        sizes = np.abs(steps).max(axis=1, keepdims=True, initial=np.finfo(float).tiny)
        singles = (steps / sizes).astype(np.float32)  # whose range is narrow
        for i, step in zip(active.tolist(), singles, strict=True):
            spotrs(factors[i], step, lower=True, overwrite_b=True)
        moves[active] += (steps := singles * sizes)
        active = active[np.abs(steps).max(axis=1) > _SETTLED * np.abs(moves[active]).max(axis=1)]
    moves[active] = np.nan
    return moves


def _scores(fit: Fit, counts: Counts, moves: Floats) -> Floats:
    """QᵀW(e − Qm) for each resample."""
    scores = np.zeros_like(moves)
    for rows in tiles(counts):
        fitted = moves @ fit.q[rows].T if moves.any() else 0
        scores += (counts[:, rows] * (fit.residuals[rows] - fitted)) @ fit.q[rows]
    return scores
