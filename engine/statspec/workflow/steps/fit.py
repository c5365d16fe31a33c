"""The model as a whole, and the test of all its slopes."""

from collections.abc import Iterator
from dataclasses import field

from statspec import inference
from statspec.formula import Part
from statspec.inference import FitSummary, Restriction
from statspec.spec import FitOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.judging import Hypothesis, judge, with_cluster_flips
from statspec.workflow.model import OriginalFit
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import Test, Verdict, unsettled


@struct
class FitResult:
    summary: FitSummary = field(metadata=INLINE)
    formula: str
    family: str
    event: str | None
    clusters: int | None
    lags: int | None
    basis: str
    overall: Verdict[Test] | None
    original_scale: OriginalFit | None
    estimates: list[float] = field(metadata=UNSTORED)
    digits: int = field(metadata=UNSTORED)  # that the printed equation needs
    indicator: Part | None = field(metadata=UNSTORED)  # the first, as an example


def run(task: Task, options: FitOptions) -> FitResult:
    model, fit = task.model, task.model.fit
    slopes = Hypothesis(Restriction.on(fit.slopes, fit.p))
    return FitResult(
        summary=model.kind.summary(model),
        formula=model.spec.formula,
        family=model.kind.name,
        event=model.design.event,
        clusters=None if model.clusters is None else model.independent_units,
        lags=model.methods.lags,
        basis=model.methods.basis,
        overall=with_cluster_flips(task, slopes, judge(task, slopes)) if slopes.restriction.df else None,
        original_scale=model.original_scale,
        estimates=fit.coef.tolist(),
        digits=inference.digits_needed(fit, task.spec.report.digits),
        indicator=next(
            (part for each in model.design.coefficients for part in each.parts if part.level), None
        ),
    )


def doubts(task: Task, result: FitResult) -> Iterator[Doubt]:
    terms = task.model.design.terms
    if result.overall:
        yield from unsettled(
            [(terms[0].label if len(terms) == 1 else "the model as a whole", result.overall)]
        )
