"""`expect`: the values that a spec's author says its results have."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from statspec.homework.paths import SKIPPED, keys_of, parse_path, unfinished, value_at
from statspec.homework.scopes import Scope
from statspec.problems import InputError, Key, Problem, Problems
from statspec.spec import Expectation, Spec

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
_SLACK = Decimal("1.000000001")  # a result on the boundary may fall either way in binary


def misses(spec: Spec, top: Scope, questions: dict[str, Scope]) -> list[Problem]:
    """One problem for each expectation that is not met. A path that leads nowhere is an InputError."""
    problems, missed = Problems(), []
    for key, expected, scope in _expectations(spec, top, questions):
        path = str(key[-1])
        try:
            actual = value_at(scope.names, keys_of(scope.names, parse_path(path)))
            if actual is not SKIPPED and not _meets(actual, expected):
                missed.append(
                    Problem(f"{path} is {_found(actual)}, but the spec expects {_wanted(expected)}.", key)
                )
        except InputError as error:  # an offset would count into the path, which is the key and not the value
            problems.found += [Problem(problem.message, key) for problem in error.problems]
    problems.raise_any()
    return missed


def described(spec: Spec, missed: Iterable[Problem]) -> list[str]:
    """The misses for a reader who does not see their lines in the spec, and so needs their questions."""
    return [
        f"In question {spec.questions[int(miss.key[1])].id}, {miss.message}"
        if miss.key[0] == "questions"
        else miss.message
        for miss in missed
    ]


def _expectations(
    spec: Spec, top: Scope, questions: dict[str, Scope]
) -> Iterator[tuple[Key, Expectation, Scope]]:
    for path, expected in spec.expect.items():
        yield ("expect", path), expected, top
    for index, question in enumerate(spec.questions):
        for path, expected in question.expect.items():
            yield ("questions", index, "expect", path), expected, questions[question.id]


def _meets(actual: Any, expected: Expectation) -> bool:
    value = expected.value
    if isinstance(actual, dict) or (isinstance(actual, list) and any(isinstance(x, dict) for x in actual)):
        raise InputError(unfinished(actual))
    if isinstance(actual, list):
        if value is None:
            raise InputError('this result is a list, so "between" does not apply. Write its items in [ ].')
        items = [value] if isinstance(value, str) else value
        if all(isinstance(row, int) for row in actual):
            return sorted(map(_number, items)) == sorted(actual)
        return len(items) == len(actual) and all(
            map(_equals, actual, items, [expected.tolerance] * len(items))
        )
    if isinstance(value, str):
        return _equals(actual, value, expected.tolerance)
    bounds = expected.between or [float(_number(bound)) for bound in value or ()]
    if len(bounds) != 2 or bounds[0] > bounds[1] or expected.tolerance is not None:
        raise InputError("this result is a single value. Expect one value, or a range as [low, high].")
    return _is_number(actual) and bounds[0] <= actual <= bounds[1]


def _equals(actual: Any, written: str, tolerance: float | None) -> bool:
    if not _is_number(actual):
        return written == actual if isinstance(actual, str) else written.lower() == json.dumps(actual)
    if written.lower() == "null":
        return False
    number = _number(written)
    half_a_digit = Decimal("0.5").scaleb(int(number.as_tuple().exponent))
    return abs(Decimal(actual) - number) <= _SLACK * (
        half_a_digit if tolerance is None else Decimal(tolerance)
    )


def _is_number(actual: Any) -> bool:
    return isinstance(actual, int | float) and not isinstance(actual, bool)


def _number(written: str) -> Decimal:
    if not _NUMBER.fullmatch(plain := written.replace("−", "-")):
        raise InputError(f'"{written}" is not a number. Write one as 0.05 or 5e-2, or a range as [0, 0.05].')
    return Decimal(plain)


def _found(actual: Any) -> str:
    return "undefined" if actual is None else json.dumps(actual, ensure_ascii=False)


def _wanted(expected: Expectation) -> str:
    if isinstance(expected.value, str):
        return expected.value + ("" if expected.tolerance is None else f" ± {expected.tolerance:g}")
    return f"[{', '.join(map(str, expected.between or expected.value or ()))}]"
