"""A file or frame of rows to predict, read, typed and derived as the data were."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from statspec.arrays import Flags
from statspec.data.cells import TRUTHS, as_text, from_codes, labels_of, per_row
from statspec.data.dataset import Dataset
from statspec.data.levels import matching_levels
from statspec.data.names import is_among
from statspec.data.readers import read_table
from statspec.data.readers.frames import table_from_frame
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table, kind_of
from statspec.problems import InputError, Problems, quoted
from statspec.spec import DataSpec, VariableSpec
from statspec.structs import struct

_TRUTHS = TRUTHS | {"T": True, "F": False, "1": True, "0": False}


@struct
class NewRows:
    dataset: Dataset  # with the columns needed, and those of the optional ones that it has
    new_levels: dict[str, Flags]  # by column, the rows whose level the data lack; there they are missing


def read_new_rows(
    source: Source | pd.DataFrame,
    options: DataSpec,
    data: Dataset,
    variables: dict[str, VariableSpec],
    needed: Sequence[str],
    optional: Sequence[str] = (),
) -> NewRows:
    """No row is dropped, so that each prediction stands in the place of its row."""
    fitted = {name: data.recipes[name] for name in data.recipes if name in data.from_models}
    data = replace(data, derivations={**data.derivations, **fitted})
    wanted = _sources(data, [*needed, *optional])
    as_written = [
        name for name in wanted if name in data.columns and kind_of(data.columns[name]) == "category"
    ]
    ids = [data.id_name] if data.id_name is not None else []
    request = Request(options, [*wanted, *ids], [*as_written, *ids], everything=False)
    if isinstance(source, pd.DataFrame):
        table = table_from_frame(source, "the data frame", request)
    else:
        table = read_table(source, request)
    reader, problems, columns = _Reader(table, data, variables), Problems(), {}
    for name in needed:
        with problems.at():
            columns[name] = reader.column(name, data.columns[name], list(data.derivations))
    problems.raise_any()
    new_levels = dict(reader.new_levels)
    for name in optional:
        with suppress(InputError):
            columns[name] = reader.column(name, data.columns[name], list(data.derivations))
    labels = next((as_text(table.cells[table.resolve(name)]) for name in ids if reader.has(name)), None)
    dataset = Dataset(
        table.name, table.row_numbers, columns, list(columns), rows_read=len(table), labels=labels
    )
    return NewRows(dataset, new_levels)


def _sources(data: Dataset, names: Collection[str]) -> list[str]:
    """These columns, and all that they are derived from."""
    found = list(names)
    for name, recipe in reversed(list(data.derivations.items())):
        found += recipe.inputs if name in found else ()
    return list(dict.fromkeys(found))


class _Reader:
    def __init__(self, table: Table, data: Dataset, variables: dict[str, VariableSpec]) -> None:
        self.table, self.data = table, data
        own = (name for name in variables if is_among(name, data.names))  # others describe other datasets
        self.variables = {data.resolve(name): variables[name] for name in own}
        self.new_levels: dict[str, Flags] = {}

    def has(self, name: str) -> bool:
        with suppress(InputError):
            return self.table.resolve(name) in self.table.cells
        return False

    def column(self, name: str, like: pd.Series, derived: list[str]) -> pd.Series:
        """As it was once these columns were derived. One that was added may be given directly."""
        if name not in derived or (self.has(name) and self.data.originals.get(name) is None):
            return self._typed(name, like)
        recipe, earlier = self.data.derivations[name], derived[: derived.index(name)]
        inputs = {source: self.column(source, own, earlier) for source, own in recipe.inputs.items()}
        rows = Dataset(self.table.name, self.table.row_numbers, inputs, list(inputs))
        return recipe.apply(rows, lenient=True)

    def _typed(self, name: str, like: pd.Series) -> pd.Series:
        kind, variable = kind_of(like), self.variables.get(name, VariableSpec())
        if kind in ("number", "date"):
            return self.table.column(name, kind, variable)
        column = self.table.column(name, "category", variable)
        texts = labels_of(column)
        if kind == "logical":
            if strays := [text for text in texts if text not in _TRUTHS]:
                raise InputError(
                    f"{quoted(name)} must be TRUE or FALSE in {self.table.name}, not {quoted(strays[0])}."
                )
            truths = np.array([_TRUTHS[text] for text in texts], float)
            return pd.Series(per_row(column, truths, np.nan)).astype("boolean")
        matched = [level or "" for level in matching_levels(texts, labels_of(like))]
        self.new_levels[name] = per_row(column, np.array([not level for level in matched], bool), False)
        return from_codes(column.cat.codes, matched).cat.set_categories(like.cat.categories, like.cat.ordered)
