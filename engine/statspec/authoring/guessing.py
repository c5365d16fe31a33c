"""A first model for a table: a likely response, and predictors that can be fitted with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from statspec.data import Dataset, Table
from statspec.data.levels import check_spellings
from statspec.data.numbers import is_numeric
from statspec.data.totals import drop_partial_totals
from statspec.formula import build_design, parse_formula, quote_name
from statspec.models import Aliased, NotConverged, Separated, fit_model
from statspec.problems import InputError

MOST_PREDICTORS, MOST_TRIED, MOST_LEVELS = 6, 30, 12
ROWS_PER_SLOPE = 5

_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|zip|phone)$|^(id[\W_]|(row|obs|no|nr|#)\W?$))|[a-z]I[dD]$"
)
_RESPONSE = re.compile(r"(?i)(^|[\W_])(y|response|outcome|target|price|score|sales|yield)$")
_TIME = re.compile(r"(?i)(^|[\W_])(year|month|day|date)$")


@dataclass(frozen=True)
class Guess:
    formula: str
    response: str
    family: str
    id: str | None
    unused: tuple[str, ...]
    filter: str
    unreadable: tuple[str, ...]  # why each such column could not be considered


def guess_model(table: Table, formula: str | None) -> Guess:
    """With a formula, only its family, the column of labels and a filter of totals are guessed."""
    dataset, unreadable = _readable_columns(table)
    columns = dataset.columns
    label = next((name for name, column in columns.items() if _labels_rows(name, column)), None)
    if not formula:
        if all(map(is_numeric, table.named)):
            raise InputError(f"{table.name} has no names for its columns. Add a header row, or give --model.")
        usable = {name: column for name, column in columns.items() if _is_usable(name, column)}
        if not usable:
            raise InputError(*unreadable[:3] or [f"{table.name} has no column that could be a response."])
        formula = _formula(dataset, usable)
    parsed = parse_formula(formula)
    response = next(iter(parsed.columns), "")
    is_bare = formula.partition("~")[0].strip() == quote_name(response)
    family = _family(columns[response]) if is_bare and response in columns else "gaussian"
    unused = tuple(
        name for name in table.named if not parsed.has_dot and name not in (*parsed.columns, label)
    )
    used = [name for name in columns if parsed.has_dot or name in parsed.columns]
    _, totals = drop_partial_totals(dataset, table, used)
    no_totals = " & ".join(f"{quote_name(total.column)} != {total.cell}" for total in totals)
    return Guess(
        formula, response, family, None if label in parsed.columns else label, unused, no_totals, unreadable
    )


def _readable_columns(table: Table) -> tuple[Dataset, tuple[str, ...]]:
    columns, faults, row_numbers = {}, [], np.arange(1, len(table) + 1)
    for name in table.named:
        try:
            column = table.column(name)
            if column.dtype == "category" and column.nunique() <= MOST_LEVELS:
                check_spellings(column, name, row_numbers)
            columns[name] = column
        except InputError as error:
            faults.append(str(error))
    return Dataset(table.name, row_numbers, columns, list(columns)), tuple(faults)


def _labels_rows(name: str, column: pd.Series) -> bool:
    return bool(column.dtype == "category" or _IDENTIFIER.search(name)) and column.nunique() == len(column)


def _is_usable(name: str, column: pd.Series) -> bool:
    filled, distinct = column.count(), column.nunique()
    if distinct < 2 or 2 * filled < len(column) or column.dtype.kind == "M" or _IDENTIFIER.search(name):
        return False
    return column.dtype != "category" or distinct <= min(MOST_LEVELS, filled / 2)


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.diff().iloc[1:] == 1).all())


def _family(response: pd.Series) -> str:
    if response.nunique() != 2:
        return "gaussian"
    return "logistic" if response.dtype.kind != "f" or response.dropna().isin([0, 1]).all() else "gaussian"


def _formula(dataset: Dataset, columns: Mapping[str, pd.Series]) -> str:
    def promise(name: str) -> tuple[bool, ...]:
        column = columns[name]
        is_measured = column.dtype.kind == "f" and column.nunique() > min(10, len(column) / 2)
        return bool(_RESPONSE.search(name)), not (_counts_rows(column) or _TIME.search(name)), is_measured

    possible = [name for name, column in columns.items() if column.dtype.kind == "f" or column.nunique() == 2]
    if not possible:
        raise InputError("no column holds numbers or two outcomes, so none can be the response.")
    response = max(reversed(possible), key=promise)  # among equals, the last column
    others = [name for name in columns if name != response]
    # A column that counts 1, 2, 3 is a row number, unless it is all there is.
    candidates = ([name for name in others if not _counts_rows(columns[name])] or others)[:MOST_TRIED]
    chosen: list[str] = []
    for name in candidates:
        if len(chosen) < MOST_PREDICTORS and _fits_well(dataset, response, [*chosen, name]):
            chosen.append(name)
    return _written(response, chosen)


def _written(response: str, predictors: Sequence[str]) -> str:
    return f"{quote_name(response)} ~ {' + '.join(map(quote_name, predictors)) or 1}"


def _fits_well(dataset: Dataset, response: str, predictors: Sequence[str]) -> bool:
    family, is_first = _family(dataset.column(response)), len(predictors) == 1
    try:
        formula = parse_formula(_written(response, predictors))
        design = build_design(formula, dataset, (), binary_response=family == "logistic")
        rows, slopes = len(design.rows), len(design.names) - 1
        least = slopes + 2 if is_first else max(ROWS_PER_SLOPE * slopes, len(dataset) / 2)
        if rows < least:
            return False
        return not fit_model(design.matrix(), design.y, family, intercept=True).perfect or is_first
    except (InputError, Aliased, Separated, NotConverged):
        return False
