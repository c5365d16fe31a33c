"""What the methods of testing have in common: a statistic, observed and under a block of draws."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from statspec.arrays import Floats
from statspec.models import Fitted, Restriction, restricted_directions
from statspec.models.batched import solve_each
from statspec.structs import struct

StatisticName = Literal["t", "Wald", "coefficient", "F", "score"]

ZERO_VARIANCE = 1e-16  # of a typical variance


@struct
class Statistic:
    name: StatisticName
    observed: float
    under: Callable[[NDArray[Any]], Floats]  # for each row of draws; NaN where it is singular
    values: Floats  # by row: what the draws move or flip
    unit: float = 1.0  # its usual size, against which rounding is judged


def tested_directions(fit: Fitted, restriction: Restriction) -> tuple[Floats, Floats]:
    """`restricted_directions`, turned so that an estimate above its null value has a positive distance."""
    directions, distance = restricted_directions(fit, restriction)
    turn = np.copysign(1, np.vecdot(restriction.matrix @ fit.r_inverse, directions.T))
    return directions * turn, distance * turn


def standardized(distances: Floats, covariances: Floats, typical: float) -> Floats:
    """From (k × reps) and (k × k × reps): a signed ratio if k is 1, else Wald's form; NaN if singular."""
    size = np.trace(covariances) / len(distances)
    size = np.where(size > ZERO_VARIANCE * typical, size, np.nan)
    scaled: Floats = distances / np.sqrt(size)
    if len(distances) == 1:
        return scaled.ravel()
    forms: Floats = (scaled * solve_each(covariances / size, scaled[None])[0]).sum(axis=0)
    return forms
