"""The data rows of a text file. pandas parses them block by block, and only the kept columns stay."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statspec.data.cells import from_codes, tidy
from statspec.data.names import is_among, is_unnamed
from statspec.data.numbers import is_numeric, mostly_numeric
from statspec.data.pandas_version import PANDAS_VERSION
from statspec.data.readers.blocks import blocks, end_of_line
from statspec.data.readers.layout import SPACES, Layout
from statspec.data.readers.rows import BadRow, as_tab_separated, check_quotes, checked_rows
from statspec.data.request import SPARE_ROWS, Request
from statspec.data.source import Source
from statspec.data.table import LAST_ROWS, last_rows
from statspec.parallel import in_order
from statspec.problems import InputError

_NO_MARK = "\x01"  # while the decimal mark is in doubt, pandas types only the numbers that have none
_BLOCKS_AT_ONCE = 12
# Before 3.1, pandas' fast parser loses the last digits, and many more after leading zeros.
_EVERY_DIGIT: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS_VERSION < (3, 1) else {}


class _Piece(NamedTuple):
    frame: pd.DataFrame
    notes: Iterable[str] = ()
    short_rows: int = 0


class Parsed:
    """Columns that grow in place, piece by piece: numbers as they are, and text as codes."""

    def __init__(self, kept: Iterable[int], text: Iterable[int], spare: Iterable[int]) -> None:
        self._spare: dict[int, list[pd.Series]] = {place: [] for place in spare}
        self._values = {place: bytearray() for place in kept}
        self._codes: dict[int, dict[str, int]] = {place: {} for place in text}
        self._end = pd.DataFrame()
        self.not_numeric: set[int] = set()
        self.rows = self.short_rows = 0
        self.notes: list[str] = []

    def add(self, piece: _Piece) -> None:
        frame = piece.frame
        if self.rows < SPARE_ROWS and not frame.empty:
            for place, parts in self._spare.items():
                parts.append(frame[place].iloc[: SPARE_ROWS - self.rows].copy())
        self.rows += len(frame)
        self.short_rows += piece.short_rows
        self.notes += piece.notes
        if frame.empty:
            return
        self._end = frame if len(frame) >= LAST_ROWS else pd.concat([self._end, frame])
        for place, values in self._values.items():
            column = frame[place]
            if (codes := self._codes.get(place)) is not None:
                own_codes, labels = pd.factorize(column.to_numpy())
                recode = [codes.setdefault(label, len(codes)) for label in labels]
                values.extend(np.array([*recode, -1], np.int32)[own_codes].data)
            elif column.dtype.kind in "if":
                values.extend(np.ascontiguousarray(column.to_numpy(), np.float64).data)
            else:
                self.not_numeric.add(place)

    def first_rows(self, place: int) -> pd.Series:
        """Of a spare column."""
        return pd.concat(self._spare[place] or [pd.Series()], ignore_index=True)

    @property
    def last_rows(self) -> list[list[str]]:
        return last_rows(self._end)

    def columns(self) -> dict[int, pd.Series]:
        return {
            place: from_codes(np.frombuffer(values, np.int32), [*map(tidy, self._codes[place])])
            if place in self._codes
            else pd.Series(np.frombuffer(values), copy=False)
            for place, values in self._values.items()
        }


class Parser:
    def __init__(self, source: Source, encoding: str, layout: Layout, request: Request) -> None:
        self.decimal = layout.decimal_mark(request, {})
        self._source, self._encoding, self._layout = source, encoding, layout
        self._missing = [word for word in request.spec.missing if not is_numeric(word)]
        self._kept = [place for place, name in enumerate(layout.names) if request.keeps(name)]
        self._text = {
            place
            for place in self._kept
            if is_among(layout.names[place], request.categories)
            or not mostly_numeric(cell for cell in layout.cells(place) if cell not in self._missing)
        }
        self._spare = request.spare(layout.names)
        self._width = len(layout.names)
        self._named = max(place + 1 for place, name in enumerate(layout.names) if not is_unnamed(name))

    def parse(self) -> Parsed:
        """Columns that look numeric are left to pandas, and read again as text if it finds otherwise."""
        parsed = self._parse_blocks()
        if parsed.not_numeric:
            self._text |= parsed.not_numeric
            parsed = self._parse_blocks()
        return parsed

    def _parse_blocks(self) -> Parsed:
        parsed, done = Parsed(self._kept, self._text, self._spare), 0
        stream = self._data_blocks()
        try:
            while batch := list(islice(stream, _BLOCKS_AT_ONCE)):
                for piece in in_order(self._piece, batch):
                    parsed.add(piece)
                    done += 1
                batch.clear()
        except BadRow as error:
            line, fault = error.args
            line += self._layout.lines_above_data
            line += sum(len(block.splitlines()) for block in islice(self._data_blocks(), done))
            raise InputError(f"line {line} of {self._source.name} {fault}") from None
        return parsed

    def _data_blocks(self) -> Iterator[bytes]:
        stream = blocks(self._source, self._encoding)
        for first in islice(stream, 1):
            yield first[end_of_line(first, self._layout.lines_above_data) :]
        yield from stream

    def _piece(self, block: bytes) -> _Piece:
        if block.isspace():
            return _Piece(pd.DataFrame())
        delimiter = self._layout.view
        with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
            frame = self._read_csv(block, delimiter)
            if self._is_even(frame, block):
                if b'"' in block and len(frame) < len(block.splitlines()):
                    check_quotes(block.decode(), delimiter, self._width, self._source.name)
                return _Piece(frame)
        rows, notes = checked_rows(block.decode(), delimiter, self._lengths(), self._source.name)
        frame = self._read_csv(as_tab_separated(rows, self._width), "\t") if rows else pd.DataFrame()
        return _Piece(frame, notes, sum(len(cells) < self._named for cells in rows))

    def _is_even(self, frame: pd.DataFrame, block: bytes) -> bool:
        """pandas refuses a long row, but keeps a short or blank one, which then ends in a missing value."""
        if frame.shape[1] != self._width:
            return False
        if not frame[self._width - 1].hasnans:
            return True
        delimiter = self._layout.view
        bare = re.sub(rb'"[^"]*"', b"q", block) if b'"' in block else block
        cells = len(bare.split()) if delimiter == SPACES else bare.count(delimiter.encode()) + len(frame)
        return cells == frame.size and bool(frame.iloc[:, 1:].notna().to_numpy().any(axis=1).all())

    def _lengths(self) -> range:
        """A row may lack unused cells at its end if that is the file's habit. A lone short row is damage."""
        lengths = sorted(map(len, self._layout.sample))
        habit = lengths[1] if len(lengths) > 1 and self._layout.view != SPACES else self._named
        return range(min(self._named, max(habit, max(self._kept, default=0) + 1)), self._width + 1)

    def _read_csv(self, block: bytes, delimiter: str) -> pd.DataFrame:
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if delimiter == SPACES else delimiter,
            header=None,
            dtype=dict.fromkeys(self._text, object) or None,
            decimal=self.decimal or _NO_MARK,
            na_values=["", *self._missing],
            keep_default_na=False,
            skipinitialspace=b" " in block,  # slows pandas down by a fifth
            low_memory=False,
            **_EVERY_DIGIT,
        )
        return frame
