"""RData and RDS files."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from statspec import limits
from statspec.data.cells import from_codes, tidy
from statspec.data.column import Stored
from statspec.data.readers.frames import labelled, table_from_frame
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table
from statspec.problems import InputError, Problem, listing, quoted, suggestion

Attributes = Mapping[str, Any]

_SAVE_ALONE = "It may be damaged, or hold models or plots. In R, save the data frame alone with saveRDS()."


_TIME_UNITS = {  # R's name for each, ours, and its seconds
    "secs": ("seconds", 1),
    "mins": ("minutes", 60),
    "hours": ("hours", 3600),
    "days": ("days", 86_400),
    "weeks": ("weeks", 604_800),
}


class _Described(NamedTuple):
    values: Any
    stored: Stored


class _Frame(NamedTuple):
    cells: pd.DataFrame
    stored: Mapping[str, Stored]


def read_r(source: Source, request: Request) -> Table:
    import rdata

    from statspec.data.readers import r_parsing

    classes: dict[str | bytes, Callable[[Any, Attributes], Any]] = {
        "data.frame": _data_frame,
        "factor": partial(_factor, False),
        "ordered": partial(_factor, True),
        "integer64": _integers,
        "difftime": _durations,
        "haven_labelled": _labelled,
        "Date": partial(_dates, 86_400),
        "POSIXct": partial(_dates, 1),
    }
    compact = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for kind in (b"compact_intseq", b"compact_realseq"):
        compact[kind] = partial(_sequence, source, compact[kind])
    content = source.unpacked()
    with source.read_as("an R file", _SAVE_ALONE), warnings.catch_warnings(action="ignore"):
        parsed = r_parsing.parse(content, compact)
        convert = r_parsing.Converter(classes, default_encoding="utf-8").convert
        found = dict(_lists_in(parsed.object, convert)) if content.startswith(b"RD") else convert(parsed)
    if isinstance(found, _Frame):
        return table_from_frame(found.cells, source.name, request, "an R data frame", found.stored)
    objects = found if isinstance(found, dict) else {}
    frames = {tidy(str(name)): frame for name, frame in objects.items() if isinstance(frame, _Frame)}
    name = _chosen_object(frames, request, source.name)
    cells, stored = frames[name]
    return table_from_frame(cells, source.name, request, f"the R data frame {quoted(name)}", stored)


def _lists_in(workspace: Any, convert: Callable[[Any], Any]) -> Iterator[tuple[str, Any]]:
    """Only a list can be a data frame, and rdata fails on a function."""
    while workspace.tag:
        value, rest = workspace.value
        if value.info.type.name == "VEC":
            yield convert(workspace.tag), convert(value)
        workspace = rest


def _sequence(source: Source, expand: Callable[[Any], Any], state: Any) -> Any:
    """R stores 1:n as three numbers, whatever n is."""
    if 8 * state.value[0] > limits.UNPACKED_BYTES:
        raise source.too_large(limits.UNPACKED_BYTES)
    return expand(state)


def _factor(ordered: bool, codes: Any, attributes: Attributes) -> Any:
    levels = ["" if level is None else str(level) for level in attributes["levels"]]
    return from_codes(np.ma.filled(codes, 0) - 1, levels, ordered).array


def _labelled(codes: Any, attributes: Attributes) -> _Described:
    """Values that came from SPSS may have their missing codes declared."""
    values = pd.Series(codes)
    is_missing = values.isin(np.asarray(attributes.get("na_values", [])).tolist())
    if (ends := attributes.get("na_range")) is not None:
        is_missing |= values.between(*np.asarray(ends).tolist())
    labels = {}
    named: Any = attributes.get("labels")
    if hasattr(named, "coords"):  # rdata keeps no names on labels of text
        labels = dict(zip(named.values.tolist(), named.coords[named.dims[0]].values, strict=True))
    return _Described(values.mask(is_missing).array, labelled(labels))


def _integers(values: Any, _: Attributes) -> Any:
    """bit64 keeps each integer in the bytes of a double, and the lowest one means NA."""
    integers = np.ma.getdata(values).astype(np.float64).view(np.int64)
    return pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min)


def _durations(values: Any, attributes: Attributes) -> _Described:
    unit, seconds = _TIME_UNITS[str(attributes["units"][0])]
    microseconds = 1e6 * seconds * np.ma.filled(values.astype(float), np.nan)
    return _Described(pd.array(microseconds.round().astype("timedelta64[us]")), Stored(unit=unit))


def _dates(unit_seconds: int, values: Any, _: Attributes) -> Any:
    seconds = unit_seconds * np.ma.filled(values.astype(float), np.nan)
    return (1e6 * seconds).round().astype("datetime64[us]")


def _data_frame(columns: Mapping[str, Any], attributes: Attributes) -> _Frame:
    from rdata.conversion import dataframe_constructor

    stored = {str(name): c.stored for name, c in columns.items() if isinstance(c, _Described)}
    plain = {str(name): c.values if isinstance(c, _Described) else c for name, c in columns.items()}
    vectors = {name: _vector(c) for name, c in plain.items()}
    frame = dataframe_constructor({name: c for name, c in vectors.items() if c is not None}, attributes)
    return _Frame(frame, stored)


def _vector(column: Any) -> Any:
    """The column's values, also if scale() made it a matrix; None for a list or a wider matrix."""
    shape = getattr(column, "shape", ())
    return np.ravel(column) if shape[1:] == (1,) else column if len(shape) == 1 else None


def _chosen_object(frames: Mapping[str, _Frame], request: Request, file: str) -> str:
    if not frames:
        raise InputError(f"{file} holds no data frame. In R, save as.data.frame() of the data.")
    if name := request.spec.object:
        if name not in frames:
            message = f"no data frame {quoted(name)} in {file}.{suggestion(name, frames)}"
            raise InputError(Problem(message, ("data", "object")))
        return name
    found = {name: sum(map(request.wants, frame.cells.columns)) for name, frame in frames.items()}
    best = [name for name in found if found[name] == max(found.values())]
    if len(best) > 1:
        raise InputError(
            f"{file} holds the data frames {listing(map(quoted, best))}. "
            f'Choose one, as in "object: {best[0]}" under "data".'
        )
    return best[0]
