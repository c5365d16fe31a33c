"""How a derived column was computed, so that it can be computed alike for other rows."""

from collections.abc import Mapping

import pandas as pd

from statspec.formula import Columns, Expression, Memory, Scope, evaluate
from statspec.structs import struct


@struct
class Recipe:
    """For a new row, `mean(x)` stays the mean of the data."""

    expression: Expression
    inputs: Mapping[str, pd.Series]  # without rows: only their types
    memory: Memory

    @staticmethod
    def learn(expression: Expression, columns: Columns) -> tuple[pd.Series, "Recipe"]:
        """The expression's values in the data, and its recipe."""
        scope = Scope(columns)
        values = evaluate(expression, columns, scope.memory)
        inputs = {name: columns.column(name).iloc[:0].copy() for name in scope.sources(expression.tree)}
        return values, Recipe(expression, inputs, scope.memory)

    @property
    def learns(self) -> bool:
        """Whether a row's value depends on the other rows."""
        return self.memory.summarizes(self.expression.tree)

    def apply(self, row: Columns, *, lenient: bool = False) -> pd.Series:
        return Scope(row, self.memory, lenient=lenient).series(self.expression)
