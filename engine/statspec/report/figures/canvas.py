"""Strokes, fills and text as SVG, placed in points from the lower left corner.

matplotlib's own SVG has ids, a global stylesheet and an element for each point: heavy in a page, and slow
to print. Its Figure would also take longer to import than a report's panels take to draw.
"""

from html import escape
from typing import Literal

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from statspec.arrays import Flags, Floats, Integers
from statspec.report.assets import FONT_FAMILY
from statspec.report.figures.style import INK, SMALL_TYPE, Dashes

Corner = tuple[ArrayLike, ArrayLike]

_UNITS = 10  # to a point: fine enough for whole numbers
_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}


def shapes(*corners: Corner) -> Floats:
    """An array of shape × corner × (x, y). Each coordinate is one number, or one for each shape."""
    coordinates = np.broadcast_arrays(*(np.atleast_1d(value) for corner in corners for value in corner))
    return np.stack(coordinates, axis=-1, dtype=float).reshape(-1, len(corners), 2)


def rectangles(left: ArrayLike, bottom: ArrayLike, right: ArrayLike, top: ArrayLike) -> Floats:
    return shapes((left, bottom), (left, top), (right, top), (right, bottom), (left, bottom))


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = round(width * _UNITS), round(height * _UNITS)
        self._paths: list[str] = []
        self._texts: list[str] = []  # which lie over all the paths

    def stroke(
        self,
        outlines: Floats,
        colour: str,
        width: float,
        opacity: float = 1,
        dashes: Dashes = (),
        within: Bbox | None = None,
    ) -> None:
        """Within a box, outlines are clipped and simplified, and a NaN leaves a gap."""
        paint = f'{_paint("stroke", colour, opacity)} stroke-width="{width * _UNITS:.3g}"'
        if dashes:
            lengths = " ".join(f"{length * _UNITS:g}" for length in dashes)
            paint += f' stroke-dasharray="{lengths}"'
        self._add(outlines, paint, within)

    def fill(self, outlines: Floats, colour: str, opacity: float) -> None:
        self._add(outlines, _paint("fill", colour, opacity))

    def write(
        self,
        x: float,
        baseline: float,
        text: str,
        align: Literal["left", "center", "right"] = "center",
        size: float = SMALL_TYPE,
        colour: str = INK,
        angle: float = 0,
    ) -> None:
        """Placed by its anchor, so that it stays aligned in a reader's fallback font."""
        if text:
            x, y = round(x * _UNITS), round(self._height - baseline * _UNITS)
            turn = f' transform="rotate({-angle:g} {x} {y})"' if angle else ""
            look = f'font-size="{size * _UNITS:g}" fill="{colour}"{_ANCHORS[align]}{turn}'
            self._texts.append(f'<text x="{x}" y="{y}" {look}>{escape(text)}</text>')

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self._width} {self._height}" fill="none" '
            f'stroke-linecap="round" stroke-linejoin="round" font-family="{FONT_FAMILY},serif">'
            f"{''.join(self._paths + self._texts)}</svg>"
        )

    def _add(self, outlines: Floats, paint: str, within: Bbox | None = None) -> None:
        if not outlines.size:
            return
        codes = [Path.MOVETO] + [Path.LINETO] * (outlines.shape[1] - 1)
        path = Path(outlines.reshape(-1, 2) * _UNITS, np.tile(codes, len(outlines)))
        if within:
            left, bottom, right, top = within.extents * _UNITS
            path = path.cleaned(remove_nans=True, clip=(left, bottom, right, top), simplify=True)
        drawn = np.asarray(path.codes) != Path.STOP
        corners = np.rint(np.asarray(path.vertices)[drawn] * (1, -1) + (0, self._height)).astype(int)
        if len(corners):
            starts = np.asarray(path.codes)[drawn] == Path.MOVETO
            self._paths.append(f'<path{paint} d="{_steps(corners, starts)}"/>')


def _paint(part: str, colour: str, opacity: float) -> str:
    return f' {part}="{colour}"' + (f' {part}-opacity="{opacity:.2g}"' if opacity < 1 else "")


def _steps(corners: Integers, starts: Flags) -> str:
    """Path data as relative steps, which are short."""
    steps = np.diff(corners, axis=0, prepend=[(0, 0)])
    level = ~starts & (steps[:, 1] == 0)
    template = "".join(np.where(starts, "m%d %d", np.where(level, "h%d", "l%d %d")).tolist())
    return template % tuple(steps[np.column_stack([np.ones_like(level), ~level])].tolist())
