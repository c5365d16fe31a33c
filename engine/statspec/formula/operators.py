"""R's operators, with its three-valued logic."""

from collections.abc import Callable
from functools import partial

import numpy as np

from statspec import limits
from statspec.arrays import Floats
from statspec.formula.spelling import is_number
from statspec.formula.vectors import (
    Vector,
    as_category,
    as_date,
    as_number,
    held_levels,
    recode,
    require_levels,
    rowwise,
    unify,
)
from statspec.problems import InputError


def arithmetic(function: Callable[..., Floats], *operands: Vector) -> Vector:
    for operand in operands:
        operand.numbers()
    return rowwise(function, *operands)


def _add(left: Vector, right: Vector) -> Vector:
    if {left.kind, right.kind} == {"date", "number"}:
        return rowwise(np.add, left, right, kind="date")
    return arithmetic(np.add, left, right)


def _subtract(left: Vector, right: Vector) -> Vector:
    if (left.kind, right.kind) == ("date", "number"):
        return rowwise(np.subtract, left, right, kind="date")
    if "date" in (left.kind, right.kind):
        return rowwise(np.subtract, *unify(left, right))
    return arithmetic(np.subtract, left, right)


def sequence(start: float, stop: float, step: float | None = None) -> Vector:
    if step is None:
        step = 1.0 if start <= stop else -1.0
    steps = (stop - start) / step if step else -1
    if not 0 <= steps < limits.LIST_ITEMS:
        raise InputError(f"a sequence must step toward its end, in at most {limits.LIST_ITEMS:,} steps.")
    return Vector("number", start + step * np.arange(int(steps + 1e-10) + 1))


def _range(left: Vector, right: Vector) -> Vector:
    if left.per_row or right.per_row:
        raise InputError('here ":" makes a range of fixed numbers, such as 1:3. To multiply, use "*".')
    return sequence(left.number(), right.number())


def _comparable(left: Vector, right: Vector) -> list[Vector]:
    """Both in one kind. A fixed value that the column could never equal is a mistake."""
    if right.per_row and not left.per_row:
        return _comparable(right, left)[::-1]
    if left.per_row and not right.per_row:
        if left.kind == "category":
            require_levels(held_levels(as_category(right)), left.levels, left.label)
            return [left, recode(as_category(right), left.levels)]
        if right.kind == "category":
            return [left, _read_like(left, right)]
    if left.per_row and {left.kind, right.kind} == {"number", "category"}:
        raise InputError(f"{left.label} and {right.label} cannot be compared: only one holds numbers.")
    return unify(left, right)


def _read_like(column: Vector, text: Vector) -> Vector:
    if column.kind == "date":
        return as_date(text)
    if column.kind == "logical":
        require_levels(text.levels, ("FALSE", "TRUE"), column.label)
        return recode(text, ("FALSE", "TRUE"))
    if words := [level for level in text.levels if not is_number(level)]:
        raise InputError(f'{column.label} holds numbers, so it cannot be compared with text, "{words[0]}".')
    return as_number(text)


def _compare(test: np.ufunc, left: Vector, right: Vector) -> Vector:
    for side, other in ((left, right), (right, left)):
        if not side.per_row and side.missing.all():
            raise InputError(f"a comparison with NA is never true. Write is.na({other.label}).")
        if not side.per_row and side.levels in (("",), ("NA",)) and side.levels[0] not in other.levels:
            raise InputError(f"a cell that is empty or NA is missing. Test for it with is.na({other.label}).")
    operands = _comparable(left, right)
    if test not in (np.equal, np.not_equal) and all(side.kind == "category" for side in operands):
        label = left.label if left.kind == "category" else right.label
        raise InputError(
            f'{label} is a category, which has no order. Use == or %in%; or list its "levels" under '
            f'"variables", and compare as.numeric({label}) with a position among them.'
        )
    return rowwise(
        lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, test(a, b)), *operands, kind="logical"
    )


def _is_in(left: Vector, right: Vector) -> Vector:
    """Never missing: a missing value is in a list that holds NA, and in no other."""
    if right.per_row:
        raise InputError(f'%in% needs fixed values on its right, such as c("a", "b"), not {right.label}.')
    values, choices = (side.data for side in _comparable(left, right))
    found = np.where(np.isnan(values), np.isnan(choices).any(), np.isin(values, choices))
    return Vector("logical", found.astype(float), per_row=left.per_row)


def _connect(decisive: bool, left: Vector, right: Vector) -> Vector:
    """`|`, where one TRUE decides even if the other side is missing, or `&`, where one FALSE does."""

    def connect(a: Floats, b: Floats) -> Floats:
        decided = (np.abs(a) > 0) | (np.abs(b) > 0) if decisive else (a == 0) | (b == 0)
        return np.where(decided, decisive, np.where(np.isnan(a) | np.isnan(b), np.nan, not decisive))

    return rowwise(connect, condition(left), condition(right), kind="logical")


def condition(vector: Vector) -> Vector:
    """Numbers count as true unless 0, as in R; but `x == 1 | 2` would then hold for every row."""
    if vector.kind == "logical" or (vector.kind == "number" and vector.per_row):
        return vector
    raise InputError(f"{vector.label} is not a condition. Write a whole comparison, or x %in% c(...).")


def _negate(operand: Vector) -> Vector:
    return rowwise(lambda a: np.where(np.isnan(a), np.nan, a == 0), condition(operand), kind="logical")


PREFIX: dict[str, Callable[[Vector], Vector]] = {
    "-": partial(arithmetic, np.negative),
    "+": partial(arithmetic, np.positive),
    "!": _negate,
}

INFIX: dict[str, Callable[[Vector, Vector], Vector]] = {
    "+": _add,
    "-": _subtract,
    "*": partial(arithmetic, np.multiply),
    "/": partial(arithmetic, np.divide),
    "^": partial(arithmetic, np.power),
    "%%": partial(arithmetic, np.mod),
    "%/%": partial(arithmetic, np.floor_divide),
    ":": _range,
    "%in%": _is_in,
    "==": partial(_compare, np.equal),
    "!=": partial(_compare, np.not_equal),
    "<": partial(_compare, np.less),
    "<=": partial(_compare, np.less_equal),
    ">": partial(_compare, np.greater),
    ">=": partial(_compare, np.greater_equal),
    "&": partial(_connect, False),
    "&&": partial(_connect, False),
    "|": partial(_connect, True),
    "||": partial(_connect, True),
}
