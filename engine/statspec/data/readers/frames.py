"""A table from a data frame, whose columns have their types already."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statspec.arrays import Floats
from statspec.data.cells import as_text, cell_text, in_level_order, labels_of, tidy
from statspec.data.column import Stored
from statspec.data.names import column_names
from statspec.data.numbers import decimal_mark
from statspec.data.request import SPARE_ROWS, Request
from statspec.data.summaries.labels import FIRST_ROWS, LABEL_COLUMNS
from statspec.data.table import Table, last_rows

_LARGEST_EXACT = 2**53


def table_from_frame(
    frame: pd.DataFrame,
    name: str,
    request: Request,
    form: str = "a data frame",
    stored: Mapping[Any, Stored] | None = None,
) -> Table:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.nlevels == 1 and frame.index.inferred_type == "string":
        frame = frame.reset_index(names="", allow_duplicates=True)
    names = column_names([cell_text(label) for label in frame.columns], name)
    request = request.with_summary_labels(names, frame.iloc[:FIRST_ROWS, :LABEL_COLUMNS].to_numpy(object))
    cells = {
        column: as_cells(frame.iloc[:, place].reset_index(drop=True))
        for place, column in enumerate(names)
        if request.keeps(column)
    }
    records = {
        column: replace(
            (stored or {}).get(label, Stored()), is_ordered=bool(getattr(dtype, "ordered", False))
        )
        for column, (label, dtype) in zip(names, frame.dtypes.items(), strict=True)
    }
    text = [labels_of(c) for n, c in cells.items() if c.dtype == "category" and request.wants(n)]
    return Table(
        name=name,
        names=names,
        cells=cells,
        rows=len(frame),
        last_rows=last_rows(frame),
        # These formats mark what is missing themselves, so "NA" is text unless the spec says otherwise.
        missing=request.spec.missing if "missing" in request.spec.model_fields_set else (),
        decimal=request.spec.decimal or decimal_mark(text, [], ""),
        form=form,
        stored=records,
        spare={
            column: frame.iloc[:SPARE_ROWS, place].copy() for place, column in request.spare(names).items()
        },
    )


def as_cells(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return as_text(column.cat.as_ordered())
    kind = pd.api.types.infer_dtype(column)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
        numbers = column.to_numpy(float, na_value=np.nan)
        if kind == "integer" and (np.abs(numbers) >= _LARGEST_EXACT).any():
            return as_text(column)  # as floats, long identifiers would merge
        is_single = str(column.dtype).lower().startswith(("float32", "float["))
        return pd.Series(_as_typed(numbers) if is_single else numbers, copy=False)
    if kind in ("timedelta64", "timedelta"):
        return pd.to_timedelta(column).astype("timedelta64[us]")
    if kind == "boolean":
        return column.astype("boolean")
    if kind in ("datetime64", "datetime", "date"):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None).dt.as_unit("us")
    text = as_text(column if kind == "string" else column.map(cell_text, na_action="ignore"))
    are_codes = kind == "string" and all(map(str.isdecimal, labels_of(text)))  # stored as text on purpose
    return in_level_order(text).cat.as_ordered() if are_codes else text


def _as_typed(singles: Floats) -> Floats:
    """Single precision holds 0.3 as 0.300000012. Restore each decimal of up to seven digits."""
    restored = singles
    with np.errstate(all="ignore"):
        magnitude = np.floor(np.log10(np.abs(singles)))
        for digits in (7, 6):
            scale = 10.0 ** np.maximum(digits - 1 - magnitude, 0)
            rounded = np.rint(singles * scale) / scale
            restored = np.where(rounded.astype(np.float32) == singles, rounded, restored)
    return restored


def labelled(labels: Mapping[Any, Any]) -> Stored:
    by_code = {tidy(code) if isinstance(code, str) else float(code): str(labels[code]) for code in labels}
    return Stored({code: tidy(label) for code, label in by_code.items() if tidy(label)})
