"""The values that expressions compute with, and conversions between their kinds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from statspec import limits
from statspec.arrays import Flags, Floats
from statspec.formula.columns import sort_levels
from statspec.formula.dates import century_in_doubt, read_with_pattern
from statspec.formula.spelling import is_number, number_text, split_unit
from statspec.problems import InputError, listing, quoted, suggestion
from statspec.structs import struct

Kind = Literal["number", "logical", "category", "date"]

# Like R, tell a missing value from an undefined one, such as log(-1), by the bits of its NaN. The first
# drops its row and the second is refused, even if it waits in a derived column until a model uses it.
_UNDEFINED_BITS = np.uint64(0x7FF8_0000_0000_0BAD)
_UNDEFINED = _UNDEFINED_BITS.view(np.float64)

_EPOCH, _DAY = np.datetime64(0, "s"), np.timedelta64(1, "D")
_DAYS_OF_YEARS_1_TO_9999 = (-719_162, 2_932_897)


@struct
class Vector:
    """Every kind is held as floats: 0 and 1, positions in `levels`, or days since 1970."""

    kind: Kind
    data: Floats  # rows × degrees for poly()
    levels: tuple[str, ...] = ()
    per_row: bool = False  # otherwise one value, or a list such as c(1, 2)
    label: str = ""
    ordered: bool = False  # whether the levels' order is stated, and not merely alphabetical
    frequency: Floats | None = None  # of each value, for a function that summarizes or learns from them

    @staticmethod
    def of(value: float | bool | str | None) -> "Vector":
        if isinstance(value, str):
            return Vector("category", np.zeros(1), (value,))
        return Vector("number" if isinstance(value, float) else "logical", np.array([value], dtype=float))

    @property
    def missing(self) -> Flags:
        return np.isnan(self.data) & np.not_equal(self.data.view(np.uint64), _UNDEFINED_BITS)

    def numbers(self, *, dates: bool = False) -> Floats:
        if self.kind == "category" or (self.kind == "date" and not dates):
            kind = "a date" if self.kind == "date" else "a category" if self.per_row else "text"
            fix = f"Convert it with as.numeric({self.label})."
            if self.kind == "category":
                fix = "Compare it with == or %in%." if self.per_row else "A column's name takes no quotes."
            raise InputError(f"{self.label} is {kind}, but a number is needed here. {fix}")
        return self.data

    def constants(self) -> Floats:
        if self.per_row or np.isnan(self.numbers()).any():
            raise InputError(f"{self.label} must be fixed numbers here, not a column or NA.")
        return self.data

    def number(self) -> float:
        if len(self.constants()) != 1 or np.isinf(self.data[0]):
            raise InputError(f"{self.label} must be one finite number here.")
        return float(self.data[0])

    def whole(self, least: int, most: int) -> int:
        if not (self.number().is_integer() and least <= self.number() <= most):
            raise InputError(f"{self.label} must be a whole number from {least:,} to {most:,} here.")
        return int(self.number())

    def flag(self) -> bool:
        if self.kind == "category" or self.per_row or self.data.tolist() not in ([0], [1]):
            raise InputError(f"{self.label} must be TRUE or FALSE here.")
        return bool(self.data[0])

    def texts(self) -> list[str]:
        if self.per_row or np.isnan(self.data).any():
            raise InputError(f'{self.label} must be fixed values here, such as "a", not a column or NA.')
        category = as_category(self)
        return [category.levels[int(code)] for code in category.data]


TRUE, FALSE = Vector.of(True), Vector.of(False)


def from_series(series: pd.Series) -> Vector:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        levels = tuple(map(str, series.cat.categories.tolist()))
        return Vector(
            "category", np.where(codes < 0, np.nan, codes), levels, True, ordered=bool(series.cat.ordered)
        )
    if series.dtype.kind == "M":
        return Vector("date", (series.to_numpy() - _EPOCH) / _DAY, per_row=True)
    kind: Kind = "logical" if series.dtype.kind == "b" else "number"
    return Vector(kind, series.to_numpy(dtype=float), per_row=True)


def to_series(vector: Vector) -> pd.Series:
    data = vector.data
    match vector.kind:
        case "category":
            codes = np.nan_to_num(data, nan=-1).astype(np.intp)
            levels = pd.Index(vector.levels, dtype=str)
            return pd.Series(pd.Categorical.from_codes(codes, levels, ordered=vector.ordered))
        case "logical":
            return pd.Series(pd.arrays.BooleanArray(data == 1, np.isnan(data)))
        case "date":
            return pd.Series(to_dates(data))
    return pd.Series(data, copy=False)


def to_dates(days: Floats) -> NDArray[np.datetime64]:
    first, last = _DAYS_OF_YEARS_1_TO_9999
    if ((days < first) | (days >= last)).any():
        raise InputError("this gives a date outside the years 1 to 9999. Numbers count days since 1970.")
    return np.rint(days * 86_400).astype("datetime64[s]")


def any_per_row(*vectors: Vector) -> bool:
    """Whether combining these gives a value for each row. A list is never recycled, as it is in R."""
    per_row = any(vector.per_row for vector in vectors)
    lists = [vector for vector in vectors if not vector.per_row and len(vector.data) != 1]
    if lists and (per_row or len({len(vector.data) for vector in lists}) > 1):
        raise InputError(f"{lists[0].label} is a list where one value is needed. To match any, use %in%.")
    return per_row


def rowwise(function: Callable[..., Any], *inputs: Vector, kind: Kind = "number") -> Vector:
    """Apply a function of arrays. A NaN that it gives is missing if an input was, and else undefined."""
    per_row = any_per_row(*inputs)
    data = np.asarray(function(*(vector.data for vector in inputs)), dtype=float)
    if (unknown := np.isnan(data)).any():
        missing = reduce(np.logical_or, (vector.missing for vector in inputs))
        data = np.where(unknown.T, np.where(missing, np.nan, _UNDEFINED), data.T).T
    return Vector(kind, data, per_row=per_row)


def look_up(category: Vector, table: ArrayLike) -> Floats:
    """For each value, the table's entry for its level."""
    unknown = np.isnan(category.data)
    entries = np.append(table, np.nan)[np.where(unknown, -1, category.data).astype(np.intp)]
    return np.where(unknown, category.data, entries)


