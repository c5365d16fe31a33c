"""Hypothesis tests of terms, coefficients and linear combinations."""

from collections.abc import Iterator
from dataclasses import field, replace
from typing import cast

import numpy as np

from statspec import inference
from statspec.formula import parse_hypothesis
from statspec.inference import Alternative, Estimate, Interval, Restriction
from statspec.problems import InputError, Key, Problem, Problems, at
from statspec.spec import TestSpec
from statspec.structs import struct
from statspec.workflow.context import Task, worked
from statspec.workflow.doubts import Doubt
from statspec.workflow.interpretation.topics import Topic, combination_topic, outermost_terms, topic_of
from statspec.workflow.judging import Hypothesis, judge, judge_contrast, with_cluster_flips
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import Test, Verdict, conclusion_at, matching_level, trusted, unsettled

MANY_TESTS = 10


@struct
class Matching:
    """The interval that gives the test's answer."""

    level: float
    interval: Interval
    stated: Interval
    excludes: bool = field(metadata=UNSTORED)  # `stated` leaves out the null value, on the alternative's side
    agrees: bool = field(metadata=UNSTORED)  # R's profile interval need not, with Wald's test


@struct
class TestResult:
    label: str
    value: float
    alternative: Alternative
    verdict: Verdict[Test] = field(metadata=INLINE)
    matching: Matching | None
    supported: Alternative = field(metadata=UNSTORED)
    contrast: Estimate | None = field(metadata=UNSTORED)  # the one tested, with its stated intervals
    topic: Topic = field(metadata=UNSTORED)
    is_worked: bool = field(metadata=UNSTORED)


def run(task: Task, options: tuple[TestSpec, ...]) -> list[TestResult] | None:
    model, problems = task.model, Problems()
    asked = []
    for index, test in enumerate(options):
        with problems.at(*task.key, "tests", index):
            asked += _read(task, test, (*task.key, "tests", index))
    problems.raise_any()
    for term in () if options else outermost_terms(model):
        restriction = Restriction.on(term.indices, model.fit.p)
        asked.append((topic_of(model, [term]), Hypothesis(restriction, joint=restriction.df > 1)))
    in_words = len(worked(asked, named=bool(options)))
    return [_result(task, *each, is_worked=index < in_words) for index, each in enumerate(asked)] or None


def doubts(task: Task, result: list[TestResult]) -> Iterator[Doubt]:
    yield from unsettled((test.label, test.verdict) for test in result)
    rejected = [test.verdict.stated.p_value for test in result if test.verdict.conclusion == "reject"]
    weakest = max(rejected, default=0) * len(result)  # by Bonferroni's bound
    if len(result) >= MANY_TESTS and conclusion_at(weakest, task.alpha) == "retain":
        yield Doubt("many_tests", {"count": len(result)})


def _read(task: Task, test: TestSpec, key: Key) -> list[tuple[Topic, Hypothesis]]:
    """Nothing, if the test is for other models."""
    model = task.model
    if text := test.hypothesis:
        with at(*key, "hypothesis"):
            equation = task.look_up(lambda design: parse_hypothesis(text, design.names))
        if equation is None:
            return []
        weights, value = equation
        restriction = Restriction(weights[None], np.array([value]))
        hypothesis = Hypothesis(restriction, joint=False, alternative=test.alternative)
        return [(combination_topic(model, text, weights), hypothesis)]

    names = [test.term] if test.term else test.terms
    with at(*key, "term" if test.term else "terms"):
        found = task.look_up(lambda design: [design.find(name) for name in names])
    if found is None:
        return []
    topic = topic_of(model, found)
    joint = len(topic.coefficients) > 1 or not test.term
    if joint and (test.value or test.alternative != "two-sided"):
        option = "value" if test.value else "alternative"
        message = (
            f'"{option}" needs a single coefficient, and {topic.label} gets a joint test. '
            f'Name one, as in "term: {topic.coefficients[0].name}".'
        )
        raise InputError(Problem(message, (*key, option)))
    return [
        (topic, Hypothesis(Restriction.on(topic.indices, model.fit.p, test.value), joint, test.alternative))
    ]


def _result(task: Task, topic: Topic, hypothesis: Hypothesis, is_worked: bool) -> TestResult:
    verdict = with_cluster_flips(task, hypothesis, judge(task, hypothesis, featured=is_worked))
    value, stated = float(hypothesis.restriction.value[0]), verdict.stated
    single = None if hypothesis.joint else _for_interval(task, hypothesis, verdict, is_worked)
    return TestResult(
        label=topic.label,
        value=value,
        alternative=hypothesis.alternative,
        verdict=verdict,
        matching=_matching(task, hypothesis, single, verdict.conclusion == "reject") if single else None,
        supported=topic.supported(
            hypothesis.alternative, stated.statistic if isinstance(stated, Estimate) else None
        ),
        contrast=single.stated if single else None,
        topic=topic,
        is_worked=is_worked,
    )


def _for_interval(
    task: Task, hypothesis: Hypothesis, verdict: Verdict[Test], featured: bool
) -> Verdict[Estimate]:
    """The same verdict, but stating the interval that this contrast has throughout the report."""
    single = cast(Verdict[Estimate], verdict)
    usual = judge_contrast(task, hypothesis.restriction.matrix[0], featured=featured)
    return replace(
        single, stated=single.check if single.check and usual.stated is usual.check else single.own
    )


def _matching(
    task: Task, hypothesis: Hypothesis, single: Verdict[Estimate], rejected: bool
) -> Matching | None:
    if (level := matching_level(task.alpha, hypothesis.alternative)) <= 0:
        return None
    key = inference.level_name(level)
    side = single.stated.ci[key].side_of(float(hypothesis.restriction.value[0]))
    excludes = (
        side
        in {"less": ["below"], "greater": ["above"], "two-sided": ["below", "above"]}[hypothesis.alternative]
    )
    return Matching(
        level, trusted(task, single).ci[key], single.stated.ci[key], excludes, excludes == rejected
    )
