"""One column's summary statistics."""

from dataclasses import field, replace

import numpy as np

from statspec import frequencies, inference
from statspec.arrays import Flags, Floats, Integers
from statspec.inference import Quartiles
from statspec.structs import struct
from statspec.workflow.storage import INLINE
from statspec.workflow.values import Values


@struct
class Numbers:
    n: int
    missing: int
    mean: float
    sd: float
    quartiles: Quartiles = field(metadata=INLINE)


@struct
class Counts:
    n: int
    missing: int
    counts: dict[str, int]


def summarize(
    column: Values, frequency: Floats | None, rows: Flags | Integers | None = None
) -> Numbers | Counts:
    if rows is not None:
        column, frequency = replace(column, values=column.values[rows]), frequencies.among(frequency, rows)
    known = column.known
    n, missing = frequencies.count_where(known, frequency), frequencies.count_where(~known, frequency)
    present, frequency = column.values[known], frequencies.among(frequency, known)
    if column.levels:
        counts = frequencies.tally(present.astype(np.intp), frequency, len(column.levels)).tolist()
        return Counts(n, missing, {level: k for level, k in zip(column.levels, counts, strict=True) if k})
    if not n:
        return Numbers(0, missing, np.nan, np.nan, Quartiles(*[np.nan] * 5))
    spread = frequencies.standard_deviation(present, frequency) if n > 1 else np.nan
    return Numbers(
        n, missing, frequencies.mean(present, frequency), spread, inference.quartiles(present, frequency)
    )
