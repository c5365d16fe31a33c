"""The rows that a filter keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd

from statspec.data.dataset import Dataset
from statspec.data.recipe import Recipe
from statspec.data.table import kind_of
from statspec.formula import parse_expression
from statspec.problems import InputError
from statspec.structs import struct


@struct
class Removed:
    rows: int = 0
    unknown: int = 0  # of them, because a value that the filter needs is missing
    learned: Recipe | None = None  # so that `mean(x)` in a model's filter is the same for held-out rows


def where(keep: pd.Series, data: Dataset) -> tuple[Dataset, Removed]:
    if kind_of(keep) != "logical":
        raise InputError(f"a filter must be a condition, such as x > 0, but this gives a {kind_of(keep)}.")
    kept = np.flatnonzero(keep.to_numpy(bool, na_value=False))
    if not len(kept):
        raise InputError(f"the filter keeps no rows of the {len(keep):,} in {data.name}.")
    removed = Removed(len(keep) - len(kept), int(keep.isna().sum()))
    return data.take(kept) if removed.rows else data, removed


def filtered(data: Dataset, condition: str | None) -> tuple[Dataset, Removed]:
    if not condition:
        return data, Removed()
    keep, recipe = Recipe.learn(parse_expression(condition), data)
    kept, removed = where(keep, data)
    return kept, replace(removed, learned=recipe)


def filtered_alike(held_out: Dataset, removed: Removed) -> Dataset:
    """It may be left with no row."""
    if not removed.learned:
        return held_out
    keep = removed.learned.apply(held_out, lenient=True)
    return held_out.take(np.flatnonzero(keep.to_numpy(bool, na_value=False)))
