"""Columns that only tell rows or subjects apart, and so explain nothing."""

import re

import numpy as np
import pandas as pd

from statspec.data.cells import labels_of

_ALWAYS, _UNITS, _GROUPS, _NUMBERS, _STEPS = (
    frozenset(words.split())
    for words in (
        "id ids uuid guid identifier idnum rowname rownames seqn ssn isbn zip zipcode postcode fips "
        "unnamed phone",
        "subject subj participant respondent patient student person individual case obs observation row "
        "record sample serial employee customer animal",
        "school firm company hospital site store family household cluster worker judge rater herd litter "
        "mouse rat dog pig cow plant tree plot lot",
        "no nr num number code key index idx",
        "t x y time year yr month week day hour minute period trend age dose rank",
    )
)
_JOINED = re.compile(rf"({'|'.join(sorted(_UNITS | _GROUPS))}|user|pat|sub|hh|item|order)(id|no|num)")
_FEWEST_CODES = 10
_QUANTITIES = frozenset(["n", "no", "nr", "num", "number", "index"])
_OTHER_UNITS, _TIMES = (
    frozenset(words.split())
    for words in (
        "country state county district village city clinic centre center classroom team batch block cage "
        "tank chick bird child pair couple user player teacher doctor physician",
        "t time date datetime timestamp year yr quarter qtr month week day hour period",
    )
)


def words_of(name: str) -> list[str]:
    """As in ["passenger", "id"] for PassengerId."""
    return [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+", name)]


def names_a_unit(name: str) -> bool:
    """As "subject", "firm_code" and "dlc_id" do, but not "litter_size"."""
    words = [word for word in words_of(name) if word not in _NUMBERS and word != "name"] or ["id"]
    return words[-1] in _ALWAYS | _UNITS | _GROUPS | _OTHER_UNITS or bool(_JOINED.fullmatch(words[-1]))


def may_name_a_quantity(name: str) -> bool:
    """As "no", "Number", "index" and "n_child" may, though they may also number units."""
    return _QUANTITIES.issuperset(words_of(name)[:1])


def names_a_time(name: str) -> bool:
    return not _TIMES.isdisjoint(words_of(name))


def is_identifier(name: str, column: pd.Series) -> bool:
    return is_named_as_identifier(name, column) or _counts_rows(name, column)


def is_named_as_identifier(name: str, column: pd.Series) -> bool:
    """The name suggests it, and the values are whole numbers or text."""
    words = words_of(name)
    has_number = "#" in name or bool(_NUMBERS.intersection(words[-1:]))
    is_plain = bool(_ALWAYS.intersection(words[:1] + words[-1:]) or _JOINED.fullmatch("".join(words)))
    is_a_unit = bool(_UNITS.intersection(words[:1])) and len(words) <= 1 + has_number
    if not (is_plain or is_a_unit or has_number):
        return False
    values, is_text = column.dropna(), column.dtype == "category"
    if not (is_text or (column.dtype == float and (values % 1 == 0).all())) or values.nunique() <= 2:
        return False
    if is_a_unit and is_text:  # "S01", but not "Biology"
        return all(re.search(r"\d", label) for label in labels_of(column))
    is_in_order = is_text or len(words) <= 1 or values.is_monotonic_increasing
    return is_plain or is_a_unit or (values.is_unique and is_in_order)


def _counts_rows(name: str, column: pd.Series) -> bool:
    """As 1, 2, 3 or 101, 101, 102, 102 do, unless they are steps of time or dose. R calls such a column X."""
    words = [word.removesuffix("s") for word in words_of(name)]
    if column.dtype != float or (name != "X" and not _STEPS.isdisjoint(words)):
        return False
    values = column.to_numpy()
    if name.casefold() in _GROUPS:  # in any order, so long as the rows of each lie together
        runs = 1 + np.count_nonzero(np.diff(values))
        return bool((values % 1 == 0).all() and 2 < runs == column.nunique() <= len(values) / 2)
    if values[0] % 100 not in (0, 1) or not values[-1] - values[0] + 1 >= _FEWEST_CODES:
        return False
    return bool(np.isin(np.diff(values), (0, 1)).all())
