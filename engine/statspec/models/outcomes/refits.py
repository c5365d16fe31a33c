"""Refits of a model with several outcomes: under a linear restriction, and on counts of its rows."""

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import complement
from statspec.models.batched import solve_each
from statspec.models.errors import NotConverged
from statspec.models.outcomes.fit import OutcomeFit
from statspec.models.outcomes.maximum import approach
from statspec.models.restriction import Restriction, deviance_increase, restricted_directions
from statspec.structs import struct

NO_GAIN = 1e-6  # in deviance
MOST_STAGES = 30
MOST_STEPS = 30
SETTLED = 1e-4  # the last change of any linear predictor, which leaves an error near its square
MOST_HALVINGS = 20


@struct
class RestrictedOutcomeFit:
    """`tested` holds orthonormal moves that the restriction fixes, and `free` the rest."""

    coef: Floats
    position: Floats
    tested: Floats
    free: Floats
    deviance: float


def restricted(fit: OutcomeFit, restriction: Restriction) -> RestrictedOutcomeFit:
    """The best fit that obeys the restriction. Raises NotConverged, as for thresholds out of order."""
    tested, distance = restricted_directions(fit, restriction)
    free = complement(tested)
    likelihood, along = fit.likelihood, fit.axes @ free
    position, left = fit.position, -fit.axes @ tested @ distance
    # The whole way at once can put an ordinal model's thresholds out of order, so it is taken in stages.
    for _ in range(MOST_STAGES):
        shares = (0.5**power for power in range(MOST_HALVINGS))
        share = next((share for share in shares if _possible(fit, position + share * left)), 0.0)
        position, (deviance, score, information) = approach(likelihood, position + share * left, along)
        left = (1 - share) * left
        if share == 1:
            step = np.linalg.lstsq(along.T @ information[0] @ along, score[0] @ along)[0]
            gain = float(score[0] @ along @ step)
            if gain > NO_GAIN * (1 + deviance[0] - fit.deviance) + 1e-13 * deviance[0]:
                break
            coef = np.linalg.solve(fit.to_position, position).astype(float)
            return RestrictedOutcomeFit(coef, position, tested, free, float(deviance[0]) - gain)
    raise NotConverged


@deviance_increase.register
def _deviance_increase(fit: OutcomeFit, restriction: Restriction) -> float:
    try:
        return max(restricted(fit, restriction).deviance - fit.deviance, 0.0)
    except NotConverged:
        return np.nan


def moves_on_counts(fit: OutcomeFit, counts: Floats) -> Floats:
    """The move to each row of counts' own estimate; NaN if it lacks an outcome, is singular or is separated.

    All take Newton's steps together from the fit's estimate, and halve a step that raises their deviance.
    """
    likelihood, axes = fit.likelihood, fit.axes
    found = np.full((len(counts), fit.p), np.nan)
    active = np.flatnonzero((counts @ (fit.y[:, None] == np.arange(fit.outcomes))).all(axis=1))
    moves, steps = np.zeros((2, len(active), fit.p))
    best = np.full(len(active), np.inf)
    for taken in range(MOST_STEPS):
        if not len(active):
            break
        at = (moves + steps)[: len(active) if taken else 1]  # all start from one place
        deviance, score, information = likelihood.on_counts(fit.position + at @ axes.T, counts[active])
        better = deviance <= best * (1 + 1e-12)
        moves[better] += steps[better]
        best[better] = deviance[better]
        newton = solve_each((axes.T @ information @ axes).T, (score @ axes).T[None])[0].T
        steps = np.where(better[:, None], newton, steps / 2)
        reach = likelihood.reach(steps @ axes.T)
        settled = better & (reach < SETTLED)
        found[active[settled]] = (moves + steps)[settled]
        going = ~settled & ~np.isnan(reach)
        active, moves, steps, best = active[going], moves[going], steps[going], best[going]
    return found


def _possible(fit: OutcomeFit, position: Floats) -> bool:
    """Whether every outcome has a chance. The thresholds are in one order for all rows, so one row tells."""
    eta = fit.likelihood.predictors(position[None], slice(1))
    every = np.arange(fit.outcomes)
    terms = fit.likelihood.distribution.terms(eta.repeat(fit.outcomes, axis=2), every, information=False)
    return bool(np.isfinite(terms.log_chance).all())
