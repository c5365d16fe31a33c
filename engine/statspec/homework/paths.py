"""Paths into results, such as `coefficients["Solar.R"].ci.95.low` and `tests[0].p_value`."""

import re
import sys
from functools import reduce
from operator import getitem
from typing import Any

from statspec.problems import InputError, Key, Problem, counted, suggestion
from statspec.spec import Steps
from statspec.structs import struct

_NAME = r"(?:[\w:]|(?<=\w)-(?=\w)|\((?:[^(){}]|\([^(){}]*\))*\))+"
_FIRST = re.compile(rf"\s*({_NAME})")
_NEXT = re.compile(rf"""\.({_NAME})|\[\s*(?:"([^"]*)"|'([^']*)'|([^\]"']+?))\s*\]""")
MOST_DOTS = 8  # in one name

SKIPPED: Any = object()  # stands for the results of a step that `check` does not run, and all made from them


@struct
class Segment:
    name: str
    offset: int
    end: int  # with its bracket


Path = tuple[Segment, ...]


def read_path(text: str, start: int = 0, stop: int = sys.maxsize) -> tuple[Path, int]:
    """The path that begins at `start`, and where it ends."""
    segments = []
    found = _FIRST.match(text, start, stop)
    while found:
        group = found.lastindex or 0
        segments.append(Segment(found[group], found.start(group), found.end()))
        start = found.end()
        found = _NEXT.match(text, start, stop)
    if not segments:
        raise InputError(Problem("write a path into the results, such as fit.r_squared.", offset=start))
    return tuple(segments), start


def parse_path(text: str) -> Path:
    path, end = read_path(text)
    if rest := text[end:].strip():
        message = (
            f'cannot read "{rest}" in this path. Write an unusual name as in coefficients["a b"].estimate.'
        )
        raise InputError(Problem(message, offset=end))
    return path


def value_at(results: Any, keys: Key) -> Any:
    return reduce(getitem, keys, results)


def keys_of(results: Any, path: Path) -> Key:
    """The keys and positions that a path stands for."""
    value, done, keys = results, 0, list[str | int]()
    while done < len(path) and value is not SKIPPED:
        key: str | int
        place = f'"{path[done - 1].name}"' if done else "the results"
        if isinstance(value, dict):
            key, used = _entry(value, path[done:], place)
        elif isinstance(value, list):
            key, used = _position(value, path[done], place), 1
        else:
            state = "is undefined for this model" if value is None else "is a single value"
            raise _missing(f'{place} {state}, so it has no "{path[done].name}".', path[done])
        value, done = value[key], done + used
        keys.append(key)
    return tuple(keys)


def is_interval(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"low", "high"}


def is_group(value: Any) -> bool:
    """Whether this is more than a single value, a list of them, or an interval."""
    if isinstance(value, list):
        return any(isinstance(item, dict | list) for item in value)
    return isinstance(value, dict) and not is_interval(value)


def unfinished(value: dict[str, Any] | list[Any]) -> str:
    """What to say of a path that stops short of a value."""
    if isinstance(value, list):
        return "this path leads to a list of results. Pick one, as in [0]."
    return f"this path leads to several results.{suggestion('', value)}"


def _entry(entries: dict[str, Any], path: Path, place: str) -> tuple[str, int]:
    """A name may hold dots (`Solar.R`, `99.9`), so the longest run of segments that is a key wins."""
    keys = {_bare(key): key for key in entries}
    for used in range(min(len(path), MOST_DOTS), 0, -1):
        name = ".".join(segment.name for segment in path[:used])
        if (key := name if name in entries else keys.get(_bare(name))) is not None:
            return key, used
    name = path[0].name
    if name in Steps.model_fields and place == "the results":
        hint = 'Start the path with "models." and a name' if entries.get("models") else f'Add "{name}: true"'
        raise _missing(f'the step "{name}" has no results here. {hint}, or check that it runs.', path[0])
    if place == '"questions"':
        place += ", where a question finds only those before it"
    raise _missing(f'no "{name}" in {place}.{suggestion(name, entries)}', path[0])


def _position(items: list[Any], segment: Segment, place: str) -> int:
    if re.fullmatch(r"-?[0-9]{1,9}", segment.name) and -len(items) <= int(segment.name) < len(items):
        return int(segment.name) % len(items)
    size = counted(len(items), "item")
    raise _missing(f'no "{segment.name}" in {place}: it is a list of {size}, counted from [0].', segment)


def _bare(name: str) -> str:
    return re.sub(r"[ `]", "", name)


def _missing(message: str, segment: Segment) -> InputError:
    return InputError(Problem(message, offset=segment.offset))
