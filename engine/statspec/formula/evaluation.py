"""Expressions evaluated on columns."""

import math
from dataclasses import field, replace

import numpy as np
import pandas as pd

from statspec import limits
from statspec.formula.arguments import match_arguments
from statspec.formula.columns import Columns
from statspec.formula.functions import FUNCTIONS
from statspec.formula.hints import missing_backticks
from statspec.formula.operators import INFIX, PREFIX
from statspec.formula.parsing import Expression, Formula, is_dot, names_in
from statspec.formula.random_functions import RANDOM_FUNCTIONS
from statspec.formula.syntax import Call, Chain, Constant, Name, Node, Prefix
from statspec.formula.transforms import Factor, Transform
from statspec.formula.vectors import (
    FALSE,
    TRUE,
    Kind,
    Vector,
    from_series,
    held_levels,
    positions,
    recode,
    require_levels,
    to_series,
)
from statspec.problems import InputError, Problems, at
from statspec.structs import struct

_CONSTANTS = {"T": TRUE, "F": FALSE, "pi": Vector.of(math.pi)}
_TO_NUMBERS = ("as.numeric", "as.integer")


@struct
class Memory:
    """What evaluation learned from the data, by label. New rows are evaluated with it."""

    values: dict[str, Vector] = field(default_factory=dict)  # such as mean(x)
    transforms: dict[str, Transform] = field(default_factory=dict)
    types: dict[str, tuple[Kind, tuple[str, ...], bool]] = field(default_factory=dict)  # and if ordered

    def summarizes(self, tree: Node) -> bool:
        """Whether evaluating it took a statistic from a column. Levels do not count."""
        return any(
            (node.label in self.values or not isinstance(self.transforms.get(node.label), Factor | None))
            and any(used.name not in _CONSTANTS for used in names_in(node))
            for node in tree.walk()
        )


