"""Chances turned into yes or no. `events` holds the share of each row's `frequency` that are events."""

import numpy as np

from statspec.arrays import Floats
from statspec.structs import struct
from statspec.ties import TIE


@struct
class Confusion:
    """A rate is NaN where it would be a share of no rows."""

    threshold: float
    n: int
    true_positive: int
    false_positive: int
    true_negative: int
    false_negative: int
    accuracy: float
    sensitivity: float
    specificity: float
    precision: float
    negative_predictive_value: float

    @property
    def events(self) -> int:
        return self.true_positive + self.false_negative


def confusion(events: Floats, chances: Floats, frequency: Floats, threshold: float) -> Confusion:
    """A chance at or above the threshold predicts the event, also if rounding left it just below."""
    predicted = chances >= threshold * (1 - TIE)
    true_positive, false_negative, false_positive, true_negative = (
        round(float(frequency[side] @ outcome[side]))
        for outcome in (events, 1 - events)
        for side in (predicted, ~predicted)
    )
    return Confusion(
        threshold=threshold,
        n=true_positive + false_positive + true_negative + false_negative,
        true_positive=true_positive,
        false_positive=false_positive,
        true_negative=true_negative,
        false_negative=false_negative,
        accuracy=_share(true_positive + true_negative, false_positive + false_negative),
        sensitivity=_share(true_positive, false_negative),
        specificity=_share(true_negative, false_positive),
        precision=_share(true_positive, false_positive),
        negative_predictive_value=_share(true_negative, false_negative),
    )


def _share(right: int, wrong: int) -> float:
    return right / (right + wrong) if right + wrong else np.nan
