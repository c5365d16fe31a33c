"""A file's columns as they were read, and their types."""

from collections.abc import Mapping, Sequence
from dataclasses import field

import numpy as np
import pandas as pd

from statspec.arrays import Integers
from statspec.data.cells import cell_text, tidy
from statspec.data.column import Column, Stored
from statspec.data.kinds import typed
from statspec.data.names import ROW_NAMES, find_name, is_unnamed
from statspec.problems import InputError, Notice, listing, quoted
from statspec.spec import VariableSpec
from statspec.structs import struct

LAST_ROWS = 10


@struct
class Table:
    """In `cells`, text not yet typed is a category, and a factor that the file stores is an ordered one."""

    name: str
    names: tuple[str, ...]  # of all the file's columns, read or not
    cells: Mapping[str, pd.Series]
    rows: int
    last_rows: Sequence[Sequence[str]] = ()  # as text, with all their cells
    missing: Sequence[str] = ()
    decimal: str | None = "."  # None if in doubt
    form: str = ""
    notices: tuple[Notice, ...] = ()
    header_in_doubt: bool = False  # it may be a row of data
    stored: Mapping[str, Stored] = field(default_factory=dict)
    spare: Mapping[str, pd.Series] = field(default_factory=dict)  # the first rows of others, just as parsed

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError(f"{self.name} has a header but no rows of data.")

    def __len__(self) -> int:
        return self.rows

    @property
    def row_numbers(self) -> Integers:
        return np.arange(1, self.rows + 1)

    @property
    def reading(self) -> str:
        """How the file was read, for the report."""
        sentences = [f"{self.name} was read as {self.form}."]
        if self.decimal == ",":
            sentences.append("Its decimal mark is a comma.")
        if ROW_NAMES in self.cells and self.cells[ROW_NAMES].notna().any():
            sentences.append("Its first column holds row names.")
        if self.missing:
            sentences.append(f"{listing(['Empty cells', *map(quoted, self.missing)])} count as missing.")
        return " ".join(sentences)

    @property
    def named(self) -> list[str]:
        return [name for name in self.names if not is_unnamed(name)]

    def resolve(self, name: str) -> str:
        return name if name in self.cells else find_name(name, self.names, self.name)

    def untyped(self, name: str, variable: VariableSpec | None = None) -> Column:
        name = self.resolve(name)
        stored, variable = self.stored.get(name, Stored()), variable or VariableSpec()
        return Column(name, self.name, self.cells[name], self.decimal, self.missing, stored, variable)

    def column(self, name: str, kind: str | None = None, variable: VariableSpec | None = None) -> pd.Series:
        return typed(self.untyped(name, variable), kind)


def last_rows(frame: pd.DataFrame) -> list[list[str]]:
    return [[tidy(cell_text(cell)) for cell in row] for row in frame.tail(LAST_ROWS).to_numpy(object)]


def kind_of(column: pd.Series) -> str:
    return {"f": "number", "M": "date", "b": "logical"}.get(column.dtype.kind, "category")
