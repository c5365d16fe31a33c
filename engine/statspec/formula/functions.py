"""The table of functions.

A function's Python signature is its R signature, with "_" for ".". One that draws takes its stream first.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from statspec import frequencies, limits
from statspec.arrays import Floats
from statspec.formula import splines, transforms
from statspec.formula.dates import SERIAL_ORIGIN, are_serial_dates
from statspec.formula.operators import arithmetic, condition, sequence
from statspec.formula.probabilities import PROBABILITIES
from statspec.formula.random_functions import RANDOM_FUNCTIONS
from statspec.formula.vectors import (
    FALSE,
    TRUE,
    Kind,
    Vector,
    any_per_row,
    as_date,
    as_number,
    rowwise,
    to_dates,
    unify,
)
from statspec.problems import InputError, counted


def _math(function: Callable[[Floats], Floats]) -> Callable[[Vector], Vector]:
    return lambda x: arithmetic(function, x)


def _log(x: Vector, base: Vector | None = None) -> Vector:
    if base is None:
        return arithmetic(np.log, x)
    if (number := base.number()) <= 0 or number == 1:
        raise InputError(f"the base of a logarithm must be positive and not 1, but it is {base.label}.")
    exact = {2.0: np.log2, 10.0: np.log10}
    return arithmetic(exact.get(number, lambda values: np.log(values) / np.log(number)), x)


def _round(x: Vector, digits: Vector = FALSE) -> Vector:
    """R's rule: the nearer of the two candidates as stored, and the even one on a tie."""
    unit = 10.0 ** digits.whole(-300, 300)

    def nearest(values: Floats) -> Floats:
        scaled = values * unit
        down, up = np.floor(scaled) / unit, np.ceil(scaled) / unit
        tie = (values - down == up - values) & (np.floor(scaled) % 2 == 0)
        return np.where(
            np.abs(scaled) < 1e15, np.where((values - down < up - values) | tie, down, up), values
        )

    return arithmetic(nearest, x)


def _ifelse(test: Vector, yes: Vector, no: Vector) -> Vector:
    per_row = any_per_row(test, yes, no)
    chosen, (yes, no) = condition(test).data, unify(yes, no)
    data = np.where(np.isnan(chosen), chosen, np.where(chosen != 0, yes.data, no.data))
    return replace(yes, data=data, per_row=per_row)


def _share(successes: Vector, failures: Vector) -> Vector:
    return arithmetic(lambda some, others: some / (some + others), successes, failures)


def _combine(x: Vector, *more: Vector) -> Vector:
    if column := next((item for item in (x, *more) if item.per_row), None):
        raise InputError(f'c() lists fixed values, and {column.label} is a column. Text needs quotes: "a".')
    items = unify(x, *more)
    return replace(items[0], data=np.concatenate([item.data for item in items]))


def _seq(from_: Vector, to: Vector, by: Vector | None = None, length_out: Vector | None = None) -> Vector:
    start, stop = from_.number(), to.number()
    if by and length_out:
        raise InputError('seq() takes "by" or "length.out", not both.')
    if length_out:
        return Vector("number", np.linspace(start, stop, length_out.whole(1, limits.LIST_ITEMS)))
    return sequence(start, stop, by.number() if by else None)


