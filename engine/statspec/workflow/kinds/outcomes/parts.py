"""A model's fit and design as its kind made them, and its chances at rows of that design."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from statspec import inference
from statspec.arrays import Floats
from statspec.formula import Design
from statspec.formula.outcomes import OutcomeDesign
from statspec.inference import Intervals
from statspec.inference.outcomes import chance_intervals
from statspec.models import GAUSSIAN, ContrastErrors, Fit, fit_model
from statspec.models.outcomes import OutcomeFit
from statspec.structs import struct
from statspec.workflow.kinds.kind import fit_options
from statspec.workflow.model import Model

_COLUMN_FITS: WeakKeyDictionary[Design, Fit] = WeakKeyDictionary()


@struct
class Chance:
    estimate: float
    std_error: float
    ci: Intervals


def outcome_fit(model: Model) -> OutcomeFit:
    assert isinstance(model.fit, OutcomeFit)
    return model.fit


def by_column(design: Design) -> Design:
    assert isinstance(design, OutcomeDesign)
    return design.by_column


def in_columns(model: Model, X: Floats) -> Floats:
    """From a matrix with a column for each coefficient, to one that has each column of the design once."""
    _, firsts = np.unique([each.column for each in outcome_fit(model).parameters], return_index=True)
    return X[:, firsts]


def column_fit(model: Model) -> Fit:
    """A least-squares fit on the same columns, for whatever depends on the design alone."""
    design = by_column(model.design)
    if design not in _COLUMN_FITS:
        _COLUMN_FITS[design] = fit_model(design.matrix(), design.y, GAUSSIAN, **fit_options(design, None))
    return _COLUMN_FITS[design]


def as_chances(
    chances: Floats, jacobian: Floats, errors: ContrastErrors, levels: Sequence[float]
) -> list[Chance]:
    std_errors, ends = chance_intervals(chances, jacobian, errors, levels)
    return list(map(Chance, chances.tolist(), std_errors.tolist(), inference.keyed_intervals(levels, ends)))


def chance_ends(
    model: Model, X: Floats, offset: Floats | None, errors: ContrastErrors, levels: Sequence[float]
) -> tuple[Floats, Floats]:
    """The chances as rows × outcomes, and their intervals with two more axes: levels × (low, high)."""
    fit, columns = outcome_fit(model), in_columns(model, X)
    chances, jacobian = fit.chances(columns, offset), fit.jacobian(columns, offset)
    _, ends = chance_intervals(chances.ravel(), jacobian.reshape(-1, fit.p), errors, levels)
    return chances, ends.reshape(*chances.shape, len(levels), 2)
