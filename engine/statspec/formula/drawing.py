"""Expressions that make data: they draw at random, and a list with an item for each row is a column."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from statspec.formula.arguments import match_arguments
from statspec.formula.columns import Columns
from statspec.formula.evaluation import Scope
from statspec.formula.parsing import Expression
from statspec.formula.random_functions import RANDOM_FUNCTIONS
from statspec.formula.syntax import Call, Chain, Node
from statspec.formula.vectors import Vector
from statspec.r_stream import RStream

_JOINS_LISTS = ("c", "rep")
_HAS_LISTS_AS_OPTIONS = ("cut", "factor", "as.factor", "quantile")


def draw(expression: Expression, columns: Columns, stream: RStream) -> pd.Series:
    return _DrawingScope(columns, stream, set(_lists(expression.tree))).series(expression)


def draws_at_random(expression: Expression) -> bool:
    return any(
        isinstance(node, Call) and node.function in RANDOM_FUNCTIONS for node in expression.tree.walk()
    )


def makes_data(expression: Expression) -> bool:
    """Whether its values come by chance or by a row's position, so that a new row has none."""

    def by_position(node: Node) -> bool:
        is_list = getattr(node, "function", "") in (*_JOINS_LISTS, "seq") or ":" in getattr(
            node, "operators", ()
        )
        return node not in lists and (is_list or any(map(by_position, node.children)))

    lists = set(_lists(expression.tree))
    return draws_at_random(expression) or by_position(expression.tree)


class _DrawingScope(Scope):
    def __init__(self, columns: Columns, stream: RStream, lists: set[Node]) -> None:
        super().__init__(columns)
        self._stream, self._lists = stream, lists

    def value(self, node: Node) -> Vector:
        vector = super().value(node)
        # The same words draw anew each time, so nothing may be remembered by them.
        self.memory.values.clear()
        self.memory.transforms.clear()
        return vector

    def _compute(self, node: Node) -> Vector:
        if isinstance(node, Call) and node.function in RANDOM_FUNCTIONS:
            arguments = {name: self.operand(given) for name, given in match_arguments(node)[0].items()}
            vector = RANDOM_FUNCTIONS[node.function](self._stream, **arguments)
        else:
            vector = super()._compute(node)
        return replace(vector, per_row=1 < len(vector.data) == len(self.columns) and node not in self._lists)


def _lists(tree: Node) -> Iterator[Node]:
    """The nodes that stay lists even if they happen to have as many items as there are rows."""
    for node in tree.walk():
        if isinstance(node, Call) and node.function in _JOINS_LISTS:
            yield from node.children
        elif isinstance(node, Call) and node.function in _HAS_LISTS_AS_OPTIONS:
            yield from node.children[1:]
        elif isinstance(node, Chain):
            pairs = zip(node.operators, node.children[1:], strict=True)
            yield from (child for operator, child in pairs if operator == "%in%")
