"""Correlations as a report shows them: all of a few columns, or the strongest pairs of many."""

from collections.abc import Sequence

import numpy as np

from statspec.arrays import Floats
from statspec.structs import struct
from statspec.ties import largest

WHOLE_MATRIX = 8
STRONGEST_PAIRS = 10


@struct
class Pair:
    first: str
    second: str
    correlation: float


@struct
class Correlations:
    matrix: dict[str, dict[str, float]]  # empty for many columns
    strongest: list[Pair]


def correlations(names: Sequence[str], matrix: Floats) -> Correlations:
    firsts, seconds = np.triu_indices(len(names), 1)
    order = largest(np.fmax(np.abs(matrix[firsts, seconds]), -1), STRONGEST_PAIRS)
    pairs = [
        Pair(names[i], names[j], matrix[i, j]) for i, j in zip(firsts[order], seconds[order], strict=True)
    ]
    whole = zip(names, matrix.tolist(), strict=True) if 2 < len(names) <= WHOLE_MATRIX else ()
    return Correlations(
        {name: dict(zip(names, row, strict=True)) for name, row in whole},
        [pair for pair in pairs if not np.isnan(pair.correlation)],
    )
