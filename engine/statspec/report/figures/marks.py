"""Draws each kind of layer inside a panel's frame."""

from itertools import islice

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from statspec.arrays import Flags, Floats
from statspec.report.figures import lettering, plot
from statspec.report.figures.canvas import Canvas, rectangles, shapes
from statspec.report.figures.scales import Scale
from statspec.report.figures.style import DASHED, DOT, PAPER, SMALL_TYPE, Look, look_of
from statspec.structs import struct

_OVERLAYS = 6  # a path's marks don't darken each other, so points are dealt among several paths
_SHADES = 5
_FAINT = 0.4
_MOST_TEXTS = 20
_TEXT_ROOM = 70
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


@struct
class Frame:
    canvas: Canvas
    x: Scale
    y: Scale

    @property
    def box(self) -> Bbox:
        return Bbox.from_extents(self.x.start, self.y.start, self.x.end, self.y.end)

    def holds(self, places: Floats) -> Flags:
        box = self.box.padded(0.1)
        return np.asarray(((places >= box.p0) & (places <= box.p1)).all(axis=-1))

    def places(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return shapes((self.x(x), self.y(y)))[:, 0]


def draw_layer(frame: Frame, layer: plot.Layer) -> None:
    canvas, look = frame.canvas, look_of(layer.tone)
    match layer:
        case plot.Points(x, y):
            _points(frame, frame.places(x, y), look, _FAINT if layer.faint else 1)
        case plot.Cloud():
            _cloud(frame, layer, look)
        case plot.Line(x, y, dashed):
            width, dashes = (0.9, DASHED) if dashed else (1.3, look.dashes)
            canvas.stroke(frame.places(x, y)[None], look.colour, width, dashes=dashes, within=frame.box)
        case plot.Band(x, low, high):
            edges = _finite(shapes(*((frame.x.clipped(x), frame.y.clipped(y)) for y in (low, high))))
            canvas.fill(np.concatenate([edges[:, 0], edges[::-1, 1]])[None], look.colour, 0.16)
        case plot.Bars():
            _bars(frame, layer, look)
        case plot.Rule():
            _rule(frame, layer, look)
        case plot.Flagged():
            _flagged(frame, layer, look)
        case plot.Ranges():
            _ranges(frame, layer, look)
        case plot.Boxes():
            _boxes(frame, layer, look)


def _finite(outlines: Floats) -> Floats:
    return outlines[np.isfinite(outlines).all(axis=(1, 2))]


def _mark(frame: Frame, places: Floats, look: Look, size: float = 1, opacity: float = 1) -> None:
    outline = look.marker.outline if look.marker is DOT else size * look.marker.outline
    corners = places[frame.holds(places), None].round(1) + outline.round(1)
    frame.canvas.stroke(corners, look.colour, size * look.marker.width, opacity)


def _points(frame: Frame, places: Floats, look: Look, strength: float) -> None:
    """The more points, the smaller and fainter."""
    crowding = np.log10(len(places) / frame.box.width / frame.box.height + 1e-9)
    size, opacity = (float(np.interp(crowding, (-3, -1), ends)) for ends in ((1.05, 0.65), (0.8, 0.4)))
    overlays = min(_OVERLAYS, 1 + len(places) // 20)
    for start in range(overlays):
        own = opacity if look.marker is DOT else opacity + 0.2
        _mark(frame, places[start::overlays], look, size * strength**0.25, own * strength)


def _cloud(frame: Frame, cloud: plot.Cloud, look: Look) -> None:
    """Each shade covers the cells that reach its count, with one stroke for each run of cells in a row."""
    x, y = frame.x(cloud.x), frame.y(cloud.y)
    counts = np.where(frame.holds(np.stack(np.meshgrid(x, y), axis=-1)), cloud.counts, 0)
    for least in np.unique(np.geomspace(1, max(1, counts.max()), _SHADES, endpoint=False).round()):
        rows, edges = np.nonzero(np.diff(counts >= least, prepend=False, append=False))
        heights, starts, ends = y[rows[::2]], x[edges[::2]].round(1), x[edges[1::2] - 1].round(1) + 0.1
        opacity = (0.42 if least == 1 else 0.17) * (_FAINT if cloud.faint else 1)
        frame.canvas.stroke(shapes((starts, heights), (ends, heights)), look.colour, 2.2, opacity)


def _bars(frame: Frame, bars: plot.Bars, look: Look) -> None:
    edges, tops, ground = frame.x.clipped(bars.edges), frame.y.clipped(bars.heights), frame.y.clipped(0)
    outlines = _finite(rectangles(edges[:-1], ground, edges[1:], tops)[tops != ground])
    frame.canvas.fill(outlines, look.colour, 0.2)
    frame.canvas.stroke(outlines, look.colour, 0.4, 0.8)


def _rule(frame: Frame, rule: plot.Rule, look: Look) -> None:
    x, y = frame.x, frame.y
    at_x, at_y = x(np.array(rule.x, float)), y(np.array(rule.y, float))
    ends = np.concatenate([shapes((at_x, y.start), (at_x, y.end)), shapes((x.start, at_y), (x.end, at_y))])
    width, dashes = (0.7, DASHED) if rule.dashed else (0.6 if rule.tone == "muted" else 1.2, ())
    frame.canvas.stroke(ends[frame.holds(ends).all(axis=1)], look.colour, width, dashes=dashes)


def _ranges(frame: Frame, ranges: plot.Ranges, look: Look) -> None:
    across, along, order = (frame.x, frame.y, 1) if ranges.vertical else (frame.y, frame.x, -1)
    at = across(ranges.position)
    ends = shapes((at, along.clipped(ranges.low)), (at, along.clipped(ranges.high)))[..., ::order]
    size = float(np.clip(abs(across.end - across.start) / max(1, len(ends)) / 4, 0.5, 1.3))
    frame.canvas.stroke(ends[frame.holds(ends).all(axis=1)], look.colour, 0.85 * size)
    _mark(frame, shapes((at, along(ranges.estimate)))[:, 0, ::order], look, size)


def _boxes(frame: Frame, layer: plot.Boxes, look: Look) -> None:
    canvas, boxes = frame.canvas, layer.summaries
    if not boxes:
        return
    at, half = frame.x([box.position for box in boxes]), min(0.3 * frame.x.unit * layer.width**0.8, 16)
    low, lower, median, upper, high = frame.y.clipped(
        [(box.low, box.lower_quartile, box.median, box.upper_quartile, box.high) for box in boxes]
    ).T
    pen = float(np.clip(half / 3, 0.2, 0.7))
    outlines = rectangles(at - half, lower, at + half, upper)
    canvas.fill(outlines, look.colour, 0.14)
    canvas.stroke(outlines, look.colour, pen)
    canvas.stroke(
        np.concatenate([shapes((at, low), (at, lower)), shapes((at, upper), (at, high))]), look.colour, pen
    )
    canvas.stroke(shapes((at - half + pen / 2, median), (at + half - pen / 2, median)), look.colour, 2 * pen)
    positions = np.repeat([box.position for box in boxes], [len(box.outliers) for box in boxes])
    outliers = frame.places(positions, np.concatenate([box.outliers for box in boxes]))
    _mark(frame, _apart(outliers), look, pen + 0.1, 0.65)


def _apart(places: Floats) -> Floats:
    """Leaves out marks that another would hide."""
    cells = np.rint(places / 1.5)
    return places[np.unique(cells[:, 0] * 1e4 + cells[:, 1], return_index=True)[1]]


def _flagged(frame: Frame, flagged: plot.Flagged, look: Look) -> None:
    places = frame.places(flagged.x, flagged.y)
    marked = _apart(places)
    _mark(frame, marked, look, 1 if len(marked) < 100 else 0.6)
    named = [(p, text) for p, text in islice(zip(places, flagged.texts, strict=False), _MOST_TEXTS) if text]
    taken = [(*(place - 2.5), *(place + 2.5)) for place in places[:_MOST_TEXTS] if frame.holds(place)]
    texts = [lettering.tidy(text) for _, text in named]
    for (x, y), given in named:
        text = lettering.shortened(lettering.tidy(given), _TEXT_ROOM, among=texts)
        half = np.array([lettering.width(text) + 1, SMALL_TYPE]) / 2
        centres = (x, y) + np.array(_SIDES) * (half + 3)
        options, others = np.hstack([centres - half, centres + half]), np.reshape(taken, (-1, 1, 4))
        meets = ((options[:, :2] < others[..., 2:]) & (options[:, 2:] > others[..., :2])).all(axis=2)
        free = frame.holds(centres - half) & frame.holds(centres + half) & ~meets.any(axis=0)
        if free.any() and frame.holds(np.array((x, y))):
            side = free.argmax()
            taken.append(tuple(options[side]))
            frame.canvas.fill(rectangles(*options[side]), PAPER, 0.7)
            frame.canvas.write(centres[side, 0], centres[side, 1] - SMALL_TYPE / 3, text, colour=look.colour)
