"""A model's predictors as a reader thinks of them: one for each free column, however many terms it is in."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.formula import Coefficient, Design, Term, Variable
from statspec.inference import Restriction
from statspec.problems import InputError
from statspec.structs import struct
from statspec.workflow.followers import sources
from statspec.workflow.model import Model
from statspec.workflow.values import Values, modelled_values

MOST_GROUPS = 12  # a category with more is a control
_SEASON = re.compile(r"\b(month|sin|cos)\(|%%")


@struct
class Predictor:
    name: str  # a column, or an expression whose columns appear nowhere else
    model: Model
    variables: tuple[Variable, ...]  # all that are made from it
    is_expression: bool = False

    @cached_property
    def values(self) -> Values:
        return (
            Values.of_variable(self.variables[0])
            if self.is_expression
            else modelled_values(self.model, self.name)
        )

    @cached_property
    def groups(self) -> dict[str, float]:
        """Its levels with their codes, or its two values; none for other numbers."""
        values = self.values
        if values.levels:
            return {
                values.levels[code]: code
                for code in np.flatnonzero(np.bincount(values.values + 1)[1:]).tolist()
            }
        low, high = self.range
        has_two = not values.is_date and all(
            np.isin(part, (low, high)).all() for part in (values.values[:99], values.values)
        )
        return {f"{end:.15g}": end for end in (low, high)} if has_two else {}

    @cached_property
    def range(self) -> tuple[float, float]:
        return float(np.nanmin(self.values.values)), float(np.nanmax(self.values.values))

    @cached_property
    def known(self) -> tuple[Floats, Floats | None]:
        """Its numbers that are not missing, and their frequencies."""
        known = ~np.isnan(self.values.values)
        return self.values.values[known], frequencies.among(self.model.frequency, known)

    @property
    def mean(self) -> float:
        return frequencies.mean(*self.known)

    @property
    def spread(self) -> float:
        return frequencies.standard_deviation(*self.known, ddof=0)

    @cached_property
    def indices(self) -> list[int]:
        """Of every coefficient that is made from it, interactions included."""
        return self._indices_with(self.variables)

    @cached_property
    def season(self) -> tuple[Variable, ...]:
        """Its periodic variables, where it has a trend as well."""
        periodic = tuple(each for each in self.variables if _SEASON.search(each.label))
        return periodic if len(periodic) < len(self.variables) else ()

    @cached_property
    def moving(self) -> list[int]:
        """The coefficients whose columns change with it, the season held."""
        return self._indices_with([each for each in self.variables if each not in self.season])

    @property
    def is_control(self) -> bool:
        """Dummies for many groups, or for the clusters, which no reader wants compared."""
        count = len(self.values.levels)
        return count > MOST_GROUPS or (count > 2 and self.name == self.model.spec.cluster)

    def restriction(self) -> Restriction:
        """That the response does not vary with it. Where each level has a column, those are equal, not 0."""
        design = self.model.design
        matrix, firsts = Restriction.on(self.indices, len(design.names)).matrix, dict[object, int]()
        for row, index in zip(matrix, self.indices, strict=True):
            own = [part for part in design.coefficients[index].parts if part.variable in self.variables]
            if len(own) == 1 and own[0].level is not None and own[0].against is None:
                rest = tuple(part for part in design.coefficients[index].parts if part not in own)
                row[firsts.setdefault((rest, design.coefficients[index].outcome), index)] -= 1
        matrix = matrix[matrix.any(axis=1)]
        return Restriction(matrix, np.zeros(len(matrix)))

    def _indices_with(self, variables: Iterable[Variable]) -> list[int]:
        own = set(variables)
        return [
            index
            for term in self.model.design.terms
            if not own.isdisjoint(term.variables)
            for index in term.indices
        ]


def predictors_of(model: Model) -> dict[str, Predictor]:
    """In the formula's order."""
    design = model.design
    made: dict[str, list[Variable]] = {}
    for variable in design.variables:
        for column in sources(model.followers, variable.columns):
            made.setdefault(column, []).append(variable)
    found = {}
    for column, variables in made.items():
        first = variables[0]
        is_alone = all(made.get(each) == [first] for each in first.columns)
        if (
            is_alone
            and first.values.ndim == 1
            and (len(first.columns) > 1 or (first.levels and first.form != "plain"))
        ):
            found[first.label] = Predictor(first.label, model, (first,), is_expression=True)
        else:
            found[column] = Predictor(column, model, tuple(variables))
    return found


def partners_of(predictor: Predictor) -> list[Predictor]:
    """Those that it interacts with."""
    own = set(predictor.moving)
    return [
        each
        for each in predictor.model.predictors.values()
        if each is not predictor and own & set(each.indices)
    ]


def named(model: Model, name: str) -> list[Predictor]:
    """Those that a column, term or coefficient is made from. Raises InputError if there is no such."""
    design: Design = model.design
    columns = [column for column in design.columns if column.casefold() == name.strip("`").casefold()]
    variables = [each for each in design.variables if set(columns) & set(each.columns)]
    if own := [
        model.predictors[each] for each in sources(model.followers, columns) if each in model.predictors
    ]:
        return own
    if not variables:
        found: Term | Coefficient = design.find(name)
        if not (term := found if isinstance(found, Term) else found.term):
            raise InputError("the intercept is no variable. Name a predictor.")
        variables = list(term.variables)
    return [each for each in model.predictors.values() if set(variables) & set(each.variables)]
