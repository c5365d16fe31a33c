"""Hypothesis tests of terms, coefficients and linear combinations."""

from dataclasses import dataclass, field

import numpy as np

from statspec import inference
from statspec.formula import parse_hypothesis
from statspec.inference import Alternative, Estimate, Interval, Restriction
from statspec.parallel import in_order
from statspec.problems import InputError, Key, Problem, Problems, at
from statspec.spec import TestSpec
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.targets import Target, combination_target, outermost_terms, target_of
from statspec.workflow.task import Task, worked
from statspec.workflow.verdict import Hypothesis, Verdict, judge, matching_level


@dataclass(frozen=True)
class Matching:
    """The interval that gives the test's answer."""

    level: float
    interval: Interval


@dataclass(frozen=True)
class TestResult:
    label: str
    value: float
    alternative: Alternative
    verdict: Verdict = field(metadata=INLINE)
    matching: Matching | None
    target: Target = field(metadata=UNSTORED)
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
        asked.append((target_of(model, [term]), Hypothesis(restriction, joint=restriction.df > 1)))
    in_words = len(worked(asked, named=bool(options)))
    return list(in_order(lambda i: _result(task, *asked[i], i < in_words), range(len(asked)))) or None


def _read(task: Task, test: TestSpec, key: Key) -> list[tuple[Target, Hypothesis]]:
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
        return [(combination_target(model, text, weights), hypothesis)]

    names = [test.term] if test.term else test.terms
    with at(*key, "term" if test.term else "terms"):
        found = task.look_up(lambda design: [design.find(name) for name in names])
    if found is None:
        return []
    target = target_of(model, found)
    joint = len(target.coefficients) > 1 or not test.term
    if joint and (test.value or test.alternative != "two-sided"):
        option = "value" if test.value else "alternative"
        message = (
            f'"{option}" needs a single coefficient, and {target.label} gets a joint test. '
            f'Name one, as in "term: {target.coefficients[0].name}".'
        )
        raise InputError(Problem(message, (*key, option)))
    return [
        (target, Hypothesis(Restriction.on(target.indices, model.fit.p, test.value), joint, test.alternative))
    ]


def _result(task: Task, target: Target, hypothesis: Hypothesis, is_worked: bool) -> TestResult:
    verdict = judge(task, task.model, hypothesis)
    estimate = verdict.decisive if isinstance(verdict.decisive, Estimate) else verdict.test
    level, matching = matching_level(task.alpha, hypothesis.alternative), None
    if isinstance(estimate, Estimate) and level > 0:
        matching = Matching(level, estimate.ci[inference.level_name(level)])
    value = float(hypothesis.restriction.value[0])
    return TestResult(target.label, value, hypothesis.alternative, verdict, matching, target, is_worked)
