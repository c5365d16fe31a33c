"""The model as a whole, and the test of all its slopes."""

from dataclasses import dataclass, field

from statspec import inference
from statspec.inference import FitSummary, Restriction
from statspec.spec import FitOptions
from statspec.workflow.storage import INLINE
from statspec.workflow.task import Task
from statspec.workflow.verdict import Hypothesis, Verdict, judge


@dataclass(frozen=True)
class FitResult:
    summary: FitSummary = field(metadata=INLINE)
    formula: str
    family: str
    event: str | None
    clusters: int | None
    basis: str
    overall: Verdict | None


def run(task: Task, options: FitOptions) -> FitResult:
    model, fit = task.model, task.model.fit
    slopes = Restriction.on(fit.slopes, fit.p)
    return FitResult(
        summary=inference.summarize(fit, model.covariance),
        formula=model.spec.formula,
        family=model.spec.family,
        event=model.design.event,
        clusters=model.independent_units if model.basis == "cluster" else None,
        basis=model.basis,
        overall=judge(task, model, Hypothesis(slopes)) if slopes.df else None,
    )
