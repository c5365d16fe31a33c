"""A mixed model's fit and groups, as its steps need them."""

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.frequencies import group_means
from statspec.models.mixed import MixedFit
from statspec.workflow.model import Model


def fit_of(model: Model) -> MixedFit:
    assert isinstance(model.fit, MixedFit)
    return model.fit


def groupings(model: Model) -> list[int]:
    """The first random term on each grouping."""
    return [index for index, term in enumerate(model.design.random) if term.name == term.label]


def varies_within(values: Floats, groups: Integers) -> bool:
    return bool(np.ptp(values - group_means(groups, values)[groups]) > 1e-9 * np.abs(values).max())
