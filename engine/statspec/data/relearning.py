"""Derived columns that learn from the data, such as `x - mean(x)`, worked again from the training rows."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from statspec.arrays import Integers
from statspec.data.dataset import Dataset
from statspec.data.recipe import Recipe
from statspec.data.table import kind_of
from statspec.problems import InputError, Problem


def relearned(data: Dataset, training: Integers, fixed: Collection[str]) -> Dataset:
    """All of `data`, with what is learned at these positions. The `fixed` columns stay as they are."""
    changed: set[str] = set()
    for place, (name, recipe) in enumerate(data.derivations.items()):
        if name in fixed or not (recipe.learns or not changed.isdisjoint(recipe.inputs)):
            continue
        inputs = _inputs(data, name, list(data.derivations)[place:])
        _, recipe = Recipe.learn(recipe.expression, inputs.take(training))
        data = replace(
            data.with_column(name, _in_order_of(data.columns[name], recipe.apply(inputs, lenient=True))),
            derivations={**data.derivations, name: recipe},
            recipes={**data.recipes, name: recipe} if name in data.recipes else data.recipes,
        )
        changed.add(name)
    return data


def _inputs(data: Dataset, name: str, later: Collection[str]) -> Dataset:
    """The columns as they were when this one was derived."""
    inputs = {}
    for source, like in data.derivations[name].inputs.items():
        column = data.originals[source] if source in later else data.columns[source]
        if column is None or kind_of(column) != kind_of(like):
            message = (
                f'"{name}" learns from the data, so it must be worked again without the held-out rows, '
                f'but it reads "{source}" as another type than the models do. Derive it in two steps.'
            )
            raise InputError(Problem(message, ("data", "derive", name)))
        inputs[source] = column
    return Dataset(data.name, data.row_numbers, inputs, list(inputs))


def _in_order_of(before: pd.Series, column: pd.Series) -> pd.Series:
    """So a category keeps the levels and baseline that the spec gave it."""
    if kind_of(column) == "category" and set(column.cat.categories) <= set(before.cat.categories):
        return column.cat.set_categories(before.cat.categories, ordered=before.cat.ordered)
    return column
