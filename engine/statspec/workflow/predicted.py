"""A model's predictions beside what was observed, and their scores."""

from collections.abc import Sequence
from dataclasses import field, fields, replace
from typing import Any

import numpy as np

from statspec import diagnostics, validation
from statspec.arrays import Floats, Integers
from statspec.diagnostics.shares import likeliest
from statspec.formula import Obstacle
from statspec.structs import struct
from statspec.validation import Errors
from statspec.workflow.storage import INLINE


@struct
class Predicted:
    """One value for each row. What a kind of model does not have is None.

    With several outcomes, `observed` has a column of 0 and 1 for each, and `expected` its chance.
    """

    rows: Integers  # their numbers
    frequency: Floats  # the observations that each stands for
    observed: Floats
    expected: Floats
    deviances: Floats | None = None
    log_odds: Floats | None = None  # of a yes/no response
    original: Floats | None = None  # for a logged response, its value and its mean as two columns
    obstacles: dict[Obstacle, Integers] = field(default_factory=dict)  # the numbers of the other rows

    def take(self, positions: Integers) -> "Predicted":
        arrays = {
            name: values[positions] for name, values in vars(self).items() if isinstance(values, np.ndarray)
        }
        return replace(self, **arrays)  # type: ignore[arg-type]

    def repeated(self, frequency: Floats | None) -> "Predicted":
        if frequency is None:
            return self
        deviances = None if self.deviances is None else self.deviances * frequency
        return replace(self, frequency=self.frequency * frequency, deviances=deviances)

    def unlogged(self) -> "Predicted":
        if self.original is None:
            return self
        return replace(self, observed=self.original[:, 0], expected=self.original[:, 1], original=None)

    @staticmethod
    def joined(parts: Sequence["Predicted"]) -> "Predicted":
        found: dict[str, Any] = {"obstacles": {}}
        for name in (each.name for each in fields(Predicted)):
            if isinstance(getattr(parts[0], name), np.ndarray):
                found[name] = np.concatenate([getattr(part, name) for part in parts])
        for obstacle in dict.fromkeys(each for part in parts for each in part.obstacles):
            lost = [part.obstacles[obstacle] for part in parts if obstacle in part.obstacles]
            found["obstacles"][obstacle] = np.sort(np.concatenate(lost))
        return Predicted(**found)


@struct
class Scores:
    errors: Errors = field(metadata=INLINE)
    r_squared: float | None
    deviance: float | None
    mean_deviance: float | None
    brier: float | None
    auc: float | None
    original_scale: "Scores | None"
    accuracy: float | None = None  # of the likeliest among several outcomes


def scores_of(found: Predicted) -> Scores | None:
    if not len(found.rows):
        return None
    if found.expected.ndim > 1:
        return _scores_of_chances(found)
    pair = found.observed, found.expected, found.frequency
    errors, original = validation.errors(*pair), found.original is not None and scores_of(found.unlogged())
    deviance = None if found.deviances is None else float(found.deviances.sum())
    is_binary = found.log_odds is not None
    within = float(
        np.average(found.observed * (1 - found.observed), weights=found.frequency)
    )  # a row's trials
    return Scores(
        errors=errors,
        r_squared=validation.r_squared(*pair) if deviance is None else None,
        deviance=deviance,
        mean_deviance=None if deviance is None else deviance / errors.n,
        brier=errors.rmse**2 + within if is_binary else None,
        auc=roc_of(found).auc if is_binary else None,
        original_scale=original or None,
    )


def _scores_of_chances(found: Predicted) -> Scores:
    """A row's error is the distance from its chances to its outcome, so that the mean square is Brier's."""
    assert found.deviances is not None
    distances = np.linalg.norm(found.observed - found.expected, axis=1)
    errors, deviance = (
        validation.errors(distances, 0 * distances, found.frequency),
        float(found.deviances.sum()),
    )
    right = found.observed[np.arange(len(distances)), likeliest(found.expected)]
    accuracy = float(np.average(right, weights=found.frequency))
    return Scores(errors, None, deviance, deviance / errors.n, errors.rmse**2, None, None, accuracy)


def roc_of(found: Predicted) -> diagnostics.Roc:
    assert found.log_odds is not None
    return diagnostics.roc(found.observed, found.log_odds, found.frequency)
