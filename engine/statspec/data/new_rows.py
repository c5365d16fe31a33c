"""Rows to predict that a spec gives as text, typed and derived as the data were."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from statspec.data.cells import TRUTHS, from_codes, labels_of, tidy
from statspec.data.dataset import Dataset
from statspec.data.dates import date_readings, has_short_year
from statspec.data.levels import find_level
from statspec.data.numbers import parse_number
from statspec.data.table import kind_of
from statspec.formula.dates import century_in_doubt
from statspec.problems import InputError, Problems, counted, quoted


def new_rows(data: Dataset, rows: Sequence[Mapping[str, str]], needed: Collection[str]) -> Dataset:
    """The `needed` columns for rows given as text. A derived one may be given by its inputs."""
    names = [data.resolve(name) for name in needed]
    cells: dict[str, list[pd.Series]] = {name: [] for name in names}
    problems = Problems()
    for row in rows:
        given = {}
        for name, text in row.items():
            with problems.at():
                given[data.resolve(name)] = text
        for name in cells if len(given) == len(row) else ():
            with problems.at():
                cells[name].append(_new_cell(data, name, given))
    problems.raise_any()
    columns = {name: _joined(parts) for name, parts in cells.items()}
    return Dataset(counted(len(rows), "new row"), np.arange(1, len(rows) + 1), columns, names)


def _new_cell(data: Dataset, name: str, given: Mapping[str, str]) -> pd.Series:
    if name in given:
        return typed_like(data.columns[name], name, given[name])
    recipe = data.recipes.get(name)
    if recipe is None or not _can_derive(data, name, given):
        raise InputError(f'a row to predict has no value for "{name}". Add one, as in "{name}: ...".')
    inputs = {
        source: typed_like(like, source, given[source]) if source in given else _new_cell(data, source, given)
        for source, like in recipe.inputs.items()
    }
    return recipe.apply(Dataset("the new row", np.ones(1, np.intp), inputs, list(inputs)))


def _can_derive(data: Dataset, name: str, given: Collection[str]) -> bool:
    recipe = data.recipes.get(name)
    return recipe is not None and all(s in given or _can_derive(data, s, given) for s in recipe.inputs)


def typed_like(column: pd.Series, name: str, text: str) -> pd.Series:
    text = tidy(text)
    match kind_of(column):
        case "category":
            levels = labels_of(column)
            return from_codes([levels.index(find_level(text, levels, name))], levels)
        case "logical":
            if (truth := TRUTHS.get(text)) is not None:
                return pd.Series([truth], dtype="boolean")
            expected = "TRUE or FALSE"
        case "date":
            dates, *others = date_readings([text], loose=True)
            if not others and not np.isnat(dates[0]):
                beside = np.append(dates, column.dropna().to_numpy())
                if not (has_short_year(text) and century_in_doubt(beside, np.arange(len(beside)) == 0)[0]):
                    return pd.Series(dates)
            expected = "a date such as 2024-01-31"
        case _:
            if "," not in text and np.isfinite(number := parse_number(text, ".")):
                return pd.Series([number])
            expected = "a number such as 1234.5"
    raise InputError(f"{quoted(name)} must be {expected}, not {quoted(text)}.")


def _joined(cells: list[pd.Series]) -> pd.Series:
    column: pd.Series = pd.concat(cells, ignore_index=True)
    return column.astype("category") if cells[0].dtype == "category" else column
