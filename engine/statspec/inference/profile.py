"""The profile deviance of a contrast: its rise at a value, and the values where that rise is z².

A fit that is no QR `Fit` registers its own `rise_and_score` and `reach_by_refits`.
"""

from collections.abc import Callable, Sequence
from functools import reduce, singledispatch
from typing import Any

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models import Fitted, NotConverged, Restriction, deviance_increase
from statspec.models.algebra import BLOCK_CELLS, column_lengths, complement
from statspec.models.restriction import likelihood_around
from statspec.parallel import in_order, spans

TOLERANCE = 1e-3  # in standard errors, on the last step, which leaves an error near its square
RISE_TOLERANCE = 1e-5  # likewise, for a rise
SLOWEST = 0.3  # the share of its error that a step may leave, on average
ENDS_AT_ONCE = 256
MOST_JOINT_STEPS = 25
MOST_REFITS = 200
TOO_FAR = 10.0  # times the rise sought
FIRST_CHANGE = 10.0  # the most that the first refit moves a linear predictor

Projection = Callable[[Floats, Integers], Floats]  # of scores, on what the fits with these numbers leave free


def profile_ends(fit: Fitted, contrasts: Floats, roots: Sequence[float]) -> Floats:
    """Where the rise is each root squared, as contrasts × roots × (low, high); NaN if not found."""
    vectors = (contrasts @ fit.r_inverse).T
    std_errors = column_lengths(vectors)
    shape = (len(contrasts), len(roots), 2)
    which, level, side = np.indices(shape).reshape(3, -1)
    signs = 2.0 * side - 1
    directions = signs * (vectors / std_errors)[:, which]
    targets = np.array(roots)[level]
    reach = np.empty(len(targets))
    for batch in spans(len(targets), ENDS_AT_ONCE):
        reach[batch] = _reach_together(fit, directions[:, batch], targets[batch])
    for end in np.flatnonzero(np.isnan(reach) & ~np.isnan(targets)):
        reach[end] = reach_by_refits(fit, directions[:, end], targets[end])
    ends: Floats = (contrasts @ fit.coef)[which] + signs * reach * std_errors[which]
    return ends.reshape(shape)


def deviance_rises(fit: Fitted, contrasts: Floats, value: float) -> Floats:
    """What it costs to hold each contrast at `value`. NaN where that fit does not converge."""
    vectors = (contrasts @ fit.r_inverse).T
    lengths = column_lengths(vectors)
    directions, reach = vectors / lengths, (value - contrasts @ fit.coef) / lengths

    def free(score: Floats, which: Integers) -> Floats:
        along = directions[:, which]
        return np.asarray(score - along * np.sum(along * score, axis=0))

    return _rises(fit, directions * reach, free, lambda at: Restriction(contrasts[[at]], np.array([value])))


def dropping_rises(fit: Fitted, dropped: Sequence[Sequence[int]]) -> Floats:
    """What it costs to drop each set of columns. NaN where that fit does not converge."""
    # Where r is triangular, the first columns of the design span the first directions of the q basis.
    is_triangular = not np.tril(fit.r, -1).any()
    last = [at for at, each in enumerate(dropped) if is_triangular and min(each) == fit.p - len(each)]
    single = [at for at, each in enumerate(dropped) if len(each) == 1 and at not in last]
    others = sorted(set(range(len(dropped))) - {*last, *single})
    kept = np.arange(fit.p)[:, None] < [fit.p - len(dropped[at]) for at in last]
    rises = np.empty(len(dropped))
    rises[last] = _rises(
        fit,
        np.where(kept, 0, -(fit.r @ fit.coef)[:, None]),
        lambda score, which: score * kept[:, which],
        lambda at: Restriction.on(dropped[last[at]], fit.p),
    )
    rises[single] = deviance_rises(fit, Restriction.on((dropped[at][0] for at in single), fit.p).matrix, 0)
    rises[others] = list(
        in_order(lambda at: deviance_increase(fit, Restriction.on(dropped[at], fit.p)), others)
    )
    return rises


def _rises(
    fit: Fitted, starts: Floats, free: Projection, restriction: Callable[[int], Restriction]
) -> Floats:
    """Restricted fits, one from each column of `starts`. Those that settle slowly get Newton's method."""
    rises = np.empty(starts.shape[1])
    for batch in spans(len(rises), ENDS_AT_ONCE):
        rises[batch] = _rises_together(fit, starts[:, batch], free, batch.start)
    far = np.flatnonzero(np.isnan(rises)).tolist()
    rises[far] = list(in_order(lambda at: deviance_increase(fit, restriction(at)), far))
    return np.maximum(rises, 0)


