"""From terms to coefficients, with R's choice between contrasts and a column for every level."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from statspec import limits
from statspec.formula.design import Coefficient, Part, Term
from statspec.formula.variables import Variable
from statspec.problems import InputError, at, listing

_Coding = dict[Variable, list[Part]]  # one term's columns are the products of its variables' parts


def code_terms(
    members: Sequence[tuple[Variable, ...]], intercept: bool, row_count: int
) -> tuple[tuple[Term, ...], tuple[Coefficient, ...]]:
    codings, size = [], int(intercept)
    for coding in _codings(members, intercept):
        codings.append(coding)
        size += math.prod(map(len, coding.values()))
        check_size(row_count, size)
    terms, coefficients = [], [Coefficient("(Intercept)", 0, None, ())] if intercept else []
    for coding in codings:
        # The first variable's parts vary fastest.
        columns = [parts[::-1] for parts in product(*reversed(coding.values()))]
        indices = tuple(range(len(coefficients), len(coefficients) + len(columns)))
        terms.append(Term(":".join(variable.label for variable in coding), tuple(coding), indices))
        coefficients += [
            Coefficient(":".join(part.name for part in parts), index, terms[-1], parts)
            for index, parts in zip(indices, columns, strict=True)
        ]
    _check_names(coefficients)
    _check_interactions(terms, codings, intercept)
    return tuple(terms), tuple(coefficients)


def check_size(row_count: int, coefficient_count: int) -> None:
    if coefficient_count > limits.COEFFICIENTS:
        raise InputError(
            f"this model has more than {limits.COEFFICIENTS:,} coefficients, the limit. "
            "Take out a category with many levels, or an interaction."
        )
    if row_count * coefficient_count > limits.DESIGN_CELLS:
        raise InputError(
            f"{row_count:,} rows times {coefficient_count:,} or more coefficients is past the limit of "
            f"{limits.DESIGN_CELLS:,} cells. Use fewer terms or rows."
        )


def _codings(members: Sequence[tuple[Variable, ...]], intercept: bool) -> Iterator[_Coding]:
    """A category gets contrasts if the rest of its term lies within an earlier term, or is empty."""
    earlier: list[set[Variable]] = [set()]
    needs_constant = not intercept  # then the first category met stands in for the intercept
    for variables in members:
        coding = {}
        for variable in variables:
            contrasts = False
            if variable.levels:
                rest = set(variables) - {variable}
                contrasts = not needs_constant and any(rest <= term for term in earlier)
                needs_constant = False
            coding[variable] = _parts(variable, contrasts)
        earlier.append(set(variables))
        yield coding


def _parts(variable: Variable, contrasts: bool) -> list[Part]:
    if contrasts:
        return [Part(variable, level, against=variable.levels[0]) for level in variable.levels[1:]]
    if variable.levels:
        return [Part(variable, level) for level in variable.levels]
    if variable.values.ndim > 1:
        return [Part(variable, degree=k + 1) for k in range(variable.values.shape[1])]
    return [Part(variable)]


def _check_names(coefficients: Sequence[Coefficient]) -> None:
    """Results are looked up by name, so level 1 of `x` cannot stand beside a column `x1`."""
    name, count = Counter(coefficient.name for coefficient in coefficients).most_common(1)[0]
    if count > 1:
        terms = [c.term for c in coefficients if c.name == name and c.term]
        node = terms[-1].variables[0].node
        raise node.error(
            f'{listing(term.label for term in terms)} would each give a coefficient named "{name}". '
            "Wrap one of them in I(), or rename it."
        )


def _check_interactions(terms: Sequence[Term], codings: Sequence[_Coding], intercept: bool) -> None:
    # A column for every level spans the contrasts and the constant, so it also spans a smaller term.
    spanned: set[frozenset[Variable]] = {frozenset()} if intercept else set()
    for coding in codings:
        full = [variable for variable, parts in coding.items() if len(parts) == len(variable.levels)]
        spanned.update(frozenset(coding).difference(left_out) for left_out in _subsets(full))
    for term in terms:
        categories = [variable for variable in term.variables if variable.levels]
        margins = (frozenset(term.variables).difference(left_out) for left_out in _subsets(categories))
        with at(offset=term.variables[0].node.start):
            if len(term.variables) - len(categories) > 1:
                _check_product(term)
            if len(categories) > 1 and all(margin in spanned for margin in margins):
                _check_cells(term, categories)


def _subsets(variables: Sequence[Variable]) -> Iterator[tuple[Variable, ...]]:
    return (subset for size in range(len(variables) + 1) for subset in combinations(variables, size))


def _check_product(term: Term) -> None:
    largest = (max(1.0, float(v.values.max()), -float(v.values.min())) for v in term.variables)
    if math.isinf(math.prod(largest)):
        raise InputError(f"the values of {term.label} are too large to multiply. Use larger units.")


def _check_cells(term: Term, categories: Sequence[Variable]) -> None:
    shape = [len(variable.levels) for variable in categories]
    cells = np.ravel_multi_index([variable.values for variable in categories], shape)
    empty = np.argwhere(np.bincount(cells, minlength=math.prod(shape)).reshape(shape) == 0)
    if len(empty):
        described = (
            " with ".join(f'{v.label} "{v.levels[code]}"' for v, code in zip(categories, cell, strict=True))
            for cell in empty
        )
        raise InputError(
            f"{term.label} needs rows in every combination of levels, but none has "
            f"{listing(described, 'or')}. Take the interaction out, merge levels, or filter one out."
        )
