"""Formats that store each column's type: R, Stata, SPSS, Parquet, and data frames."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from statspec import limits
from statspec.data.cells import as_text, cell_text, from_codes, labels_of, quoted, tidy
from statspec.data.names import ROW_NAMES, column_names
from statspec.data.numbers import decimal_mark
from statspec.data.request import Request, is_among
from statspec.data.source import Source
from statspec.data.table import LAST_ROWS, Table
from statspec.problems import InputError, Problem, listing, suggestion
from statspec.spec import DataSpec


def table_from_frame(
    frame: pd.DataFrame, name: str, request: Request | None = None, form: str = "a data frame"
) -> Table:
    request = request or Request(DataSpec(path=name))
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.nlevels == 1 and frame.index.inferred_type == "string":
        frame = frame.reset_index(names="", allow_duplicates=True)
    names = column_names([cell_text(label) for label in frame.columns], name)
    cells = {
        column: _column(frame.iloc[:, place].reset_index(drop=True))
        for place, column in enumerate(names)
        if request.keeps(column) or column == ROW_NAMES
    }
    text = [labels_of(c) for n, c in cells.items() if c.dtype == "category" and request.names(n)]
    return Table(
        name=name,
        names=names,
        cells=cells,
        rows=len(frame),
        last_rows=[[tidy(cell_text(cell)) for cell in row] for row in frame.tail(LAST_ROWS).to_numpy(object)],
        # These formats mark what is missing themselves, so "NA" is text unless the spec says otherwise.
        missing=request.spec.missing if "missing" in request.spec.model_fields_set else (),
        decimal=request.spec.decimal or decimal_mark(text, [], ""),
        form=form,
        stores_types=True,
    )


def _column(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return as_text(column.cat.as_ordered())
    kind = pd.api.types.infer_dtype(column)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
        return pd.Series(column.to_numpy(float, na_value=np.nan), copy=False)
    if kind == "boolean":
        return column.astype("boolean")
    if kind in ("datetime64", "datetime", "date"):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None).dt.as_unit("us")
    return as_text(column if kind == "string" else column.map(cell_text, na_action="ignore"))


def _labelled(codes: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Codes with value labels: a category in the codes' order, or text if some have no label."""
    places, values = pd.factorize(codes, sort=True)
    if not any(value in labels for value in values):
        return codes
    texts = [tidy(labels.get(value, "")) or cell_text(value) for value in values]
    if all(value in labels for value in values):
        return from_codes(places, texts, ordered=True)
    return pd.Series(np.array([*texts, None], object)[places], codes.index, object)


def _with_labels(
    frame: pd.DataFrame, labels: Mapping[str, Mapping[Any, str]], request: Request
) -> pd.DataFrame:
    for name, by_code in labels.items():
        if request.keeps(name) and not is_among(name, request.numbers):
            frame[name] = _labelled(frame[name].reset_index(drop=True), by_code).array
    return frame


@contextmanager
def _quietly(source: Source, kind: str) -> Iterator[None]:
    with source.read_as(kind), warnings.catch_warnings(action="ignore"):
        yield


def _require(library: str, extra: str, source: Source) -> None:
    if find_spec(library) is None:
        raise InputError(
            f'reading {source.name} needs the "{extra}" extra. Run pip install ".[{extra}]" in '
            f"statspec's checkout, or pip install {library}."
        )


