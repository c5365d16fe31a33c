"""The models that `select` chooses among."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from statspec import selection
from statspec.arrays import Floats
from statspec.formula import Design, Term
from statspec.models import Fitted, NotConverged
from statspec.selection import Columns, Criterion, Submodel


class _Likelihood(NamedTuple):
    deviance: float  # −2 × the log-likelihood


class Candidates(NamedTuple):
    design: Design  # with every term
    weights: Floats | None
    design_of: Callable[[Sequence[Term]], Design]  # on the same rows
    other_parameters: int  # that AIC counts beside the coefficients

    def refitted(self, fit: Callable[[Design, Floats | None], Fitted], columns: Columns) -> Submodel:
        """The model on these columns. Each move from it is a whole new fit."""

        def refit(chosen: Columns, neighbour: object = None) -> _Likelihood:
            if not 0 < len(chosen) < self.design.n:
                raise NotConverged
            design = self.design_of([term for term in self.design.terms if term.indices[0] in chosen])
            found = fit(design, self.weights)
            return _Likelihood(found.aic - 2 * (found.p + self.other_parameters))

        return selection.Refitted(refit, frozenset(columns), refit(columns))

    def criterion(self, by: str, log_likelihood: Callable[[float], float]) -> Criterion:
        """AIC or BIC, given the log-likelihood at each deviance."""
        return selection.information_criterion(log_likelihood, by, self.design.n, self.other_parameters)
