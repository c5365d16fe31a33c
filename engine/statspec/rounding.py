"""Rounding as it is done by hand, so that a table and an author's placeholder agree to the last digit."""

from decimal import ROUND_HALF_UP, Context, Decimal

RELIABLE_DIGITS = 15  # of a float
_ANY_FLOAT = Context(prec=400, rounding=ROUND_HALF_UP)


def to_decimals(x: float, decimals: int) -> Decimal:
    return _decimal(x).quantize(Decimal(f"1e{-decimals}"), context=_ANY_FLOAT)


def to_digits(x: float, digits: int = RELIABLE_DIGITS) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).plus(_decimal(x))


def _decimal(x: float) -> Decimal:
    return Decimal(f"{x:.{RELIABLE_DIGITS}g}")
