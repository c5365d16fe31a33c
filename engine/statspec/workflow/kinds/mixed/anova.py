"""F tests of the fixed terms, on the hypotheses that lmerTest's `anova` tests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from statspec import inference
from statspec.formula import Term
from statspec.inference import AnovaRow, FTest, Restriction
from statspec.models.mixed import MixedFit
from statspec.spec import AnovaOptions
from statspec.workflow.context import Task
from statspec.workflow.kinds.kind import type_3_restrictions
from statspec.workflow.kinds.mixed.groups import fit_of
from statspec.workflow.steps.anova import AnovaResult


@dataclass(frozen=True)
class FixedTermRow(AnovaRow):
    df_denominator: float


def run(task: Task, options: AnovaOptions) -> AnovaResult | None:
    fit, terms = fit_of(task.model), task.model.design.terms
    if not terms:
        return None
    rows: dict[str, AnovaRow] = {}
    if options.type == 1:
        hypotheses = [_hypothesis(fit, term, terms[place + 1 :]) for place, term in enumerate(terms)]
    elif options.type == 2:
        hypotheses = [
            _hypothesis(fit, term, [each for each in terms if _contains(each, term)]) for term in terms
        ]
    else:
        hypotheses = type_3_restrictions(fit.ordinary, task.model.design)
    for term, hypothesis in zip(terms, hypotheses, strict=True):
        test = task.model.methods.table.joint_test(hypothesis)
        assert isinstance(test, FTest)
        mean = test.statistic * fit.dispersion
        rows[term.label] = FixedTermRow(
            test.df1, mean * test.df1, mean, test.statistic, test.p_value, test.df2
        )
    main_effects = [term.indices for term in terms if len(term.variables) == 1]
    order_matters = options.type == 1 and not inference.is_balanced(fit.ordinary, main_effects)
    return AnovaResult(rows=rows, type=options.type, symbol="F", order_matters=order_matters)


def _hypothesis(fit: MixedFit, term: Term, later: Sequence[Term]) -> Restriction:
    """What least squares tests by adding the term after all but the `later` ones: rows of the design's r."""
    last = [*term.indices, *(index for other in later for index in other.indices)]
    order = [*(index for index in range(fit.p) if index not in last), *last]
    r = np.linalg.qr(fit.ordinary.r[:, order]).R
    rows = (r / np.diag(r)[:, None])[fit.p - len(last) :][: len(term.indices)]
    return Restriction(rows[:, np.argsort(order)], np.zeros(len(rows)))


def _contains(outer: Term, inner: Term) -> bool:
    """In lmerTest's sense, which is SAS's: the outer term adds only categories."""
    return outer.contains(inner) and all(each.levels for each in {*outer.variables} - {*inner.variables})
