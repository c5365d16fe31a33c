"""Short phrases that need no spec: a unit's singular, a brief list, and a test's symbol and degrees."""

import math
import re
from collections.abc import Iterable

from statspec.inference import ChiSquaredTest, FTest
from statspec.problems import listing
from statspec.report import numbers
from statspec.workflow.verdict import Test

MOST_NAMED = 5

_IRREGULAR = {"feet": "foot", "people": "person", "children": "child", "calories": "calorie", "lbs": "lb"}
_MULTIPLE = re.compile(r"(hundred|thousand|million|billion)s of (.+)")
_PLURAL = re.compile(r"\b(?:feet|people|children|lbs|[a-zà-ÿ]{2,}[a-hj-rtv-zà-ÿ]s)\b")


def singular(unit: str) -> str:
    """One of a unit given in the plural: "months" is "month", and "miles per hour" is "mile per hour"."""
    if multiple := _MULTIPLE.fullmatch(unit):
        return f"{multiple[1]} {multiple[2]}"
    head, *rest = re.split(r"( per |/| of )", unit, maxsplit=1)

    def one(plural: re.Match[str]) -> str:
        return _IRREGULAR.get(plural[0]) or re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub("ies$", "y", plural[0]))

    return "".join([_PLURAL.sub(one, head, count=1), *rest])


def few(names: Iterable[str], rest: str, last: str = "and") -> str:
    """A list in prose that stays short: "a, b, c, d and 12 other predictors"."""
    names = list(dict.fromkeys(names))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} other {rest}"]
    return listing(names, last)


def symbol(test: Test) -> str:
    if isinstance(test, FTest):
        return "F"
    return "χ²" if isinstance(test, ChiSquaredTest) else "z" if math.isinf(test.df) else "t"


def degrees(test: Test) -> str:
    """Its degrees of freedom; nothing for a z test."""
    counts = (test.df1, test.df2) if isinstance(test, FTest) else () if math.isinf(test.df) else (test.df,)
    return " and ".join(numbers.fixed(df, 0 if df >= 100 or df % 1 == 0 else 1) for df in counts)
