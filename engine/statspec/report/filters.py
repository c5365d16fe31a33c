"""The templates' filters. Numbers follow the spec's `digits`, and p-values its alpha."""

import math
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context

from statspec.inference import Interval
from statspec.problems import counted, listing, rows_named
from statspec.report import effect_numbers, numbers, phrases, table_layout
from statspec.report.table_layout import Numeric
from statspec.workflow.interpretation.in_context import InContext


def known(value: float | None) -> bool:
    return value is not None and not math.isnan(value)


def _picked(items: Iterable[Any], path: str) -> list[Any]:
    """An attribute of each item, or None where the way to it ends early."""
    values = list(items)
    for name in filter(None, path.split(".")):
        values = [None if value is None else attrgetter(name)(value) for value in values]
    return values


def _column(write: Callable[[Context, Sequence[Any]], Iterable[str]]) -> Callable[..., Numeric]:
    @pass_context
    def column(context: Context, items: Iterable[Any], path: str = "") -> Numeric:
        return Numeric(write(context, _picked(items, path)))

    return column


@pass_context
def _number(context: Context, value: float | None) -> str:
    return numbers.number(value, context["digits"])


@pass_context
def _together(context: Context, values: Iterable[float | None], fewer: int = 0) -> list[str]:
    return numbers.together(values, max(context["digits"] - fewer, 1))


@pass_context
def _span(context: Context, interval: Interval | None, *apart_from: float) -> str:
    """With enough digits to show on which side of a null value each end lies."""
    if interval is None or not (known(interval.low) or known(interval.high)):
        return numbers.UNDEFINED
    return " to ".join(_together(context, [interval.low, interval.high, *apart_from])[:2])


@pass_context
def _ends(context: Context, intervals: Iterable[Interval | None]) -> list[Numeric]:
    """A column of lower ends and one of upper ends, each pair with the same decimals."""
    pairs = [_together(context, [e.low, e.high] if e else [None, None]) for e in intervals]
    return [Numeric(pair[end] for pair in pairs) for end in (0, 1)]


@pass_context
def _ends_at(context: Context, items: Iterable[Any], path: str, level: str) -> list[Numeric]:
    return _ends(context, [intervals and intervals[level] for intervals in _picked(items, path)])


@pass_context
def _p(context: Context, value: float | None) -> str:
    return numbers.p_equals(value, context["alpha"]).replace(" ", "\u00a0")


def _effect(write: Callable[[InContext, int, bool], Any]) -> Callable[..., Any]:
    @pass_context
    def effect(context: Context, found: InContext, rounded: bool = False) -> Any:
        """A spec that sets `digits` gets them everywhere."""
        return write(
            found, context["digits"], rounded and "digits" not in context["spec"].report.model_fields_set
        )

    return effect


def _statistic(value: float | None) -> str:
    return numbers.number(value) if value and abs(value) >= 100 else numbers.fixed(value, 2)


def _as_addend(number: str, sign_of_zero: str = "+") -> str:
    """A written number as the next term of a sum."""
    sign = "−" if number.startswith("−") else sign_of_zero if number == "0" else "+"
    return f"{sign}\u00a0{number.removeprefix('−')}"


def _small(values: Sequence[float]) -> list[str]:
    """Three decimals, or enough for two digits of the largest, as leverages need in long data."""
    largest = max((value for value in values if value > 1e-12), default=1.0)
    return [numbers.fixed(value, max(3, 1 - math.floor(math.log10(min(largest, 1.0))))) for value in values]


def _shares(values: Iterable[float | None], reps: int) -> Numeric:
    """Doubled shares of the replicates. None of them is only a bound, never 0."""
    return Numeric(
        numbers.p_value(value) if value else f"< {numbers.number(2 / reps, 1)}" for value in values
    )


FILTERS: dict[str, Callable[..., Any]] = {
    "number": _number,
    "together": _together,
    "span": _span,
    "p": _p,
    "statistic": _statistic,
    "data": numbers.datum,
    "plain": numbers.plain,
    "fixed": numbers.fixed,
    "whole": "{:,.0f}".format,
    "percent": numbers.percent,
    "stars": numbers.stars,
    "way": effect_numbers.way,
    "written": _effect(effect_numbers.written),
    "signed": _effect(effect_numbers.signed),
    "share": lambda value: "under 0.1%" if value < 0.001 else numbers.percent(value, 2 + (value >= 0.1)),
    "digits": numbers.number,
    "rough": lambda value: numbers.fixed(value, 1 if value < 10 else 0),
    "as_addend": _as_addend,
    "sentence_case": lambda text: text[:1].upper() + text[1:],
    "tallied": lambda pair: f"{pair[0]} in {pair[1]:,}",
    "degrees": phrases.degrees,
    "counted": counted,
    "listing": listing,
    "separator": lambda loop: "" if loop.last else "and" if loop.revindex == 2 else ",",
    "few": phrases.few,
    "singular": phrases.singular,
    "symbol": phrases.symbol,
    "rows": rows_named,
    "pick": _picked,
    "entries": lambda items, key: [item[key] for item in items],
    "map_with": lambda items, function, *first: [function(*first, item) for item in items],
    "starmap": lambda items, function: [function(*item) for item in items],
    "numbered": lambda names: [f"{number}. {name}" for number, name in enumerate(names, 1)],
    "shares": _shares,
    "tenths": _column(lambda _, values: (numbers.fixed(value, 1) for value in values)),
    "flush_right": Numeric,
    "page_wide": table_layout.parts,
    "ends": _ends,
    "ends_at": _ends_at,
    "numbers": _column(lambda context, values: numbers.column(values, context["digits"])),
    "p_values": _column(lambda context, values: (numbers.p_value(p, context["alpha"]) for p in values)),
    "statistics": _column(lambda _, values: map(_statistic, values)),
    "small": _column(lambda _, values: _small(values)),
    "thousandths": _column(lambda _, values: (numbers.fixed(value, 3) for value in values)),
    "wholes": _column(lambda _, values: map(numbers.count, values)),
    "data_values": _column(lambda _, values: map(numbers.datum, values)),
}
TESTS: dict[str, Callable[..., bool]] = {"known": known, "tiny": lambda p_value: p_value < 0.001}
