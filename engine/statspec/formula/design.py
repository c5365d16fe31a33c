"""A model's design: its rows, variables, terms and coefficients, and the matrices that follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.formula.columns import Columns
from statspec.formula.evaluation import Memory, Scope
from statspec.formula.hypothesis import NameIndex
from statspec.formula.parsing import operand_text
from statspec.formula.syntax import Node
from statspec.formula.variables import Variable
from statspec.formula.vectors import Vector, as_category, held_levels, recode, require_levels
from statspec.parallel import in_order, spans
from statspec.problems import InputError, Notice, Problems, suggestion
from statspec.structs import struct

CELLS_AT_ONCE = 2**21


@dataclass(frozen=True)
class Term:
    label: str
    variables: tuple[Variable, ...]
    indices: tuple[int, ...]

    def contains(self, other: "Term") -> bool:
        return set(self.variables) > set(other.variables)


@dataclass(frozen=True)
class Part:
    """One variable's share in a coefficient. `against` is the baseline, unless every level has a column."""

    variable: Variable
    level: str | None = None
    against: str | None = None
    degree: int | None = None

    @property
    def name(self) -> str:
        if self.degree and self.variable.values.shape[1] > 1:
            return f"{self.variable.label}{self.degree}"
        return self.variable.label + (self.level or "")

    @property
    def has_level(self) -> bool:
        return self.level is not None

    def column(self, values: NDArray[Any]) -> NDArray[Any]:
        if self.level is not None:
            return np.asarray(values == self.variable.levels.index(self.level))
        return values[:, self.degree - 1] if self.degree else values


@dataclass(frozen=True)
class Coefficient:
    name: str
    index: int
    term: Term | None  # None for the intercept
    parts: tuple[Part, ...]
    outcome: str | None = None  # the level of the response that it belongs to, if there are several
    against: str | None = None  # the baseline outcome, or that above a threshold
    is_by_outcome: bool = False  # whether its column has a coefficient for each outcome but the baseline


