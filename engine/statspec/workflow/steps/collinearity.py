"""Variance inflation factors, and the correlations among the design's columns."""

from collections.abc import Iterator
from dataclasses import field

from statspec import diagnostics
from statspec.diagnostics import Inflation
from statspec.spec import CollinearityOptions
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.context import Task
from statspec.workflow.correlations import Correlations, correlations
from statspec.workflow.doubts import Doubt
from statspec.workflow.interpretation.meaning import entangled
from statspec.workflow.interpretation.topics import outermost_terms
from statspec.workflow.storage import INLINE, UNSTORED

HIGH_CONDITION = 30


@struct
class Overlap:
    inflation: Inflation = field(metadata=INLINE)
    high: bool
    correlations: dict[str, dict[str, float]]  # of the term's columns, where the report shows them
    by_construction: bool = field(metadata=UNSTORED)  # it shares a column with a power or an interaction
    beyond_means: bool = field(metadata=UNSTORED)  # it would be high with the columns centred too


@struct
class ConditionNumber:
    scaled: float  # Belsley's, with each column at length 1
    unscaled: float
    high: bool


@struct
class CollinearityResult:
    terms: dict[str, Overlap] = field(metadata=INLINE)
    on_request: dict[str, ConditionNumber] = field(metadata=INLINE)
    most_inflated: str = field(metadata=UNSTORED)
    weighted: bool = field(metadata=UNSTORED)
    threshold: float = field(metadata=UNSTORED)
    correlations: Correlations = field(metadata=UNSTORED)

    @property
    def overlapping(self) -> list[str]:
        return [name for name, term in self.terms.items() if term.beyond_means and not term.by_construction]

    @property
    def uncentred(self) -> list[str]:
        """Those whose VIF may be high only for want of an intercept."""
        explained = {*self.overlapping, *self.built_in}
        return [name for name, term in self.terms.items() if term.high and name not in explained]

    @property
    def built_in(self) -> list[str]:
        return [name for name, term in self.terms.items() if term.by_construction]


def run(task: Task, options: CollinearityOptions) -> CollinearityResult | None:
    model, design = task.model, task.model.design
    if not design.terms:
        return None
    first = int(design.intercept)
    found = correlations(design.names[first:], diagnostics.column_correlations(model.qr)[first:, first:])
    shown = {name: dict(row) for name, row in found.matrix.items()}
    for pair in found.strongest:
        shown.setdefault(pair.first, {})[pair.second] = pair.correlation
    indices = [term.indices for term in design.terms]
    inflations = diagnostics.variance_inflation(model.qr, indices)
    centred = (
        [inflation.adjusted for inflation in inflations]
        if design.intercept
        else diagnostics.inflation_beyond_means(model.qr, indices)
    )
    names, outermost = design.names, set(outermost_terms(model))
    terms = {}
    for term, inflation, floor in zip(design.terms, inflations, centred, strict=True):
        high = inflation.adjusted > just_above(options.vif)
        built_in = high and (
            len(term.variables) > 1 or term not in outermost or entangled(model, [*term.variables])
        )
        own = {names[index]: shown[names[index]] for index in term.indices if names[index] in shown}
        terms[term.label] = Overlap(inflation, high, own, built_in, high and floor > just_above(options.vif))
    most = design.terms[largest_first([inflation.adjusted for inflation in inflations])[0]]
    asked = (
        {"condition_number": _condition_number(task)}
        if task.computes("collinearity", "condition_number")
        else {}
    )
    return CollinearityResult(terms, asked, most.label, model.qr.is_weighted, options.vif, found)


def _condition_number(task: Task) -> ConditionNumber:
    scaled, unscaled = (diagnostics.condition_number(task.model.qr, scaled=each) for each in (True, False))
    return ConditionNumber(scaled, unscaled, scaled > just_above(HIGH_CONDITION))


def doubts(task: Task, result: CollinearityResult) -> Iterator[Doubt]:
    if names := tuple(result.overlapping):
        yield Doubt("collinear", {"threshold": result.threshold}, names)
