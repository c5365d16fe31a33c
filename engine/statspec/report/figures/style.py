"""How figures look. Lengths are in points. Groups differ in shape and dash too, for a grey printer."""

import numpy as np

from statspec.arrays import Floats
from statspec.report.figures.plot import Size, Tone
from statspec.structs import struct

SIZES: dict[Size, tuple[int, int]] = {
    "wide": (446, 187),
    "half": (227, 173),
    "third": (151, 126),
    "square": (446, 400),
}
SMALL_TYPE, TITLE_TYPE = 8, 9
LEADING = 10
INK, AXIS_INK, PAPER = "#222222", "#555555", "#ffffff"

Dashes = tuple[float, ...]
DASHED: Dashes = (4, 3)


@struct
class Marker:
    """A stroke around the origin. A dot is a very short stroke with round ends."""

    outline: Floats
    width: float


@struct
class Look:
    colour: str
    marker: Marker
    dashes: Dashes = ()


def _marker(*outline: tuple[float, float], width: float = 0.8) -> Marker:
    return Marker(np.array(outline, float), width)


DOT = _marker((0, 0), (0.1, 0), width=3.2)
_TRIANGLE = _marker((0, 2), (1.9, -1.3), (-1.9, -1.3), (0, 2))
_SQUARE = _marker((-1.4, -1.4), (1.4, -1.4), (1.4, 1.4), (-1.4, 1.4), (-1.4, -1.4))
_PLUS = _marker((-2, 0), (2, 0), (0, 0), (0, 2), (0, -2))
_DIAMOND = _marker((0, 2), (2, 0), (0, -2), (-2, 0), (0, 2))
_CROSS = _marker((-1.5, -1.5), (1.5, 1.5), (0, 0), (-1.5, 1.5), (1.5, -1.5))
_SOLID_DIAMOND = Marker(0.7 * _DIAMOND.outline, 2)

# Okabe and Ito's colours, without the yellow. The three cycles differ in length, so groups stay distinct.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = (DOT, _TRIANGLE, _SQUARE, _PLUS, _DIAMOND, _CROSS)
_DASHES: tuple[Dashes, ...] = ((), (5, 3), (0.5, 2.5), (6, 2.5, 0.5, 2.5), (2, 3))
_NAMED = {
    "data": Look("#3b4654", DOT),
    "fit": Look(_COLOURS[0], DOT),
    "alert": Look("#c44e00", _SOLID_DIAMOND),
    "muted": Look("#808080", DOT),
}


def look_of(tone: Tone) -> Look:
    if isinstance(tone, str):
        return _NAMED[tone]
    return Look(_COLOURS[tone % len(_COLOURS)], _MARKERS[tone % len(_MARKERS)], _DASHES[tone % len(_DASHES)])
