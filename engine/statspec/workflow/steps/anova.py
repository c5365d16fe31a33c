"""The analysis of variance, or of deviance."""

from dataclasses import field

import numpy as np

from statspec import inference
from statspec.inference import AnovaRow
from statspec.spec import AnovaOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.storage import INLINE, UNSTORED


@struct
class AnovaResult:
    rows: dict[str, AnovaRow] = field(metadata=INLINE)
    type: int = field(metadata=UNSTORED)
    symbol: str | None = field(metadata=UNSTORED)  # of its tests, unless they are left out
    order_matters: bool = field(metadata=UNSTORED)


def run(task: Task, options: AnovaOptions) -> AnovaResult | None:
    model, terms = task.model, task.model.design.terms
    if not terms:
        return None
    columns = [term.indices for term in terms]
    if options.type == 1:
        table = inference.sequential_anova(model.fit, model.methods.covariance, columns)
    elif options.type == 3:
        restrictions = model.kind.type_3_restrictions(model)
        table = inference.partial_anova(model.fit, model.methods.covariance, restrictions)
    else:
        above = [tuple(i for other in terms if other.contains(term) for i in other.indices) for term in terms]
        table = inference.marginal_anova(model.fit, model.methods.covariance, columns, above)
    rows = {term.label: row for term, row in zip(terms, table.terms, strict=True)}
    methods, main_effects = model.methods, [term.indices for term in terms if len(term.variables) == 1]
    refuted = methods.trusted is not methods.covariance and not methods.textbook
    tested = not refuted and not all(np.isnan(row.p_value) for row in table.terms)
    return AnovaResult(
        rows=rows | {"(Residuals)" if "Residuals" in rows else "Residuals": table.residuals},
        type=options.type,
        symbol=("χ²" if np.isinf(methods.covariance.df) else "F") if tested else None,
        order_matters=options.type == 1 and not inference.is_balanced(model.fit, main_effects),
    )