def held_levels(category: Vector) -> list[str]:
    codes = category.data[~np.isnan(category.data)].astype(np.intp)
    return [category.levels[code] for code in np.flatnonzero(np.bincount(codes))]


def recode(category: Vector, levels: Sequence[str]) -> Vector:
    """The same values under other levels. A value that is not among them becomes missing."""
    if category.levels == tuple(levels):
        return category
    position = {level: code for code, level in enumerate(levels)}
    codes = look_up(category, [position.get(level, np.nan) for level in category.levels])
    return replace(category, data=codes, levels=tuple(levels))


def require_levels(wanted: Sequence[str], levels: Sequence[str], label: str) -> None:
    known = set(levels)
    if unknown := [level for level in wanted if level not in known][:10]:
        raise InputError(*(f'{label} has no level "{u}".{suggestion(u, levels)}' for u in unknown))


def as_category(vector: Vector, most: float = limits.LEVELS) -> Vector:
    if vector.kind == "category":
        return vector
    if vector.kind == "logical":
        return replace(vector, kind="category", levels=("FALSE", "TRUE"), ordered=True)
    unknown = np.isnan(vector.data)
    values = np.unique(vector.data[~unknown])
    if len(values) > most:
        raise InputError(
            f"{vector.label} has {len(values):,} different values, and a category may have "
            f"{limits.LEVELS:,} levels. Use it as a number, or group it with cut()."
        )
    if vector.kind == "date":
        texts = [str(date).removesuffix("T00:00:00") for date in to_dates(values)]
    else:
        # R reads whole numbers as integers, which it never prints as 1e+05.
        texts = [str(int(v)) if v.is_integer() and abs(v) < 1e15 else number_text(v) for v in values]
    codes = np.where(unknown, vector.data, np.searchsorted(values, vector.data))
    return name_levels(replace(vector, data=codes, ordered=True), texts)


