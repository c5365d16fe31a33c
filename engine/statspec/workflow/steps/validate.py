"""How far a model's predictions miss: on its own rows, on test rows and in cross-validation."""

import math
from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec import diagnostics
from statspec.diagnostics import Groups
from statspec.spec import ValidateOptions
from statspec.structs import struct
from statspec.ties import just_above
from statspec.workflow import predicting
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.predicted import Predicted, Scores, scores_of
from statspec.workflow.storage import INLINE, UNSTORED

OVERFITTED = 1.25  # the error on unseen rows over that on the model's own
FEW_ROWS = 30


@struct
class CrossValidation:
    pooled: Scores = field(metadata=INLINE)
    folds: int
    mean_rmse: float
    fold_rmse: list[float | None]


@struct
class ValidateResult:
    train: Scores
    test: Scores | None
    cv: CrossValidation | None
    predicted: dict[str, Predicted] = field(metadata=UNSTORED)  # by those names

    @property
    def scored(self) -> dict[str, Scores]:
        found = {"train": self.train, "cv": self.cv.pooled if self.cv else None, "test": self.test}
        return {name: scores for name, scores in found.items() if scores}

    @property
    def unseen(self) -> str | None:
        """The rows that the reading goes by."""
        return "test" if self.test else "cv" if self.cv else None

    @property
    def is_overfitted(self) -> bool:
        own, unseen = self.train.errors, self.scored[self.unseen or "train"].errors
        # Other rows differ by chance too: the log of an RMSE of n normal errors has a variance of 1/(2n).
        by_chance = math.exp(3 * math.sqrt((1 / own.n + 1 / unseen.n) / 2)) if self.test else 1.0
        return unseen.rmse > just_above(max(OVERFITTED, by_chance)) * own.rmse > 0

    @property
    def has_skill(self) -> bool:
        """Whether it does better on unseen rows than their own mean does, or than guessing."""
        scores = self.scored[self.unseen or "train"]
        return not (scores.r_squared is not None and scores.r_squared <= 0) and not (
            scores.auc is not None and scores.auc <= just_above(0.5)
        )

    @property
    def few_test_rows(self) -> bool:
        return bool(self.test and self.test.errors.n < FEW_ROWS)

    def calibration(self, where: str) -> Groups:
        found = self.predicted[where]
        counts = found.frequency.repeat(found.expected.size // len(found.frequency))  # for each outcome
        return diagnostics.grouped_chances(found.observed.ravel(), found.expected.ravel(), counts)


def run(task: Task, options: ValidateOptions) -> ValidateResult:
    model = task.model
    predicted, folds, cv = {"train": predicting.on_own_rows(model)}, predicting.in_folds(task, model), None
    if folds:
        predicted["cv"] = Predicted.joined(folds)
        if pooled := scores_of(predicted["cv"]):
            errors = [scores.errors.rmse if scores else None for scores in map(scores_of, folds)]
            mean = float(np.mean([error for error in errors if error is not None]))
            cv = CrossValidation(pooled, len(folds), mean, errors)
    if test := predicting.on_test_rows(model):
        predicted["test"] = test
    train = scores_of(predicted["train"])
    assert train
    return ValidateResult(train, scores_of(test) if test else None, cv, predicted)


def doubts(task: Task, result: ValidateResult) -> Iterator[Doubt]:
    for where in ("test", "cv"):
        yield from predicting.unscored(result.predicted.get(where), where)
    if (split := task.model.data.split) and split.shared_clusters:
        yield Doubt("shared_clusters", {"count": split.shared_clusters})
    options = task.spec.data.split
    if task.model.spec.time and (result.cv or (options and not options.test)):
        yield Doubt("random_in_time")
    if result.is_overfitted:
        yield Doubt("overfitted", {"unseen": result.unseen, "scores": result.scored})
