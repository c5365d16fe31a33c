"""The part of the influence step that asks what leaving out each row would change."""

from dataclasses import field

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.diagnostics import deletion
from statspec.spec import InfluenceOptions
from statspec.structs import struct
from statspec.ties import just_above, largest
from statspec.workflow.context import Task
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import Conclusion, conclusion_at

MOST_LISTED = 10


@struct
class RowValue:
    row: int
    id: str | None
    value: float


@struct
class OutlierTest:
    row: int
    id: str | None
    statistic: float
    df: float
    unadjusted_p_value: float
    p_value: float
    conclusion: Conclusion
    furthest: list[RowValue] = field(metadata=UNSTORED)


@struct
class Changes:
    """DFFITS, or the DFBETAS of one coefficient."""

    threshold: float
    count: int  # of the observations beyond it
    largest: list[RowValue]


def outlier_test(task: Task) -> OutlierTest | None:
    model, studentized = task.model, deletion.studentized_residuals(task.model.qr)
    if np.isnan(studentized).all():
        return None
    furthest = _largest(model, studentized, MOST_LISTED)
    df, alone, adjusted = deletion.bonferroni_test(model.qr, studentized)
    conclusion = conclusion_at(adjusted, task.alpha) if model.methods.trusts_variance else "withheld"
    first = furthest[0]
    return OutlierTest(first.row, first.id, first.value, df, alone, adjusted, conclusion, furthest)


def dffits(model: Model, options: InfluenceOptions) -> Changes | None:
    threshold = options.dffits or 2 * (model.qr.p / model.qr.n) ** 0.5
    return _changes(model, deletion.dffits(model.qr), threshold, MOST_LISTED)


def dfbetas(model: Model, options: InfluenceOptions) -> dict[str, Changes] | None:
    threshold = options.dfbetas or 2 / model.qr.n**0.5
    found = (_changes(model, values, threshold, 3) for values in deletion.dfbetas(model.qr))
    return {name: each for name, each in zip(model.design.names, found, strict=True) if each} or None


def _changes(model: Model, values: Floats, threshold: float, listed: int) -> Changes | None:
    if np.isnan(values).all():
        return None
    count = frequencies.count_where(np.abs(values) > just_above(threshold), model.frequency)
    return Changes(threshold, count, _largest(model, values, listed))


def _largest(model: Model, values: Floats, most: int) -> list[RowValue]:
    sizes = np.nan_to_num(np.abs(values), nan=-1)
    positions = largest(sizes, most)
    positions = positions[sizes[positions] >= 0]
    ids, rows = model.ids(positions), model.row_numbers[positions].tolist()
    return [RowValue(row, ids[i] if ids else None, values[positions[i]]) for i, row in enumerate(rows)]
