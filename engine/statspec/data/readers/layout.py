"""Where the table lies among a file's first rows. The spec's column names are the best evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from statspec.data.cells import is_placeholder, tidy
from statspec.data.names import column_names
from statspec.data.numbers import decimal_mark, is_numeric, mostly_numeric
from statspec.data.request import Request
from statspec.problems import InputError, Notice, Problem, counted, listing, quoted

SPACES = " "
SAMPLE_ROWS = 200
_HEADER_ROWS = 100
_LONGEST_SYMBOL = 3  # of a unit, such as "mm"
_ROWS_TO_JUDGE = 12
_NOTE = re.compile(r"[#*`].*|.*: .*|\S+ \S+ \S.*")


class Row(NamedTuple):
    """A row that is not blank. A quoted cell can run over several lines."""

    line: int
    last_line: int
    cells: list[str]


class Evidence(NamedTuple):
    """Why a row might be the header, the weightiest reason first."""

    heads_a_table: bool
    names_found: int
    spelled_alike: int
    fits_the_rows_below: bool
    mostly_filled: bool
    free_of_numbers: bool
    filled: bool


@dataclass(frozen=True)
class Layout:
    view: str  # the delimiter or sheet under which the table appears
    names: tuple[str, ...]  # one for each cell of a data row
    header: Row
    units: Row | None
    sample: list[list[str]]

    @property
    def lines_above_data(self) -> int:
        return (self.units or self.header).last_line

    @property
    def notices(self) -> tuple[Notice, ...]:
        if not self.units:
            return ()
        units = listing(map(quoted, filter(None, self.units.cells)), most=4)
        return (Notice("units_row", f"The row below the header was taken for units ({units}) and left out."),)

    def cells(self, place: int) -> list[str]:
        return [cells[place] for cells in self.sample if place < len(cells)]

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
    if best.names_found > 1:
        _require_one_header(
            [rows[p].line for evidence, v, p in candidates if (evidence, v) == (best, view)], file
        )

    header, below = rows[place], rows[place + 1 :]
    units = below.pop(0) if below and _is_units(below, request) else None
    sample = [row.cells for row in below]
    return Layout(view, column_names(_full_header(header.cells, sample, view), file), header, units, sample)


def without_notes(rows: list[list[str]], width: int) -> tuple[list[list[str]], list[str]]:
    """The rows, and apart from them any remarks below the table, such as "Source: ..."."""
    end = len(rows)
    while end and width > 1 and _is_note(rows[end - 1]):
        end -= 1
    return rows[:end], [tidy("".join(cells)) for cells in rows[end:]]


def notes_notices(notes: Sequence[str]) -> tuple[Notice, ...]:
    if not notes:
        return ()
    return (
        Notice(
            "footer", f"Left out {counted(len(notes), 'line')} of text below the table: {quoted(notes[0])}."
        ),
    )


def _is_note(cells: Sequence[str]) -> bool:
    first, *rest = (cell.strip() for cell in cells)
    return (
        not any(rest) and bool(_NOTE.fullmatch(first)) and not is_numeric(first) and not is_placeholder(first)
    )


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


def _is_units(rows: list[Row], request: Request) -> bool:
    """Whether the first row has words above numbers, and next to nothing above text."""
    first, below = rows[0].cells, [row.cells for row in rows[1:_ROWS_TO_JUDGE]]
    filled = {place: cell for place, cell in enumerate(first) if cell not in ("", *request.spec.missing)}
    if any(map(is_numeric, filled.values())) or _is_note(first):
        return False
    above_numbers = [p for p in filled if mostly_numeric(cells[p] for cells in below if p < len(cells))]
    marked = [p for p, cell in filled.items() if cell[0] + cell[-1] in ("()", "[]")]
    above_text = [cell for p, cell in filled.items() if p not in above_numbers and p not in marked]
    units = {filled[p] for p in above_numbers if not is_placeholder(filled[p])}
    if len(units) > 1:
        return not any(cell in cells for cell in above_text for cells in below)
    # One word throughout, such as "lost" or "-", more likely stands for missing values than for a unit.
    is_symbol = len(above_numbers) > 1 and any(len(unit) <= _LONGEST_SYMBOL for unit in units)
    is_rule = len(filled) > 1 and all("---" in cell for cell in filled.values())  # of a Markdown table
    is_enough = is_symbol or is_rule or bool(set(marked) & set(above_numbers))
    return is_enough and all(cell.strip("-:") == "" for cell in above_text)
