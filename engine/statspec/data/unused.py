"""Columns that a model does not use, but that may show how its rows depend on each other.

A reader keeps the first rows of a few columns that the spec does not name, so a large file costs no more.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from statspec.arrays import Integers
from statspec.data.column import Column
from statspec.data.dataset import Dataset
from statspec.data.identifiers import names_a_time, names_a_unit
from statspec.data.kinds import typed
from statspec.data.names import is_unnamed
from statspec.data.readers.frames import as_cells
from statspec.data.request import SPARE_ROWS
from statspec.data.times import time_values
from statspec.problems import InputError
from statspec.structs import struct

_HOLDS_A_DATE = re.compile(r"\d[-/. ]\w+[-/., ]+\d|\d{4}[-/ ]?[QMW]\d|\d{4}[-/]\d|[A-Za-z]{3}[- ]\d\d")


@struct
class Candidate:
    """A column, at those of a model's rows where it was read."""

    name: str
    rows: Integers  # positions among the model's rows
    cells: pd.Series
    untyped: Column | None = None  # if the spec does not name it

    @cached_property
    def codes(self) -> Integers:
        """In the order of the values, if they are numbers or dates. An empty cell is −1."""
        return pd.factorize(self.cells, sort=self.cells.dtype.kind in "ifM")[0]

    @cached_property
    def count(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def column(self) -> pd.Series | None:
        """As a spec that named it would read it; None if that would be refused."""
        if self.untyped is None:
            return self.cells
        with suppress(InputError):
            return typed(self.untyped.holding(as_cells(self.cells)), None)
        return None

    @property
    def holds_numbers(self) -> bool:
        return self.cells.dtype.kind in "if"

    @property
    def holds_labels(self) -> bool:
        """Text, dates or whole numbers."""
        return not (self.holds_numbers and (self.cells.dropna() % 1).any())

    @property
    def is_named_as_unit(self) -> bool:
        return names_a_unit(self.name)

    def order_in_time(self) -> Integers | None:
        """Positions among the model's rows, if this column gives each its own time."""
        first = str(self.cells.iloc[0])
        if not (names_a_time(self.name) or _HOLDS_A_DATE.search(first)) or self.count < len(self.rows):
            return None
        times = None if self.column is None else time_values(self.column)
        if times is None or len(np.unique(times[np.isfinite(times)])) < len(times):
            return None
        # A number may be a duration, as "time" and "days" often are. Clocks tick evenly.
        steps = np.diff(np.sort(times))
        is_clock = not self.holds_numbers or steps.min() > np.median(steps) / 1.2
        return self.rows[np.argsort(times)] if is_clock else None


def candidates(data: Dataset, rows: Integers, without: Collection[str]) -> Iterator[Candidate]:
    """`rows` are a model's positions in the data."""
    first = np.arange(min(len(rows), SPARE_ROWS))
    known = dict(data.columns)
    if data.id_name and data.labels is not None:
        known[data.id_name] = data.labels
    for name, column in known.items():
        if not (name in without or name in data.faults or is_unnamed(name)):
            yield Candidate(name, first, column.iloc[rows[first]].reset_index(drop=True))
    places = data.row_numbers[rows] - 1
    for name, spare in data.spare.items():
        is_plain = not pd.api.types.infer_dtype(spare.cells).startswith(("mixed", "unknown"))  # not lists
        if is_plain and name not in known and len(read := np.flatnonzero(places < len(spare.cells))):
            cells = spare.cells.iloc[places[read]].reset_index(drop=True)
            yield Candidate(name, read, cells, replace(spare, cells=cells))
