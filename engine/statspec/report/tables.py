"""The tidy tables as files that a spreadsheet opens safely."""

import codecs
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from pydantic_core import to_json

from statspec.workflow import Results, tidy

PREDICTIONS = "predictions.csv"
_FORMULA = re.compile(r"(?![+-]\d+(?:\.\d+)?\Z)(?:\s*[=+\-@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_CELLS_AT_ONCE = 100_000


def csv_files(results: Results) -> dict[str, bytes]:
    tables = {
        "coefficients": tidy.coefficient_table,
        "models": tidy.model_table,
        "rows": tidy.row_table,
        "replicates": tidy.replicate_table,
    }
    return {f"tables/{name}.csv": spreadsheet_csv(table(results)) for name, table in tables.items()}


def predictions_file(results: Results) -> dict[str, bytes]:
    table = tidy.prediction_table(results)
    return {} if table is None else {PREDICTIONS: spreadsheet_csv(table)}


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe.

    Excel needs a byte-order mark to read more than ASCII. Other tools trip on one, so ASCII goes without.
    """
    # On a long table of numbers, pandas' writer and the csv module's take several times as long.
    file, rows = io.BytesIO(), 1 + _CELLS_AT_ONCE // frame.shape[1]
    file.write(_lines([[*map(_text_cell, frame.columns)]]))
    for start in range(0, len(frame), rows):
        block = frame.iloc[start : start + rows]
        file.write(_lines(zip(*(_cells(column) for _, column in block.items()), strict=True)))
    content = file.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    return ("\r\n".join(map(",".join, rows)) + "\r\n").encode(errors="replace")


def _cells(column: pd.Series) -> list[str]:
    if column.dtype in (np.float64, np.int64):
        return _number_cells(column.to_numpy())
    codes, distinct = pd.factorize(column)
    cells: list[str] = np.array([*map(_text_cell, distinct.tolist()), ""], object)[codes].tolist()
    return cells


def _number_cells(numbers: np.ndarray) -> list[str]:
    """As `repr` writes them. JSON has the same digits far sooner, but its own exponents and infinity."""
    cells = to_json(numbers.tolist()).decode()[1:-1].replace("NaN", "").split(",")
    sizes = np.abs(numbers)
    for place in np.flatnonzero((sizes >= 1e16) | ((sizes > 0) & (sizes < 1e-4))).tolist():
        cells[place] = repr(numbers.item(place))
    return cells


def _text_cell(cell: object) -> str:
    text = f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else str(cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
