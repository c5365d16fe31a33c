"""A first model for a table: a likely response, and predictors that can be fitted with it."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

import pandas as pd

from statspec.authoring.responses import likely_response
from statspec.data import Dataset, Table
from statspec.data.identifiers import is_identifier, is_named_as_identifier
from statspec.data.levels import check_spellings
from statspec.data.summaries.settling import drop_summaries
from statspec.formula import build_design, parse_formula, quote_name
from statspec.models import Aliased, NotConverged, Separated
from statspec.problems import InputError
from statspec.structs import struct
from statspec.workflow.kinds import kind_named

MOST_PREDICTORS, MOST_TRIED, MOST_LEVELS = 6, 30, 12
ROWS_PER_SLOPE = 5


@struct
class Guess:
    formula: str
    response: str
    family: str
    id: str | None
    unused: tuple[str, ...]
    has_totals: bool
    unreadable: tuple[str, ...]  # why each such column could not be considered


def guess_model(table: Table, formula: str | None) -> Guess:
    """With a formula, only its family, the column of labels and whether there are totals are guessed."""
    dataset, unreadable = _readable_columns(table)
    observed, _ = drop_summaries(dataset, table, list(dataset.columns), drop_all=True)
    columns = observed.columns
    label = next((name for name, column in columns.items() if _labels_rows(name, column)), None)
    if not formula:
        _require_a_header(table)
        if not (usable := _usable_columns(observed)):
            raise InputError(*unreadable[:3] or [f"{table.name} has no column that could be a response."])
        formula = _formula(observed, usable)
    parsed = parse_formula(formula)
    response = next(iter(parsed.columns), "")
    is_bare = formula.partition("~")[0].strip() == quote_name(response)
    family = _family(columns[response]) if is_bare and response in columns else "gaussian"
    unused = tuple(
        name for name in table.named if not parsed.has_dot and name not in (*parsed.columns, label)
    )
    used = [name for name in columns if parsed.has_dot or name in parsed.columns]
    has_totals = bool(drop_summaries(dataset, table, used)[1])
    label = None if label in parsed.columns else label
    return Guess(formula, response, family, label, unused, has_totals, unreadable)


def _require_a_header(table: Table) -> None:
    if table.header_in_doubt:
        raise InputError(
            f"the first row of {table.name} has numbers, so it may be data or the header. If it is data, "
            "add a header row, or name the columns by their places, as in --model 'V2 ~ V1'. If it is the "
            "header, give --model with its names."
        )


def _readable_columns(table: Table) -> tuple[Dataset, tuple[str, ...]]:
    columns, faults, row_numbers = {}, [], table.row_numbers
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
    return column.nunique() == len(column) and (column.dtype == "category" or is_identifier(name, column))


def _usable_columns(dataset: Dataset) -> dict[str, pd.Series]:
    varied = {name: column for name, column in dataset.columns.items() if _is_usable(column)}
    usable = {name: column for name, column in varied.items() if not is_identifier(name, column)}
    # A column that only counts the rows is a time or a dose, if it is all that there is to explain by.
    counters = {name: column for name, column in varied.items() if not is_named_as_identifier(name, column)}
    return usable if len(usable) > 1 else counters


def _is_usable(column: pd.Series) -> bool:
    filled, distinct = column.count(), column.nunique()
    if distinct < 2 or 2 * filled < len(column) or column.dtype.kind == "M":
        return False
    return column.dtype != "category" or distinct <= min(MOST_LEVELS, filled / 2)


def _family(response: pd.Series) -> str:
    if response.nunique() != 2:
        return "gaussian"
    return "logistic" if response.dtype.kind != "f" or response.dropna().isin([0, 1]).all() else "gaussian"


def _formula(dataset: Dataset, columns: Mapping[str, pd.Series]) -> str:
    response = likely_response(columns, PurePath(dataset.name).stem)
    if response is None:
        raise InputError("no column holds numbers or two outcomes, so none can be the response.")
    candidates = [name for name in columns if name != response][:MOST_TRIED]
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
        return not kind_named(family).fit(design, None).perfect or is_first
    except (InputError, Aliased, Separated, NotConverged):
        return False
