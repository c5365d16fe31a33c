"""Measures a zipped workbook before calamine, which reserves every cell up to the farthest filled one."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from xml.parsers import expat

from statspec import limits
from statspec.data.readers.archives import is_workbook, member_chunks
from statspec.data.source import Source
from statspec.problems import InputError

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_FAR_COLUMN = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_ROW = re.compile(rb'<c r="[A-Z]+(\d{4,})"[^>/]*>')
_CELLS = ("table:table-cell", "table:covered-table-cell")


class OpenDocument:
    """Follows the XML, in which one element can stand for any number of rows, cells or spaces.

    It also notes the merged cells, which calamine does not give for this format.
    """

    def __init__(self, source: Source, xml: Iterable[bytes]) -> None:
        self.merged: dict[str, list[Range]] = defaultdict(list)
        self._source, self._sheet = source, ""
        self._earlier_cells = self._characters = 0  # all sheets are loaded at once
        self._height = self._width = 0
        self._row = self._next_row = self._next_column = self._copies = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        for chunk in xml:
            parser.Parse(chunk)
            source.check_bytes(self._characters, limits.PACKED_DATA_BYTES)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._next_column = self._next_row, 0
            self._next_row += _count(attributes, "table:number-rows-repeated")
        elif tag == "text:s":
            self._add_text(_count(attributes, "text:c"))
        elif tag == "table:table":
            self._earlier_cells += self._height * self._width
            self._sheet = attributes.get("table:name", "")
            self._height = self._width = self._next_row = 0

    def _cell(self, attributes: dict[str, str]) -> None:
        column, repeats = self._next_column, _count(attributes, "table:number-columns-repeated")
        self._next_column += repeats
        self._copies = repeats * (self._next_row - self._row)
        if not any("value" in key or key == "table:formula" for key in attributes):
            return
        self._add_text(len(attributes.get("office:string-value", "") + attributes.get("table:formula", "")))
        if self._next_row > self._height or self._next_column > self._width:
            self._height, self._width = self._next_row, max(self._width, self._next_column)
            _check_span(self._source, self._height, self._width, self._earlier_cells)
        if "table:number-rows-spanned" in attributes or "table:number-columns-spanned" in attributes:
            bottom = self._row + _count(attributes, "table:number-rows-spanned") - 1
            right = column + _count(attributes, "table:number-columns-spanned") - 1
            self.merged[self._sheet].append(((self._row, column), (bottom, right)))

    def _add_text(self, characters: int) -> None:
        self._characters += characters * self._copies


def measure_sheets(source: Source, content: bytes) -> OpenDocument | None:
    """Refuses a workbook that is past a limit. Gives what was learned if it is an OpenDocument."""
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        if not is_workbook(zipped):
            raise InputError(f"{source.name} is a zip archive within another. Unpack it first.")
        members = zipped.namelist()
        source.check_unpacked(member_chunks(zipped, members))
        for sheet in ([member] for member in members if "worksheets/" in member):
            far = {letters for xml in member_chunks(zipped, sheet) for letters in _FAR_COLUMN.findall(xml)}
            columns = max((reduce(lambda n, letter: 26 * n + letter - 64, f, 0) for f in far), default=0)
            if columns * 2**20 > limits.SHEET_CELLS:
                rows = (int(row) for xml in member_chunks(zipped, sheet) for row in _FAR_ROW.findall(xml))
                _check_span(source, max(rows, default=0), columns)
        if "content.xml" in members:
            return OpenDocument(source, member_chunks(zipped, ["content.xml"]))
    return None


def _count(attributes: dict[str, str], key: str) -> int:
    return max(1, int(attributes[key])) if key in attributes else 1


def _check_span(source: Source, rows: int, columns: int, earlier_cells: int = 0) -> None:
    if earlier_cells + rows * columns > limits.SHEET_CELLS:
        raise InputError(
            f"a sheet of {source.name} reaches row {rows:,} and column {columns:,}, past the limit of "
            f"{limits.SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
        )
