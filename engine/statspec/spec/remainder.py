"""What is left of a spec without its faulty keys, so that its columns can be checked in the same round."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from statspec.spec.data import DataSpec
from statspec.spec.language import Spec
from statspec.spec.outline import sections
from statspec.spec.tree import Flaw, Node

_SHAPE_THE_DATA = {"data", "datasets", "variables", "accept", "exclude", *DataSpec.model_fields}


def remainder_of(root: Node, flaws: Sequence[Flaw]) -> Spec | None:
    """None if the data might be read otherwise than meant, which would give errors that are not real."""
    plain = root.plain()
    for path in _faulty_keys(root, [flaw.index for flaw in flaws]):
        if _may_shape_the_data(path[0]) or path[-1] in _SHAPE_THE_DATA:
            return None
        _remove(plain, path)
    try:
        spec = Spec.model_validate(plain)
    except ValidationError:
        return None
    return spec if spec.named_models and (spec.datasets or "data" in spec.model_fields_set) else None


def _faulty_keys(mapping: Node, places: Sequence[int]) -> Iterator[tuple[str, ...]]:
    """The innermost key that holds each place. A list goes as a whole."""
    for name, (key, value) in mapping.fields.items():
        if any(key.start <= place < max(key.end, value.end) for place in places):
            inner = [] if key.start in places else list(_faulty_keys(value, places))
            yield from [(name, *path) for path in inner] or [(name,)]


def _may_shape_the_data(name: str) -> bool:
    """A misspelt or misplaced key is taken for the one that it most resembles."""
    known = set(Spec.model_fields).union(*(options.model_fields for options in sections().values()))
    return _SHAPE_THE_DATA.issuperset(get_close_matches(name.lower()[:200], known, n=1))


def _remove(plain: Any, path: Sequence[str]) -> None:
    for name in path[:-1]:
        plain = plain[name]
    del plain[path[-1]]