def read_r(source: Source, request: Request) -> Table:
    import rdata

    def dates(unit: Any) -> Any:
        return lambda values, _: pd.to_datetime(_floats(values), unit=unit, errors="coerce")

    def factor(codes: Any, attributes: Mapping[str, Any]) -> Any:
        levels = ["" if level is None else str(level) for level in attributes["levels"]]
        return from_codes(np.ma.filled(codes, 0) - 1, levels, ordered=True).array

    def labelled(codes: Any, attributes: Mapping[str, Any]) -> Any:
        labels = attributes["labels"]
        names = map(str, labels.coords[labels.dims[0]].values)
        return _Labelled(codes, dict(zip(labels.values.tolist(), names, strict=True)))

    def data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
        labels = {str(name): c.labels for name, c in columns.items() if isinstance(c, _Labelled)}
        plain = {str(name): c.codes if isinstance(c, _Labelled) else c for name, c in columns.items()}
        vectors = {name: c for name, c in plain.items() if getattr(c, "ndim", 0) == 1}
        return _with_labels(rdata.conversion.dataframe_constructor(vectors, attributes), labels, request)

    constructors = {
        "data.frame": data_frame,
        "factor": factor,
        "haven_labelled": labelled,
        "Date": dates("D"),
        "POSIXct": dates("s"),
    }
    content = source.unpacked()
    with _quietly(source, "an R file"):
        parsed = rdata.parser.parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
        found = rdata.conversion.convert(parsed, constructors, default_encoding="utf-8")
    if isinstance(found, pd.DataFrame):
        return table_from_frame(found, source.name, request, "an R data frame")
    objects = found if isinstance(found, dict) else {}
    frames = {tidy(str(name)): frame for name, frame in objects.items() if isinstance(frame, pd.DataFrame)}
    name = _chosen_object(frames, request, source.name)
    return table_from_frame(frames[name], source.name, request, f"the R data frame {quoted(name)}")


class _Labelled:
    def __init__(self, codes: Any, labels: Mapping[Any, str]) -> None:
        self.codes, self.labels = codes, labels


def _floats(values: Any) -> np.ndarray:
    return np.asarray(np.ma.filled(values.astype(float), np.nan))


def _chosen_object(frames: Mapping[str, pd.DataFrame], request: Request, file: str) -> str:
    if not frames:
        raise InputError(f"{file} holds no data frame. In R, save as.data.frame() of the data.")
    if name := request.spec.object:
        if name not in frames:
            message = f"no data frame {quoted(name)} in {file}.{suggestion(name, frames)}"
            raise InputError(Problem(message, ("data", "object")))
        return name
    found = {name: sum(map(request.names, frame.columns)) for name, frame in frames.items()}
    best = [name for name in found if found[name] == max(found.values())]
    if len(best) > 1:
        raise InputError(
            f"{file} holds the data frames {listing(map(quoted, best))}. "
            f'Choose one, as in "object: {best[0]}" under "data".'
        )
    return best[0]


def read_stata(source: Source, request: Request) -> Table:
    content = source.unpacked()
    with _quietly(source, "a Stata file"), pd.read_stata(io.BytesIO(content), iterator=True) as reader:
        frame = reader.read(convert_categoricals=False)
        sets = reader.value_labels()
        # pandas has no public way to tell which set of labels a column has.
        set_names = zip(frame.columns, vars(reader)["_lbllist"], strict=True)
        labels = {column: sets[name] for column, name in set_names if name in sets}
    return table_from_frame(_with_labels(frame, labels, request), source.name, request, "a Stata file")


def read_spss(source: Source, request: Request) -> Table:
    _require("pyreadstat", "spss", source)
    import pyreadstat

    content = source.unpacked()
    with _quietly(source, "an SPSS file"):
        frame, about = pyreadstat.read_sav(io.BytesIO(content))
    frame = _with_labels(frame, about.variable_value_labels, request)
    return table_from_frame(frame, source.name, request, "an SPSS file")


def read_parquet(source: Source, request: Request) -> Table:
    _require("pyarrow", "parquet", source)
    import pyarrow.parquet

    with _quietly(source, "a Parquet file"), source.open() as stream:
        file = pyarrow.parquet.ParquetFile(stream)
        names = file.schema_arrow.names
        kept = [name for name in names if request.keeps(name) or name.startswith("__index_level_")]
        if 8 * file.metadata.num_rows * len(kept) > limits.DATA_BYTES:
            raise InputError(
                f"{source.name} unpacks to more than the limit of {limits.DATA_BYTES // 2**30} GB."
            )
        frame = file.read(kept, use_pandas_metadata=True).to_pandas()
    table = table_from_frame(frame, source.name, request, "a Parquet file")
    unread = [tidy(name) for name in names if name not in kept and tidy(name) not in table.names]
    return replace(table, names=(*table.names, *unread))
