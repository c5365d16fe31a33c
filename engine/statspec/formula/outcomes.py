"""The design of a model with several outcomes, in which a column can have a coefficient for each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from statspec.formula.coding import check_size
from statspec.formula.design import Coefficient, Design
from statspec.structs import struct


@struct
class OutcomeDesign(Design):
    """Its coefficients and its terms' indices follow the parameters. `by_column` has each column once."""

    by_column: Design


def with_slopes_by_outcome(design: Design) -> OutcomeDesign:
    """Every column for each outcome after the first, named as nnet::multinom's `vcov` does."""
    baseline, *outcomes = design.response.levels
    check_size(len(design.rows), len(outcomes) * len(design.coefficients))
    named = [
        replace(each, name=f"{outcome}:{each.name}", outcome=outcome, against=baseline, is_by_outcome=True)
        for outcome in outcomes
        for each in design.coefficients
    ]
    return _with_coefficients(design, named)


def with_thresholds(design: Design) -> OutcomeDesign:
    """A threshold between each two outcomes in place of the intercept, after the slopes, as in MASS::polr."""
    intercept, *slopes = design.coefficients
    thresholds = [
        replace(intercept, name=f"{lower}|{upper}", outcome=lower, against=upper)
        for lower, upper in pairwise(design.response.levels)
    ]
    return _with_coefficients(design, [*slopes, *thresholds])


def _with_coefficients(design: Design, chosen: Sequence[Coefficient]) -> OutcomeDesign:
    terms = {
        term: replace(term, indices=tuple(index for index, each in enumerate(chosen) if each.term is term))
        for term in design.terms
    }
    coefficients = tuple(
        replace(each, index=index, term=each.term and terms[each.term]) for index, each in enumerate(chosen)
    )
    whole = OutcomeDesign(**vars(design), by_column=design)
    return replace(whole, terms=tuple(terms.values()), coefficients=coefficients)
