"""Strokes, fills and text on a matplotlib Figure, placed in points from its lower left corner.

There is no Axes, whose ticks and legend would cost several times as much as all the rest.
"""

from typing import Any, Literal

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

from statspec.arrays import Floats
from statspec.report.figures.style import INK, SMALL_TYPE, Dashes
from statspec.report.figures.svg import UNITS_PER_POINT, SvgRenderer

Corner = tuple[ArrayLike, ArrayLike]


def shapes(*corners: Corner) -> Floats:
    """An array of shape × corner × (x, y). Each coordinate is one number, or one for each shape."""
    coordinates = np.broadcast_arrays(*(np.atleast_1d(value) for corner in corners for value in corner))
    return np.stack(coordinates, axis=-1, dtype=float).reshape(-1, len(corners), 2)


def rectangles(left: ArrayLike, bottom: ArrayLike, right: ArrayLike, top: ArrayLike) -> Floats:
    return shapes((left, bottom), (left, top), (right, top), (right, bottom), (left, bottom))


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self._figure = Figure((width / 72, height / 72), dpi=72 * UNITS_PER_POINT, frameon=False)
        self._renderer = SvgRenderer(width, height)
        self._points = Affine2D().scale(UNITS_PER_POINT)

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
        self._add(
            outlines,
            fill=False,
            edgecolor=(colour, opacity),
            linewidth=width,
            linestyle=(0, [length / width for length in dashes]) if dashes else "solid",
            clip_box=within and within.transformed(self._points),
        )

    def fill(self, outlines: Floats, colour: str, opacity: float) -> None:
        self._add(outlines, facecolor=(colour, opacity), linewidth=0)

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
        self._figure.add_artist(
            Text(
                x,
                baseline,
                text,
                color=colour,
                horizontalalignment=align,
                rotation=angle,
                parse_math=False,
                fontsize=size,
                transform=self._points,
            )
        )

    def svg(self) -> str:
        self._figure.draw(self._renderer)
        return self._renderer.svg()

    def _add(self, outlines: Floats, **paint: Any) -> None:
        if outlines.size:
            codes = [Path.MOVETO] + [Path.LINETO] * (outlines.shape[1] - 1)
            path = Path(outlines.reshape(-1, 2), np.tile(codes, len(outlines)))
            self._figure.add_artist(PathPatch(path, transform=self._points, **paint))
