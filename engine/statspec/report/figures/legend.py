"""The legend, in rows above the frame, where it covers no data."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from statspec.report.figures import lettering, plot
from statspec.report.figures.canvas import Canvas
from statspec.report.figures.marks import Frame, draw_layer
from statspec.report.figures.scales import Scale
from statspec.report.figures.style import LEADING
from statspec.structs import struct

_SAMPLE, _PAD, _GAP = 13, 3, 9
_MOST_ROWS = 3
_MOST_ENTRIES = 100  # more than those rows can hold
_MORE = "and 9999 more"


@struct
class Entry:
    text: str
    layers: tuple[plot.Layer, ...]

    @property
    def indent(self) -> float:
        dots = all(isinstance(layer, plot.Points | plot.Cloud | plot.Flagged) for layer in self.layers)
        return (5 if dots else _SAMPLE) + _PAD if self.layers else 0

    @property
    def width(self) -> float:
        return self.indent + lettering.width(self.text) + _GAP


def legend_rows(layers: Iterable[plot.Layer], room: float, title: str = "") -> list[list[Entry]]:
    """Layers with the same label share an entry. Entries that find no room are counted."""
    labelled: dict[str, list[plot.Layer]] = {}
    for layer in layers:
        if layer.label:
            labelled.setdefault(layer.label, []).append(layer)
    heading = Entry(f"{lettering.shortened(lettering.tidy(title), room / 2)}:", ())
    rows: list[list[Entry]] = [[heading]] if title and labelled else []
    longest = room / (1 if len(labelled) <= _MOST_ROWS else 2) - _SAMPLE - _PAD - _GAP
    texts = [lettering.tidy(label) for label in islice(labelled, _MOST_ENTRIES)]
    for text, sharing in zip(texts, labelled.values(), strict=False):
        entry = Entry(lettering.shortened(text, longest, among=texts), tuple(sharing))
        if not rows or _width([*rows[-1], entry]) > room:
            rows.append([])
        rows[-1].append(entry)
    if len(rows) > _MOST_ROWS:
        del rows[_MOST_ROWS:]
        while _width([*rows[-1], Entry(_MORE, ())]) > room:
            rows[-1].pop()
        shown = sum(bool(entry.layers) for row in rows for entry in row)
        rows[-1].append(Entry(f"and {len(labelled) - shown} more", ()))
    return rows


def draw_legend(canvas: Canvas, rows: list[list[Entry]], left: float, right: float, top: float) -> None:
    """Starts at `left`, or as far before it as the longest row needs."""
    left = min([left, *(right - _width(row) for row in rows)])
    for number, row in enumerate(rows, 1):
        x, baseline = left, top - number * LEADING + 2
        for entry in row:
            across = Scale(0, 1, x, x + entry.indent - _PAD)
            for layer in {type(layer): layer for layer in entry.layers}.values():
                draw_layer(Frame(canvas, across, Scale(0, 1, baseline - 0.5, baseline + 5.5)), _sample(layer))
            canvas.write(x + entry.indent, baseline, entry.text, "left")
            x += entry.width


def _width(row: list[Entry]) -> float:
    return sum(entry.width for entry in row) - _GAP


def _sample(layer: plot.Layer) -> plot.Layer:
    """The same kind of mark, in a unit square."""
    match layer:
        case plot.Line():
            return replace(layer, x=(0, 1), y=(0.5, 0.5))
        case plot.Rule():
            return replace(layer, x=None, y=0.5)
        case plot.Band():
            return replace(layer, x=(0, 1), low=(0, 0), high=(1, 1))
        case plot.Bars() | plot.Boxes() | plot.Cloud():
            return plot.Bars((0, 1), (1,), tone=layer.tone)
        case plot.Ranges():
            return plot.Ranges((0.5,), (0.5,), (0,), (1,), vertical=False, tone=layer.tone)
    return plot.Flagged((0.5,), (0.5,), tone=layer.tone)
