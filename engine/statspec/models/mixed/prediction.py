"""Predictions for known and new groups, and how well each group's own coefficients are known."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from statspec.arrays import Floats, Integers
from statspec.models.algebra import BLOCK_CELLS, squared_lengths
from statspec.models.mixed.covariance import Satterthwaite
from statspec.models.mixed.criterion import Solution
from statspec.models.mixed.fit import MixedFit
from statspec.models.mixed.structure import Structure
from statspec.parallel import spans
from statspec.structs import struct

NEW_GROUP = -1


@struct
class PredictedMeans:
    """For each row, the mean in its groups, where a new group is an average one, and a single outcome."""

    mean: Floats
    mean_std_error: Floats
    mean_df: Floats
    outcome_std_error: Floats
    outcome_df: Floats


def predict(
    covariance: Satterthwaite,
    X: Floats,
    groups: Sequence[Integers],
    columns: Sequence[Floats],
    weights: Floats | float = 1.0,
) -> PredictedMeans:
    """`groups` and `columns` hold the rows of each random term. The mean leaves out any offset.

    The mean's error has variance σ²(zᵀΛA⁻¹Λᵀz + |(x − XᵀZΛA⁻¹Λᵀz)ᵀ root|²), as in Henderson (1975).
    """
    fit, structure = covariance.fit, covariance.fit.structure
    Z, directions = structure.matrix(groups, columns), X @ fit.ordinary.r_inverse

    @cache
    def of_mean(at: Solution) -> Floats:
        unabsorbed = directions - Z @ (at.factor @ at.modes[:, :-1])
        return _conditional_variances(structure, at, Z) + at.variance * squared_lengths(unabsorbed @ at.root)

    def of_outcome(at: Solution) -> Floats:
        between = sum(
            (codes == NEW_GROUP) * squared_lengths(block @ structure.root(at.theta, index))
            for index, (codes, block) in enumerate(zip(groups, columns, strict=True))
        )
        return of_mean(at) + at.variance * (between + 1 / weights)

    return PredictedMeans(
        mean=X @ fit.coef + Z @ fit.solution.effects,
        mean_std_error=np.sqrt(of_mean(fit.solution)),
        mean_df=covariance.degrees_of(of_mean),
        outcome_std_error=np.sqrt(of_outcome(fit.solution)),
        outcome_df=covariance.degrees_of(of_outcome),
    )


def mode_std_errors(fit: MixedFit, index: int, groups: Integers) -> Floats:
    """The conditional standard deviations of some groups' modes in one term, as groups × coefficients."""
    structure = fit.structure
    basis = structure.bases[index]
    places = structure.positions(index)[groups].repeat(len(basis), axis=0)
    Z = structure.from_rows(np.tile(basis, (len(groups), 1)), places)
    return np.sqrt(_conditional_variances(structure, fit.solution, Z)).reshape(len(groups), -1)


def _conditional_variances(structure: Structure, at: Solution, Z: sparse.csr_array) -> Floats:
    """σ² zᵀΛA⁻¹Λᵀz for each row z, where all rows hold equally many entries.

    ΛA⁻¹Λᵀ is zero between columns that are not linked, so one solution gives a column of every linked set.
    """
    n, linked = Z.shape[0], structure.linked
    places, values = Z.indices.reshape(n, -1), Z.data.reshape(n, -1)
    order = np.argsort(linked, kind="stable")
    turn = np.empty(len(linked), np.intp)  # each column's place in its set
    turn[order] = np.arange(len(linked)) - np.searchsorted(linked[order], linked[order])
    needed, variances = np.unique(turn[places[values != 0]]), np.zeros(n)
    for span in spans(len(needed), max(1, 16 * BLOCK_CELLS // len(linked))):
        turns = needed[span]
        solved = at.factor @ at.system.solve(at.factor.T @ (turn[:, None] == turns).astype(float))
        for own, value in zip(places.T, values.T, strict=True):
            rows = np.flatnonzero(np.isin(turn[own], turns))
            entries = solved[places[rows], np.searchsorted(turns, turn[own[rows]])[:, None]]
            entries *= linked[places[rows]] == linked[own[rows], None]
            variances[rows] += value[rows] * np.sum(values[rows] * entries, axis=1)
    return at.variance * variances
