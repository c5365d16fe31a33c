"""Linear algebra for a block of replicates at once.

Small matrices are stacked along their last axis, so that each step runs along all replicates together.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from statspec.arrays import Counts, Floats, Integers
from statspec.parallel import spans

Real = TypeVar("Real", bound=np.floating)

_SINGULAR = 1e-10  # an eigenvalue below this, in a matrix that should be near the identity
WIDE = 64  # columns, past which matrices are best formed one at a time
_TILE_CELLS = 2**16
_CELLS_AT_ONCE = 2**18
_GATHERED_CELLS = 2**19


def tiles(block: Counts) -> list[slice]:
    """Runs of rows of the data for a (reps × n) block, short enough for temporaries to stay in the cache."""
    reps, n = block.shape
    return spans(n, max(256, _TILE_CELLS // reps))


def weighted_grams(parts: Sequence[Floats], weights: Counts) -> Floats:
    """AᵀWA for each row of weights, where A is the tall `parts` side by side."""
    (reps, n), width = weights.shape, sum(part.shape[1] for part in parts)
    # Outer products pay only if they are short, and many replicates share them.
    if width > min(WIDE, 2 * reps):
        return separate_grams(parts, weights, np.float64)
    packed = np.zeros((width * (width + 1) // 2, reps))
    for rows in spans(n, max(256, _CELLS_AT_ONCE // max(packed.shape))):
        columns = np.vstack([part[rows].T for part in parts])
        packed += _outer_products(columns) @ weights[:, rows].astype(float, copy=False).T
    return packed[_places(width)]


def separate_grams(parts: Sequence[Floats], weights: Counts, precision: type[Real]) -> NDArray[Real]:
    """`weighted_grams` in this precision, one at a time, each from the rows that have weight."""
    width = sum(part.shape[1] for part in parts)
    grams = np.zeros((len(weights), width, width), precision)
    for rows in spans(weights.shape[1], max(1024, _GATHERED_CELLS // width)):
        table = np.empty((rows.stop - rows.start, width), precision)  # by rows, which are quick to gather
        np.concatenate([part[rows] for part in parts], axis=1, out=table)
        used, roots = weights[:, rows] != 0, np.sqrt(weights[:, rows], dtype=precision)
        for gram, own, root in zip(grams, used, roots, strict=True):
            drawn = table.compress(own, axis=0)
            drawn *= root.compress(own)[:, None]
            gram += drawn.T @ drawn
    return grams.T


def solve_each(grams: Floats, sides: Floats) -> Floats:
    """Solve (k × k × reps) Gram matrices of about unit scale for (m × k × reps) sides; NaN where singular.

    This is Cholesky's method. LAPACK's fails a whole block for one singular matrix, and is slower.
    """
    size, _, reps = grams.shape
    # Rows below a matrix come out multiplied by L⁻¹. The row of ones shows a singularity that pivots hide.
    work = np.empty((size + 1 + len(sides), size, reps), order="F" if size > WIDE else "C")
    work[:size], work[size], work[size + 1 :] = grams, size**-0.5, sides
    for j in range(size):
        column = work[j:, j]
        column -= np.einsum("ikr,kr->ir", work[j:, :j], work[j, :j])
        column /= np.sqrt(np.where(column[0] > _SINGULAR, column[0], np.nan))
    solution = np.where(np.square(work[size]).sum(axis=0) < 1 / _SINGULAR, work[size + 1 :], np.nan)
    for j in reversed(range(size)):
        solution[:, j] -= np.einsum("kr,mkr->mr", work[j + 1 : size, j], solution[:, j + 1 :])
        solution[:, j] /= work[j, j]
    return solution


@cache
def _places(width: int) -> Integers:
    """Where each cell of a symmetric matrix lies in its packed upper triangle."""
    upper, places = np.triu_indices(width), np.empty((width, width), dtype=np.intp)
    places[upper] = places.T[upper] = np.arange(len(upper[0]))
    return places


def _outer_products(columns: Floats) -> Floats:
    """The product of each pair of columns, in the order of the upper triangle."""
    width, rows = columns.shape
    products, start = np.empty((width * (width + 1) // 2, rows)), 0
    for j in range(width):
        np.multiply(columns[j], columns[j:], out=products[start : start + width - j])
        start += width - j
    return products
