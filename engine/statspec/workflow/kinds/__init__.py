"""The kinds of model. Each has a module here, loaded when it is used, and a folder in `templates/kinds/`."""

from contextlib import suppress
from functools import cache
from pkgutil import resolve_name

from statspec.data import Dataset
from statspec.formula import Formula, Scope
from statspec.problems import InputError
from statspec.spec import ModelSpec
from statspec.workflow.kinds.kind import Kind

# By the spec's `family`, but for the last three.
KINDS = {
    "gaussian": "least_squares:LeastSquares",
    "logistic": "logistic:Logistic",
    "poisson": "poisson:Poisson",
    "quasipoisson": "quasipoisson:QuasiPoisson",
    "negative-binomial": "negative_binomial:NegativeBinomial",
    "multinomial": "outcomes.multinomial:Multinomial",
    "ordinal": "outcomes.ordinal:Ordinal",
    "absorbed": "absorbed:Absorbed",
    "grouped": "binomial:Binomial",
    "mixed": "mixed.kind:Mixed",
}


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = resolve_name(f"{__name__}.{KINDS[name]}")()
    return kind


def kind_of(spec: ModelSpec, formula: Formula, data: Dataset) -> Kind:
    if formula.has_random_terms:
        return kind_named("mixed")
    if spec.family == "logistic" and (
        formula.outcome_counts or (spec.weights and _has_shares(formula, data))
    ):
        return kind_named("grouped")
    return kind_named("absorbed" if spec.absorb else spec.family)


def _has_shares(formula: Formula, data: Dataset) -> bool:
    with suppress(InputError):  # which the design reports
        scope = Scope(data)
        scope.check_names(formula)
        response = scope.value(formula.response)
        return response.kind == "number" and bool(((response.data > 0) & (response.data < 1)).any())
    return False