def _rep(x: Vector, times: Vector = TRUE, *, each: Vector = TRUE, length_out: Vector | None = None) -> Vector:
    if x.per_row:
        raise InputError(f"rep() repeats fixed values, and {x.label} is a column.")
    size, counts = len(x.data) * each.whole(1, limits.LIST_ITEMS), times.constants()
    if len(counts) not in (1, size) or counts.min() < 0 or (counts % 1).any():
        raise InputError(f"{times.label} must be one whole number here, or one for each item.")
    total = length_out.whole(1, limits.LIST_ITEMS) if length_out else counts.sum() * size / len(counts)
    if not total or max(size, total) > limits.LIST_ITEMS:
        raise InputError(f"rep() must give 1 to {limits.LIST_ITEMS:,} items.")
    items = x.data.repeat(size // len(x.data))
    cycles = length_out or len(counts) == 1
    return replace(x, data=np.resize(items, int(total)) if cycles else items.repeat(counts.astype(int)))


def _present(x: Vector, na_rm: Vector) -> tuple[Floats, Floats | None]:
    """The values and their frequencies. R would give NA for a gap, and so make every row missing."""
    unknown = np.isnan(x.numbers(dates=True))
    if unknown.any() and not na_rm.flag():
        raise InputError(
            f"{x.label} has {counted(int(unknown.sum()), 'missing value')}, which would make this missing "
            "too. Add na.rm = TRUE as its last argument."
        )
    if unknown.all():
        raise InputError(f"{x.label} has no values to summarize.")
    return x.data[~unknown], frequencies.among(x.frequency, ~unknown)


def _summary(
    statistic: Callable[[Floats, Floats | None], float], *, keeps_dates: bool = False
) -> Callable[..., Vector]:
    def summarize(x: Vector, *, na_rm: Vector = FALSE) -> Vector:
        kind: Kind = "date" if keeps_dates and x.kind == "date" else "number"
        return Vector(kind, np.array([statistic(*_present(x, na_rm))]))

    return summarize


def _median(values: Floats, frequency: Floats | None) -> float:
    return float(frequencies.quantiles(values, 0.5, frequency))


def _variance(values: Floats, frequency: Floats | None) -> float:
    if frequencies.count(frequency, len(values)) < 2:
        raise InputError("a spread needs at least two values.")
    return frequencies.variance(values, frequency)


def _correlation(x: Vector, y: Vector, *, use: Vector | None = None) -> Vector:
    if len(x.numbers()) != len(y.numbers()):
        raise InputError(f"{x.label} and {y.label} must have as many values as each other.")
    complete = ~(np.isnan(x.data) | np.isnan(y.data))
    if not complete.all() and not (use and "complete" in use.texts()[0]):
        raise InputError('a value is missing, which would make this missing too. Add use = "complete.obs".')
    first, second, frequency = x.data[complete], y.data[complete], frequencies.among(x.frequency, complete)
    first, second = (each / np.sqrt(_variance(each, frequency)) for each in (first, second))
    # Of standardized values, var(a + b) − var(a − b) = 4r.
    return Vector.of(float(_variance(first + second, frequency) - _variance(first - second, frequency)) / 4)


def _differences(x: Vector) -> Vector:
    if len(x.constants()) < 2:
        raise InputError("a difference needs at least two values.")
    return Vector("number", np.diff(x.data))


def _unique(x: Vector) -> Vector:
    """In the order of their first rows."""
    return replace(
        x, data=x.data[np.sort(np.unique(x.data, return_index=True)[1])], per_row=False, frequency=None
    )


def _quantile(x: Vector, probs: Vector | None = None, na_rm: Vector = FALSE) -> Vector:
    shares = probs.constants() if probs else np.linspace(0, 1, 5)
    if shares.min() < 0 or shares.max() > 1:
        raise InputError("the probabilities of quantiles lie between 0 and 1.")
    values, frequency = _present(x, na_rm)
    return Vector("date" if x.kind == "date" else "number", frequencies.quantiles(values, shares, frequency))


def _parallel(strict: np.ufunc, lenient: np.ufunc) -> Callable[..., Vector]:
    def extreme(x: Vector, *more: Vector, na_rm: Vector = FALSE) -> Vector:
        items, pick = unify(x, *more), lenient if na_rm.flag() else strict
        for item in items:
            item.numbers(dates=True)
        return rowwise(lambda *arrays: reduce(pick, arrays), *items, kind=items[0].kind)

    return extreme


def _overall(pick: np.ufunc) -> Callable[..., Vector]:
    def extreme(x: Vector, *more: Vector, na_rm: Vector = FALSE) -> Vector:
        summarize = _summary(lambda values, _: pick.reduce(values), keeps_dates=True)
        return summarize(_combine(*(summarize(item, na_rm=na_rm) for item in (x, *more))))

    return extreme


def _as_date(x: Vector, format: Vector | None = None, *, origin: Vector | None = None) -> Vector:
    if x.kind == "number" and origin:
        return rowwise(np.add, x, as_date(origin), kind="date")
    if x.kind == "number" and are_serial_dates(x.data):
        raise InputError(
            f"as.Date() counts days from 1970, but {x.label} looks like a spreadsheet's serial numbers. "
            f'If so, write as.Date({x.label}, origin = "{SERIAL_ORIGIN}"); if not, origin = "1970-01-01".'
        )
    return as_date(x, format.texts()[0]) if format else as_date(x)


def _calendar(part: Callable[[Floats], Floats], x: Vector) -> Vector:
    """A part of a date, from its count of months since 1970."""
    if x.kind not in ("date", "category"):
        raise InputError(f"{x.label} is not a date.")
    days = as_date(x).data
    months = to_dates(days).astype("datetime64[M]").astype(float)
    return Vector("number", np.where(np.isnan(days), days, part(months)), per_row=x.per_row)


FUNCTIONS: dict[str, Callable[..., Vector | transforms.Transform]] = {
    "I": lambda x: x,
    "offset": _math(np.positive),
    "log": _log,
    "log2": _math(np.log2),
    "log10": _math(np.log10),
    "log1p": _math(np.log1p),
    "exp": _math(np.exp),
    "sqrt": _math(np.sqrt),
    "abs": _math(np.abs),
    "sign": _math(np.sign),
    "sin": _math(np.sin),
    "cos": _math(np.cos),
    "tan": _math(np.tan),
    "asin": _math(np.arcsin),
    "floor": _math(np.floor),
    "ceiling": _math(np.ceil),
    "trunc": _math(np.trunc),
    "round": _round,
    "pmin": _parallel(np.minimum, np.fmin),
    "pmax": _parallel(np.maximum, np.fmax),
    "ifelse": _ifelse,
    "is.na": lambda x: Vector("logical", np.isnan(x.data).astype(float), per_row=x.per_row),
    "c": _combine,
    "cbind": _share,
    "seq": _seq,
    "rep": _rep,
    "mean": _summary(frequencies.mean, keeps_dates=True),
    "median": _summary(_median, keeps_dates=True),
    "sd": _summary(lambda values, frequency: np.sqrt(_variance(values, frequency))),
    "var": _summary(_variance),
    "sum": _summary(frequencies.total),
    "cor": _correlation,
    "unique": _unique,
    "diff": _differences,
    "length": lambda x: Vector.of(float(frequencies.count(x.frequency, len(x.data)))),
    "min": _overall(np.minimum),
    "max": _overall(np.maximum),
    "quantile": _quantile,
    "scale": transforms.scale,
    "poly": transforms.poly,
    "ns": splines.ns,
    "bs": splines.bs,
    "cut": transforms.cut,
    "factor": transforms.factor,
    "as.factor": transforms.factor,
    "relevel": transforms.relevel,
    "as.character": transforms.factor,
    "as.numeric": lambda x: as_number(x),
    "as.integer": lambda x: arithmetic(np.trunc, as_number(x)),
    "as.Date": _as_date,
    "year": partial(_calendar, lambda months: months // 12 + 1970),
    "month": partial(_calendar, lambda months: months % 12 + 1),
    **PROBABILITIES,
    **RANDOM_FUNCTIONS,
}
