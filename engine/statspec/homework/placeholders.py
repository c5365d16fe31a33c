"""`{{ path | format }}` in an answer: a look-up in the results, never a template."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from statspec.homework.formats import FORMATS, SMALLEST_P, Format, significant
from statspec.homework.paths import Path, look_up, read_path, unfinished
from statspec.problems import InputError, Problem, Problems, at, listing, suggestion

_OPENING = re.compile(r"(?<!\\)\{\{(?!\{)")
_FORMAT = re.compile(r"\s*\|\s*(\w+)(?:\s*\(\s*(-?\d{1,15}(?:\.\d+)?|-?\.\d+)?\s*\))?")
_CLOSING = re.compile(r"\s*\}\}")
_MATHEMATICS = re.compile(r"\\.|(\$\$.+?\$\$|\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d|\{\{))", re.DOTALL)
_NOT_LATEX = re.compile(r"\s*[A-Za-z_]{3,}(?:\.[\w(]|\[|\s*\|\s*\w\w)|\s+\w{3,}\s+\}\}")


@dataclass(frozen=True)
class Placeholder:
    start: int
    end: int
    path: Path
    formats: tuple[tuple[Format, float], ...]
    in_mathematics: bool


def placeholders(answer: str) -> list[Placeholder]:
    """Raises InputError for every malformed one. This needs no results."""
    problems = Problems()
    found: list[Placeholder] = []
    for start, in_mathematics in _openings(answer):
        if not found or start >= found[-1].end:
            with problems.at():
                found.append(_read(answer, start, in_mathematics))
    problems.raise_any()
    return found


def fill(answer: str, results: dict[str, Any], digits: int, escape: Callable[[str], str] = str) -> str:
    """`escape` guards text from the results. Numbers need no guard, and may stand in mathematics."""
    problems = Problems()
    pieces, done = [""], 0
    for placeholder in placeholders(answer):
        with problems.at(offset=placeholder.path[0].offset):
            value = _prose(look_up(results, placeholder.path), placeholder, digits, escape)
            pieces += _with_one_sign(pieces.pop() + answer[done : placeholder.start], value)
        done = placeholder.end
    problems.raise_any()
    return "".join(pieces) + answer[done:]


def _with_one_sign(before: str, value: str) -> tuple[str, str]:
    """A value's own sign takes the place of the author's: "p < 0.001" and "3 - 2 x", not "= <" and "+ -"."""
    stem = before.rstrip(" ")
    if value.startswith("< ") and stem.endswith("="):
        return stem[:-1], value
    # A plus that opens a line is a bullet.
    if re.match(r"-\d", value) and stem.endswith("+") and stem[:-1].rpartition("\n")[2].strip():
        return f"{stem[:-1]}-{before[len(stem) :]}", value[1:]
    return before, value


def _openings(answer: str) -> Iterator[tuple[int, bool]]:
    """LaTeX doubles braces too, so in mathematics only what looks like a path opens a placeholder."""
    masked = _MATHEMATICS.sub(lambda found: "$" * len(found[0]) if found[1] else found[0], answer)
    for opening in _OPENING.finditer(answer):
        in_mathematics = masked[opening.start()] == "$"
        if not in_mathematics or _NOT_LATEX.match(answer, opening.end()):
            yield opening.start(), in_mathematics


def _read(answer: str, start: int, in_mathematics: bool) -> Placeholder:
    path, end = read_path(answer, start + 2)
    formats: list[tuple[Format, float]] = []
    while named := _FORMAT.match(answer, end):
        with at(offset=named.start(1)):
            if formats and formats[-1][0].writes:
                raise InputError(
                    f'"{named[1]}" comes after the number is written. Move it forward, or remove it.'
                )
            formats.append(_format(named[1], named[2]))
        end = named.end()
    if not (closing := _CLOSING.match(answer, end)):
        message = (
            "a placeholder holds only a path and formats, and ends with }}, as in "
            '{{ coefficients["a b"].estimate | round(2) }}. For plain braces, write \\{\\{.'
        )
        raise InputError(Problem(message, offset=end))
    return Placeholder(start, closing.end(), path, tuple(formats), in_mathematics)


def _format(name: str, given: str | None) -> tuple[Format, float]:
    if not (chosen := FORMATS.get(name)):
        raise InputError(f'no format "{name}".{suggestion(name, FORMATS)}')
    if given is None:
        if chosen.default is None:
            raise InputError(f'"{name}" needs a number, as in {name}(3).')
        return chosen, chosen.default
    if (takes := chosen.takes) is not None and float(given) not in takes:
        wanted = f"a whole number from {takes[0]} to {takes[-1]}" if takes else "no number"
        raise InputError(f'"{name}" takes {wanted}.')
    return chosen, float(given)


def _prose(value: Any, placeholder: Placeholder, digits: int, escape: Callable[[str], str]) -> str:
    def written(part: Any) -> str:
        if part is None:
            raise InputError("this result is undefined here; the report's notices say why. Leave it out.")
        if isinstance(part, dict | list):
            raise InputError(unfinished(value))
        if isinstance(part, str | bool):
            if placeholder.formats:
                raise InputError(f'this result is "{part}", not a number, so it takes no format.')
            return escape(part) if isinstance(part, str) else "yes" if part else "no"
        number = _number(part, placeholder, digits)
        return _latex(number) if placeholder.in_mathematics else number

    if isinstance(value, list):
        return listing(map(written, value), most=len(value)) or "none"
    if isinstance(value, dict) and value.keys() == {"low", "high"}:
        return f"{written(value['low'])} to {written(value['high'])}"
    return written(value)


def _number(value: float, placeholder: Placeholder, digits: int) -> str:
    is_p = placeholder.path[-1].name == "p_value"
    for chosen, argument in placeholder.formats:
        try:
            result = chosen.apply(value, argument)
        except OverflowError:
            result = math.inf
        if isinstance(result, str):
            return _above_zero(result, digits, value) if is_p else result
        if not math.isfinite(value := result):
            raise InputError("these formats make the number too large to write.")
    written = str(int(value)) if value == int(value) and abs(value) < 1e15 else significant(value, digits)
    return _above_zero(written, digits, value) if is_p else written


def _above_zero(written: str, digits: int, value: float) -> str:
    """A p-value that rounds to zero is given as a bound."""
    if value == 0:
        return f"< {SMALLEST_P}" if written[0] != "<" else written
    if re.fullmatch(r"0\.0+%?", written):
        return "< " + re.sub(r"0(%?)$", r"1\1", written)
    return significant(value, digits) if written in ("0", "0%") else written


def _latex(number: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", number).replace("%", r"\%")
