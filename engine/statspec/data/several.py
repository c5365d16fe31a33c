"""All the datasets of a spec."""

from collections.abc import Mapping

import pandas as pd

from statspec.data.dataset import Dataset
from statspec.data.loading import load_dataset
from statspec.data.names import is_among
from statspec.data.source import Source
from statspec.problems import InputError, Problems, suggestion
from statspec.spec import Spec, datasets

# A file, a frame, rows that are already prepared, or None for a table that `rows` makes.
Given = Source | pd.DataFrame | Dataset | None


def load_datasets(spec: Spec, given: Mapping[str, Given]) -> dict[str, Dataset]:
    """Each is read for what uses it, as if it were the spec's only one."""
    if unsettled := list(datasets.unsettled(spec)):
        raise InputError(*unsettled)
    problems, loaded = Problems(), {}
    for name, data in given.items():
        with problems.at(), datasets.placed_in(spec, name):
            loaded[name] = (
                data if isinstance(data, Dataset) else load_dataset(datasets.part_for(spec, name), data)
            )
    problems.raise_any()
    names = [name for dataset in loaded.values() for name in dataset.names]
    for name in spec.variables if spec.datasets else ():
        with problems.at("variables", name):
            if not is_among(name, names):
                raise InputError(f'no dataset has a column "{name}".{suggestion(name, names)}')
    problems.raise_any()
    return loaded
