"""What a coefficient measures: which change, where in the data, and with what held constant."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.formula import Coefficient, Part, Variable
from statspec.structs import struct
from statspec.workflow.followers import sources
from statspec.workflow.model import Model

LOG_STEP = 1.1  # a logged predictor is read per 10% increase
TINY_WHEN_ROUNDED = 0.01  # TINY_SLOPE for the findings, which give fewer digits
TINY_SLOPE, SMALL_SPREAD = 0.005, 0.3  # past these, one unit is no useful step for a ratio


@dataclass(frozen=True)
class Setting:
    """A category at one level, or a number at zero."""

    variable: Variable
    level: str | None

    @property
    def outside_data(self) -> bool:
        values = self.variable.values
        return self.level is None and (values.ndim > 1 or not values.min() <= 0 <= values.max())


@struct
class Meaning:
    """An effect goes with a change in one variable. A curve's column cannot change on its own."""

    kind: Literal["mean", "effect", "interaction", "curve"]
    changing: tuple[Part, ...]
    where: tuple[Setting, ...]
    held: tuple[str, ...]  # columns
    reversed: bool  # a positive coefficient means a falling response, under a logarithm to a base below 1
    outcome: str | None  # the coefficient's, where the response has several


def meaning_of(model: Model, coefficient: Coefficient) -> Meaning:
    design = model.design
    changing = tuple(part for part in coefficient.parts if part.level is None or part.against is not None)
    moved = {part.variable for part in changing}
    where = {part.variable: part.level for part in coefficient.parts if part not in changing}
    for term in design.terms:
        if moved <= set(term.variables):
            for variable in term.variables:
                if variable not in moved:
                    where.setdefault(variable, variable.levels[0] if variable.levels else None)
    spoken_for = columns_in([*moved, *where])
    held = tuple(
        column for column in design.columns if column not in spoken_for and column not in model.followers
    )
    kind: Literal["mean", "effect", "interaction", "curve"]
    if not changing:
        kind = "mean"
    elif any(part.degree for part in changing) or any(entangled(model, [each]) for each in moved):
        kind = "curve"
    else:
        kind = "effect" if len(changing) == 1 else "interaction"
    falling = sum(each.form == "log" and each.base < 1 for each in moved) + (not model.scale.rises)
    return Meaning(
        kind,
        changing,
        tuple(Setting(*pair) for pair in where.items()),
        held,
        falling % 2 == 1,
        coefficient.outcome,
    )


def columns_in(variables: Iterable[Variable]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for variable in variables for column in variable.columns))


def entangled(model: Model, variables: list[Variable]) -> bool:
    """Whether another predictor is made from the same column, in the formula, by `derive` or in the file."""
    return any(other not in variables for each in variables for other in model.relatives[each])


def relatives_of(model: Model) -> dict[Variable, set[Variable]]:
    """For each variable, those that share a source with it, or are derived from its one column alone."""
    keys, holders = {}, defaultdict[tuple[str, str], set[Variable]](set)
    for variable in model.design.variables:
        roots = roots_of(model, variable.columns)
        keys[variable] = [("source", name) for name in sources(model.followers, variable.columns)]
        keys[variable] += [("root", name) for name in roots if len(roots) == 1]
        for key in keys[variable]:
            holders[key].add(variable)
    return {variable: {other for key in own for other in holders[key]} for variable, own in keys.items()}


def roots_of(model: Model, columns: Iterable[str], seen: frozenset[str] = frozenset()) -> set[str]:
    """The file's columns that these are derived from."""
    roots = set()
    for column in columns:
        recipe = None if column in seen else model.data.recipes.get(column)
        roots |= roots_of(model, recipe.inputs, seen | {column}) if recipe else {column}
    return roots


def name_of(variable: Variable) -> str:
    """The column, if the variable is just that; else its expression."""
    return variable.columns[0] if variable.form == "plain" else variable.label


def is_indicator(variable: Variable) -> bool:
    values = variable.values
    return variable.form == "plain" and not variable.levels and bool(np.all((values == 0) | (values == 1)))


def step_of(
    part: Part, slope: float, as_ratio: bool, frequency: Floats | None = None, tiny: float = TINY_SLOPE
) -> float:
    """The change in a design column that a sentence describes."""
    variable = part.variable
    if variable.form == "log":
        return math.log(LOG_STEP, variable.base)
    if not as_ratio or variable.form == "scale" or variable.levels or is_indicator(variable):
        return 1.0
    return readable_step(frequencies.standard_deviation(variable.values, frequency, ddof=0), slope, tiny)


def readable_step(spread: float, slope: float, tiny: float = TINY_SLOPE) -> float:
    """One unit, or a power of ten where that is far more or far less than the data's spread."""
    if spread and (spread < SMALL_SPREAD or (abs(slope) < tiny and spread > 1)):
        return 10.0 ** math.floor(math.log10(spread))
    return 1.0
