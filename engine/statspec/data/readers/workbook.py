"""Excel and OpenDocument workbooks."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from statspec.data.cells import as_text, cell_text, tidy
from statspec.data.names import folded
from statspec.data.readers.archives import ZIP
from statspec.data.readers.layout import SAMPLE_ROWS, Row, find_layout, without_notes
from statspec.data.readers.other_formats import refuse_other_formats
from statspec.data.readers.sheet_sizes import Range, measure_sheets
from statspec.data.request import SPARE_ROWS, Request
from statspec.data.source import Source
from statspec.data.table import LAST_ROWS, Table
from statspec.problems import InputError, Problem, quoted, suggestion

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(source: Source, request: Request) -> Table:
    sheets = _sheets(source, request)
    sample = SAMPLE_ROWS + (request.spec.header_row or 0)
    views = {name: [*map(_as_row, islice(sheet.items(), sample))] for name, sheet in sheets.items()}
    layout = find_layout(views, request, source.name, are_sheets=True)
    request = request.with_summary_labels(layout.names, layout.sample)
    rows = [cells for line, cells in sheets[layout.view].items() if line > layout.lines_above_data]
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
        form=f"a workbook (sheet {quoted(tidy(layout.view))}), with {layout.header_place('in row')}",
        notices=tuple(layout.notices(notes)),
        header_in_doubt=layout.header_in_doubt,
        spare={
            name: pd.Series([None if cells[place] == "" else cells[place] for cells in rows[:SPARE_ROWS]])
            for place, name in request.spare(layout.names).items()
        },
    )


def _sheets(source: Source, request: Request) -> dict[str, dict[int, list[object]]]:
    """The rows of each sheet that may hold the table, by their numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content, sheets = source.unpacked(), {}
    if not content.startswith(ZIP):
        refuse_other_formats(source.name, content[:512])
        if _ENCRYPTED in content:
            raise InputError(f"{source.name} is protected by a password. Save a copy without one.")
    with source.read_as("a workbook"):
        open_document = measure_sheets(source, content) if content.startswith(ZIP) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [
            sheet.name for sheet in about if request.spec.sheet or sheet.visible == SheetVisibleEnum.Visible
        ]
        for name in _chosen(names, request.spec.sheet, source.name):
            sheet = book.get_sheet_by_name(name, load_merged_cells=not open_document)
            sheets[name] = dict(_rows(sheet))
            if sheet.start:
                ranges = open_document.merged[name] if open_document else sheet.merged_cell_ranges
                _fill_merged(sheets[name], ranges, sheet.start[1])
    return sheets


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

    blank = [""] * sheet.width  # a stray cell can leave a million such rows
    for line, cells in enumerate(sheet.iter_rows(preserve_errors=True) if sheet.start else (), 1):
        if cells != blank and any(map(_is_filled, cells)):
            yield line, [cell.value if type(cell) is CellError else cell for cell in cells]


def _fill_merged(rows: dict[int, list[object]], ranges: Sequence[Range], first_column: int) -> None:
    """A merged cell fills its range, in the rows and columns that hold anything of their own."""
    if not ranges:
        return
    lines = list(rows)
    in_use = [any(map(_is_filled, column)) for column in zip(*rows.values(), strict=True)]
    is_alone = {line: sum(cell != "" for cell in cells) == 1 for line, cells in rows.items()}
    unmerged = len(lines) * len(in_use)
    for (top, left), (bottom, right) in ranges:
        line, start, end = top + 1, left - first_column, min(right + 1 - first_column, len(in_use))
        if line not in rows or not 0 <= start < end or (is_alone[line] and right > left):
            continue  # it is empty, or is a title or a note
        covered = lines[bisect_left(lines, line) : bisect_right(lines, bottom + 1)]
        unmerged -= len(covered) * (end - start)
        if unmerged < 0:
            raise ValueError("its merged cells overlap")
        places = [place for place in range(start, end) if in_use[place]]
        for below in covered:
            for place in places:
                rows[below][place] = rows[line][start]


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell and tidy(cell))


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
