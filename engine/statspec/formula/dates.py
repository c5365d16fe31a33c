"""Dates read by a pattern, and those easily put in the wrong century: short years and serial numbers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statspec.arrays import Flags, Floats
from statspec.problems import InputError

Dates = NDArray[np.datetime64]

SERIAL_ORIGIN = "1899-12-30"
_LAST_SAFE_YEAR = 2029  # spreadsheets take 30 for 1930, where R and pandas take it for 2030
# As serial numbers these are the years 1982 to 2064. Counted from 1960 or 1970, they are past 2040.
_SURE_SERIALS = (30_000, 60_000)


def read_with_pattern(texts: Sequence[str], pattern: str) -> Dates:
    """NaT for a text that does not fit."""
    try:
        stamps = pd.to_datetime(list(texts), format=pattern, errors="coerce", utc=True)
    except (ValueError, re.error):
        raise InputError(f'"{pattern}" is not a date format such as "%d/%m/%Y".') from None
    dates = stamps.tz_localize(None).to_numpy("datetime64[us]").copy()
    dates[[text.isalpha() for text in texts]] = np.datetime64("NaT")  # pandas reads "now" off the clock
    return dates


def years_of(dates: Dates) -> NDArray[np.int64]:
    return dates.astype("datetime64[Y]").astype(np.int64) + 1970


def century_in_doubt(dates: Dates, is_short: Flags) -> Flags:
    """Which of the dates with a two-digit year, read as 1969 to 2068, may be a century out."""
    if not is_short.any():
        return is_short
    years = years_of(dates)
    doubtful = years > _LAST_SAFE_YEAR
    if not is_short.all():
        doubtful |= np.abs(years - np.median(years[~is_short])) > 50
    # Years such as 70 and 25 lie closer together if the later ones are a century earlier.
    short = np.unique(years[is_short])
    gaps = np.diff(short, append=short[0] + 100)
    doubtful |= years > short[gaps.argmax()]
    return doubtful & is_short


def are_serial_dates(numbers: Floats) -> bool:
    known = numbers[~np.isnan(numbers)]
    return bool(len(known) and _SURE_SERIALS[0] <= known.max() <= _SURE_SERIALS[1])
