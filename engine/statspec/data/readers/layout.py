"""Where the table lies among a file's first rows. The spec's column names are the best evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from statspec.data.cells import tidy
from statspec.data.names import column_names
from statspec.data.numbers import decimal_mark, is_numeric
from statspec.data.readers.headings import column_at, count_headings, is_data, is_note, joined_header
from statspec.data.request import Request
from statspec.problems import InputError, Notice, Problem, counted, listing, quoted
from statspec.structs import struct

SPACES = " "
SAMPLE_ROWS = 200
_HEADER_ROWS = 100
_ROWS_TO_JUDGE = 12


class Row(NamedTuple):
    """A row that is not blank. A quoted cell can run over several lines."""

    line: int
    last_line: int
    cells: list[str]
    joined: "Row | None" = None  # the second row of a header that has two


class Evidence(NamedTuple):
    """Why a row might be the header, the weightiest reason first."""

    heads_a_table: bool
    names_found: int
    spelled_alike: int
    fits_the_rows_below: bool
    mostly_filled: bool
    free_of_numbers: bool
    filled: bool


@struct
class Layout:
    view: str  # the delimiter or sheet under which the table appears
    names: tuple[str, ...]  # one for each cell of a data row
    header: Row  # without cells if the file has none
    headings: Sequence[Row]  # below the header
    sample: list[list[str]]
    header_in_doubt: bool = False

    @property
    def lines_above_data(self) -> int:
        return (self.header, *self.headings)[-1].last_line

    def notices(self, notes: Sequence[str]) -> Iterator[Notice]:
        """Of what was left out, above the data and below them."""
        if self.headings:
            rows = counted(len(self.headings), "row")
            cells = listing(map(quoted, filter(None, self.headings[0].cells)), most=4)
            yield Notice("units_row", f"Left out {rows} of units or questions below the header: {cells}.")
        if notes:
            lines = counted(len(notes), "line")
            yield Notice("footer", f"Left out {lines} of text below the table: {quoted(notes[0])}.")

    def header_place(self, where: str) -> str:
        if not self.header.cells:
            return "no header, so its columns are named V1, V2 and so on"
        return f"the header {where} {self.header.line}"

    def cells(self, place: int) -> list[str]:
        return column_at(self.sample, place)

    def decimal_mark(self, request: Request, whole_columns: Mapping[int, Sequence[str]]) -> str | None:
        """The file's mark, judged from the sample and from those columns that are known whole."""
        used, others = list[Sequence[str]](), list[Sequence[str]]()
        for place, name in enumerate(self.names):
            (used if request.keeps(name) else others).append(whole_columns.get(place) or self.cells(place))
        return request.spec.decimal or decimal_mark(used, others, self.view)


def find_layout(
    views: Mapping[str, list[Row]], request: Request, file: str, are_sheets: bool = False
) -> Layout:
    """The best header among the views: one file under several delimiters, or several sheets."""
    views = {view: _with_joined_header(rows, request) for view, rows in views.items()}
    candidates = [
        (evidence, view, place)
        for view, rows in views.items()
        for evidence, place in _headers(rows, view, request)
    ]
    if not candidates:
        if line := request.spec.header_row:
            message = f"line {line} of {file} is empty, so it cannot be the header."
            raise InputError(Problem(message, ("data", "header_row")))
        raise InputError(f"{file} is empty.")
    best, view, place = max(candidates, key=lambda c: (c[0], 0 if are_sheets else -views[c[1]][c[2]].line))
    rows = views[view]
    if are_sheets and best.names_found:
        _require_one_sheet([sheet for evidence, sheet, _ in candidates if evidence[:2] == best[:2]], file)
    is_first_data: bool | None = False
    if not best.names_found and not request.spec.header_row and len(rows) > 2:
        if _is_data(rows[place:], request) is not False:  # then the table began at the first row of its shape
            place = next((p for p in range(place) if _is_as_wide(rows[p], rows[place])), place)
        is_first_data = _is_data(rows[place:], request)
    asks_by_place = any(re.fullmatch(r"v\d+", name) for name in request.wanted_folded)
    if is_first_data or (is_first_data is None and asks_by_place):
        names = column_names([f"V{number + 1}" for number in range(len(rows[place].cells))], file)
        return Layout(view, names, Row(0, rows[place].line - 1, []), (), [row.cells for row in rows[place:]])

    header, below = rows[place], rows[place + 1 :]
    extra = 0 if header.joined else count_headings(header.cells, [row.cells for row in below], request)
    if best.names_found > 1:
        alike = (p for evidence, v, p in candidates if (evidence, v) == (best, view))
        _require_one_header([rows[p].line for p in alike if not place < p <= place + extra], file)
    sample = [row.cells for row in below[extra:]]
    names = column_names(_full_header(header.cells, sample, view), file)
    return Layout(
        view,
        names,
        header,
        [header.joined] if header.joined else below[:extra],
        sample,
        is_first_data is None,
    )


