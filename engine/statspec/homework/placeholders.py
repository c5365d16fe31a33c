"""`{{ expression | format }}` in an author's text: arithmetic on the results, never a template."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from statspec.formula.probabilities import PROBABILITIES
from statspec.homework.arithmetic import UNDEFINED, Calculated, end_of_expression, shifted
from statspec.homework.formats import FORMATS, SMALLEST_P, Format, rounded, significant
from statspec.homework.paths import SKIPPED, is_group, is_interval, unfinished
from statspec.homework.scopes import Scope
from statspec.problems import InputError, Problem, Problems, at, listing, suggestion
from statspec.spec import Steps
from statspec.structs import struct

# Each completes "We ... the null hypothesis".
CONCLUSIONS = {
    "reject": "reject",
    "retain": "do not reject",
    "split": "cannot say whether to reject",
    "withheld": "cannot test",
}

_MOST_PROBLEMS = 20
_OPENING = re.compile(r"(?<!\\)\{\{(?!\{)")
_FORMAT = re.compile(r"\s*\|\s*(\w+)(?:\s*\(\s*(-?\d{1,15}(?:\.\d+)?|-?\.\d+)?\s*\))?")
_CLOSING = re.compile(r"\s*\}\}")
_MATHEMATICS = re.compile(r"\\.|(\$\$.+?\$\$|\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d|\{\{))", re.DOTALL)
_ROOTS = "|".join([*Steps.model_fields, "values", "questions", "models", "data", "datasets", "provenance"])
_INSIDE = r"(?:[^{}\\]*?[^\w.{}\\])?"
_READS_RESULTS = re.compile(rf"{_INSIDE}(?:{_ROOTS})(?:\.[\w(]|\[)")
_CALCULATES = re.compile(
    rf"{_INSIDE}(?:{'|'.join(PROBABILITIES)})\(|[^{{}}|\\]*\|\s*(?:{'|'.join(FORMATS)})\s*(?:\([^(){{}}]*\))?\s*\}}\}}"
)
_NOT_LATEX = re.compile(r"\s*[A-Za-z_]{3,}(?:\.[\w(]|\[|\s*\|\s*\w\w)|\s+\w{3,}\s+\}\}")


@struct
class Placeholder:
    start: int
    end: int
    expression: str
    formats: tuple[tuple[Format, float], ...]
    in_mathematics: bool

    @property
    def offset(self) -> int:
        """That of the expression's first character."""
        return self.start + 2 + len(self.expression) - len(self.expression.lstrip())

    def work_out(self, scope: Scope) -> Calculated:
        try:
            return scope.work_out(self.expression.strip())
        except InputError as error:
            raise shifted(error, self.offset) from None


def placeholders(text: str, *, in_answer: bool = True) -> list[Placeholder]:
    """Raises InputError for every malformed one. Outside an answer, braces that read no result are text."""
    problems = Problems()
    found: list[Placeholder] = []
    for start, in_mathematics in _openings(text, in_answer):
        if (not found or start >= found[-1].end) and len(problems.found) < _MOST_PROBLEMS:
            with problems.at():
                found.append(_read(text, start, in_mathematics))
    problems.raise_any()
    return found


def fill(
    text: str,
    scope: Scope,
    digits: int,
    escape: Callable[[str], str] = str,
    *,
    in_answer: bool = True,
) -> str:
    """`escape` guards text from the results. Numbers need no guard, and may stand in mathematics."""
    problems = Problems()
    pieces, done = [""], 0
    for placeholder in placeholders(text, in_answer=in_answer):
        with problems.at(offset=placeholder.offset):
            value = _prose(placeholder.work_out(scope), placeholder, digits, escape, scope.alpha)
            pieces += _with_one_sign(pieces.pop() + text[done : placeholder.start], value)
        done = placeholder.end
    problems.raise_any()
    return "".join(pieces) + text[done:]


