"""Columns of dates: which part comes first, which century is meant, and a spreadsheet's serial numbers."""

import re

import numpy as np
import pandas as pd

from statspec.arrays import Flags
from statspec.data.cells import FEW_LEVELS, as_text, per_row
from statspec.data.column import Column
from statspec.data.dates import date_readings, has_short_year, resembles_a_date
from statspec.formula.dates import (
    SERIAL_ORIGIN,
    Dates,
    are_serial_dates,
    century_in_doubt,
    read_with_pattern,
    years_of,
)
from statspec.problems import quoted

_TEXTS_TO_JUDGE = 100
_DIGIT = re.compile(r"\d")
_SERIAL = re.compile(r"\d{1,5}(?:[.,]\d+)?")
_NAMES_A_DATE = re.compile(
    r"(?i:(^|[\W_])(date|dob|birthdate|datum|fecha|datetime|timestamp)($|[\W_])|^(day|born|when)$)|[a-z]Date$"
)
_TEN_YEARS = np.timedelta64(3653, "D")


def read_dates(column: Column, declared: bool) -> pd.Series | None:
    """None if the column is not declared to hold dates, and does not seem to."""
    texts = column.texts
    first, are_many = texts[:_TEXTS_TO_JUDGE], len(texts) > FEW_LEVELS
    if not declared and not any(map(_DIGIT.search, first)):
        return None
    (dates, *others), is_short = _readings(column, loose=declared or are_many)
    is_written = ~np.isnat(dates)
    if is_written.any() and not is_written.all():
        _refuse_mixed_orders(column, declared)
    if not declared and not column.is_mostly(is_written):
        if are_many and 2 * sum(map(resembles_a_date, first)) > len(first):
            example = column.setting("format: '%b-%y'")
            raise column.refusal(
                ~is_written,
                f", which looks like a date in an unusual form. Give the form, as in {example} for Jan-24; "
                'or, if the column is a category, write "type: category" there.',
            )
        return None
    dated = _with_serials(column, dates, declared)
    if (unread := np.isnat(dated)).any():
        fix = column.stray_fix(column.first(unread))
        raise column.refusal(unread, f", which is not a date in the column's form. {fix}")
    if others:
        raise column.refusal(
            is_written & (dates != others[0]),
            ", and no date in the column shows whether the day or the month comes first. Write "
            f'{column.setting("format: dmy")} if the day does, "format: mdy" if the month does, or '
            '"format: ymd" if the year does.',
        )
    return pd.Series(per_row(column.cells, _in_their_century(column, dated, is_short & is_written), "NaT"))


def refuse_date_numbers(column: Column) -> None:
    """A column that is named as dates, and holds numbers such as 45322 or 20240131."""
    if not _NAMES_A_DATE.search(column.name):
        return
    low, high = column.cells.min(), column.cells.max()
    if (low >= 10_000 and are_serial_dates(np.array([high]))) or 1900_01_01 <= low <= high <= 2099_12_31:
        text = column.holding(as_text(column.cells))
        raise text.refusal(
            np.ones(len(text.texts), bool),
            f", which looks like a date saved as a number. If it is one, write {column.setting('type: date')}"
            '; if not, "type: number".',
        )


def _readings(column: Column, loose: bool) -> tuple[list[Dates], Flags]:
    """The readings that tie, and which cells have a two-digit year."""
    texts, form = column.texts, column.variable.format or ""
    if "%" not in form:
        order = form.replace("y", "Y") if form != "serial" else ""
        return date_readings(texts, loose, order), np.array([*map(has_short_year, texts)], bool)
    dates = read_with_pattern(texts, form)
    is_short = ~np.isnat(dates) & ("%y" in form)
    return [np.where(np.isnat(dates), date_readings(texts, False, "ISO8601")[0], dates)], is_short


def _refuse_mixed_orders(column: Column, declared: bool) -> None:
    by_day, by_month = (~np.isnat(date_readings(column.texts, False, order)[0]) for order in ("dmY", "mdY"))
    day_first, month_first = by_day & ~by_month, by_month & ~by_day
    if day_first.any() and month_first.any() and (declared or column.is_mostly(by_day | by_month)):
        row = per_row(column.cells, month_first, False).argmax() + 1
        raise column.refusal(
            day_first,
            f", where the month cannot come first, and {quoted(column.first(month_first))} in row {row}, "
            "where the day cannot. Write all its dates in one order in the file, as in 2024-01-31.",
        )


def _with_serials(column: Column, dates: Dates, declared: bool) -> Dates:
    """A number is a serial date if the spec says so, or it falls near the dates that are written out."""
    texts, unread = column.texts, np.isnat(dates)
    if not unread.any():
        return dates
    days = np.array([float(t.replace(",", ".")) if _SERIAL.fullmatch(t) else np.nan for t in texts])
    serials = np.datetime64(SERIAL_ORIGIN, "us") + np.rint(days * 86_400).astype("timedelta64[s]")
    if column.variable.format == "serial":
        return np.where(unread, serials, dates)
    if declared and are_serial_dates(days):
        return np.where(unread & (days >= 10_000), serials, dates)  # a smaller one may be a year or a code
    if unread.all() and (is_number := ~np.isnan(days)).any():
        raise column.refusal(
            is_number,
            ", and programs count dates from different days. If it is a spreadsheet's serial number, write "
            f'{column.setting("format: serial")}. For another count, use as.Date(x, origin = "1960-01-01").',
        )
    written = dates[~unread]
    is_near = len(written) and (written.min() - _TEN_YEARS < serials) & (serials < written.max() + _TEN_YEARS)
    return np.where(unread & is_near & (days >= 10_000), serials, dates)


def _in_their_century(column: Column, dates: Dates, is_short: Flags) -> Dates:
    earliest = column.variable.earliest_year
    if earliest is None:
        if (doubtful := century_in_doubt(dates, is_short)).any():
            raise column.refusal(
                doubtful,
                f", whose century is in doubt. Write {column.setting('earliest_year: 1920')} for the years "
                "1920 to 2019, or give another first year.",
            )
        return dates
    centuries = np.where(is_short, (years_of(dates) - earliest) // 100, 0)
    months = dates.astype("datetime64[M]")
    moved: Dates = months - (1200 * centuries).astype("timedelta64[M]") + (dates - months)
    return moved
