"""The shared step's findings, with an odds ratio for each outcome, and the chances that move most."""

from dataclasses import field, replace
from itertools import combinations

import numpy as np

from statspec.spec import FindingsOptions
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.context import Task
from statspec.workflow.interpretation import comparisons, curves
from statspec.workflow.interpretation.comparisons import At, Comparison
from statspec.workflow.interpretation.predictors import Predictor, partners_of
from statspec.workflow.kinds.outcomes.averages import AverageChances, ForOutcome
from statspec.workflow.steps import findings
from statspec.workflow.steps.findings import Finding, FindingsResult

MOST_RATIOS = 5


@struct
class Change:
    outcome: str
    before: float
    after: float


@struct
class Shift:
    """From `that` value in every row to `this`: the outcomes whose average chance rises and falls most."""

    this: At
    that: At
    rises: Change
    falls: Change


@struct
class OutcomeFinding(Finding):
    by_outcome: dict[str, Comparison] = field(default_factory=dict)  # each against the first outcome
    shift: Shift | None = None


def run(task: Task, options: FindingsOptions) -> FindingsResult | None:
    return findings.run(task, options, _read)


def _read(task: Task, finding: Finding) -> OutcomeFinding:
    """With slopes that all outcomes share, the shared reading holds."""
    by_outcome: dict[str, Comparison] = {}
    own = ForOutcome.each_of(finding.predictor)
    if len(own) == 1:
        finding = findings.read_finding(task, finding)
    else:
        finding, by_outcome = _by_outcome(task, finding, own)
    shift = None if finding.predictor.is_control else _shift(finding.predictor)
    return OutcomeFinding(**vars(finding), by_outcome=by_outcome, shift=shift)


def _by_outcome(task: Task, finding: Finding, own: list[ForOutcome]) -> tuple[Finding, dict[str, Comparison]]:
    """Ratios are read only where each outcome has one coefficient for the predictor."""
    predictor, partners = finding.predictor, partners_of(finding.predictor)
    form = comparisons.form_of(predictor, task.has_labels(predictor.name))
    finding = replace(
        finding,
        form=form,
        held=[name for name, each in task.model.predictors.items() if each not in (predictor, *partners)],
        interaction=findings.interaction_of(task, predictor, partners, None, []),
    )
    if partners or form == "curve" or not len(predictor.indices) == len(own) <= MOST_RATIOS:
        return finding, {}
    if form == "slope":
        step = min((comparisons.step_for(each) for each in own), key=lambda step: step.size)
        found = [comparisons.slope(task, each, None, step) for each in own]
    else:
        that, this = predictor.groups
        found = [comparisons.difference(task, At(each, this), At(each, that), None) for each in own]
    return finding, dict(zip(task.model.design.response.levels[1:], found, strict=True))


def _shift(predictor: Predictor) -> Shift:
    """Between a number's quartiles, or the two levels whose chances differ most."""
    places = [
        At(predictor, each) for each in predictor.groups or curves.telling_pair(predictor, predictor.range)
    ]
    average = AverageChances(predictor)
    chances = [average.at(each.chosen[predictor.name])[:, 0] for each in places]
    pairs = list(combinations(range(len(places)), 2))
    first, second = pairs[
        largest_first([np.abs(chances[b] - chances[a]).sum() for a, b in pairs], unit=1.0)[0]
    ]
    before, after, levels = chances[first], chances[second], predictor.model.design.response.levels
    rises, falls = (
        Change(levels[at], float(before[at]), float(after[at]))
        for at in largest_first(after - before, unit=1.0)[[0, -1]]
    )
    return Shift(places[second], places[first], rises, falls)