def _with_one_sign(before: str, value: str) -> tuple[str, str]:
    """A value's own sign takes the place of the author's: "p < 0.001" and "3 - 2 x", not "= <" and "+ -"."""
    stem = before.rstrip(" ")
    if value.startswith("< ") and stem.endswith("="):
        return stem[:-1], value
    # A plus that opens a line is a bullet.
    if re.match(r"-\d", value) and stem.endswith("+") and stem[:-1].rpartition("\n")[2].strip():
        return f"{stem[:-1]}-{before[len(stem) :]}", value[1:]
    return before, value


def _openings(text: str, in_answer: bool) -> Iterator[tuple[int, bool]]:
    """LaTeX doubles braces too, so in mathematics only what looks like arithmetic opens a placeholder."""
    masked = _MATHEMATICS.sub(lambda found: "$" * len(found[0]) if found[1] else found[0], text)
    for opening in _OPENING.finditer(text):
        in_mathematics = masked[opening.start()] == "$"
        signs = [_READS_RESULTS, _CALCULATES, _NOT_LATEX] if in_answer else [_READS_RESULTS]
        if (in_answer and not in_mathematics) or any(sign.match(text, opening.end()) for sign in signs):
            yield opening.start(), in_mathematics


def _read(text: str, start: int, in_mathematics: bool) -> Placeholder:
    end = end_of_expression(text, start + 2)
    if not (expression := text[start + 2 : end].rstrip()):
        raise InputError(Problem("write a path into the results, such as fit.r_squared.", offset=start + 2))
    formats: list[tuple[Format, float]] = []
    while named := _FORMAT.match(text, end):
        with at(offset=named.start(1)):
            if formats and formats[-1][0].writes:
                raise InputError(
                    f'"{named[1]}" comes after the number is written. Move it forward, or remove it.'
                )
            formats.append(_format(named[1], named[2]))
        end = named.end()
    if not (closing := _CLOSING.match(text, end)):
        message = (
            "a placeholder holds an expression and formats, and ends with }}, as in "
            '{{ coefficients["a b"].estimate | round(2) }}. For plain braces, write \\{\\{.'
        )
        raise InputError(Problem(message, offset=end if end < len(text) else start))
    return Placeholder(start, closing.end(), expression, tuple(formats), in_mathematics)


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


def _prose(
    found: Calculated, placeholder: Placeholder, digits: int, escape: Callable[[str], str], alpha: float
) -> str:
    value, name = found.value, found.sources[0][-1] if found.is_look_up else None

    def written(part: Any) -> str:
        if part is SKIPPED:
            return "0"
        if part is None:
            raise InputError(UNDEFINED)
        if isinstance(part, str | bool):
            if placeholder.formats:
                raise InputError(f'this result is "{part}", not a number, so it takes no format.')
            if isinstance(part, bool):
                return "yes" if part else "no"
            return escape(CONCLUSIONS.get(part, part) if name == "conclusion" else part)
        number = _number(part, placeholder, digits, is_p=name == "p_value")
        if name == "p_value" and all(chosen.writes for chosen, _ in placeholder.formats):
            number = _on_its_side(number, part, alpha)
        return _latex(number) if placeholder.in_mathematics else number

    if is_group(value):
        raise InputError(unfinished(value))
    if isinstance(value, list):
        return listing(map(written, value), most=len(value)) or "none"
    if is_interval(value):
        return f"{written(value['low'])} to {written(value['high'])}"
    return written(value)


def _number(value: float, placeholder: Placeholder, digits: int, is_p: bool) -> str:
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


def _on_its_side(written: str, p_value: float, alpha: float) -> str:
    """A p-value gets more decimals where rounding would carry it across alpha."""
    while re.fullmatch(r"0\.\d{1,15}", written) and (float(written) <= alpha) != (p_value <= alpha):
        written = rounded(p_value, len(written) - 1)
    return written


def _latex(number: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", number).replace("%", r"\%")
