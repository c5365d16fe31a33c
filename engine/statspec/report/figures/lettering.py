"""Fits text to the room that it has, measured in the page's own font."""

import unicodedata
from bisect import bisect_right
from functools import cache

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from statspec.report.assets import font_file
from statspec.report.figures.style import SMALL_TYPE

_LONGEST = 400  # characters; no label has room for more


def tidy(text: str) -> str:
    """One line, without control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[:_LONGEST]).split())


def width(text: str, size: float = SMALL_TYPE) -> float:
    return size * sum(map(_advance, text))


def shortened(text: str, room: float, size: float = SMALL_TYPE) -> str:
    """Cut from the middle, since names often differ only at their ends."""
    if width(text, size) <= room:
        return text

    def keeping(count: int) -> str:
        return f"{text[: count - count // 3].rstrip()}…{text[len(text) - count // 3 :].lstrip()}"

    return keeping(max(0, bisect_right(range(len(text)), room, key=lambda n: width(keeping(n), size)) - 1))


def wrapped(text: str, room: float, most: int, size: float = SMALL_TYPE) -> list[str]:
    """At most `most` lines, broken at spaces. A line can still be too long."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most or width(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def fitted(text: str, room: float, most: int, size: float = SMALL_TYPE) -> list[str]:
    return [shortened(line, room, size) for line in wrapped(text, room, most, size)]


@cache
def _advance(character: str) -> float:
    """In ems. The reader's own fonts supply what ours lacks, and few glyphs are wider than an em."""
    return _advances().get(ord(character), 0 if unicodedata.combining(character) else 1.05)


@cache
def _advances() -> dict[int, float]:
    with TTFont(font_file("regular")) as font:
        metrics, em = font["hmtx"], font["head"].unitsPerEm
        return {code: metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}
