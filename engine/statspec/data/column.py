"""One column of a file before it has a type, with all that the file and the spec say of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from statspec.arrays import Flags, Integers
from statspec.data.cells import cell_text, is_placeholder, labels_of, per_row, relabel, tidy
from statspec.data.numbers import parse_number
from statspec.problems import InputError, counted, quoted
from statspec.spec import VariableSpec, as_yaml
from statspec.spec.quoting import single_quoted
from statspec.structs import struct

_MARKER = re.compile(r"-\d+|(0+|9+)([-/:. ](0+|9+))*")  # among dates or durations: -1, 0000-00-00, 99:99


@struct
class Stored:
    """What a file that types its columns records beside the values."""

    labels: Mapping[Any, str] = field(default_factory=dict)  # by code
    unit: str = "seconds"  # of durations
    is_ordered: bool = False  # as R's ordered factors are


@struct
class Column:
    name: str
    file: str
    cells: pd.Series
    decimal: str | None = "."
    missing: Sequence[str] = ()  # in every column of the file
    stored: Stored = field(default_factory=Stored)
    variable: VariableSpec = field(default_factory=VariableSpec)
    is_count: bool = False

    @property
    def is_text(self) -> bool:
        return bool(self.cells.dtype == "category")

    @property
    def texts(self) -> list[str]:
        return labels_of(self.cells)

    def holding(self, cells: pd.Series) -> Self:
        return replace(self, cells=cells)

    def without_missing(self) -> Self:
        """A word matches a cell or its value label, and a number matches however it is written."""
        words = {tidy(word) for word in (*self.missing, *self.variable.missing)}
        words |= {cell_text(code) for code, label in self.stored.labels.items() if label in words}
        numbers = {number for number in map(_missing_number, words) if number is not None}
        if self.cells.dtype == float and numbers:
            return self.holding(self.cells.mask(np.isin(self.cells, list(numbers))))
        if not self.is_text:
            return self
        texts = self.texts
        if numbers:
            words |= {text for text in texts if parse_number(text, self.decimal or ".") in numbers}
        if words.isdisjoint(texts):
            return self
        return self.holding(relabel(self.cells, ["" if text in words else text for text in texts]))

    def is_mostly(self, texts: Flags) -> bool:
        return bool(2 * per_row(self.cells, texts, False).sum() > self.cells.count())

    def first(self, texts: Flags) -> str:
        """The first cell that holds one of these texts."""
        return str(self.cells.iloc[int(per_row(self.cells, texts, False).argmax())])

    def refusal(self, texts: Flags, reason: str) -> InputError:
        """Names the first cell that holds one of these texts. The reason continues that sentence."""
        place = cell_place(self.name, self.file, self.first(texts), per_row(self.cells, texts, False))
        return InputError(place + reason)

    def setting(self, keys: str) -> str:
        return variable_setting(self.name, keys)

    def stray_fix(self, cell: str) -> str:
        category = f"or, if the column is a category, write {self.setting('type: category')}."
        if any(map(str.isnumeric, cell)) and not (is_placeholder(cell) or _MARKER.fullmatch(cell)):
            return (
                f'Correct the cell; {category} Listing it under "missing" would lose its value and its row.'
            )
        own = self.variable.missing
        missing = self.setting(missing_key(*own, cell)) if own else data_setting(*self.missing, cell)
        return f"Correct the cell; or, if it marks a missing value, write {missing}; {category}"


def cell_place(name: str, file: str, cell: str, rows: Flags, numbers: Integers | None = None) -> str:
    more = f" (one of {counted(int(rows.sum()), 'such cell')})" if rows.sum() > 1 else ""
    row = rows.argmax() + 1 if numbers is None else numbers[rows.argmax()]
    return f"column {quoted(name)} of {file} has {quoted(cell)} in row {row}{more}"


def variable_setting(name: str, keys: str) -> str:
    return f'"{as_yaml(name)}: {{{keys}}}" under "variables"'


def data_setting(*missing: str) -> str:
    return f'{missing_key(*missing)} under "data"'


def missing_key(*words: str) -> str:
    return f"missing: [{', '.join(map(list_item, words))}]"


def list_item(word: str) -> str:
    """As YAML's brackets need it."""
    is_plain = word.removeprefix("-").replace(".", "", 1).isalnum() and word.casefold() != "null"
    return word if is_plain else single_quoted(word)


def _missing_number(word: str) -> float | None:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return None