@struct
class Design:
    rows: Integers  # the positions used
    missing: dict[str, Integers]  # by column or variable, the positions that it cost; these may overlap
    intercept: bool
    response: Variable
    y: Floats
    event: str | None  # the level coded 1, for a binary response
    offsets: tuple[Variable, ...]
    variables: tuple[Variable, ...]
    terms: tuple[Term, ...]
    coefficients: tuple[Coefficient, ...]
    notices: tuple[Notice, ...]
    memory: Memory
    random: tuple["RandomTerm", ...] = field(default=(), kw_only=True)
    frequency: Floats | None  # how many observations each row stands for

    @property
    def n(self) -> int:
        """The number of observations."""
        return frequencies.count(self.frequency, len(self.rows))

    @property
    def is_grouped(self) -> bool:
        """Whether the response is each row's share of successes."""
        return self.event is not None and not self.response.levels

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(coefficient.name for coefficient in self.coefficients)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that a new row needs."""
        return tuple(dict.fromkeys(name for v in (*self.variables, *self.offsets) for name in v.columns))

    @property
    def effect_columns(self) -> tuple[str, ...]:
        """Those, and any whose effects vary in a random term."""
        return tuple(dict.fromkeys(chain(self.columns, *(term.effects.columns for term in self.random))))

    @property
    def grouping_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.random for name in term.grouping_columns))

    @property
    def offset(self) -> Floats | None:
        return _total([offset.values for offset in self.offsets])

    @property
    def offset_label(self) -> str:
        """What is added to the linear predictor, as in "log(exposure)"."""
        return " + ".join(offset.node.children[0].label for offset in self.offsets)

    def matrix(self) -> Floats:
        """A fresh design matrix, which the caller may overwrite."""
        return self._matrix({variable: variable.values for variable in self.variables}, len(self.rows))

    def sum_to_zero_columns(self) -> Iterator[Floats]:
        """The columns under contrasts that compare each level with the mean of all, one at a time."""
        for coefficient in self.coefficients:
            column = np.ones(len(self.rows))
            for part in coefficient.parts:
                mean = 0 if part.against is None else 1 / len(part.variable.levels)
                column *= part.column(part.variable.values) - mean
            yield column

    def encode(self, new: Columns) -> tuple[Floats, Floats | None]:
        """The design matrix and offset of new rows, by what the transforms learned from the data."""
        scope, problems, values = Scope(new, self.memory), Problems(), {}
        for variable in (*self.variables, *self.offsets):
            with problems.at():
                values[variable] = _encode(variable, _complete(variable.node, scope))
        if problems.found:  # their offsets point into the formula, but the fault is in the new rows
            raise InputError(*(replace(problem, offset=None) for problem in problems.found))
        return self.matrix_of(values, len(new))

    def matrix_of(self, values: Mapping[Variable, NDArray[Any]], count: int) -> tuple[Floats, Floats | None]:
        return self._matrix(values, count), _total([values[offset] for offset in self.offsets])

    def values_of(self, variable: Variable, new: Columns) -> NDArray[Any]:
        """One variable in new rows, which need only its own columns."""
        return _encode(variable, _complete(variable.node, Scope(new, self.memory)))

    def find(self, text: str) -> Term | Coefficient:
        named: dict[str, Term | Coefficient] = {c.name: c for c in self.coefficients}
        named |= {term.label: term for term in self.terms}
        if (name := NameIndex(named).find(text)) is None:
            raise InputError(f'no term or coefficient "{text}" in the model.{suggestion(text, named)}')
        return named[name]

    def _matrix(self, values: Mapping[Variable, NDArray[Any]], count: int) -> Floats:
        matrix = np.empty((count, len(self.coefficients)), order="F")

        def fill(span: slice) -> None:
            for coefficient, column in zip(self.coefficients[span], matrix.T[span], strict=True):
                factors = (part.column(values[part.variable]) for part in coefficient.parts)
                column[:] = next(factors, 1.0)
                for factor in factors:
                    column *= factor

        list(in_order(fill, spans(len(self.coefficients), CELLS_AT_ONCE // (count + 1) + 1)))
        return matrix


@struct
class RandomTerm:
    """`(effects | grouping)`. The groups are the combinations of the grouping's variables that have rows."""

    name: str  # as in lme4: the label, and for further terms on the same groups, label.1 and so on
    node: Node
    effects: Design
    grouping: tuple[Variable, ...]
    levels: tuple[str, ...]
    groups: Integers  # for each row, a position in `levels`

    @property
    def label(self) -> str:
        return ":".join(variable.label for variable in self.grouping)

    @property
    def grouping_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for variable in self.grouping for name in variable.columns))

    @property
    def count(self) -> int:
        return len(self.levels)

    @property
    def written(self) -> str:
        """In lme4's notation, as one term."""
        effects = [str(int(self.effects.intercept)), *(term.label for term in self.effects.terms)]
        return f"({' + '.join(effects)} | {self.label})"

    def groups_of(self, new: Columns) -> Integers:
        """For each new row, a position in `levels`; −1 where it names no group that the fit has."""
        if not set(new.names).issuperset(self.grouping_columns):
            return np.full(len(new), -1)
        scope, first = (
            Scope(new, self.effects.memory, lenient=True),
            np.unique(self.groups, return_index=True)[1],
        )
        known = pd.MultiIndex.from_arrays([each.values[first].astype(float) for each in self.grouping])
        codes = [
            recode(as_category(scope.value(each.node), np.inf), each.levels).data for each in self.grouping
        ]
        return np.asarray(known.get_indexer(pd.MultiIndex.from_arrays(codes)))


def _total(offsets: list[Floats]) -> Floats | None:
    return sum(offsets[1:], start=offsets[0]) if offsets else None


def _complete(node: Node, scope: Scope) -> Vector:
    vector = scope.value(node)
    if not np.isfinite(vector.data).all():
        raise InputError(f"{node.label} is missing or not finite for these values. Give values in its range.")
    return vector


def _encode(variable: Variable, vector: Vector) -> NDArray[Any]:
    if not variable.levels:
        return vector.data
    category = as_category(vector)
    require_levels(held_levels(category), variable.levels, f"among the rows fitted, {variable.label}")
    return recode(category, variable.levels).data


def formula_text(design: Design, terms: Sequence[Term]) -> str:
    """The formula of these terms alone, with the design's response, intercept and offsets."""

    def operand(variable: Variable) -> str:
        return operand_text(variable.node)

    right = [":".join(map(operand, term.variables)) for term in sorted(terms, key=lambda t: len(t.variables))]
    constant = ["0"] if not design.intercept else [] if terms else ["1"]
    return f"{design.response.node.label} ~ {' + '.join([*constant, *right, *map(operand, design.offsets)])}"
