"""The numbers of the sentence that interprets a coefficient's interval."""

from dataclasses import field

import numpy as np

from statspec.arrays import Floats
from statspec.formula import Coefficient
from statspec.inference import Interval
from statspec.structs import struct
from statspec.workflow.context import MOST_WORKED, Task
from statspec.workflow.interpretation.in_context import InContext, given_in_context, in_context
from statspec.workflow.interpretation.meaning import Meaning, Setting, meaning_of, step_of
from statspec.workflow.judging import judge_contrast
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED


@struct
class Reading:
    meaning: Meaning = field(metadata=UNSTORED)
    step: float  # the change in the design column that `in_context` goes with
    in_context: InContext
    by_group: dict[str, InContext]  # under an interaction with a category, by its other levels
    group: Setting | None = field(metadata=UNSTORED)


def model_reading(task: Task, coefficient: Coefficient) -> Reading:
    model = task.model
    meaning, step = _meaning_and_step(model, coefficient)
    weights = np.eye(1, model.fit.p, coefficient.index)[0]
    own = {part.variable for part in coefficient.parts}
    group = next((each for each in meaning.where if each.level and each.variable not in own), None)
    by_group = {}
    if group and meaning.kind == "effect":
        for level, added in list(_differences(model, coefficient, meaning, group).items())[:MOST_WORKED]:
            by_group[level] = in_context(task, judge_contrast(task, weights + added), step=step)
    return Reading(
        meaning, step, in_context(task, judge_contrast(task, weights), meaning.kind, step), by_group, group
    )


def bootstrap_reading(model: Model, coefficient: Coefficient, interval: Interval) -> Reading:
    """With the bootstrap's interval."""
    meaning, step = _meaning_and_step(model, coefficient)
    found = given_in_context(
        model, "bootstrap", model.fit.coef[coefficient.index], interval, meaning.kind, step
    )
    return Reading(meaning, step, found, {}, None)


def _meaning_and_step(model: Model, coefficient: Coefficient) -> tuple[Meaning, float]:
    meaning = meaning_of(model, coefficient)
    if meaning.kind != "effect":
        return meaning, 1.0
    slope = model.fit.coef[coefficient.index]
    return meaning, step_of(meaning.changing[0], slope, model.scale.base is not None, model.frequency)


def _differences(model: Model, own: Coefficient, meaning: Meaning, group: Setting) -> dict[str, Floats]:
    """The weights of the coefficients that are added to this one at the other levels of a category.

    In `a + a:b` the baseline of a has columns too, which are taken away.
    """
    after = {(part.variable, part.level) for part in own.parts}
    before = {(p.variable, p.against if p in meaning.changing else p.level) for p in own.parts}
    found: dict[str, Floats] = {}
    for other in model.design.coefficients:
        level = next((part.level for part in other.parts if part.variable is group.variable), None)
        rest = {(part.variable, part.level) for part in other.parts if part.variable is not group.variable}
        if level is not None and other.outcome == own.outcome and rest in (after, before):
            found.setdefault(level, np.zeros(model.fit.p))[other.index] = 1 if rest == after else -1
    return found
