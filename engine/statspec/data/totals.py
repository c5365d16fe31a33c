"""Rows that sum up the rest: totals, and the means and spreads that people put below a table."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.data.cells import cell_text
from statspec.data.dataset import Dataset
from statspec.data.table import Table, kind_of
from statspec.formula import quote_name
from statspec.problems import InputError, Problem, counted, quoted
from statspec.spec import Spec, as_yaml

_CODE = "totals_row"
_TOTAL = re.compile(r"\W*((grand|sub|overall)\W?)?(tota\w{1,3}|sum|summ[ae]|suma|gesamt\w*|all)\b.*", re.I)
_STATISTICS = {  # pandas' name for each, and people's
    "mean": "mean|average|avg|overall|mittelwert|durchschnitt|moyenne|media|promedio",
    "median": "m[eé]dian[ae]?",
    "std": r"s\.?d|std|st(an)?d?(ard)?\W*(dev(iation)?|abw(eichung)?)|[eé]cart.type",
    "var": "var|varian(ce|za?)",
    "min": "min(imum)?",
    "max": "max(imum)?",
    "count": "count|n|anzahl",
}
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
        totals = list(_below_the_data(table, numbers)) or list(_among_the_data(numbers))
    for total in totals:
        if any(pd.isna(column.iloc[total.row - 1]) for column in columns.values()):
            dataset = dataset.take(np.flatnonzero(dataset.row_numbers != total.row))
            dataset = dataset.with_notice(_CODE, f"Row {total.row} was left out as {total}")
        else:
            unsettled.append(total)
    return dataset, unsettled


def settle_totals(dataset: Dataset, totals: Iterable[Total], spec: Spec) -> Dataset:
    totals = [total for total in totals if total.row in dataset.row_numbers]
    models = spec.named_models.values()
    fitted = [total for total in totals if not all(total.row in model.exclude for model in models)]
    if fitted and _CODE not in spec.accept:
        tests = [f"{quote_name(total.column)} != {total.cell}" for total in fitted]
        condition = " & ".join(filter(None, [spec.data.filter and f"({spec.data.filter})", *tests]))
        others = f" and the {counted(len(fitted) - 1, 'other summary row')}" if fitted[1:] else ""
        message = (
            f"row {fitted[0].row} of {dataset.name} looks like {fitted[0]} To leave it{others} out, write "
            f'filter: {as_yaml(condition)} under "data". If it is an observation, write "accept: [{_CODE}]".'
        )
        raise InputError(Problem(message, ("data", "path")))
    for total in totals:
        dataset = dataset.with_notice(_CODE, f"Row {total.row} looks like {total}")
    return dataset


def _below_the_data(table: Table, numbers: Mapping[str, Floats]) -> Iterator[Total]:
    data_rows = len(table)
    for position, cells in enumerate(table.last_rows, len(table) - len(table.last_rows)):
        above = min(data_rows, position)
        filled = {name: (x[position], x[:above]) for name, x in numbers.items() if not np.isnan(x[position])}
        if above < 2 or not filled:
            continue
        sums = [name for name, pair in filled.items() if _is_sum(*pair)]
        labelled = (
            Total(position + 1, name, quoted(cell))
            for name, cell in zip(table.names, cells, strict=False)
            if (_TOTAL.fullmatch(cell) and sums)
            # Some of its parts may not be in the file, so a plain "Total" need only be the largest.
            or (cell.casefold().endswith("total") and any(not (x >= top).any() for top, x in filled.values()))
            or (_names_their_statistic(cell, filled.values()) and not _is_a_level(table, name, cell))
        )
        total = next(labelled, None)
        if not total and sums and above >= _ROWS_TO_RULE_OUT_CHANCE:
            rest_are_means = all(name in sums or _is("mean", *pair) for name, pair in filled.items())
            if len(sums) > 1 or (position == len(table) - 1 and rest_are_means):
                value = cell_text(float(filled[sums[0]][0]))
                total = Total(position + 1, sums[0], value, ", the sum of the rows above")
        if total:
            data_rows = above
            yield total


def _among_the_data(numbers: Mapping[str, Floats]) -> Iterator[Total]:
    """Official tables put the whole first, or in its alphabetical place. Two columns must show it."""
    sums = defaultdict(list)
    for name, x in numbers.items():
        position = int((x == np.fmax.reduce(x)).argmax())
        if len(x) > 2 * _ROWS_TO_RULE_OUT_CHANCE and _is_sum(x[position], np.delete(x, position)):
            sums[position].append(name)
    for position, (name, *others) in sums.items():
        if others:
            yield Total(
                position + 1, name, cell_text(float(numbers[name][position])), ", the sum of the other rows"
            )


def _is_sum(value: float, parts: Floats) -> bool:
    total = parts.sum()
    total = np.nansum(parts) if np.isnan(total) else total
    if not value or not abs(value - total) <= 1e-3 * abs(total):
        return False
    # Values that cancel or are mostly zero can sum to an ordinary value by chance.
    return bool(abs(value) > np.nanmax(np.abs(parts)) or (np.isclose(value, total, 1e-9, 0) and value % 1))


def _names_their_statistic(label: str, columns: Collection[tuple[float, Floats]]) -> bool:
    named = (name for name, words in _STATISTICS.items() if re.fullmatch(rf"\W*({words})\W*", label, re.I))
    return any(all(_is(statistic, *pair) for pair in columns) for statistic in named)


def _is_a_level(table: Table, name: str, cell: str) -> bool:
    """As "average" is, between "poor" and "good"."""
    cells = table.cells.get(name, pd.Series([row[table.names.index(name)] for row in table.last_rows]))
    return bool((cells == cell).sum() > 1)


def _is(statistic: str, value: float, above: Floats) -> bool:
    column = pd.Series(above)
    expected = column.agg(statistic)
    return bool(abs(value - expected) <= (0 if statistic == "count" else 0.02 * column.std()))
