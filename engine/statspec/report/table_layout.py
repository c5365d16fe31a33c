"""A table's columns, dealt out into as many parts as it takes to fit the page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Widths are in digits.
PAGE, GAP, WRAPPED = 96, 2.2, 14
LONG_CELL, LONG_HEADER = 18, 24  # past these lengths, text may break anywhere
NARROW = ".,()\u00a0\u2008⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


class Numeric(list[str]):
    """Cells that are set flush right, and never broken."""


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    kind: str  # numeric, text or long
    long_header: bool
    width: float  # the least that it can be read in


def parts(pairs: Iterable[tuple[str, Sequence[str]] | None]) -> list[list[Column]]:
    """Each part repeats the first column, and takes an even number more, to keep intervals whole."""
    first, *rest = (_column(*pair) for pair in pairs if pair)
    found = [[first]]
    for count in range(1, len(rest) + 1):
        size = 2 * math.ceil(len(rest) / count / 2)
        found = [[first, *rest[start : start + size]] for start in range(0, len(rest), size)]
        if all(sum(column.width + GAP for column in part) <= PAGE for part in found):
            break
    return found


def _column(header: str, cells: Sequence[str]) -> Column:
    longest = max(cells, key=len)
    kind = "numeric" if isinstance(cells, Numeric) else "long" if len(longest) > LONG_CELL else "text"
    long_header = len(header) > LONG_HEADER
    above = WRAPPED if long_header else max(map(_width, header.split(" ")))
    below = WRAPPED if kind == "long" else _width(longest)
    return Column(header, cells, kind, long_header, max(above, below))


def _width(text: str) -> float:
    return sum(0.6 if character in NARROW else 1 for character in text)
