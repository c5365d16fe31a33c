"""Linear algebra on tall matrices, in fixed blocks of rows: no second copy, the same bits on any cores."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.parallel import in_order

BLOCK_CELLS = 2**16  # a block stays in the processor's cache
MANY_DIRECTIONS = 100  # past this, work that grows as their cube is worth avoiding
RANK_TOLERANCE = 1e-11  # rounding noise is near 1e-15; NIST's Filip, which has full rank, is at 6e-10


def row_blocks(n: int, width: int) -> list[slice]:
    """Blocks of nearly equal size. When there are several, each is far taller than wide."""
    count = max(1, n // max(BLOCK_CELLS // max(width, 1), 8 * width))
    return [slice(start, stop) for start, stop in pairwise(n * i // count for i in range(count + 1))]


def summed(part: Callable[[slice], Floats], shape: tuple[int, ...]) -> Floats:
    """The sum of `part` over the row blocks of a matrix of this shape."""
    return reduce(np.add, in_order(part, row_blocks(*shape)))


def gram(matrix: Floats, scale: Floats) -> Floats:
    """AᵀA, where A is the matrix with each row multiplied by its `scale`."""

    def part(rows: slice) -> Floats:
        scaled = matrix[rows] * scale[rows, None]
        return scaled.T @ scaled

    return summed(part, matrix.shape)


def squared_lengths(matrix: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->i", matrix, matrix)
    return lengths


def column_lengths(matrix: Floats) -> Floats:
    """Euclidean lengths, without overflow in any units."""
    with np.errstate(over="ignore"):
        lengths = np.sqrt(squared_lengths(matrix.T))
    extreme = ~((lengths > 1e-140) & (lengths < 1e140))
    lengths[extreme] = np.hypot.reduce(matrix[:, extreme], axis=0, initial=0.0)
    return lengths


def picked(weights: Floats) -> Integers | None:
    """The column of each row's 1, if all else is 0."""
    columns = weights.argmax(axis=1)
    are_ones = np.all(weights[np.arange(len(weights)), columns] == 1)
    return columns if are_ones and np.count_nonzero(weights) == len(weights) else None


def weighted_rows(weights: Floats, matrix: Floats) -> Floats:
    """`weights @ matrix`, which often only picks rows."""
    rows = picked(weights) if len(weights) > MANY_DIRECTIONS else None
    return weights @ matrix if rows is None else matrix[rows]


def complement(columns: Floats) -> Floats:
    """An orthonormal basis of the directions at right angles to these independent columns."""
    return np.linalg.qr(columns, mode="complete").Q[:, columns.shape[1] :]


def is_most(directions: int, p: int) -> bool:
    """Whether it is far quicker to work with the other directions."""
    return directions > max(MANY_DIRECTIONS, 3 * (p - directions))


def other_directions(orthonormal: Floats) -> Floats:
    """Their `complement`. Where that is small, it is what they leave of any columns in general position."""
    p, count = orthonormal.shape
    if not is_most(count, p):
        return complement(orthonormal)
    rest = np.random.default_rng(0).normal(size=(p, p - count))
    for _ in range(2):  # the second pass removes the first one's rounding
        rest = np.linalg.qr(rest - orthonormal @ (orthonormal.T @ rest)).Q
    return rest


def orthogonalize(matrix: Floats) -> Floats:
    """Overwrite a tall matrix with q of its Householder QR factorization, and return r."""
    blocks, p = row_blocks(*matrix.shape), matrix.shape[1]

    def factor(rows: slice) -> Floats:
        matrix[rows], r = np.linalg.qr(matrix[rows])
        return r

    def rotate(index: int) -> None:
        rows = blocks[index]
        matrix[rows] = (stack[index * p : (index + 1) * p].T @ matrix[rows].T).T

    stack = np.vstack(list(in_order(factor, blocks)))
    if len(blocks) == 1:
        return stack
    r = orthogonalize(stack)
    list(in_order(rotate, range(len(blocks))))
    return r


def dependent_columns(r: Floats, lengths: Floats) -> tuple[int, ...]:
    """Every column of a square r that takes part in a linear dependency, once divided by its length."""
    scaled = r / np.where(lengths > 0, lengths, 1.0)
    if np.all(np.linalg.svdvals(scaled) >= RANK_TOLERANCE):
        return ()
    _, values, vectors = np.linalg.svd(scaled)
    # Removing a column removes a dependency when its share in the null directions outweighs the rest.
    pull = np.where(values < RANK_TOLERANCE, 1, -1) / np.maximum(values, RANK_TOLERANCE) ** 2
    return tuple(np.flatnonzero(pull @ vectors**2 > 0).tolist())
