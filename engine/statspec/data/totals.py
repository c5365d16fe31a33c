"""Rows below the data that sum up the rest."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.data.cells import cell_text, quoted
from statspec.data.dataset import Dataset
from statspec.data.table import Table, kind_of
from statspec.formula import quote_name
from statspec.problems import InputError, Problem
from statspec.spec import Spec

_CODE = "totals_row"
_TOTAL = re.compile(r"\W*((grand|sub|overall)\W?)?(tota\w{1,3}|sum|summ[ae]|suma|gesamt\w*|all)\b.*", re.I)
_MEAN = re.compile(r"\W*(mean|average|avg|overall|mittelwert|moyenne|promedio)\W*", re.I)
_ROWS_TO_RULE_OUT_CHANCE = 5


@dataclass(frozen=True)
class Total:
    row: int
    column: str
    cell: str  # as a filter would write it
    reason: str = ""

    def __str__(self) -> str:
        return f"a totals row: it has {self.cell} in column {quoted(self.column)}{self.reason}."


def drop_partial_totals(dataset: Dataset, table: Table, used: Sequence[str]) -> tuple[Dataset, list[Total]]:
    """A totals row with gaps is no observation either way. The others are left to `settle_totals`."""
    columns = {name: dataset.columns[name] for name in used if name not in dataset.faults}
    numbers = {name: column.to_numpy() for name, column in columns.items() if kind_of(column) == "number"}
    unsettled = []
    with np.errstate(all="ignore"):
        totals = list(_find_totals(table, numbers))
    for total in totals:
        if any(pd.isna(column.iloc[total.row - 1]) for column in columns.values()):
            dataset = dataset.take(np.flatnonzero(dataset.row_numbers != total.row))
            dataset = dataset.with_notice(_CODE, f"Row {total.row} was left out as {total}")
        else:
            unsettled.append(total)
    return dataset, unsettled


def settle_totals(dataset: Dataset, totals: Iterable[Total], spec: Spec) -> Dataset:
    for total in (total for total in totals if total.row in dataset.row_numbers):
        if _CODE not in spec.accept and not all(total.row in m.exclude for m in spec.named_models.values()):
            message = (
                f"row {total.row} of {dataset.name} looks like {total} To leave it out, write "
                f'filter: {quote_name(total.column)} != {total.cell} under "data". '
                f'If it is an observation, write "accept: [{_CODE}]".'
            )
            raise InputError(Problem(message, ("data", "path")))
        dataset = dataset.with_notice(_CODE, f"Row {total.row} looks like {total}")
    return dataset


def _find_totals(table: Table, numbers: Mapping[str, Floats]) -> Iterator[Total]:
    data_rows = len(table)
    for position, cells in enumerate(table.last_rows, len(table) - len(table.last_rows)):
        above = min(data_rows, position)
        filled = {name: (x[position], x[:above]) for name, x in numbers.items() if not np.isnan(x[position])}
        if above < 2 or not filled:
            continue
        sums = [name for name, pair in filled.items() if _is_sum(*pair)]
        means = (
            [name for name, pair in filled.items() if _is_mean(*pair)] if sums or _any_label(cells) else []
        )
        labelled = (
            Total(position + 1, name, quoted(cell))
            for name, cell in zip(table.names, cells, strict=False)
            if (_TOTAL.fullmatch(cell) and sums)
            # Some of its parts may not be in the file, so a plain "Total" need only be the largest.
            or (cell.casefold().endswith("total") and any(not (x >= top).any() for top, x in filled.values()))
            or (_MEAN.fullmatch(cell) and len(means) == len(filled))
        )
        total = next(labelled, None)
        is_plain = len(sums) > 1 or (position == len(table) - 1 and len({*sums, *means}) == len(filled))
        if not total and sums and is_plain and above >= _ROWS_TO_RULE_OUT_CHANCE:
            value = cell_text(float(filled[sums[0]][0]))
            total = Total(position + 1, sums[0], value, ", the sum of the rows above")
        if total:
            data_rows = above
            yield total


def _any_label(cells: Iterable[str]) -> bool:
    return any(map(_MEAN.fullmatch, cells))


def _is_sum(value: float, above: Floats) -> bool:
    total = above.sum()
    total = np.nansum(above) if np.isnan(total) else total
    if not value or abs(value - total) > 1e-3 * abs(total):
        return False
    # Values that cancel or are mostly zero can sum to an ordinary value by chance.
    return bool(abs(value) > np.nanmax(np.abs(above)) or (np.isclose(value, total, 1e-9, 0) and value % 1))


def _is_mean(value: float, above: Floats) -> bool:
    column = pd.Series(above)
    return bool(abs(value - column.mean()) <= 0.02 * column.std())
