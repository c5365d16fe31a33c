"""The rule for a conclusion: the model's own test, and a second one that assumes less, must agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from statspec import inference, resampling
from statspec.inference import Alternative, Estimate, JointTest, Restriction
from statspec.models import Covariance
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.task import Task

Test = Estimate | JointTest
Outcome = Literal["reject", "retain", "split", "withheld"]


@dataclass(frozen=True)
class Hypothesis:
    restriction: Restriction
    joint: bool = True
    alternative: Alternative = "two-sided"


@dataclass(frozen=True)
class Verdict:
    test: Test = field(metadata=INLINE)  # as R prints it
    wald: Test | None  # in a GLM
    likelihood_ratio: Test | None
    robust: Test | None
    cluster_p_value: float | None  # from flipping whole clusters
    conclusion: Outcome
    decisive: Test = field(metadata=UNSTORED)
    second_p_value: float | None = field(metadata=UNSTORED)


def matching_level(alpha: float, alternative: Alternative) -> float:
    """The level of the two-sided interval that always agrees with the test."""
    return 1 - alpha if alternative == "two-sided" else 1 - 2 * alpha


def judge(task: Task, model: Model, hypothesis: Hypothesis) -> Verdict:
    level = matching_level(task.alpha, hypothesis.alternative)
    levels = sorted({*task.levels, level} if level > 0 else task.levels)
    wald = test = decisive = _wald(model, model.covariance, hypothesis, levels)
    ratio = None
    if inference.uses_likelihood(model.covariance):
        ratio = decisive = _likelihood_ratio(model, hypothesis, wald)
        test = ratio if hypothesis.joint else wald
    robust = _wald(model, model.hc3, hypothesis, levels) if model.hc3 else None
    second = cluster_p_value = _cluster_p_value(task, model, hypothesis)
    if robust and model.decisive is model.hc3:
        decisive = robust
    elif robust:
        second = robust.p_value
    outcome = _outcome(decisive.p_value, second, task.alpha, second_needed=model.basis == "cluster")
    return Verdict(
        test=test,
        wald=wald if ratio else None,
        likelihood_ratio=ratio,
        robust=robust,
        cluster_p_value=cluster_p_value,
        conclusion=outcome,
        decisive=decisive,
        second_p_value=second,
    )


def _wald(model: Model, covariance: Covariance, hypothesis: Hypothesis, levels: Sequence[float]) -> Test:
    restriction = hypothesis.restriction
    if hypothesis.joint:
        return inference.wald_test(model.fit, covariance, restriction)
    weights, value = restriction.matrix[0], float(restriction.value[0])
    return inference.combination(model.fit, covariance, weights, levels, value, hypothesis.alternative)


def _likelihood_ratio(model: Model, hypothesis: Hypothesis, wald: Test) -> Test:
    """One-sided, it is the signed root of the ratio, which is standard normal."""
    ratio = inference.likelihood_ratio_test(model.fit, hypothesis.restriction)
    if hypothesis.alternative == "two-sided" or not isinstance(wald, Estimate):
        return ratio
    root = math.copysign(math.sqrt(ratio.statistic), wald.statistic)
    p_value = float(inference.t_p_value(np.asarray(root), math.inf, hypothesis.alternative))
    return replace(wald, statistic=root, p_value=p_value)


def _cluster_p_value(task: Task, model: Model, hypothesis: Hypothesis) -> float | None:
    """On the permutation step's stream, so that both sections state the same number."""
    if model.clusters is None:
        return None
    draws = task.draws if task.resample else replace(task.draws, reps=2)
    (test,) = resampling.null_tests(
        model.fit,
        [hypothesis.restriction],
        draws,
        alternative=hypothesis.alternative,
        clusters=model.clusters,
    )
    return test.p_value if test else math.nan


def _outcome(first: float, second: float | None, alpha: float, second_needed: bool) -> Outcome:
    p_values = [p for p in (first, second) if p is not None and not math.isnan(p)]
    if math.isnan(first) or (second_needed and len(p_values) < 2):
        return "withheld"
    rejections = {p <= alpha for p in p_values}
    return "split" if len(rejections) > 1 else "reject" if True in rejections else "retain"
