"""Rows below the data that sum up the rest."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.data.cells import cell_text, quoted
from statspec.data.table import Table
from statspec.formula import quote_name

_TOTAL = re.compile(
    r"\W*((grand|sub|overall)\W?)?(total\w{0,2}|sum(me|a|ma)?|gesamt\w*|all|合计|合計|итого)\b.*", re.I
)
_MEAN = re.compile(r"\W*(mean|average|avg|overall|mittelwert|moyenne|promedio)\W*", re.I)
_ROWS_TO_RULE_OUT_CHANCE = 5


@dataclass(frozen=True)
class Total:
    position: int
    evidence: str
    filter: str  # which removes the row


def find_totals(table: Table, numbers: Mapping[str, Floats]) -> Iterator[Total]:
    """Each of the last rows that holds the sums or means of the columns in `numbers`."""
    end = None  # of the data proper
    for position, cells in enumerate(table.last_rows, len(table) - len(table.last_rows)):
        above = end or position
        filled = {name: x for name, x in numbers.items() if above > 1 and not np.isnan(x[position])}
        sums = [name for name, x in filled.items() if _is_sum(x[position], x[:above])]
        total = None
        for name, cell in zip(table.names, cells, strict=False):
            is_total = _TOTAL.fullmatch(cell) and (
                sums or any(_is_top(x, position, cell) for x in filled.values())
            )
            is_mean = _MEAN.fullmatch(cell) and filled and _are_means(filled, position, above)
            if is_total or is_mean:
                evidence = f"it has {quoted(cell)} in column {quoted(name)}"
                total = total or Total(position, evidence, f"{quote_name(name)} != {quoted(cell)}")
        if not total and sums and above >= _ROWS_TO_RULE_OUT_CHANCE:
            others = {name: x for name, x in filled.items() if name not in sums}
            is_last = position == len(table) - 1
            if len(sums) > 1 or (is_last and _are_means(others, position, above)):
                value = cell_text(float(numbers[sums[0]][position]))
                evidence = f"its {value} in column {quoted(sums[0])} is the sum of the rows above"
                total = Total(position, evidence, f"{quote_name(sums[0])} != {value}")
        if total:
            end = above
            yield total


def _is_sum(value: float, above: Floats) -> bool:
    with np.errstate(all="ignore"):
        total = above.sum()
        total = np.nansum(above) if np.isnan(total) else total
        is_close = abs(value - total) <= 1e-3 * abs(total)
    # Among few or mostly zero values, one equals the sum of the others by chance.
    return bool(is_close and value and value not in above and np.count_nonzero(above) > 1)


def _is_top(column: Floats, position: int, label: str) -> bool:
    """Parts of a total may be missing from the file, so a plain "Total" needs only to be the largest."""
    return label.casefold().endswith("total") and not (column[:position] >= column[position]).any()


def _are_means(columns: Mapping[str, Floats], position: int, above: int) -> bool:
    spreads = ((x[position], pd.Series(x[:above])) for x in columns.values())
    with np.errstate(all="ignore"):
        return all(abs(value - x.mean()) <= 0.02 * x.std() for value, x in spreads)
