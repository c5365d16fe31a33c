"""The analysis of variance, or of deviance."""

from dataclasses import dataclass, field

from statspec import inference
from statspec.inference import AnovaRow
from statspec.spec import AnovaOptions
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.task import Task


@dataclass(frozen=True)
class AnovaResult:
    rows: dict[str, AnovaRow] = field(metadata=INLINE)
    type: int = field(metadata=UNSTORED)


def run(task: Task, options: AnovaOptions) -> AnovaResult | None:
    model, terms = task.model, task.model.design.terms
    if not terms:
        return None
    columns = [term.indices for term in terms]
    if options.type == 1:
        table = inference.sequential_anova(model.fit, model.covariance, columns)
    else:
        above = [tuple(i for other in terms if other.contains(term) for i in other.indices) for term in terms]
        table = inference.marginal_anova(model.fit, model.covariance, columns, above)
    rows = {term.label: row for term, row in zip(terms, table.terms, strict=True)}
    return AnovaResult(
        rows | {"(Residuals)" if "Residuals" in rows else "Residuals": table.residuals}, options.type
    )
