"""From a spec and its file or data frame to a Dataset."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from statspec.data.column import Column
from statspec.data.dataset import Dataset
from statspec.data.made import Maker, empty_table, is_made
from statspec.data.names import is_among
from statspec.data.preparation import Preparation
from statspec.data.readers import read_table
from statspec.data.readers.frames import table_from_frame
from statspec.data.request import Request
from statspec.data.source import Source
from statspec.data.table import Table
from statspec.data.uses import Uses, find_uses
from statspec.formula import model_column
from statspec.problems import InputError, Problem, Problems
from statspec.spec import DatasetSpec, Spec


def load_dataset(spec: Spec, data: Source | pd.DataFrame | None) -> Dataset:
    """`data` is None for a spec with `rows`."""
    problems = Problems()
    uses = find_uses(spec, problems)
    with problems.at("data", "path"):
        table, sha256 = _read(spec, uses, data)
        table = _spelled_as(uses.spellings, table)
        if spec.datasets:
            spec = _without_others_variables(spec, table)
            uses = find_uses(spec, Problems())
        if not is_made(spec.data):
            dataset = replace(Preparation(spec, uses, table, problems).run(), sha256=sha256)
        elif not problems.found:
            maker = Maker(spec, uses, table, sha256)
            dataset = maker.make(maker.seed)
    problems.raise_any()
    spare = {
        name: Column(name, table.name, cells, table.decimal, table.missing)
        for name, cells in table.spare.items()
    }
    return replace(dataset, spare=spare)


def _read(spec: Spec, uses: Uses, data: Source | pd.DataFrame | None) -> tuple[Table, str]:
    if data is None or spec.data.rows:
        if data is not None:
            raise InputError(
                Problem('"rows" makes the data, so they cannot be passed in too.', ("data", "rows"))
            )
        return empty_table(spec.data.rows or 0), ""
    kinds = {name: variable.kind for name, variable in spec.variables.items()}
    categories = [name for name in kinds if kinds[name] == "category"] + list(filter(None, [spec.data.id]))
    everything = (
        uses.has_dot
        or uses.describes_all
        or bool(spec.for_each and spec.for_each.roster)
        or is_made(spec.data)
    )
    request = Request(spec.data, uses.wanted, categories, everything)
    if isinstance(data, pd.DataFrame):
        table = table_from_frame(data, spec.data.path, request)
        return table, _hash_of_columns(table)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: data.sha256)  # hashed meanwhile
        table = read_table(data, request)
    sha256 = data.sha256
    if spec.data.sha256 not in (None, sha256):
        message = f"{data.name} has the SHA-256 hash {sha256}. Restore the file, or update this hash."
        raise InputError(Problem(message, ("data", "sha256")))
    return table, sha256


def _without_others_variables(spec: Spec, table: Table) -> Spec:
    """The spec's `variables` describe the columns of all its datasets."""
    own = spec.data.variables if isinstance(spec.data, DatasetSpec) else {}
    names = [*table.names, *spec.data.derive, *own]
    variables = {
        name: each for name, each in spec.variables.items() if is_among(name, names) or model_column(name)
    }
    return spec.model_copy(update={"variables": variables})


def _hash_of_columns(table: Table) -> str:
    digest = hashlib.sha256()
    for name, column in table.cells.items():
        digest.update(name.encode() + pd.util.hash_pandas_object(column).to_numpy().tobytes())
    return digest.hexdigest()


def _spelled_as(wanted: Sequence[str], table: Table) -> Table:
    """Give a column the spec's spelling, so that a header in another letter case changes nothing."""
    renamed: dict[str, str] = {}
    for name in wanted:
        with suppress(InputError):
            if (own := table.resolve(name)) not in wanted:
                renamed.setdefault(own, name)
    return replace(
        table,
        names=tuple(renamed.get(name, name) for name in table.names),
        cells={renamed.get(name, name): column for name, column in table.cells.items()},
        stored={renamed.get(name, name): stored for name, stored in table.stored.items()},
    )
