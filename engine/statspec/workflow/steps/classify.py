"""Chances turned into yes or no, on the test rows if there are any."""

from collections.abc import Iterator
from dataclasses import field
from typing import Literal

from statspec import diagnostics
from statspec.diagnostics import Confusion, Roc
from statspec.problems import InputError
from statspec.spec import ClassifyOptions
from statspec.structs import struct
from statspec.workflow import predicting
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.predicted import Predicted, roc_of
from statspec.workflow.storage import INLINE, UNSTORED


@struct
class ClassifyResult:
    first: Confusion = field(metadata=INLINE)
    auc: float
    rows: Literal["test", "fitted"]
    majority_accuracy: float  # of always predicting the commoner outcome
    thresholds: list[Confusion]
    roc: Roc = field(metadata=UNSTORED)
    predicted: Predicted = field(metadata=UNSTORED)

    def beats_majority(self, table: Confusion) -> bool:
        return table.accuracy > self.majority_accuracy


def run(task: Task, options: ClassifyOptions) -> ClassifyResult | None:
    model = task.model
    if not model.design.event:
        if any(other.design.response.levels for other in task.models):
            return None
        advice = f'Give the model "family: logistic".{model.kind.family_proviso}'
        raise InputError(f'"classify" needs a response with two outcomes. {advice}')
    found = predicting.to_classify(model)
    thresholds = dict.fromkeys(options.threshold)
    tables = [
        diagnostics.confusion(found.observed, found.expected, found.frequency, each) for each in thresholds
    ]
    roc, events, n = roc_of(found), tables[0].events, tables[0].n
    rows: Literal["test", "fitted"] = "test" if model.data.split else "fitted"
    return ClassifyResult(tables[0], roc.auc, rows, max(events, n - events) / n, tables, roc, found)


def doubts(task: Task, result: ClassifyResult) -> Iterator[Doubt]:
    return predicting.unscored(result.predicted, "test")
