"""R's `step`: make the one change that lowers the criterion most, until none does."""

from collections.abc import Sequence

from statspec.selection.search import Candidate, Search, Submodel, improves
from statspec.structs import struct


@struct
class Path:
    visited: tuple[Candidate, ...]  # from the start to the model chosen
    declined: tuple[Candidate, ...]  # every change that was open at the end; NaN if it could not be fitted


def stepwise(search: Search, model: Submodel, terms: Sequence[int], *, drop: bool, add: bool) -> Path:
    """Start from `model`, which has these terms."""
    visited = [search.candidate(terms, len(model.columns), model.deviance)]
    while True:
        best = current = visited[-1]
        changes = (_droppable(search, current) if drop else []) + (_addable(search, current) if add else [])
        neighbours = search.neighbours(model, current.terms, changes)
        for term, neighbour in zip(changes, neighbours, strict=True):
            if improves(neighbour.criterion, best.criterion):
                best, change = neighbour, term
        if best is current:
            return Path(tuple(visited), tuple(neighbours))
        visited.append(best)
        model = model.changed(search.columns[change])


def _droppable(search: Search, current: Candidate) -> list[int]:
    held = search.keep | search.needed_by(current.terms)
    return [term for term in current.terms if term not in held]


def _addable(search: Search, current: Candidate) -> list[int]:
    present = set(current.terms)
    return [term for term, needs in enumerate(search.needs) if term not in present and needs <= present]
