"""The sample in one table, as a paper gives it: each variable overall and in each group."""

from functools import cached_property

import numpy as np
import pandas as pd

from statspec import frequencies
from statspec.arrays import Flags
from statspec.data import Dataset
from statspec.structs import struct
from statspec.workflow.column_summary import Counts, Numbers, summarize
from statspec.workflow.context import Context
from statspec.workflow.values import Values

MOST_LEVELS = 20


@struct
class Described:
    """One of the two lists has a summary of all the rows, and then one of each group."""

    column: Values
    counts: list[Counts]
    numbers: list[Numbers]

    @property
    def lists_levels(self) -> bool:
        return bool(self.counts) and len(self.counts[0].counts) <= MOST_LEVELS


@struct
class SampleTable:
    """Worked out only when it is printed."""

    context: Context
    data: Dataset
    columns: list[Values]
    by: Values | None

    @cached_property
    def groups(self) -> dict[str, Flags]:
        if (by := self.by) is None:
            return {}
        return {by.levels[code]: by.values == code for code in np.unique(by.values) if code >= 0}

    @cached_property
    def sizes(self) -> list[int]:
        return [frequencies.count_where(rows, self.data.frequency) for rows in self._parts]

    @cached_property
    def variables(self) -> list[Described]:
        return [self._described(each) for each in self.columns if not self.by or each.name != self.by.name]

    @property
    def _parts(self) -> list[Flags]:
        return [np.ones(len(self.data), bool), *self.groups.values()]

    def _described(self, column: Values) -> Described:
        if not (column.levels or column.is_date) and self._holds_codes(column):
            column = column.as_levels()
        found = [summarize(column, self.data.frequency, rows) for rows in self._parts]
        counts = [each for each in found if isinstance(each, Counts)]
        return Described(column, counts, [each for each in found if isinstance(each, Numbers)])

    def _holds_codes(self, column: Values) -> bool:
        """Whether its numbers are 0 and 1, have labels, or are made a category by a model."""
        distinct, models = pd.unique(column.values[np.isfinite(column.values)]), self.context.models
        made = (each for model in models for each in (model.design.response, *model.design.variables))
        return len(distinct) > 0 and (
            bool(np.isin(distinct, (0, 1)).all())
            or (self.context.has_labels(column.name) and len(distinct) <= MOST_LEVELS)
            or any(each.columns == (column.name,) and len(each.levels) == len(distinct) for each in made)
        )
