"""A table's cells as the page shows them, and its columns in as many parts as it takes to fit the paper."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from unicodedata import east_asian_width

from markupsafe import Markup, escape

from statspec.report import numbers
from statspec.report.typography import unbroken_pieces, with_word_breaks
from statspec.structs import struct

# Widths are in digits.
PAGE, GAP, WRAPPED, POINT = 96, 2.2, 14, 0.6
LONG_CELL, LONG_HEADER = 18, 24  # text longer than these is expected to wrap
NARROW = "ijlt .,()\u00a0⁻⁰¹²³⁴⁵⁶⁷⁸⁹"

_NUMBER = re.compile(r"(?P<digits>−?[\d,.]+%?)(?P<power>\u00a0×\u00a010(?P<exponent>[⁻⁰¹²³⁴-⁹]+))?")


class Numeric(list[str]):
    """Cells that are set flush right with their decimal points in line, and never broken."""


@dataclass(frozen=True)
class Cell:
    html: Markup
    signed: bool = False  # its hyphen is drawn as a minus sign
    padding: float = 0  # on its right, where that is more than the usual


@struct
class Column:
    header: Markup
    cells: Sequence[Cell]
    kind: str  # numeric, text or long
    header_kind: str  # long, unbroken or empty
    stated: bool
    width: float  # the least that it can be read in


def parts(pairs: Iterable[tuple[str, Sequence[str]] | None], stated: str | None = None) -> list[list[Column]]:
    """Each part repeats the first column, and takes an even number more, to keep intervals whole.

    `stated` is the header of the column that the sentences rest on.
    """
    first, *rest = (_column(*pair, stated) for pair in pairs if pair)
    found = [[first]]
    for count in range(1, len(rest) + 1):
        size = 2 * math.ceil(len(rest) / count / 2)
        found = [[first, *rest[start : start + size]] for start in range(0, len(rest), size)]
        if all(sum(column.width + GAP for column in part) <= PAGE for part in found):
            break
    return found


def scale_on_paper(rows: Iterable[Sequence[str]]) -> float:
    """The size of type, at most 1, at which a table that cannot be split fits the paper."""
    columns = zip_longest(*rows, fillvalue="")
    # A tenth is spared, since letters can be wider than digits.
    return min(0.9 * PAGE / sum(max(map(_widest_piece, column)) + GAP for column in columns), 1)


def number_cell(text: str, padding: float = 0) -> Cell:
    """A spreadsheet reads -1.5e-7 but not −1.5 × 10⁻⁷, so a cell holds the first and shows the second."""
    if not (number := _NUMBER.fullmatch(text)):
        return Cell(escape(text), padding=padding)
    html = Markup(number["digits"].replace("−", "-"))
    if number["power"]:
        exponent = number["exponent"].translate(numbers.FROM_SUPERSCRIPTS)
        html += Markup('<span class="power" data-shown="{}">e{}</span>').format(number["power"], exponent)
    return Cell(html, text.startswith("−"), padding)


def _column(header: str, texts: Sequence[str], stated: str | None) -> Column:
    longest = max(texts, key=len)
    if isinstance(texts, Numeric):
        kind, cells = "numeric", list(map(number_cell, texts, _paddings(texts)))
        below = max(
            _width(text) + max(cell.padding - GAP / 2, 0) for text, cell in zip(texts, cells, strict=True)
        )
    else:
        kind = "long" if len(longest) > LONG_CELL else "text"
        below = max(WRAPPED, *map(_widest_piece, texts)) if kind == "long" else _width(longest)
        cells = [Cell(_breakable(text)) for text in texts]
    if len(header) > LONG_HEADER:
        header_kind, above = "long", max(WRAPPED, _widest_piece(header))
    elif "-" in header and len(header) < WRAPPED:  # or "p-value" would break at its hyphen
        header_kind, above = "unbroken", _width(header)
    else:
        header_kind, above = "", _widest_piece(header)
    return Column(_breakable(header), cells, kind, header_kind, header == stated, max(above, below))


def _paddings(texts: Sequence[str]) -> list[float]:
    """Room for the decimals that each number lacks of the most in its column."""
    decimals = (text.partition(".")[2] for text in texts)
    tails = [POINT + len(digits) if digits.isdecimal() else 0 for digits in decimals]
    widest = max(tails)
    lacking = (0 if "×" in text else widest - tail for text, tail in zip(texts, tails, strict=True))
    return [lack and round(GAP / 2 + lack, 1) for lack in lacking]


def _breakable(text: str) -> Markup:
    return Markup(with_word_breaks(escape(text)))


def _widest_piece(text: str) -> float:
    return max((_width(piece) for word in text.split(" ") for piece in unbroken_pieces(word)), default=0)


def _width(text: str) -> float:
    return sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    if character in "MW%" or east_asian_width(character) in "WF":
        return 2
    return POINT if character in NARROW else 1.5 if character.isupper() or character in "mw" else 1
