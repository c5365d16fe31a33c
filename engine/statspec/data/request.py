"""What a spec asks of a file."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from statspec.data.names import ROW_NAMES, folded
from statspec.spec import DataSpec


@dataclass(frozen=True)
class Request:
    spec: DataSpec
    wanted: Collection[str] = ()
    categories: Collection[str] = ()  # kept as written
    everything: bool = True
    numbers: Collection[str] = ()  # read without their value labels

    @cached_property
    def wanted_folded(self) -> frozenset[str]:
        return frozenset(map(folded, self.wanted))

    def names(self, name: str) -> bool:
        return folded(name) in self.wanted_folded

    def keeps(self, name: str) -> bool:
        return self.everything or name == ROW_NAMES or self.names(name)


def is_among(name: str, names: Collection[str]) -> bool:
    return folded(name) in map(folded, names)
