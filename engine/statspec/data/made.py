"""Made data: the entries of `derive` become a table, which is then prepared as a file's would be."""

import copy
import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from statspec.data import missing_codes
from statspec.data.dataset import Dataset
from statspec.data.names import is_among
from statspec.data.preparation import Preparation
from statspec.data.table import Table, kind_of
from statspec.data.uses import Uses
from statspec.formula import Expression, draw, draws_at_random, makes_data, parse_expression
from statspec.problems import InputError, Problems
from statspec.r_stream import RStream
from statspec.spec import DataSpec, Spec, VariableSpec
from statspec.structs import struct

Columns = dict[str, pd.Series]


def is_made(data: DataSpec) -> bool:
    with suppress(InputError):  # reported when the entries are worked
        return bool(data.rows) or any(
            draws_at_random(parse_expression(text)) for text in data.derive.values()
        )
    return False


def empty_table(rows: int) -> Table:
    return Table("the made data", (), {}, rows)


@struct
class Maker:
    """`base` is the spec's file, or a table with no columns."""

    spec: Spec
    uses: Uses
    base: Table
    base_sha256: str = ""

    @property
    def entries(self) -> dict[str, Expression]:
        return {name: entry for name, entry in self.uses.derive.items() if entry}

    @property
    def seed(self) -> int:
        return self.spec.resampling.seed if self.spec.data.seed is None else self.spec.data.seed

    def reads(self, entry: str, others: Collection[str]) -> bool:
        return any(is_among(name, others) for name in self.entries[entry].columns)

    def make(self, seed: int) -> Dataset:
        """Its hash is that of what it was made from, since the last digit of a draw may vary by machine."""
        stream, inputs = RStream(seed), self._inputs()
        columns = self.work(inputs, self.entries, {}, stream)
        dataset = self.prepare(columns, self._derivable())
        recipe = [
            self.base_sha256,
            len(self.base),
            seed,
            *(f"{n}={e.tree.label}" for n, e in self.entries.items()),
        ]
        source = f"{self.base.reading} More" if self.base.cells else "The"
        return replace(
            dataset,
            sha256=hashlib.sha256(repr(recipe).encode(errors="replace")).hexdigest(),
            reading=f"{source} columns were made from the seed {seed}.",
            made=Made(self, inputs, columns, stream, seed),
        )

    def work(self, inputs: Dataset, names: Collection[str], kept: Columns, stream: RStream) -> Columns:
        """The entries in order: those in `names` are worked, and the others kept."""
        problems, columns = Problems(), Columns()
        for name, entry in self.entries.items():
            with problems.at("data", "derive", name):
                columns[name] = draw(entry, inputs, stream) if name in names else kept[name]
            failed = None if name in columns else InputError()
            inputs = inputs.with_column(name, columns.get(name, pd.Series()), failed)
        problems.raise_any()
        return columns

    def prepare(self, columns: Columns, derive: dict[str, Expression | None]) -> Dataset:
        base, problems = self.base, Problems()
        # A table holds a factor as an ordered category, and other categories as text yet to be typed.
        cells = {name: c.cat.as_ordered() if kind_of(c) == "category" else c for name, c in columns.items()}
        table = replace(
            base,
            names=tuple(dict.fromkeys((*base.names, *cells))),
            cells={**base.cells, **cells},
            stored={name: stored for name, stored in base.stored.items() if name not in cells},
        )
        # An extreme draw is no code for a missing value.
        spec = self.spec if base.cells else missing_codes.accepted_in(self.spec)
        with problems.at("data"):
            dataset = Preparation(spec, replace(self.uses, derive=derive), table, problems).run()
        problems.raise_any()
        return dataset

    def _inputs(self) -> Dataset:
        """The file's columns that the entries read, typed."""
        inputs = Dataset(self.base.name, self.base.row_numbers, {}, self.base.names)
        for name in dict.fromkeys(name for entry in self.entries.values() for name in entry.columns):
            with suppress(InputError):
                own = self.base.resolve(name)
                variable = self.spec.variables.get(own, VariableSpec())
                try:
                    inputs = inputs.with_column(own, self.base.column(own, variable.kind, variable))
                except InputError as error:
                    inputs = inputs.with_column(own, self.base.cells[own], error)
        return inputs

    def _derivable(self) -> dict[str, Expression | None]:
        """The entries that can be worked again from the table, as they must be for a row to predict."""
        replaced = self.entries.keys() & self.base.names
        return {
            name: entry
            for name, entry in self.entries.items()
            if not makes_data(entry) and replaced.isdisjoint(entry.columns)
        }


@struct
class Made:
    """How a dataset was made, with the stream as that left it."""

    maker: Maker
    inputs: Dataset
    columns: Columns
    stream: RStream
    seed: int

    def replicates(self, redraw: Collection[str]) -> Iterator[Columns]:
        """To be prepared. They come without end, and the same ones for each caller."""
        stream = copy.deepcopy(self.stream)
        while True:
            yield self.maker.work(self.inputs, redraw, self.columns, stream)
