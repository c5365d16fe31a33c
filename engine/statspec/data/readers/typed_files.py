"""Stata, SPSS and Parquet files, which store each column's type."""

import io
import warnings
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import pandas as pd

from statspec import limits
from statspec.data.cells import tidy
from statspec.data.readers.frames import table_from_frame, with_labels
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table
from statspec.problems import InputError


def read_stata(source: Source, request: Request) -> Table:
    content = source.unpacked()
    reader: Any
    with (
        source.read_as("a Stata file"),
        warnings.catch_warnings(action="ignore"),
        pd.read_stata(io.BytesIO(content), iterator=True) as reader,
    ):
        frame = reader.read(convert_categoricals=False)
        sets = reader.value_labels()
        # pandas has no public way to tell which set of labels a column has.
        set_names = zip(frame.columns, reader._lbllist, strict=True)
        labels = {column: sets[name] for column, name in set_names if name in sets}
    return table_from_frame(with_labels(frame, labels, request), source.name, request, "a Stata file")


def read_spss(source: Source, request: Request) -> Table:
    _require("pyreadstat", "spss", source)
    import pyreadstat

    content = source.unpacked()
    with source.read_as("an SPSS file"):
        frame, about = pyreadstat.read_sav(io.BytesIO(content))
    frame = with_labels(frame, about.variable_value_labels, request)
    return table_from_frame(frame, source.name, request, "an SPSS file")


def read_parquet(source: Source, request: Request) -> Table:
    _require("pyarrow", "parquet", source)
    import pyarrow.parquet

    with source.read_as("a Parquet file"), source.open() as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        names = file.schema_arrow.names
        kept = [name for name in names if request.keeps(name) or name.startswith("__index_level_")]
        if 8 * file.metadata.num_rows * len(kept) > limits.DATA_BYTES:
            raise source.too_large(limits.DATA_BYTES)
        frame = file.read(kept, use_pandas_metadata=True).to_pandas()
    table = table_from_frame(frame, source.name, request, "a Parquet file")
    unread = [tidy(name) for name in names if name not in kept and tidy(name) not in table.names]
    return replace(table, names=(*table.names, *unread))


def _require(library: str, extra: str, source: Source) -> None:
    if find_spec(library) is None:
        raise InputError(
            f'reading {source.name} needs the "{extra}" extra. Run pip install ".[{extra}]" in '
            f"statspec's checkout, or pip install {library}."
        )
