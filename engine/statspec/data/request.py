"""What a spec asks of a file."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from statspec.data.identifiers import names_a_time, names_a_unit
from statspec.data.names import ROW_NAMES, folded, is_unnamed
from statspec.data.summaries.labels import LABEL_COLUMNS, statistic_named
from statspec.spec import DataSpec
from statspec.structs import struct

SPARE_ROWS, SPARE_COLUMNS = 50_000, 40


@struct
class Request:
    spec: DataSpec
    wanted: Collection[str] = ()
    categories: Collection[str] = ()  # kept as written
    everything: bool = True
    summary_labels: Collection[str] = ()  # unused, but they tell which rows are subtotals

    @cached_property
    def wanted_folded(self) -> frozenset[str]:
        return frozenset(map(folded, self.wanted))

    def wants(self, name: str) -> bool:
        return folded(name) in self.wanted_folded

    def keeps(self, name: str) -> bool:
        return self.everything or name == ROW_NAMES or self.wants(name) or name in self.summary_labels

    def spare(self, names: Sequence[str]) -> dict[int, str]:
        """The other columns whose first rows are kept, by place. See `unused.py`."""
        others = [
            (place, name) for place, name in enumerate(names) if not (self.keeps(name) or is_unnamed(name))
        ]
        others.sort(key=lambda other: not (names_a_unit(other[1]) or names_a_time(other[1])))
        return dict(sorted(others[:SPARE_COLUMNS]))

    def with_summary_labels(self, names: Sequence[str], first_rows: Iterable[Sequence[object]]) -> "Request":
        """Also asks for the leading columns that have a label such as "Subtotal"."""
        cells = (pair for row in first_rows for pair in zip(names[:LABEL_COLUMNS], row, strict=False))
        found = {name for name, cell in cells if isinstance(cell, str) and statistic_named(cell)}
        return replace(self, summary_labels={*self.summary_labels, *found})