def without_notes(rows: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    """The rows, and apart from them any remarks below the table, such as "Source: ..."."""
    end = len(rows)
    while end and width > 1 and is_note(rows[end - 1]):
        end -= 1
    return rows[:end], [tidy("".join(cells)) for cells in rows[end:]]


def _with_joined_header(rows: list[Row], request: Request) -> list[Row]:
    if len(rows) < 3 or request.spec.header_row not in (None, rows[0].line):
        return rows
    first, second, *below = rows
    names = joined_header(first.cells, second.cells, [row.cells for row in below], request)
    return [Row(first.line, second.last_line, names, second), *below] if names else rows


def _is_data(rows: list[Row], request: Request) -> bool | None:
    return is_data(rows[0].cells, [row.cells for row in rows[1:]], request)


def _headers(rows: list[Row], view: str, request: Request) -> Iterator[tuple[Evidence, int]]:
    line = request.spec.header_row
    for place, row in enumerate(rows if line else rows[:_HEADER_ROWS]):
        found = {cell for cell in row.cells if cell.casefold() in request.wanted_folded}
        if row.line == line or (not line and (found or place < _ROWS_TO_JUDGE)):
            below = [other.cells for other in rows[place + 1 : place + _ROWS_TO_JUDGE]]
            if place and not line and len(found) == 1 and any(map(is_numeric, row.cells)):
                found.clear()  # a cell of data that happens to equal a name
            if view == SPACES and not found and not any(is_numeric(c) for cells in below for c in cells):
                below = []  # words of prose, or names
            yield _evidence(row.cells, found, below, request), place


def _evidence(cells: list[str], found: set[str], below: list[list[str]], request: Request) -> Evidence:
    names = _without_padding(cells)
    fitting = sum(len(names) <= len(other) <= len(cells) + (len(cells) > 1) for other in below)
    # Under a wrong delimiter every line is one cell, which proves nothing.
    is_table = (len(names) > 1 or bool(found)) and 2 * fitting >= len(below) > 0
    is_ragged_table = bool(found and below) and all(1 < len(other) <= len(cells) for other in below)
    return Evidence(
        heads_a_table=is_table or is_ragged_table or len(found) == len(request.wanted_folded) > 0,
        names_found=len({cell.casefold() for cell in found}),
        spelled_alike=len(found.intersection(request.wanted)),
        fits_the_rows_below=is_table,
        mostly_filled=2 * sum(map(bool, names)) > len(cells),
        free_of_numbers=not any(map(is_numeric, names)),
        filled=all(cells[1:]),
    )


def _is_as_wide(row: Row, other: Row) -> bool:
    return len(row.cells) == len(other.cells) and 2 * sum(map(bool, row.cells)) >= sum(map(bool, other.cells))


def _without_padding(cells: list[str]) -> list[str]:
    return cells[: max(place for place, cell in enumerate(cells) if cell) + 1]


def _require_one_sheet(sheets: list[str], file: str) -> None:
    if len(names := dict.fromkeys(map(tidy, sheets))) > 1:
        raise InputError(
            f"the sheets {listing(map(quoted, names))} of {file} each hold the spec's columns. "
            f'Choose one, as in "sheet: {next(iter(names))}" under "data".'
        )


def _require_one_header(lines: list[int], file: str) -> None:
    if len(lines) > 1:
        raise InputError(
            f"the column names of {file} are repeated on line {lines[1]}, after line {lines[0]}. Remove the "
            f'repeat, or write "header_row: {lines[-1]}" under "data" to read only the last table.'
        )


def _full_header(header: list[str], sample: list[list[str]], delimiter: str) -> list[str]:
    """The header, as wide as the data rows, which may end in a separator or begin with a row name."""
    names = _without_padding(header)
    lengths = Counter(map(len, sample))
    width = max(lengths, key=lambda length: (lengths[length], length == len(header)), default=0)
    if width <= len(header) or not any(any(cells[len(header) :]) for cells in sample if len(cells) == width):
        return names + [""] * (width - len(names))
    return ["", *header] if width == len(header) + 1 and _are_row_names(sample, delimiter) else header


def _are_row_names(sample: list[list[str]], delimiter: str) -> bool:
    first = [cells[0] for cells in sample]
    has_points = any("." in cell and is_numeric(cell) for cells in sample for cell in cells)
    if delimiter == "," and not has_points and all(map(is_numeric, first)):  # or split at a decimal comma
        return first == [str(number + 1) for number in range(len(first))] and len(sample[0]) > 2
    return len(set(first)) == len(first)
