"""Typical values of a model's columns, and new rows made of them, for the lines of a plot."""

import numpy as np
import pandas as pd

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.data import Dataset
from statspec.structs import struct
from statspec.workflow.interpretation.grid import rows_with_followers
from statspec.workflow.model import Model
from statspec.workflow.values import Values, modelled_values

GRID_POINTS, SAMPLE, MOST_GROUPS = 40, 2_001, 6


@struct
class Column:
    """Values are chosen as rows of the fit, so that each is one that the formula can take."""

    axis: Values
    typical: int
    grid: Integers
    groups: Integers  # the quartiles, or the first levels

    def shown(self, row: int) -> str | float:
        value = self.axis.values[row]
        if self.axis.is_date:
            return str(np.datetime64(int(value), "D"))
        return self.axis.levels[value] if self.axis.levels else float(value)


def column_of(model: Model, name: str, labelled: bool = False) -> Column:
    axis = modelled_values(model, name)
    axis = axis.as_levels() if labelled else axis
    values = axis.values
    if axis.levels:
        firsts = pd.Series(values).drop_duplicates().sort_values()
        rows = firsts.index.to_numpy()
        sizes = np.bincount(values[values >= 0], frequencies.among(model.frequency, values >= 0))
        commonest = rows[sizes[firsts[firsts >= 0]].argmax()]
        return Column(axis, int(commonest), rows, rows[:MOST_GROUPS])
    rows = ranked_rows(model, values)
    ordered = values[rows]
    wanted = np.linspace(ordered[0], ordered[-1], GRID_POINTS)
    grid = rows[np.unique(ordered.searchsorted(wanted))]
    quartiles = quartile_rows(rows)
    return Column(
        axis, int(quartiles[1]), grid, quartiles[np.unique(values[quartiles], return_index=True)[1]]
    )


def ranked_rows(model: Model, values: Floats) -> Integers:
    """An even sample of the rows, from the least value to the greatest."""
    sample = frequencies.spaced_rows(model.frequency, len(values), SAMPLE)
    ranked = sample[np.argsort(values[sample], kind="stable")]
    rows: Integers = np.r_[np.nanargmin(values), ranked, np.nanargmax(values)]
    return rows


def quartile_rows(ranked: Integers) -> Integers:
    return ranked[[round(share * (len(ranked) - 1)) for share in (0.25, 0.5, 0.75)]]


def new_rows(model: Model, picks: dict[str, Integers]) -> Dataset:
    columns = {
        name: pd.Series(model.data.column(name).array.take(model.design.rows[rows]), copy=False)
        for name, rows in picks.items()
        if name not in model.followers
    }
    return rows_with_followers(model, columns, len(next(iter(picks.values()))))
