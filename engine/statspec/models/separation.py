"""Telling separation from a fit that is merely steep."""

import numpy as np

from statspec.arrays import Floats
from statspec.models.algebra import RANK_TOLERANCE, column_lengths, dependent_columns, row_blocks
from statspec.models.errors import Separated
from statspec.models.newton import Iterate, Likelihood

WEIGHTLESS = 1e-11  # of a typical working weight


def refuse_separation(model: Likelihood, r: Floats, iterate: Iterate) -> None:
    """Raise if only rows that are fitted exactly still move, and the other rows cannot stop them."""
    if np.abs(iterate.change).max() < 0.5:  # a separated row moves by 1 or more at every step
        return
    family = model.family
    mu = family.inverse_link(iterate.eta)
    typical = family.variance(family.inverse_link(family.start(model.y.mean(keepdims=True))))
    misfit = np.maximum(np.abs(model.y - mu), mu * (1 - mu) if family.name == "logistic" else mu) / typical
    if np.max(misfit * iterate.change**2) > WEIGHTLESS:
        return
    exact = misfit < 1000 * WEIGHTLESS
    rest = np.zeros_like(r)
    for rows in row_blocks(*model.basis.shape):
        rest = np.linalg.qr(np.vstack([rest, model.basis[rows][~exact[rows]]]), mode="r")
    lengths = column_lengths(r)
    if columns := dependent_columns(rest @ r, lengths):
        _, values, vectors = np.linalg.svd(rest @ r / lengths)
        loose = np.linalg.qr(r / lengths @ vectors[values < RANK_TOLERANCE].T).Q
        reach = np.abs(model.basis @ loose).max(axis=1)
        raise Separated(columns, np.flatnonzero(exact & (reach > 1e-7 * reach.max())))
