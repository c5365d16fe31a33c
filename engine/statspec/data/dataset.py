"""The rows and columns that an analysis works on."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.data.column import Column
from statspec.data.names import find_name, is_unnamed
from statspec.data.recipe import Recipe
from statspec.problems import InputError, Notice, Problem
from statspec.structs import struct

if TYPE_CHECKING:
    from statspec.data.made import Made


@struct
class Split:
    """What a dataset of training rows was parted from."""

    test: "Dataset"
    drawn: Integers  # the training rows' positions, in the order drawn
    shared_clusters: int  # with rows on both sides, which only a condition can give


@struct
class Dataset:
    name: str
    row_numbers: Integers
    columns: Mapping[str, pd.Series]
    names: Sequence[str] = ()  # with the file's columns that the spec had no need to read
    faults: Mapping[str, tuple[Problem, ...]] = field(default_factory=dict)  # which matter only on use
    sha256: str = ""
    rows_read: int = 0
    reading: str = ""
    notices: tuple[Notice, ...] = ()
    id_name: str | None = None
    labels: pd.Series | None = None  # each row's id or name
    originals: Mapping[str, pd.Series | None] = field(default_factory=dict)  # of derived columns, if any
    recipes: Mapping[str, Recipe] = field(default_factory=dict)
    derivations: Mapping[str, Recipe] = field(default_factory=dict)  # also those that replace their input
    split: Split | None = None
    from_models: tuple[str, ...] = ()  # such as fitted(first); each is a fault until its model is fitted
    made: "Made | None" = None
    spare: Mapping[str, Column] = field(default_factory=dict)  # the file's first rows of unused columns
    frequency: Floats | None = None  # how many observations each row stands for, in one model
    frequency_columns: tuple[str, ...] = ()  # which it is worked out from

    def __len__(self) -> int:
        return len(self.row_numbers)

    def resolve(self, name: str) -> str:
        return name if name in self.columns else find_name(name, self.names, self.name)

    def column(self, name: str) -> pd.Series:
        name = self.resolve(name)
        if name in self.faults:
            raise InputError(*self.faults[name])
        return self.columns[name]

    @property
    def dot_columns(self) -> tuple[str, ...]:
        others = (self.id_name, *self.frequency_columns, *self.from_models)
        return tuple(name for name in self.columns if name not in others and not is_unnamed(name))

    @property
    def id_heading(self) -> str:
        """What a table calls the rows' ids. R writes its row names in a column that has no name."""
        return self.id_name if self.id_name and not is_unnamed(self.id_name) else "Name"

    def ids(self, positions: Integers | Sequence[int]) -> list[str] | None:
        if self.labels is None:
            return None
        return ["" if pd.isna(label) else label for label in self.labels.iloc[np.asarray(positions, np.intp)]]

    def take(self, positions: Integers | Sequence[int]) -> "Dataset":
        chosen = np.asarray(positions, np.intp)

        def taken(column: pd.Series) -> pd.Series:
            return pd.Series(column.array.take(chosen), copy=False)

        return replace(
            self,
            row_numbers=self.row_numbers[chosen],
            frequency=frequencies.among(self.frequency, chosen),
            columns={name: taken(column) for name, column in self.columns.items()},
            labels=None if self.labels is None else taken(self.labels),
            originals={name: None if c is None else taken(c) for name, c in self.originals.items()},
        )

    def with_column(self, name: str, column: pd.Series, fault: InputError | None = None) -> "Dataset":
        faults = {other: problems for other, problems in self.faults.items() if other != name}
        return replace(
            self,
            names=self.names if name in self.names else (*self.names, name),
            columns={**self.columns, name: column},
            faults=faults if fault is None else faults | {name: fault.problems},
        )

    def with_notice(self, code: str, message: str) -> "Dataset":
        return replace(self, notices=(*self.notices, Notice(code, message)))

    def to_frame(self) -> pd.DataFrame:
        """The file's own columns, as they were before `derive`."""
        own = {**self.columns, **self.originals, **dict.fromkeys(self.from_models)}
        return pd.DataFrame({name: c for name, c in own.items() if c is not None and not is_unnamed(name)})
