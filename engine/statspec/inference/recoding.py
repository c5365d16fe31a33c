"""Hypotheses about the same model under another coding of its categories, without a second fit."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit, Restriction
from statspec.models.algebra import squared_lengths

COLUMNS_AT_ONCE = 64


def recoded_restrictions(
    fit: Fit, columns: Iterable[Floats], terms: Sequence[Sequence[int]]
) -> list[Restriction] | None:
    """For each term, that its coefficients are zero in the design Z of these columns.

    With √W·Z = QT, Z's coefficients are T⁻¹Rβ. None if Z does not span the fit's own design.
    """
    coordinates, remaining = [], iter(columns)
    while some := list(islice(remaining, COLUMNS_AT_ONCE)):
        weighted = np.array(some) * fit.row_scale
        coordinates.append(weighted @ fit.q)
        if np.any(squared_lengths(weighted - coordinates[-1] @ fit.q.T) > 1e-16 * squared_lengths(weighted)):
            return None
    recoding = np.linalg.solve(np.vstack(coordinates).T, fit.r).astype(float)
    return [Restriction(recoding[list(term)], np.zeros(len(term))) for term in terms]
