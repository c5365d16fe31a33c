"""Finding the maximum of a likelihood with several outcomes. It is concave, so it has at most one."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from statspec.arrays import Floats
from statspec.models.errors import NotConverged
from statspec.models.outcomes.likelihood import Derivatives, OutcomeLikelihood

NEAR = 1e-5  # the length of the score, in standard errors, at which the trust region's work is done
MOST_PLAIN_STEPS, MOST_TRUST_STEPS = 8, 200


def approach(likelihood: OutcomeLikelihood, start: Floats, free: Floats) -> tuple[Floats, Derivatives]:
    """Go near the maximum along the columns of `free`, which are about a standard error long."""

    @lru_cache(maxsize=2)
    def at(move: tuple[float, ...]) -> Derivatives:
        return likelihood.derivatives((start + free @ np.array(move))[None])

    def gradient(move: Floats) -> Floats:
        gradient: Floats = -at(tuple(move)).score[0] @ free
        return gradient

    move = np.zeros(free.shape[1])
    if not np.isfinite(at(tuple(move)).deviance[0]):
        raise NotConverged
    # Newton's steps alone nearly always do, and spare the slow import of SciPy's optimizers.
    with suppress(np.linalg.LinAlgError):
        for _ in range(MOST_PLAIN_STEPS):
            here = at(tuple(move))
            if np.linalg.norm(gradient(move)) < NEAR:
                return start + free @ move, here
            further = move - np.linalg.solve(free.T @ here.information[0] @ free, gradient(move))
            if not at(tuple(further)).deviance[0] <= here.deviance[0] * (1 + 1e-14):
                break
            move = further
    from scipy.optimize import minimize

    radius = 1 + 2 * float(np.linalg.norm(gradient(move)))
    move = minimize(  # type: ignore[call-overload]  # the stubs want one-dimensional array types
        lambda move: float(at(tuple(move)).deviance[0]) / 2,
        move,
        method="trust-exact",
        jac=gradient,
        hess=lambda move: free.T @ at(tuple(move)).information[0] @ free,
        options={
            "gtol": NEAR,
            "initial_trust_radius": radius,
            "max_trust_radius": 1e6 * radius,
            "maxiter": MOST_TRUST_STEPS,
        },
    ).x
    return start + free @ move, at(tuple(move))


def axes_of(information: Floats) -> Floats:
    """An upper triangular square root of the inverse."""
    try:
        return np.linalg.inv(np.linalg.cholesky(information, upper=True)).astype(float)
    except np.linalg.LinAlgError:
        raise NotConverged from None
