"""Paths into results, such as `coefficients["Solar.R"].ci.95.low` and `tests[0].p_value`."""

import re
from dataclasses import dataclass
from typing import Any

from statspec.problems import InputError, Problem, counted, suggestion
from statspec.spec import Steps

_NAME = r"(?:[\w:]|(?<=\w)-(?=\w)|\((?:[^(){}]|\([^(){}]*\))*\))+"
_FIRST = re.compile(rf"\s*({_NAME})")
_NEXT = re.compile(rf"""\.({_NAME})|\[\s*(?:"([^"]*)"|'([^']*)'|([^\]"']+?))\s*\]""")
_MOST_DOTS = 8  # in one name


@dataclass(frozen=True)
class Segment:
    name: str
    offset: int


Path = tuple[Segment, ...]


def read_path(text: str, start: int = 0) -> tuple[Path, int]:
    """The path that begins at `start`, and where it ends."""
    segments = []
    found = _FIRST.match(text, start)
    while found:
        group = found.lastindex or 0
        segments.append(Segment(found[group], found.start(group)))
        start = found.end()
        found = _NEXT.match(text, start)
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


def look_up(results: Any, path: Path) -> Any:
    value, done = results, 0
    while done < len(path):
        place = f'"{path[done - 1].name}"' if done else "the results"
        if isinstance(value, dict):
            value, used = _entry(value, path[done:], place)
        elif isinstance(value, list):
            value, used = _item(value, path[done], place), 1
        else:
            state = "is undefined for this model" if value is None else "is a single value"
            raise _missing(f'{place} {state}, so it has no "{path[done].name}".', path[done])
        done += used
    return value


def unfinished(value: dict[str, Any] | list[Any]) -> str:
    """What to say of a path that stops short of a value."""
    if isinstance(value, list):
        return "this path leads to a list of results. Pick one, as in [0]."
    return f"this path leads to several results.{suggestion('', value)}"


def _entry(entries: dict[str, Any], path: Path, place: str) -> tuple[Any, int]:
    """A name may hold dots (`Solar.R`, `99.9`), so the longest run of segments that is a key wins."""
    keys = {_bare(key): key for key in entries}
    for used in range(min(len(path), _MOST_DOTS), 0, -1):
        name = ".".join(segment.name for segment in path[:used])
        if (key := name if name in entries else keys.get(_bare(name))) is not None:
            return entries[key], used
    name = path[0].name
    if name in Steps.model_fields and place == "the results":
        hint = 'Start the path with "models." and a name' if entries.get("models") else f'Add "{name}: true"'
        raise _missing(f'the step "{name}" has no results here. {hint}, or check that it runs.', path[0])
    raise _missing(f'no "{name}" in {place}.{suggestion(name, entries)}', path[0])


def _item(items: list[Any], segment: Segment, place: str) -> Any:
    if re.fullmatch(r"-?[0-9]{1,9}", segment.name) and -len(items) <= int(segment.name) < len(items):
        return items[int(segment.name)]
    size = counted(len(items), "item")
    raise _missing(f'no "{segment.name}" in {place}: it is a list of {size}, counted from [0].', segment)


def _bare(name: str) -> str:
    return re.sub(r"[ `]", "", name)


def _missing(message: str, segment: Segment) -> InputError:
    return InputError(Problem(message, offset=segment.offset))
