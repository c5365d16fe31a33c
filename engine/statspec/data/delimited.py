"""Delimited and space-aligned text. pandas parses it block by block, and only kept columns stay."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from statspec import limits
from statspec.data.blocks import blocks, end_of_line, find_encoding, wrong_encoding
from statspec.data.cells import cell_text, from_codes, labels_of, quoted, tidy
from statspec.data.layout import SAMPLE_ROWS, Layout, Row, find_layout, notes_notices, without_notes
from statspec.data.names import ROW_NAMES, check_width, is_unnamed
from statspec.data.numbers import is_numeric, mostly_numeric
from statspec.data.request import Request, is_among
from statspec.data.source import Source
from statspec.data.table import LAST_ROWS, Table
from statspec.parallel import in_order
from statspec.problems import InputError, Notice, Problem, counted

SPACES = " "
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars", SPACES: "spaces"}
_ALIASES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": SPACES}
_NO_MARK = "\x01"  # while the decimal mark is in doubt, pandas types only numbers that have none
_BLOCKS_AT_ONCE = 8


def read_delimited(source: Source, request: Request) -> Table:
    encoding = find_encoding(source, request.spec.encoding)
    try:
        layout = _layout(source, encoding, request)
        parser = _Parser.of(source, encoding, layout, request)
        gathered = parser.gather()
        if gathered.not_numeric:
            gathered = replace(parser, text=parser.text | gathered.not_numeric).gather()
    except UnicodeError:
        raise wrong_encoding(source, encoding) from None

    columns = gathered.columns()
    labels = {place: labels_of(column) for place, column in columns.items() if column.dtype == "category"}
    notices = layout.notices + notes_notices(gathered.notes)
    if gathered.short_rows:
        message = (
            f"{counted(gathered.short_rows, 'row')} ended early, lacking only columns that are not used."
        )
        notices += (Notice("short_rows", message),)
    separator = _DELIMITERS.get(layout.view, quoted(layout.view))
    return Table(
        name=source.name,
        names=layout.names,
        cells={layout.names[place]: column for place, column in columns.items()},
        rows=gathered.rows,
        last_rows=gathered.last_rows,
        missing=request.spec.missing,
        decimal=parser.decimal or layout.decimal_mark(request, labels),
        form=f"{encoding} text separated by {separator}, with the header on line {layout.header.line}",
        notices=notices,
    )


def _layout(source: Source, encoding: str, request: Request) -> Layout:
    block = next(blocks(source, encoding), b"")
    start = block[: end_of_line(block, SAMPLE_ROWS + (request.spec.header_row or 0))]
    text = start.decode("utf-8-sig")
    if declared := request.spec.delimiter:
        delimiters = [_ALIASES.get(declared.lower(), declared)]
        if not re.fullmatch(r"[\t !#-~]", delimiters[0]):
            message = f'a delimiter is one ASCII character, "tab" or "space", not {quoted(declared)}.'
            raise InputError(Problem(message, ("data", "delimiter")))
    elif hint := re.match(r'"?sep=([\t!#-~])', text, re.I):
        delimiters = [hint[1]]
    else:
        delimiters = [delimiter for delimiter in _DELIMITERS if delimiter in text] or [","]
    views = {}
    for delimiter in delimiters:
        rows = (row._replace(cells=[*map(tidy, row.cells)]) for row in _rows(text, delimiter, source.name))
        views[delimiter] = [row for row in rows if any(row.cells)]
    return find_layout(views, request, source.name, "delimiter")


def _rows(text: str, delimiter: str, file: str) -> Iterator[Row]:
    """Rows with their lines and their own number of cells, which pandas does not tell."""
    lines: Iterator[str] = io.StringIO(text, newline="")
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    csv.field_size_limit(4 * limits.DATA_LINE_BYTES)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if "".join(cells).strip():
            if delimiter != SPACES:
                check_width(len(cells), file)
            yield Row(line, reader.line_num, cells)
        line = reader.line_num + 1


class _BadRow(Exception):
    """Its arguments: the line within a block, and what is wrong with it."""


@dataclass(frozen=True)
class _Piece:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    short_rows: int = 0


class _Gathered:
    """Columns that grow in place, piece by piece: numbers as they are, and text as codes."""

    def __init__(self, kept: list[int], text: frozenset[int]) -> None:
        self.values = {place: bytearray() for place in kept}
        self.codes: dict[int, dict[str, int]] = {place: {} for place in text}
        self.not_numeric: set[int] = set()
        self.rows = self.short_rows = 0
        self.notes: list[str] = []
        self.last_rows: list[list[str]] = []

    def add(self, piece: _Piece) -> None:
        frame = piece.frame
        self.rows += len(frame)
        self.short_rows += piece.short_rows
        self.notes += piece.notes
        last = [[tidy(cell_text(cell)) for cell in row] for row in frame.tail(LAST_ROWS).to_numpy(object)]
        self.last_rows = [*self.last_rows, *last][-LAST_ROWS:]
        for place, values in self.values.items() if len(frame) else ():
            column = frame[place]
            if (codes := self.codes.get(place)) is not None:
                recode = [codes.setdefault(label, len(codes)) for label in labels_of(column)]
                values += np.array([*recode, -1], np.int32)[column.cat.codes.to_numpy()].data
            elif column.dtype.kind in "if":
                values += np.ascontiguousarray(column.to_numpy(), np.float64).data
            else:
                self.not_numeric.add(place)

    def columns(self) -> dict[int, pd.Series]:
        return {
            place: from_codes(np.frombuffer(values, np.int32), [*map(tidy, self.codes[place])])
            if place in self.codes
            else pd.Series(np.frombuffer(values), copy=False)
            for place, values in self.values.items()
        }


@dataclass(frozen=True)
class _Parser:
    source: Source
    encoding: str
    layout: Layout
    decimal: str | None
    missing: list[str]
    kept: list[int]
    text: frozenset[int]  # of the kept columns, those that pandas is not to type

    @classmethod
    def of(cls, source: Source, encoding: str, layout: Layout, request: Request) -> "_Parser":
        missing = [word for word in request.spec.missing if not is_numeric(word)]
        kept = {
            place: name for place, name in enumerate(layout.names) if request.keeps(name) or name == ROW_NAMES
        }
        text = frozenset(
            place
            for place, name in kept.items()
            if is_among(name, request.categories)
            or not mostly_numeric(cell for cell in layout.cells(place) if cell not in missing)
        )
        return cls(source, encoding, layout, layout.decimal_mark(request, {}), missing, list(kept), text)

    def gather(self) -> _Gathered:
        gathered, done = _Gathered(self.kept, self.text), 0
        stream = self._data_blocks()
        try:
            while batch := list(islice(stream, _BLOCKS_AT_ONCE)):
                for piece in in_order(self._piece, batch):
                    gathered.add(piece)
                    done += 1
        except _BadRow as error:
            line, fault = error.args
            line += self.layout.lines_above_data
            line += sum(len(block.splitlines()) for block in islice(self._data_blocks(), done))
            raise InputError(f"line {line} of {self.source.name} {fault}") from None
        return gathered

    def _data_blocks(self) -> Iterator[bytes]:
        stream = blocks(self.source, self.encoding)
        for first in islice(stream, 1):
            yield first[end_of_line(first, self.layout.lines_above_data) :]
        yield from stream

    def _piece(self, block: bytes) -> _Piece:
        delimiter, width = self.layout.view, len(self.layout.names)
        with suppress(pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
            frame = self._parse(block, delimiter)
            # pandas pads a short row or a blank one, and either then ends in a missing value.
            if frame.shape[1] == width and (
                not frame[width - 1].hasnans
                or (
                    delimiter != SPACES
                    and block.count(delimiter.encode()) == len(frame) * (width - 1)
                    and frame.iloc[:, min(1, width - 1) :].notna().to_numpy().any(axis=1).all()
                )
            ):
                return _Piece(frame)
        return self._evened(block.decode())

    def _evened(self, text: str) -> _Piece:
        """The slower way for a block with rows of other lengths: refuse them, or even them out."""
        delimiter, names = self.layout.view, self.layout.names
        rows = list(_rows(text + "\n\0", delimiter, self.source.name))
        if (end := rows.pop()).cells != ["\0"]:
            raise _BadRow(end.line, "opens a quotation mark that is never closed.")
        cells, notes = [row.cells for row in rows], list[str]()
        if len(names) > 1:
            cells, notes = without_notes(cells)
        named = max(place + 1 for place, name in enumerate(names) if not is_unnamed(name))
        needed = named if delimiter == SPACES else min(named, max(self.kept, default=0) + 1)
        for row in rows[: len(cells)]:
            if not needed <= len(row.cells) <= len(names):
                raise _BadRow(row.line, _uneven(len(row.cells), len(names), delimiter))
        even = io.StringIO()
        padded = (row + [""] * (len(names) - len(row)) for row in cells)
        csv.writer(even, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(padded)
        frame = self._parse(even.getvalue().encode(), "\t") if cells else pd.DataFrame()
        return _Piece(frame, tuple(map(tidy, notes)), sum(len(row) < named for row in cells))

    def _parse(self, block: bytes, delimiter: str) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if delimiter == SPACES else delimiter,
            header=None,
            dtype=dict.fromkeys(self.text, "category"),
            decimal=self.decimal or _NO_MARK,
            na_values=["", *self.missing],
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
        )


def _uneven(cells: int, width: int, delimiter: str) -> str:
    fix = (
        f"Put quotes around any cell that holds {_DELIMITERS.get(delimiter, 'the delimiter')}."
        if cells > width
        else "Give it a cell for every column, with NA where a value is missing."
    )
    return f"has {counted(cells, 'cell')}, but the table has {counted(width, 'column')}. {fix}"
