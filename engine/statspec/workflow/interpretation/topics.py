"""What a test is about: the coefficients, and what can truthfully be said of them."""

from collections.abc import Sequence
from typing import Literal

from statspec.arrays import Floats
from statspec.formula import Coefficient, Term, equation_sides
from statspec.inference import Alternative
from statspec.structs import struct
from statspec.workflow.context import indices_of
from statspec.workflow.interpretation.meaning import Meaning, Setting, entangled, meaning_of
from statspec.workflow.model import Model


@struct
class Topic:
    """An association covers all that some predictors do; plain coefficients get no such reading."""

    label: str
    kind: Literal["association", "interaction", "coefficients", "combination"]
    coefficients: tuple[Coefficient, ...]
    terms: tuple[Term, ...]  # those tested whole
    meaning: Meaning | None = None  # of a single coefficient
    where: tuple[Setting, ...] = ()
    weights: tuple[float, ...] = ()  # of a combination's coefficients
    sides: tuple[str, ...] = ()  # of its equation, as written

    @property
    def indices(self) -> list[int]:
        return [coefficient.index for coefficient in self.coefficients]

    def supported(self, alternative: Alternative, statistic: float | None) -> Alternative:
        """What a rejection supports. A two-sided one follows the sign of its statistic, if that has one."""
        if alternative != "two-sided" or statistic is None or self.kind == "interaction":
            return alternative
        return "greater" if statistic > 0 else "less"


def topic_of(model: Model, found: Sequence[Term | Coefficient]) -> Topic:
    design = model.design
    indices = dict.fromkeys(indices_of(found))
    coefficients = tuple(design.coefficients[index] for index in indices)
    terms = tuple(term for term in design.terms if all(index in indices for index in term.indices))
    variables = list(dict.fromkeys(variable for term in terms for variable in term.variables))
    label = ", ".join(each.label if isinstance(each, Term) else each.name for each in found)
    meanings = [meaning_of(model, each) for each in {c.term: c for c in coefficients}.values()]

    whole = sum(len(term.indices) for term in terms) == len(indices)
    contrasts = all(part.level is None or part.against for c in coefficients for part in c.parts)
    kind: Literal["association", "interaction", "coefficients"] = "coefficients"
    if whole and contrasts and not entangled(model, variables):
        if all(len(term.variables) == 1 for term in terms):
            kind = "association"
        elif len(terms) == 1 and len(variables) == 2:
            kind = "interaction"
    if len(coefficients) == 1:
        return Topic(label, kind, coefficients, terms, meanings[0], meanings[0].where)
    settings = (setting for meaning in meanings if meaning.changing for setting in meaning.where)
    where = tuple(dict.fromkeys(setting for setting in settings if setting.variable not in variables))
    return Topic(label, kind, coefficients, terms, None, where if kind != "coefficients" else ())


def combination_topic(model: Model, text: str, weights: Floats) -> Topic:
    coefficients = tuple(each for each in model.design.coefficients if weights[each.index])
    used = tuple(weights[weights != 0].tolist())
    return Topic(text, "combination", coefficients, (), weights=used, sides=equation_sides(text))


def outermost_terms(model: Model) -> list[Term]:
    """The terms that no interaction contains, which R's drop1 tests."""
    terms = model.design.terms
    interactions = [term for term in terms if len(term.variables) > 1]
    return [term for term in terms if not any(other.contains(term) for other in interactions)]