class Scope:
    """Evaluates on these columns, learning into `memory` whatever is not there yet.

    If it is `lenient`, a level that the memory lacks is missing, and not a mistake.
    """

    def __init__(self, columns: Columns, memory: Memory | None = None, *, lenient: bool = False) -> None:
        self.columns, self.lenient = columns, lenient
        self.memory = memory or Memory()
        self._listed = 0

    def check_names(self, expression: Expression) -> None:
        """Report every unknown column and function, and every bad list of arguments, together."""
        problems, seen = Problems(), set()
        for node in expression.tree.walk():
            if isinstance(node, Name | Call) and node.label not in seen and len(problems.found) < 20:
                seen.add(node.label)
                with problems.at(offset=node.start):
                    self._check_name(node, expression.text)
                    _check_place(node, expression)
        problems.raise_any()

    def _check_name(self, node: Name | Call, text: str) -> None:
        try:
            if isinstance(node, Call):
                match_arguments(node)
            else:
                self.resolve(node.name)
        except InputError as error:
            if problem := missing_backticks(text, node.start, node.end, self.columns.names):
                raise InputError(problem) from None
            if isinstance(node, Name) and text[: node.start].rstrip().endswith(("==", "!=")):
                raise InputError(f'{error} If it is a value, put it in quotes: "{node.name}".') from None
            raise

    def _is_constant(self, name: str) -> bool:
        return name in _CONSTANTS and name not in self.columns.names

    def resolve(self, name: str) -> str:
        return name if name == "." or self._is_constant(name) else self.columns.resolve(name)

    def sources(self, node: Node) -> tuple[str, ...]:
        """The columns that a node reads, in their own spelling."""
        names = (used.name for used in names_in(node) if not self._is_constant(used.name))
        return tuple(dict.fromkeys(map(self.resolve, names)))

    def value(self, node: Node) -> Vector:
        if node.label in self.memory.values:
            return self.memory.values[node.label]
        with at(offset=node.start), np.errstate(all="ignore"):
            vector = replace(self._compute(node), label=node.label)
        if not vector.per_row:
            self.memory.values[node.label] = vector
            self._listed += len(vector.data)
            if self._listed > limits.LIST_ITEMS:
                raise node.error(f"the lists here hold more than {limits.LIST_ITEMS:,} items, the limit.")
        return vector

    def operand(self, node: Node) -> Vector:
        vector = self.value(node)
        if vector.data.ndim > 1:
            raise node.error(f"{node.label} gives several columns, so it can only be a model's term.")
        return vector

    def series(self, expression: Expression) -> pd.Series:
        self.check_names(expression)
        vector = self.operand(expression.tree)
        if not vector.per_row:
            if len(vector.data) != 1:
                raise expression.tree.error(
                    f"{vector.label} is a list of {len(vector.data):,}, not a value for each row "
                    f"of the {len(self.columns):,}."
                )
            vector = replace(vector, data=vector.data.repeat(len(self.columns)))
        with at(offset=expression.tree.start):
            return to_series(vector)

    def _compute(self, node: Node) -> Vector:
        match node:
            case Constant():
                return Vector.of(node.value)
            case Name():
                return _CONSTANTS[node.name] if self._is_constant(node.name) else self._column(node)
            case Prefix():
                return PREFIX[node.operator](self.operand(node.children[0]))
            case Chain():
                return self._chain(node)
            case Call():
                return self._call(node)
        return self.value(node.children[0])

    def _column(self, node: Name) -> Vector:
        if is_dot(node):
            raise node.error('"." stands for all other columns only among the terms of a model.')
        vector = from_series(self.columns.column(node.name))
        own = (vector.kind, vector.levels, vector.ordered)
        kind, levels, ordered = self.memory.types.setdefault(node.label, own)
        if vector.kind != kind:
            raise node.error(f"{node.label} must be a {kind}, as it is in the data.")
        if vector.levels != levels and not self.lenient:
            require_levels(held_levels(vector), levels, node.label)
        return replace(recode(vector, levels), ordered=ordered)

    def _chain(self, node: Chain) -> Vector:
        result = self.operand(node.children[0])
        for operator, child in zip(node.operators, node.children[1:], strict=True):
            operand = self.operand(child)
            with at(offset=child.start):
                label = f"{result.label} {operator} {operand.label}"
                result = replace(INFIX[operator](result, operand), label=label)
        return result

    def _call(self, node: Call) -> Vector:
        if node.function in RANDOM_FUNCTIONS:
            raise node.error(f'{node.function}() draws at random, which only an entry of "derive" may do.')
        named, further = match_arguments(node)
        first, *others = named
        x = self.operand(named[first])
        if node.function in _TO_NUMBERS and x.kind == "category" and _makes_a_factor(named[first]):
            return positions(replace(x, label=named[first].children[0].label))  # R's idiom
        if node.label not in self.memory.transforms:
            options = {name: self.operand(named[name]) for name in others}
            counted = replace(x, frequency=self.columns.frequency if x.per_row else None)
            result = FUNCTIONS[node.function](counted, *map(self.operand, further), **options)
            if isinstance(result, Vector):
                return result
            self.memory.transforms[node.label] = result
        transform = self.memory.transforms[node.label]
        return transform.coded(x) if self.lenient and isinstance(transform, Factor) else transform(x)


def _check_place(node: Node, expression: Expression) -> None:
    is_response = isinstance(expression, Formula) and node is expression.response
    if isinstance(node, Call) and node.function == "cbind" and not is_response:
        raise InputError("cbind(successes, failures) can only be the response of a logistic model.")


def _makes_a_factor(node: Node) -> bool:
    return isinstance(node, Call) and node.function in ("factor", "as.factor", "relevel", "cut")


def evaluate(expression: Expression, columns: Columns, memory: Memory | None = None) -> pd.Series:
    """A value for each row. One that is not finite is kept: a filter may yet remove its row."""
    return Scope(columns, memory).series(expression)
