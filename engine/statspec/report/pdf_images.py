"""What statspec draws on WeasyPrint's pages itself, as images in the sense of its `cache`.

The calls used here are not its public interface, which is why pyproject.toml names one major version.
"""

import math
import re
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import fromstring

from tinycss2.color5 import parse_color
from weasyprint.css import InitialStyle
from weasyprint.draw.text import draw_text
from weasyprint.text.line_break import split_first_line

from statspec.report.assets import FONT_FAMILY
from statspec.structs import struct

_STEP = re.compile(r"([mlh])(-?\d+) ?(-?\d+)?")
_ROUND = 1  # PDF's code for round ends and corners
_SHIFTS = {"start": 0, "middle": 0.5, "end": 1}


class Figure:
    """A Canvas's SVG. WeasyPrint would set its text a letter at a time: slowly, and Arabic backwards."""

    def __init__(self, svg: str) -> None:
        self._elements = fromstring(svg)
        self._width, self._height = map(int, self._elements.attrib["viewBox"].split()[2:])

    def get_intrinsic_size(self, *_: object) -> tuple[None, None, float]:
        return None, None, self._width / self._height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        stream.transform(a=width / self._width, d=height / self._height)
        stream.rectangle(0, 0, self._width, self._height)
        stream.clip()
        stream.end()
        stream.set_line_cap(_ROUND)
        stream.set_line_join(_ROUND)
        style = InitialStyle(style.font_config)  # the labels were fitted to their room in plain type
        style["font_family"] = (FONT_FAMILY, "serif")
        for element in self._elements:
            if element.text:
                _label(stream, element.text, element.attrib, style)
            else:
                _trace(stream, element.attrib)


@struct
class PageNumber:
    """In the contents. With CSS's `target-counter`, their page would be laid out three times."""

    anchor: str
    pages: Mapping[str, int]  # filled once the pages are laid out

    def get_intrinsic_size(self, *_: object) -> tuple[int, int, None]:
        return 0, 0, None  # the stylesheet gives it room

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        number = str(self.pages.get(self.anchor, ""))
        *_, line_height, baseline = split_first_line(number, style, None, None, 0)
        stream.transform(e=width, f=(height - line_height) / 2 + baseline)
        _write(stream, number, style, "end")


def _trace(stream: Any, path: dict[str, str]) -> None:
    part = "stroke" if "stroke" in path else "fill"
    stream.set_color(parse_color(path[part]), stroke=part == "stroke")
    stream.set_alpha(float(path.get(f"{part}-opacity", 1)), stroke=part == "stroke")
    if part == "stroke":
        stream.set_line_width(float(path["stroke-width"]))
        stream.set_dash(list(map(float, path.get("stroke-dasharray", "").split())), 0)
    x, y, operators = 0, 0, []
    for letter, across, down in _STEP.findall(path["d"]):
        x, y = x + int(across), y + int(down or 0)
        operators.append(f"{x} {y} {'m' if letter == 'm' else 'l'}")
    stream.stream.append("\n".join(operators).encode())  # a call for each corner would be ten times as slow
    (stream.stroke if part == "stroke" else stream.fill)()


def _label(stream: Any, text: str, look: dict[str, str], style: Any) -> None:
    style["font_size"], style["color"] = float(look["font-size"]), parse_color(look["fill"])
    angle = math.radians(float(look.get("transform", "rotate(0").removeprefix("rotate(").split()[0]))
    cos, sin = math.cos(angle), math.sin(angle)
    with stream.stacked():
        stream.transform(cos, sin, -sin, cos, int(look["x"]), int(look["y"]))
        _write(stream, text, style, look.get("text-anchor", "start"))


def _write(stream: Any, text: str, style: Any, anchor: str) -> None:
    """With the start, middle or end of its baseline at the origin."""
    layout, _, _, width, _, _ = split_first_line(text, style, None, None, 0)
    place = {"position_x": -_SHIFTS[anchor] * width, "position_y": 0, "baseline": 0, "width": width}
    box = SimpleNamespace(text=text, style=style, pango_layout=layout, **place)
    draw_text(stream, box, 0, "clip", "none")
