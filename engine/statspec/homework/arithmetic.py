"""Expressions whose names are paths into results, such as `qt(0.975, fit.df_residual) * fit.sigma`."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from statspec import limits
from statspec.data import Dataset
from statspec.formula import calculate, parse_expression
from statspec.formula.spelling import NAME, NUMBER
from statspec.homework.paths import (
    SKIPPED,
    Path,
    is_group,
    is_interval,
    keys_of,
    read_path,
    unfinished,
    value_at,
)
from statspec.problems import InputError, Key, Problem, Problems
from statspec.structs import struct

_TOKEN = re.compile(
    rf"""
    (?P<end> [{{}}] | \|(?!\|) )
    | (?P<open> (?:(?:is\.|as\.)?[^\W\d]\w*\s*)? \( )
    | (?P<close> \) )
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `(?:\\.|[^`\\])+` | {NUMBER}L? | \|\| | %in% | [=!<>]=
    | (?:TRUE|FALSE|NA|Inf|pi)\b
    | [\w.]{{1,30}}\s*=(?!=) (?:\s*(?P<flag>[TF])\b)?  # elsewhere, F is more likely a statistic than FALSE
    | (?P<path> [^\W\d] )
    """,
    re.VERBOSE,
)
_COLUMN = re.compile(NAME)
_MOST_HYPHENS = 8  # in one path
UNDEFINED = "this result is undefined here; the report's notices say why. Leave it out."


@struct
class Calculated:
    value: Any
    sources: tuple[Key, ...]  # the keys of the results that it read
    is_look_up: bool


def end_of_expression(text: str, start: int) -> int:
    """Where a brace, or a "|" outside parentheses, ends it."""
    depth = 0
    for token, _ in _tokens(text, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "end" and (depth <= 0 or token[0] != "|"):
            return token.start()
    return len(text)


def paths_in(text: str, results: Any = None, columns: Collection[str] = ()) -> list[Path]:
    """Only results can tell the minus of `fit.n-1` from the hyphen of `counts.North-East`."""
    return [path for _, path in _tokens(text, 0, results, columns) if path]


def work_out(text: str, results: dict[str, Any], rows: Dataset | None = None) -> Calculated:
    """A path alone gives whatever it leads to. Arithmetic on an interval gives an interval."""
    problems, found = Problems(), dict[str, Key]()
    paths = paths_in(
        text, results, {name for name in rows.names if name.split(".")[0] not in results} if rows else ()
    )
    spans = [slice(path[0].offset, path[-1].end) for path in paths]
    expression = parse_expression(_with_flags_as_digits(text), spans)
    for path, span in zip(paths, spans, strict=True):
        with problems.at():
            found[text[span]] = keys_of(results, path)
    for name in expression.columns if rows else ():
        if rows and name not in found and name in rows.names and name not in rows.columns:
            problems.found.append(
                Problem(f'the column "{name}" was not read, as no step uses it. Name it under "variables".')
            )
    problems.raise_any()
    values, sources = {name: value_at(results, keys) for name, keys in found.items()}, tuple(found.values())
    if text.strip() in values:
        return Calculated(values[text.strip()], sources, is_look_up=True)
    if any(value is SKIPPED for value in values.values()):
        return Calculated(SKIPPED, sources, is_look_up=False)
    items = calculate(
        expression, {text[span]: _items(values[text[span]], span.start) for span in spans}, rows
    )
    if len(items) > limits.VALUE_ITEMS:
        raise InputError(f"this gives a list of {len(items):,}; the limit is {limits.VALUE_ITEMS:,}.")
    if len(items) == 2 and isinstance(items[0], float) and any(map(is_interval, values.values())):
        return Calculated(dict(zip(("low", "high"), sorted(items), strict=True)), sources, is_look_up=False)
    return Calculated(items[0] if len(items) == 1 else items, sources, is_look_up=False)


def _with_flags_as_digits(text: str) -> str:
    """So that `lower.tail = F` cannot mean a value named F."""
    characters = list(text)
    for token, _ in _tokens(text, 0):
        if token["flag"]:
            characters[token.start("flag")] = "1" if token["flag"] == "T" else "0"
    return "".join(characters)


def _items(value: Any, offset: int) -> list[Any]:
    if is_group(value):
        raise InputError(Problem(unfinished(value), offset=offset))
    items = list(value.values()) if is_interval(value) else value if isinstance(value, list) else [value]
    if not items or None in items:
        raise InputError(Problem(UNDEFINED if items else "this list is empty here.", offset=offset))
    return items


def _tokens(
    text: str, start: int, results: Any = None, columns: Collection[str] = ()
) -> Iterator[tuple[re.Match[str], Path]]:
    while token := _TOKEN.search(text, start):
        path: Path = ()
        start = token.end()
        if token.lastgroup == "path" and (name := _COLUMN.match(text, token.start())):
            path = () if name[0] in columns else _path(text, token.start(), results)
            start = path[-1].end if path else name.end()
        yield token, path


def _path(text: str, start: int, results: Any) -> Path:
    """The longest that leads somewhere, of the whole path and its parts before a hyphen."""
    whole, end = read_path(text, start)
    hyphens = [start + found.start() for found in re.finditer("-", text[start:end])][:_MOST_HYPHENS]
    for stop in [end, *reversed(hyphens)] if hyphens and results else ():
        with suppress(InputError):
            path, _ = read_path(text, start, stop)
            found = value_at(results, keys_of(results, path))
            if stop == end or not is_group(found):
                return path
    return whole


def shifted(error: InputError, by: int) -> InputError:
    """The problems of an expression, placed in the text that holds it."""
    return InputError(*(replace(each, offset=by + (each.offset or 0)) for each in error.problems))
