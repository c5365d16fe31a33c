"""The search for θ: SciPy's trust-region Newton method, on derivatives by central differences.

θ is not bounded. The criterion is even in each column of Λ, so a variance of zero is an ordinary smooth
minimum, and the method leaves it wherever it is a saddle point instead.
"""

from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from statspec.arrays import Floats
from statspec.models.errors import NotConverged
from statspec.models.mixed.criterion import Criterion
from statspec.models.mixed.errors import NoResidualVariance
from statspec.structs import struct

STEP = 1e-3  # along each of the structure's axes
SETTLED = 1e-6  # what a further Newton step would gain, in units of deviance
FLAT = 1e-6  # a curvature, in units of deviance and of the axes
LARGEST = 1e6  # a group's standard deviation over the residual one; past this, the rows are fitted exactly
MOST_ITERATIONS = 200


@struct
class Curvature:
    """The criterion's derivatives at θ, along the columns of `axes`."""

    theta: Floats
    axes: Floats
    gradient: Floats
    hessian: Floats

    @cached_property
    def inverse(self) -> Floats:
        """Of the Hessian, in the directions where it is positive, as in lmerTest."""
        values, vectors = np.linalg.eigh(self.hessian)
        curved = values > FLAT
        return np.asarray(vectors[:, curved] / values[curved] @ vectors[:, curved].T)

    @property
    def settled(self) -> bool:
        values, vectors = np.linalg.eigh(self.hessian)
        gain = np.sum((self.gradient @ vectors) ** 2 / np.maximum(values, STEP))
        return bool(gain < SETTLED and values[0] > -STEP)


def search(criterion: Criterion) -> tuple[Criterion, Curvature]:
    """The minimum, with the criterion expanded near it. Raises NotConverged or NoResidualVariance."""
    start = _start(criterion)
    criterion = criterion.near(start)
    unit = np.abs(np.diag(criterion.structure.axes(start)))
    value = lru_cache(maxsize=4)(lambda point: criterion(unit * point))

    @lru_cache(maxsize=4)
    def at(point: tuple[float, ...]) -> Curvature:
        return _curvature(criterion, unit * point, value(point))

    def gradient(point: Floats) -> Floats:
        here = at(tuple(point))
        return np.asarray(here.gradient @ np.linalg.solve(here.axes, np.diag(unit)))

    def hessian(point: Floats) -> Floats:
        here = at(tuple(point))
        change = np.linalg.solve(here.axes, np.diag(unit))
        return np.asarray(change.T @ here.hessian @ change)

    def stop(intermediate_result: OptimizeResult) -> None:
        if np.abs(unit * intermediate_result.x).max() > LARGEST:
            raise NoResidualVariance
        if at(tuple(intermediate_result.x)).settled:
            raise StopIteration

    result = minimize(  # type: ignore[call-overload]  # the stubs lack this method's options
        lambda point: value(tuple(point)),
        start / unit,
        method="trust-exact",
        jac=gradient,
        hess=hessian,
        callback=stop,
        options={"gtol": 0, "maxiter": MOST_ITERATIONS, "initial_trust_radius": 0.5},
    )
    last = at(tuple(result.x))
    if not last.settled:
        raise NotConverged
    # What is left to gain is too small for the method to verify by values, but one more step gains it.
    theta = last.theta - last.axes @ last.inverse @ last.gradient
    theta[np.abs(theta) < STEP * criterion.structure.resolution] = 0
    return criterion, _curvature(criterion, theta, criterion(theta))


def _start(criterion: Criterion) -> Floats:
    """Equal, uncorrelated variances, of the best size on a coarse grid."""
    structure = criterion.structure
    theta = structure.resolution * [row == column for _, row, column in structure.entries]
    value = criterion(theta)
    while (larger := criterion(3 * theta)) < value:
        theta, value = 3 * theta, larger
        if theta.max() > LARGEST:
            raise NoResidualVariance
    return np.asarray(theta)


def _curvature(criterion: Criterion, theta: Floats, value: float) -> Curvature:
    axes = criterion.structure.axes(theta)
    steps = STEP * axes.T
    up, down = (np.array([criterion(theta + sign * step) - value for step in steps]) for sign in (1, -1))
    hessian = np.diag(up + down)
    for i, j in combinations(range(len(theta)), 2):
        both = sum(criterion(theta + sign * (steps[i] + steps[j])) - value for sign in (1, -1))
        hessian[i, j] = hessian[j, i] = (both - hessian[i, i] - hessian[j, j]) / 2
    return Curvature(theta, axes, (up - down) / (2 * STEP), hessian / STEP**2)
