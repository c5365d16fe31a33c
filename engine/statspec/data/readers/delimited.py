"""Delimited and space-aligned text."""

import re

from statspec.data.cells import labels_of, tidy
from statspec.data.readers.blocks import blocks, end_of_line, find_encoding, wrong_encoding
from statspec.data.readers.layout import SAMPLE_ROWS, SPACES, Layout, find_layout
from statspec.data.readers.parser import Parser
from statspec.data.readers.rows import DELIMITERS, split_rows
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table
from statspec.problems import InputError, Notice, Problem, counted, quoted

_ALIASES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": SPACES}


def read_delimited(source: Source, request: Request) -> Table:
    encoding = find_encoding(source, request.spec.encoding)
    try:
        layout = _layout(source, encoding, request)
        request = request.with_summary_labels(layout.names, layout.sample)
        parser = Parser(source, encoding, layout, request)
        parsed = parser.parse()
    except UnicodeError:
        raise wrong_encoding(source, encoding) from None

    columns = parsed.columns()
    labels = {place: labels_of(column) for place, column in columns.items() if column.dtype == "category"}
    notices = tuple(layout.notices(parsed.notes))
    if parsed.short_rows:
        message = f"{counted(parsed.short_rows, 'row')} ended early, lacking only columns that are not used."
        notices += (Notice("short_rows", message),)
    separator = DELIMITERS.get(layout.view, quoted(layout.view))
    return Table(
        name=source.name,
        names=layout.names,
        cells={layout.names[place]: column for place, column in columns.items()},
        rows=parsed.rows,
        last_rows=parsed.last_rows,
        missing=request.spec.missing,
        decimal=parser.decimal or layout.decimal_mark(request, labels),
        form=f"{encoding} text separated by {separator}, with {layout.header_place('on line')}",
        notices=notices,
        header_in_doubt=layout.header_in_doubt,
        spare={name: parsed.first_rows(place) for place, name in request.spare(layout.names).items()},
    )


def _layout(source: Source, encoding: str, request: Request) -> Layout:
    block = next(blocks(source, encoding), b"")
    text = block[: end_of_line(block, SAMPLE_ROWS + (request.spec.header_row or 0))].decode("utf-8-sig")
    views = {}
    for delimiter in _delimiters(text, request.spec.delimiter, request.spec.decimal):
        rows = (
            row._replace(cells=[*map(tidy, row.cells)]) for row in split_rows(text, delimiter, source.name)
        )
        views[delimiter] = [row for row in rows if any(row.cells)]
    return find_layout(views, request, source.name)


def _delimiters(text: str, declared: str | None, decimal: str | None) -> list[str]:
    if declared:
        delimiter = _ALIASES.get(declared.lower(), declared)
        if not re.fullmatch(r"[\t !#-~]", delimiter):
            message = f'a delimiter is one ASCII character, "tab" or "space", not {quoted(declared)}.'
            raise InputError(Problem(message, ("data", "delimiter")))
        return [delimiter]
    if excel_hint := re.match(r'"?sep=([\t!#-~])', text, re.I):
        return [excel_hint[1]]
    if decimal == "," and not re.search(r'\A.*,|[;\t| "]', text):
        return [";"]  # one column, whose commas are all decimal marks
    are_decimal_commas = re.match(r".*[;\t]", text) and not re.search(r"(?<!\d),|,(?!\d)", text)
    return [mark for mark in DELIMITERS if (not are_decimal_commas if mark == "," else mark in text)]
