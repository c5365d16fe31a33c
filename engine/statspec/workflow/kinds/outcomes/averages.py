"""Each outcome's chance averaged over the rows, with one predictor set or moved, as in marginaleffects."""

from functools import cached_property

import numpy as np

from statspec.arrays import Floats
from statspec.structs import struct
from statspec.workflow.interpretation.averages import columns_at, slope_steps
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.kinds.outcomes.parts import by_column, outcome_fit


@struct
class ForOutcome(Predictor):
    """A predictor as it moves the coefficients of one outcome. A slope that all share belongs to None."""

    outcome: str | None = None

    @classmethod
    def each_of(cls, predictor: Predictor) -> list["ForOutcome"]:
        model = predictor.model
        outcomes = dict.fromkeys(model.design.coefficients[index].outcome for index in predictor.indices)
        return [
            cls(predictor.name, model, predictor.variables, predictor.is_expression, each)
            for each in outcomes
        ]

    @cached_property
    def moving(self) -> list[int]:
        whole = Predictor(self.name, self.model, self.variables, self.is_expression)
        return [
            index for index in whole.moving if self.model.design.coefficients[index].outcome == self.outcome
        ]


class AverageChances:
    """Each method gives outcomes × (1 + p): the average, then its gradient in the coefficients."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor, self.fit = ForOutcome.each_of(predictor)[0], outcome_fit(predictor.model)
        self.design = by_column(predictor.model.design)
        self.X, self.shares = self.design.matrix(), self.fit.frequency / self.fit.n

    def at(self, value: float) -> Floats:
        return self._total(np.full(len(self.X), value), self.shares)

    def slope(self) -> Floats:
        x, steps = self.predictor.values.values, slope_steps(self.predictor)
        weights = self.shares / (2 * steps)
        return self._total(x + steps, weights) - self._total(x - steps, weights)

    def _total(self, values: Floats, weights: Floats) -> Floats:
        fit, X, offset = self.fit, self.X, self.design.offset
        X[:, [fit.parameters[index].column for index in self.predictor.moving]] = columns_at(
            self.predictor, values
        )
        return fit.total_chances(X, weights, offset)
