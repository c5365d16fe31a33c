"""The named formats of a placeholder: any that change the number, then at most one that writes it."""

import math
from collections.abc import Callable
from decimal import Decimal

from statspec.rounding import to_decimals, to_digits
from statspec.structs import struct

SMALLEST_P = 1e-300  # below this a p-value underflows


def rounded(value: float, places: float) -> str:
    return format(to_decimals(value, int(places)), "zf")


def significant(value: float, digits: float) -> str:
    written = f"{float(to_digits(value, int(digits))):z.{int(digits) - 1}e}"
    return format(Decimal(written), "f" if value == 0 or 1e-4 <= abs(value) < 1e15 else "e")


def percent(value: float, places: float) -> str:
    return rounded(100 * value, places) + "%"


def p_value(value: float, places: float) -> str:
    least = 10.0**-places
    return rounded(value, places) if value >= least else f"< {rounded(least, places)}"


@struct
class Format:
    """`default` stands in for an argument that is not given; `takes` is the whole numbers allowed."""

    apply: Callable[[float, float], float | str]
    default: float | None = 0
    takes: range | None = range(0)
    writes: bool = False


FORMATS = {
    "abs": Format(lambda value, _: abs(value)),
    "exp": Format(lambda value, _: math.exp(value)),
    "expm1": Format(lambda value, _: math.expm1(value)),
    "times": Format(lambda value, factor: value * factor, default=None, takes=None),
    "round": Format(rounded, takes=range(-15, 16), writes=True),
    "signif": Format(significant, default=None, takes=range(1, 16), writes=True),
    "percent": Format(percent, takes=range(16), writes=True),
    "p": Format(p_value, default=3, takes=range(1, 16), writes=True),
}
