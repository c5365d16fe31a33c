"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from statspec import limits
from statspec.data.cells import as_text, cell_text, tidy
from statspec.data.names import folded
from statspec.data.readers.layout import SAMPLE_ROWS, Row, find_layout, notes_notices, without_notes
from statspec.data.request import Request
from statspec.data.source import CHUNK_BYTES, Source
from statspec.data.table import LAST_ROWS, Table
from statspec.problems import InputError, Problem, quoted, suggestion

_FAR_COLUMN = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_ROW = re.compile(rb'<c r="[A-Z]+(\d{4,})"[^>/]*>')


def read_workbook(source: Source, request: Request) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = source.unpacked()
    with source.read_as("a workbook"):
        if content.startswith(b"PK"):
            _check_archive(source, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [
            sheet.name for sheet in about if request.spec.sheet or sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False)
            for name in _chosen(names, request.spec.sheet, source.name)
        }

    sample = SAMPLE_ROWS + (request.spec.header_row or 0)
    views = {name: [*map(_as_row, islice(_rows(sheet), sample))] for name, sheet in sheets.items()}
    layout = find_layout(views, request, source.name, are_sheets=True)
    rows = [cells for line, cells in _rows(sheets[layout.view]) if line > layout.lines_above_data]
    last, notes = without_notes([_texts(cells) for cells in rows[-SAMPLE_ROWS:]], len(layout.names))
    del rows[len(rows) - len(notes) :]

    kept = {
        place: [cells[place] for cells in rows]
        for place, name in enumerate(layout.names)
        if request.keeps(name)
    }
    # Only numbers that are stored as text have a decimal mark.
    texts = {place: [tidy(cell) for cell in cells if isinstance(cell, str)] for place, cells in kept.items()}
    decimal = replace(layout, sample=[]).decimal_mark(request, texts)
    if decimal is None and not any(re.search(r"\d,\d", text) for column in texts.values() for text in column):
        decimal = "."
    return Table(
        name=source.name,
        names=layout.names,
        cells={layout.names[place]: _column(cells, decimal) for place, cells in kept.items()},
        rows=len(rows),
        last_rows=last[-LAST_ROWS:],
        missing=request.spec.missing,
        decimal=decimal,
        form=f"a workbook (sheet {quoted(tidy(layout.view))}), with the header in row {layout.header.line}",
        notices=layout.notices + notes_notices(notes),
    )


def _check_archive(source: Source, content: bytes) -> None:
    """calamine unpacks a sheet whole, and reserves every cell up to the farthest one that is filled."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            raise InputError(f"{source.name} is a zip archive, not a workbook. Unpack it first.")
        for _ in source.check_size(_chunks(archive, archive.namelist()), limits.PACKED_DATA_BYTES):
            pass
        for part in (name for name in archive.namelist() if "worksheets/" in name):
            far = {letters for chunk in _chunks(archive, [part]) for letters in _FAR_COLUMN.findall(chunk)}
            columns = max((reduce(lambda n, letter: 26 * n + letter - 64, f, 0) for f in far), default=0)
            if columns * 2**20 > limits.SHEET_CELLS:
                rows = (int(row) for chunk in _chunks(archive, [part]) for row in _FAR_ROW.findall(chunk))
                if columns * max(rows, default=0) > limits.SHEET_CELLS:
                    raise InputError(
                        f"a sheet of {source.name} spans over {limits.SHEET_CELLS:,} cells, the limit. "
                        "Delete any stray cell far from the table, or save the table as CSV."
                    )


def _chunks(archive: zipfile.ZipFile, parts: Sequence[str]) -> Iterator[bytes]:
    for part in parts:
        with archive.open(part) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                yield chunk


def _chosen(names: list[str], sheet: str | None, file: str) -> list[str]:
    if sheet is None:
        return names
    if named := [name for name in names if folded(name) == folded(sheet)]:
        return named[:1]
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return [names[int(sheet) - 1]]
    message = f"no sheet {quoted(sheet)} in {file}.{suggestion(sheet, map(tidy, names))}"
    raise InputError(Problem(message, ("data", "sheet")))


def _rows(sheet: Any) -> Iterator[tuple[int, list[object]]]:
    """Each row that is not blank, with its number in the sheet, from the first filled column on."""
    from python_calamine import CellError

    for line, cells in enumerate(sheet.iter_rows(preserve_errors=True) if sheet.start else (), 1):
        cells = [cell.value if type(cell) is CellError else cell for cell in cells]
        if any(not isinstance(cell, str) or tidy(cell) for cell in cells):
            yield line, cells


def _as_row(numbered: tuple[int, list[object]]) -> Row:
    return Row(numbered[0], numbered[0], _texts(numbered[1]))


def _texts(cells: list[object]) -> list[str]:
    return [tidy(cell_text(cell)) for cell in cells]


def _column(cells: list[object], decimal: str | None) -> pd.Series:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pd.Series([np.nan if cell == "" else cell for cell in cells], dtype=float)
    texts = [
        cell_text(cell).replace(".", decimal or ".") if isinstance(cell, float) else cell_text(cell)
        for cell in cells
    ]
    return as_text(pd.Series(texts, dtype=object))
