"""Columns of a model that are made from its other columns, and so cannot change while those stay fixed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.formula import Columns, Design
from statspec.structs import struct

MOST_SEARCHED = 40  # columns
SAMPLE, FEWEST_ROWS, FEWEST_VALUES = 200, 8, 6
ROUNDING = 1e-3  # of a column's spread, as when a square was saved with few decimals


@struct
class Follower:
    inputs: tuple[str, ...]
    compute: Callable[[Columns], pd.Series]


@dataclass(frozen=True)
class _Factor:
    """A number, or one level of a category as 0 and 1."""

    column: str
    level: str | None = None

    def of(self, rows: Columns) -> Floats:
        values = rows.column(self.column)
        return np.asarray((values if self.level is None else values == self.level).astype(float))


def find_followers(design: Design, data: Dataset) -> dict[str, Follower]:
    """Those that `derive` made, and the powers and products that came with the file. Inputs come first."""
    found: dict[str, Follower] = {}
    for name in design.columns:
        recipe = data.recipes.get(name)
        inputs = tuple(recipe.inputs) if recipe else ()
        from_others = (
            inputs and name not in sources(found, inputs, True) and set(inputs) <= set(design.columns)
        )
        # What is derived from a date is its season, which is read apart from its trend.
        if recipe and from_others and not any(like.dtype.kind == "M" for like in recipe.inputs.values()):
            found[name] = Follower(inputs, recipe.apply)
    if 1 < len(design.columns) <= MOST_SEARCHED and len(design.rows) >= FEWEST_ROWS:
        for name, follower in _in_the_values(design, data):
            if name not in found and name not in sources(found, follower.inputs, with_followers=True):
                found[name] = follower
    return dict(sorted(found.items(), key=lambda item: len(sources(found, [item[0]], with_followers=True))))


def sources(
    followers: dict[str, Follower], columns: Iterable[str], with_followers: bool = False
) -> list[str]:
    """The free columns that these are, or are made from."""
    found = []
    for name in columns:
        follower = followers.get(name)
        found += [name] * (with_followers or not follower)
        found += sources(followers, follower.inputs, with_followers) if follower else []
    return list(dict.fromkeys(found))


def _in_the_values(design: Design, data: Dataset) -> Iterator[tuple[str, Follower]]:
    """Candidates are found in a sample of the rows, and confirmed in all."""
    plain = {each.columns[0]: each for each in design.variables if each.form == "plain" and not each.is_date}
    numbers = [name for name, each in plain.items() if not each.levels]
    whole = {_Factor(name): plain[name].values for name in numbers}
    for name, each in plain.items():
        if len(each.levels) == 2 and data.column(name).dtype in ("category", "boolean"):
            is_logical = data.column(name).dtype == "boolean"
            levels = {None: 1} if is_logical else {level: code for code, level in enumerate(each.levels)}
            whole |= {_Factor(name, level): each.values == code for level, code in levels.items()}
    rows = np.unique(np.linspace(0, len(design.rows) - 1, SAMPLE).astype(np.intp))
    sample = {factor: _scaled(values[rows].astype(float)) for factor, values in whole.items()}
    targets = np.array([sample[_Factor(name)] for name in numbers])

    for base in numbers:
        for index in _quadratics(targets, sample[_Factor(base)]):
            x, y = whole[_Factor(base)], whole[_Factor(numbers[index])]
            if _matches(y, (curve := Polynomial.fit(x, y, 2))(x)):
                yield numbers[index], Follower((base,), _curve(curve, _Factor(base)))
    powers = [(_Factor(name),) * degree for name in numbers for degree in (2, 3, 4)]
    pairs = [pair for pair in combinations(sample, 2) if pair[0].column != pair[1].column]
    for factors in (*powers, *pairs) if numbers else ():
        product = np.prod([sample[factor] for factor in factors], axis=0)
        for index in np.flatnonzero(
            (targets @ product) ** 2 > 0.9999 * np.vecdot(targets, targets) * (product @ product)
        ).tolist():
            name, inputs = numbers[index], tuple(dict.fromkeys(factor.column for factor in factors))
            y, product_in_all = (
                whole[_Factor(name)],
                np.prod([whole[each] for each in factors], axis=0, dtype=float),
            )
            multiple = float(y @ product_in_all / (product_in_all @ product_in_all))
            if name not in inputs and _matches(y, multiple * product_in_all):
                yield name, Follower(inputs, _product(multiple, factors))


def _product(multiple: float, factors: tuple[_Factor, ...]) -> Callable[[Columns], pd.Series]:
    return lambda new: pd.Series(multiple * np.prod([factor.of(new) for factor in factors], axis=0))


def _curve(curve: Polynomial, factor: _Factor) -> Callable[[Columns], pd.Series]:
    return lambda new: pd.Series(curve(factor.of(new)))


def _quadratics(targets: Floats, x: Floats) -> list[int]:
    """Which are parabolas in x. With few values of x, any column that is constant within them might be."""
    if len(np.unique(x)) < FEWEST_VALUES:
        return []
    q, _ = np.linalg.qr(np.vander(_scaled(x - x.mean()), 3, increasing=True))
    left, bend = np.linalg.norm(targets - targets @ q @ q.T, axis=1), np.abs(targets @ q[:, 2])
    return np.flatnonzero((left < 10 * ROUNDING * bend) & (bend > 1e-9)).tolist()


def _matches(y: Floats, made: Floats) -> bool:
    return bool(np.std(y - made) + abs(np.mean(y - made)) < ROUNDING * np.std(y))


def _scaled(values: Floats) -> Floats:
    """To at most 1 in size, so that powers stay finite in any units."""
    return values / (np.abs(values).max() or 1.0)
