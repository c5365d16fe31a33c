"""A matplotlib renderer whose SVG can stand many times in one page.

matplotlib's own writes ids, a global stylesheet and an element for each point: heavy in a page,
and slow to print.
"""

from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Transform

from statspec.report.assets import FONT_FAMILY
from statspec.report.figures import lettering

UNITS_PER_POINT = 10  # fine enough for whole numbers
_ANCHORS = {"left": "", "center": ' text-anchor="middle"', "right": ' text-anchor="end"'}


class SvgRenderer(RendererBase):
    """Draws straight segments and single lines of text, which are all that a Canvas holds."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self._width, self._height = round(width * UNITS_PER_POINT), round(height * UNITS_PER_POINT)
        self._elements: list[str] = []

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self._width} {self._height}" fill="none" '
            f'stroke-linecap="round" stroke-linejoin="round" font-family="{FONT_FAMILY},serif">'
            f"{''.join(self._elements)}</svg>"
        )

    def points_to_pixels(self, points: Any) -> Any:
        return points * UNITS_PER_POINT

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, ...]:  # type: ignore[override]
        size = self.points_to_pixels(prop.get_size())
        return lettering.width(s, size), size, 0

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if clip := gc.get_clip_rectangle():
            path = path.cleaned(
                transform, remove_nans=True, clip=(clip.x0, clip.y0, clip.x1, clip.y1), simplify=True
            )
        else:
            path = path.transformed(transform)
        codes = np.asarray(path.codes)
        drawn = codes != Path.STOP
        corners = np.rint(np.asarray(path.vertices)[drawn] * (1, -1) + (0, self._height)).astype(int)
        if len(corners):
            paint = _paint("fill", rgbFace) if rgbFace else self._stroke(gc)
            self._elements.append(f'<path{paint} d="{_steps(corners, codes[drawn] == Path.MOVETO)}"/>')

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # Placed by its anchor, so that it stays aligned in a reader's fallback font.
        x, y = mtext.get_transform().transform(mtext.get_position())
        x, y = round(x), round(self._height - y)
        turn = f' transform="rotate({-angle:g} {x} {y})"' if angle else ""
        anchor, size = _ANCHORS[mtext.get_horizontalalignment()], self.points_to_pixels(prop.get_size())
        look = f'font-size="{size:g}"{_paint("fill", gc.get_rgb())}{anchor}{turn}'
        self._elements.append(f'<text x="{x}" y="{y}" {look}>{escape(s)}</text>')

    def _stroke(self, gc: GraphicsContextBase) -> str:
        dashes = " ".join(f"{n:g}" for n in self.points_to_pixels(np.array(gc.get_dashes()[1] or ())))
        width = self.points_to_pixels(gc.get_linewidth())
        stroke = f'{_paint("stroke", gc.get_rgb())} stroke-width="{width:.3g}"'
        return f'{stroke} stroke-dasharray="{dashes}"' if dashes else stroke


def _paint(part: str, rgba: Any) -> str:
    return f' {part}="{to_hex(rgba)}"' + (f' {part}-opacity="{rgba[3]:.2g}"' if rgba[3] < 1 else "")


def _steps(corners: Any, starts: Any) -> str:
    """Path data as relative steps, which are short."""
    steps = np.diff(corners, axis=0, prepend=[(0, 0)])
    level = ~starts & (steps[:, 1] == 0)
    template = "".join(np.where(starts, "m%d %d", np.where(level, "h%d", "l%d %d")).tolist())
    return template % tuple(steps[np.column_stack([np.ones_like(level), ~level])].tolist())