def name_levels(codes: Vector, names: Sequence[str]) -> Vector:
    """A category from positions in `names`. Equal names become one level."""
    return recode(replace(codes, kind="category", levels=tuple(names)), list(dict.fromkeys(names)))


def as_date(vector: Vector, pattern: str = "ISO8601") -> Vector:
    if vector.kind != "category":
        return replace(vector, kind="date")
    category = recode(vector, held_levels(vector))
    dates = read_with_pattern(category.levels, pattern)
    for text, failed in zip(category.levels, np.isnat(dates), strict=True):
        if failed or (pattern == "ISO8601" and text.count("-") + text.count("/") < 2):
            like = '"2020-01-31"' if pattern == "ISO8601" else f'"{pattern}"'
            raise InputError(f'"{text}" is not a date like {like}.')
    doubtful = century_in_doubt(dates, np.full(len(dates), "%y" in pattern))
    if doubtful.any():
        keys = f"{vector.label}: {{format: '{pattern}', earliest_year: 1920}}"
        raise InputError(
            f'the century of "{category.levels[doubtful.argmax()]}" is in doubt. In place of as.Date(), '
            f'write "{keys}" under "variables" for the years 1920 to 2019, or give another first year.'
        )
    return replace(vector, kind="date", data=look_up(category, (dates - _EPOCH) / _DAY), levels=())


def as_number(vector: Vector) -> Vector:
    """A category gives the numbers that its levels spell, or if they are words, their positions."""
    if vector.kind != "category":
        return replace(vector, kind="number")
    words = [level for level in vector.levels if not is_number(level)]
    if not words:
        numbers = look_up(vector, [float(level) for level in vector.levels])
        return replace(vector, kind="number", data=numbers, levels=())
    if not vector.per_row:
        raise InputError(f'"{words[0]}" is not a number.')
    return positions(vector)


def positions(category: Vector) -> Vector:
    """Each value's place among the levels, which means something only if their order does."""
    name, levels = category.label, category.levels
    words = [level for level in levels if not is_number(level)]
    units = {split_unit(word)[1] for word in words}
    if words and not category.ordered:
        if "" not in units:
            unit = split_unit(words[0])[1]
            if other := next((level for level in levels if split_unit(level)[1] != unit), None):
                raise InputError(
                    f'{name} holds both "{words[0]}" and "{other}", which may be on different scales. Write '
                    'plain numbers in the file; or, if they are ranks, list all its "levels", lowest first.'
                )
            raise InputError(
                f'{name} holds numbers with a unit, such as "{words[0]}". To read the numbers, write '
                f'"{name}: {{type: number, unit: {unit}}}" under "variables".'
            )
        if 2 * len(words) < len(levels):
            raise InputError(
                f'"{words[0]}" in {name} is not a number. Correct it; or, if it marks a gap, list it under '
                '"missing".'
            )
        raise InputError(
            f"{name} has no stated order, so numbering its words ({listing(map(quoted, levels), most=5)}) "
            'would give a meaningless scale. List all its "levels", lowest first, under "variables", or '
            "with factor(..., levels = c(...))."
        )
    return replace(category, kind="number", data=category.data + 1, levels=())


def unify(*vectors: Vector) -> list[Vector]:
    """The vectors in one kind, and with the same levels, so that their data can be mixed."""
    kinds = {vector.kind for vector in vectors}
    if "date" in kinds:
        if "number" in kinds:
            number = next(vector for vector in vectors if vector.kind == "number")
            raise InputError(f'{number.label} is a number, not a date. Write a date in quotes: "2020-01-31".')
        return [as_date(vector) for vector in vectors]
    if "category" in kinds:
        categories = [as_category(vector) for vector in vectors]
        levels = sort_levels(level for c in categories if not c.missing.all() for level in c.levels)
        return [replace(recode(category, levels), ordered=False) for category in categories]
    return [replace(vector, kind="number") for vector in vectors] if "number" in kinds else list(vectors)
