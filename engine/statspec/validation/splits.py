"""Which units are held out. A unit is a row, or a whole cluster."""

import math
from collections.abc import Sequence

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.r_stream import RStream
from statspec.resampling import Draws, generator

R_HASHES_ABOVE = 10_000_000
MOST_PERMUTED = 1_000_000


def draw_training(units: int, share: float, draws: Draws) -> Integers:
    """`sample(units, floor(share * units))`, in the order drawn."""
    size = math.floor(share * units)
    if draws.rng == "r" and units > R_HASHES_ABOVE and size <= units / 2:
        # Here R draws with replacement and skips the repeats, which takes under 1.4 draws for each one kept.
        drawn = RStream(draws.seed).choices(1, 2 * size + 100, units)[0]
        return np.asarray(drawn[np.sort(np.unique(drawn, return_index=True)[1])[:size]])
    return _permutation(units, "split", draws)[:size]


def assign_folds(units: int, folds: int, draws: Draws) -> Integers:
    """`sample(rep(1:folds, length.out = units))`, counted from 0."""
    return _permutation(units, "folds", draws) % folds


def share_among_folds(frequency: Floats, folds: int, draws: Draws) -> Floats:
    """How many of each row's observations each fold has. Very many fall in folds independently."""
    sizes, n = frequency.astype(np.intp), int(frequency.sum())
    if n > MOST_PERMUTED:
        return generator(draws.seed, "folds").multinomial(sizes, np.full(folds, 1 / folds)).T.astype(float)
    counts = np.zeros((min(folds, n), len(sizes)))
    np.add.at(counts, (assign_folds(n, folds, draws), np.arange(len(sizes)).repeat(sizes)), 1)
    return counts


def _permutation(units: int, purpose: str, draws: Draws) -> Integers:
    permutation: Integers = draws.single(purpose).permutations(units)[0]
    return permutation


def linked(groupings: Sequence[Integers], n: int) -> Integers:
    """A code for each row, in order of first appearance, shared by rows that any chain of groups connects.

    A negative group holds its row alone.
    """
    first, before = np.arange(n), np.arange(0)
    while groupings and not np.array_equal(first, before):
        before = first.copy()
        for groups in groupings:
            rows, least = np.flatnonzero(groups >= 0), np.full(groups.max() + 1, n)
            np.minimum.at(least, groups[rows], first[rows])
            first[rows] = first[least[groups[rows]]]
    return np.asarray(np.cumsum(first == np.arange(n))[first] - 1)
