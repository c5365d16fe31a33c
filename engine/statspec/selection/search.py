"""What every search works with. A term is a position in `Search.columns`."""

from collections.abc import Collection, Sequence
from functools import reduce
from typing import Protocol, Self

from statspec.selection.criteria import Criterion
from statspec.structs import struct
from statspec.ties import TIE

Columns = tuple[int, ...]


def improves(criterion: float, best: float) -> bool:
    """By more than rounding, so that of two equal models the one met first is chosen on any computer."""
    return criterion < best - TIE * (1 + abs(criterion) / 100)


def lowest(candidates: Sequence["Candidate"]) -> "Candidate":
    return reduce(lambda best, each: each if improves(each.criterion, best.criterion) else best, candidates)


class Submodel(Protocol):
    """A fit on some of a design's columns. Any kind of model that offers this can be selected.

    To change a block of columns is to drop it if the fit has it, and else to add it.
    """

    @property
    def columns(self) -> frozenset[int]: ...

    @property
    def deviance(self) -> float:
        """Any measure that falls as the likelihood rises."""

    def deviances(self, blocks: Sequence[Columns]) -> list[float]:
        """After changing each block alone. NaN where that model cannot be fitted."""

    def changed(self, block: Columns) -> Self: ...


@struct
class Candidate:
    terms: tuple[int, ...]  # in the order of their entry
    columns: int
    deviance: float
    criterion: float


@struct
class Search:
    columns: Sequence[Columns]  # of each term
    needs: Sequence[frozenset[int]]  # for each term, all that a model with it must have too
    keep: frozenset[int]  # in every model, and so with all that they need
    criterion: Criterion

    def candidate(self, terms: Sequence[int], columns: int, deviance: float) -> Candidate:
        return Candidate(tuple(terms), columns, deviance, self.criterion(deviance, columns))

    def needed_by(self, terms: Collection[int]) -> frozenset[int]:
        return frozenset().union(*(self.needs[term] for term in terms))

    def neighbours(self, model: Submodel, terms: Sequence[int], changes: Sequence[int]) -> list[Candidate]:
        """The model of these terms after each change alone."""
        found, deviances = [], model.deviances([self.columns[term] for term in changes])
        for term, deviance in zip(changes, deviances, strict=True):
            width = len(self.columns[term])
            if term in terms:
                after, width = [other for other in terms if other != term], -width
            else:
                after = [*terms, term]
            found.append(self.candidate(after, len(model.columns) + width, deviance))
        return found
