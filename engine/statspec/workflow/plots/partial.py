"""One predictor's part in a model, once the others are allowed for."""

from statspec import diagnostics
from statspec.arrays import Floats
from statspec.problems import InputError, listing
from statspec.structs import struct
from statspec.workflow.context import indices_of, term_of
from statspec.workflow.model import Model
from statspec.workflow.values import Values, predictor_values


@struct
class Partial:
    """In the rows of the fit."""

    x: Values
    y: Floats
    line: Floats


def partial_residuals(model: Model, name: str | None) -> list[Partial]:
    """Of the predictor named, or of each that is in no interaction. All its terms count, as x and I(x^2)."""
    design = model.design
    columns_of = {Values.of_variable(each).name: each.columns for each in design.variables}
    wanted = None if name is None else _columns_named(model, name)
    found, X = [], design.matrix()
    for x in predictor_values(model):
        columns = columns_of.get(x.name, (x.name,))
        if wanted and columns != wanted:
            continue
        terms = [term for term in design.terms if any(each.columns == columns for each in term.variables)]
        if all(each.columns == columns for term in terms for each in term.variables):
            indices = indices_of(terms)
            found.append(Partial(x, *diagnostics.partial_residuals(model.qr, X[:, indices], indices)))
    if not found:
        raise InputError(
            f"a partial-residual plot needs a predictor that is in no interaction, and "
            f"{f'{name} is in one' if name else 'this model has none'}. "
            'Try "kind: added-variable".'
        )
    return found


def added_variables(model: Model, name: str | None, most: int) -> tuple[list[Partial], int]:
    """Of the first few slopes, or coefficients of the term named; and how many there are."""
    indices = indices_of([model.design.find(name)] if name else model.design.terms)
    if not indices:
        raise InputError("an added-variable plot needs a predictor, and this model has none.")
    found = []
    for index in indices[:most]:
        x, y = diagnostics.added_variable(model.qr, index)
        found.append(Partial(Values(model.design.names[index], x), y, model.fit.coef[index] * x))
    return found, len(indices)


def _columns_named(model: Model, name: str) -> tuple[str, ...]:
    design = model.design
    if any(each.columns == (name.strip("`"),) for each in design.variables):
        return (name.strip("`"),)
    term = term_of(design.find(name))
    if not term or len(term.variables) > 1:
        labels = listing((each.label for each in design.variables), "or")
        raise InputError(f"a partial-residual plot shows one predictor: {labels}.")
    return term.variables[0].columns
