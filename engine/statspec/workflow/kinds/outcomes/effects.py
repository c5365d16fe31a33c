"""The shared step's curves, with each predictor's average effect on the chance of every outcome."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from statspec.arrays import Floats
from statspec.inference import Estimate
from statspec.problems import InputError
from statspec.spec import EffectOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.judging import judge_gradients
from statspec.workflow.kinds.outcomes.averages import AverageChances
from statspec.workflow.steps import effects
from statspec.workflow.steps.effects import Effect, EffectsResult
from statspec.workflow.verdict import Verdict

ByOutcome = dict[str, Verdict[Estimate]]


@struct
class OutcomeEffect(Effect):
    average_by_outcome: ByOutcome | dict[str, ByOutcome] | None  # for a category, first by its level

    def average_rows(self) -> Iterator[tuple[str | None, str, Verdict[Estimate]]]:
        """Each with its level, if it has one, and its outcome."""
        for name, found in (self.average_by_outcome or {}).items():
            if isinstance(found, dict):
                yield from ((name, outcome, verdict) for outcome, verdict in found.items())
            else:
                yield None, name, found


def run(task: Task, options: EffectOptions) -> EffectsResult | None:
    def with_averages(name: str, effect: Effect) -> Effect:
        predictor, averages = task.model.predictors.get(name), None
        with suppress(InputError):  # as for the square root of a column that holds 0
            averages = _averages(task, predictor) if predictor and not predictor.is_control else None
        return OutcomeEffect(**vars(effect), average_by_outcome=averages)

    if not (found := effects.run(task, options)):
        return None
    return replace(
        found, predictors={name: with_averages(name, each) for name, each in found.predictors.items()}
    )


def _averages(task: Task, predictor: Predictor) -> ByOutcome | dict[str, ByOutcome] | None:
    def judged(effect: Floats) -> ByOutcome:
        verdicts = judge_gradients(task, effect[:, 0], effect[:, 1:])
        return dict(zip(task.model.design.response.levels, verdicts, strict=True))

    chances, groups = AverageChances(predictor), predictor.groups
    if predictor.values.levels:
        first, *others = groups
        baseline = chances.at(groups[first])
        return {level: judged(chances.at(groups[level]) - baseline) for level in others}
    if groups and predictor.range == (0, 1):
        return judged(chances.at(1.0) - chances.at(0.0))
    has_jumps = any(each.levels for each in predictor.variables if each not in predictor.season)
    return None if has_jumps else judged(chances.slope())
