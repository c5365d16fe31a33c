"""Tables of the data themselves: the variables, and the rows of a resample."""

from collections.abc import Iterable

import numpy as np

from statspec.problems import counted, listing
from statspec.report import numbers
from statspec.report.table_layout import Numeric
from statspec.report.wording import Words
from statspec.resampling import Resample
from statspec.structs import struct
from statspec.workflow.interpretation.meaning import columns_in
from statspec.workflow.model import Model
from statspec.workflow.steps.explore import TwoWay
from statspec.workflow.values import Values, modelled_values, used_values

MOST_COLUMNS = 4


@struct
class Entry:
    name: str
    label: str
    role: str
    values: str


def variables(words: Words, models: Iterable[Model]) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for model in models:
        design = model.design
        predictors = [*design.variables, *(each for term in design.random for each in term.effects.variables)]
        roles = {"response": [design.response], "predictor": predictors, "offset": design.offsets}
        for role, members in roles.items():
            for name in columns_in(members):
                if name not in entries:
                    has_baseline = role == "predictor" and design.intercept
                    values = _extent(words, modelled_values(model, name), has_baseline)
                    entries[name] = Entry(name, words.label(name) * (words.label(name) != name), role, values)
        for variable in (each for term in design.random for each in term.grouping):
            name, groups = variable.label, counted(len(variable.levels), "value")
            entries.setdefault(
                name, Entry(name, words.label(name) * (words.label(name) != name), "group", groups)
            )
    return list(entries.values())


def _extent(words: Words, column: Values, has_baseline: bool) -> str:
    if column.levels:
        first, *others = (
            words.level(column.name, column.levels[code])
            for code in np.flatnonzero(np.bincount(column.values + 1)[1:])
        )
        return listing([f"{first} (baseline)" if has_baseline else first, *others])
    ends = (words.value(column.is_date, end.reduce(column.values)) for end in (np.fmin, np.fmax))
    return f"{' to '.join(ends)} {words.unit(column.name)}".strip()


def two_way(words: Words, side: str, top: str, table: TwoWay, out_of: str) -> list[tuple[str, list[str]]]:
    """Each cell has its count and share. The margins have counts alone."""
    shares = {"rows": table.row_shares, "columns": table.column_shares, "total": table.shares}[out_of]
    levels = [words.level(side, level) for level in table.row_totals]
    columns: list[tuple[str, list[str]]] = [(words.label(side), [*levels, "Total"])]
    for level, total in table.column_totals.items():
        cells = (f"{counts[level]:,} ({shares[row][level]:.1%})" for row, counts in table.counts.items())
        columns.append((words.level(top, level), Numeric([*cells, numbers.count(total)])))
    return [*columns, ("Total", Numeric(map(numbers.count, [*table.row_totals.values(), table.n])))]


def resample(words: Words, drawn: Resample) -> list[tuple[str, list[str]]]:
    model, rows = words.model, drawn.rows
    response = Values.of_variable(model.design.response)
    columns: list[tuple[str, list[str]]] = [("Row", Numeric(map(numbers.count, model.row_numbers[rows])))]
    if ids := model.ids(rows):
        columns.append((model.data.id_heading, ids))
    columns.append((response.name, _cells(words, response, drawn.response)))
    groupings = (name for name in model.design.grouping_columns if name != model.data.id_name)
    for name in (*groupings, *model.design.columns)[:MOST_COLUMNS]:
        column = used_values(model, name)
        columns.append((name, _cells(words, column, column.values[rows])))
    return columns


def _cells(words: Words, column: Values, values: Iterable[float]) -> list[str]:
    if column.levels:
        return [column.levels[int(code)] if code >= 0 else numbers.UNDEFINED for code in values]
    return Numeric(words.value(column.is_date, value) for value in values)