def _rises_together(fit: Fitted, moves: Floats, free: Projection, first: int) -> Floats:
    """As `_reach_together`, but each step's length is fitted to the last (Barzilai and Borwein, 1988)."""
    found, active = np.full(moves.shape[1], np.nan), np.arange(moves.shape[1])
    rise, score = rise_and_score(fit, moves)
    across, length = free(score, first + active), np.ones(len(active))
    error, limit = np.linalg.norm(across, axis=0), np.linalg.norm(moves, axis=0) + RISE_TOLERANCE
    while True:
        settled = error < RISE_TOLERANCE * fit.dispersion**0.5
        found[active[settled]] = (rise - length * error**2)[settled]
        going = ~settled & (error < limit)
        if not going.any():
            return found
        active, last, step = active[going], across[:, going], (length * across)[:, going]
        moves, limit = moves[:, going] + step, SLOWEST * limit[going]
        rise, score = rise_and_score(fit, moves)
        across = free(score, first + active)
        error, curvature = np.linalg.norm(across, axis=0), np.sum(step * (last - across), axis=0)
        length = np.sum(step**2, axis=0) / np.where(curvature > 0, curvature, np.nan)


def _reach_together(fit: Fitted, directions: Floats, targets: Floats) -> Floats:
    """How far each end lies along its unit direction in the q basis; NaN where the search does not settle.

    The information at the estimate is the identity there. Using it for every step lets all the ends move
    at once, in two matrix products.
    """
    found = np.full(len(targets), np.nan)
    active = np.arange(len(targets))
    reach, aside = targets.copy(), np.zeros_like(directions)
    for _ in range(MOST_JOINT_STEPS):
        if not len(active):
            break
        along = directions[:, active]
        rise, score = rise_and_score(fit, along * reach + aside)
        slope = -np.sum(along * score, axis=0)
        across = score + along * slope
        error = np.linalg.norm(across, axis=0)
        rise -= error**2
        sound = (rise > 0) & (slope > 0)
        root = np.sqrt(np.where(sound, rise, np.nan))
        step = (targets[active] - root) * root / slope
        reach, aside = reach + step, aside + across
        settled = np.maximum(np.abs(targets[active] - root), error) < TOLERANCE
        found[active[settled]] = reach[settled]
        going = sound & ~settled
        active, reach, aside = active[going], reach[going], aside[:, going]
    return found


@singledispatch
def rise_and_score(fit: Any, moves: Floats) -> tuple[Floats, Floats]:
    """The rise in deviance, and the score, at each column's displacement from the estimate."""
    # With a sparse design, going by way of its own columns takes p² a move, where q takes n p.
    sparse = fit.sparse
    basis, changes = (sparse.weighted, sparse.inverse @ moves) if sparse else (fit.q, moves)

    def part(rows: slice) -> Floats:
        y, weights, design, scale = fit.y[rows], fit.prior_weights[rows], basis[rows], fit.row_scale[rows]
        eta = fit.linear_predictor[rows] + changes.T @ design.T / scale
        score = (fit.family.score(y, fit.family.mean(eta)) * (weights / scale)) @ design
        return np.vstack([fit.family.unit_deviance(y, eta) @ weights, score.T])

    totals = reduce(np.add, in_order(part, spans(fit.row_count, BLOCK_CELLS // moves.shape[1])))
    return totals[0] - fit.deviance, sparse.inverse.T @ totals[1:] if sparse else totals[1:]


@singledispatch
def reach_by_refits(fit: Any, direction: Floats, target: float) -> float:
    """Walk outward, each refit starting from the last, for a likelihood that is far from quadratic."""
    model, free = likelihood_around(fit), complement(direction[:, None])
    last = model.at(np.zeros(fit.p))
    reach, heading = 0.0, direction
    step = min(target, FIRST_CHANGE / float(np.abs(fit.q @ direction / fit.row_scale).max()))
    for _ in range(MOST_REFITS):
        start = model.at(last.position + step * heading)
        if start.deviance > fit.deviance + TOO_FAR * (1 + target**2):
            step /= 2
            continue
        try:
            best = model.maximum(start, free)
        except NotConverged:
            break
        last, reach, heading = best, reach + step, (best.position - last.position) / step
        slope = -float(model.derivatives(best.eta, direction[:, None])[0][0])
        shortfall = target**2 - (best.deviance - fit.deviance)
        # The profile deviance is convex, so Newton's method converges from either side.
        step = min(shortfall / (2 * slope), reach) if slope > 0 else reach
        if abs(shortfall) < TOLERANCE * target**2:
            return reach + step
    return np.nan
