"""A contrast on the scale that people think in, as a sentence states it."""

from dataclasses import field
from typing import Literal

from statspec.inference import Estimate, Interval, Intervals
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.effect_scale import Transform, mapped, moved
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import Verdict, is_notably_wider, trusted

Units = Literal["difference", "percent", "ratio", "level"]
Quantity = Literal["mean", "effect", "interaction", "curve", "ratio"]


@struct
class Rescaled:
    estimate: float
    ci: Intervals


@struct
class Stated:
    method: str
    estimate: float
    interval: Interval
    includes_zero: bool  # on the model's own scale
    is_check: bool = field(default=False, metadata=UNSTORED)  # in place of an interval that would else stand


@struct
class InContext:
    """At the level that sentences use. They give `stated`; the other intervals are the tables' and HC3's."""

    scale: Units
    estimate: float
    interval: Interval
    robust_interval: Interval | None  # where HC3 makes it notably wider
    includes_zero: bool
    robust_includes_zero: bool
    stated: Stated


def as_ratio(model: Model, estimate: Estimate, step: float = 1.0) -> Rescaled | None:
    def ratio(change: float) -> float:
        return model.scale.ratio(step * change)

    return Rescaled(ratio(estimate.estimate), mapped(estimate.ci, ratio)) if model.scale.base else None


def in_context(
    task: Task, verdict: Verdict[Estimate], quantity: Quantity = "effect", step: float = 1.0
) -> InContext:
    """What `step` times the contrast says."""
    model, key = task.model, task.level_key
    units, transform = _units(model, quantity, step)
    main, robust = trusted(task, verdict), verdict.robust
    wider = robust and model.methods.trusts_variance and is_notably_wider(robust.std_error, main.std_error)
    second = robust.ci[key] if robust and wider else None
    return InContext(
        scale=units,
        estimate=transform(main.estimate),
        interval=moved(main.ci[key], transform),
        robust_interval=moved(second, transform) if second else None,
        includes_zero=_includes_zero(main.ci[key]),
        robust_includes_zero=_includes_zero(second or main.ci[key]),
        stated=Stated(
            method=verdict.stated.method,
            estimate=transform(verdict.stated.estimate),
            interval=moved(verdict.stated.ci[key], transform),
            includes_zero=_includes_zero(verdict.stated.ci[key]),
            is_check=verdict.stated is verdict.check and verdict.role != "alone",
        ),
    )


def given_in_context(
    model: Model, method: str, estimate: float, interval: Interval, quantity: Quantity, step: float
) -> InContext:
    """For an interval that was found another way, such as by the bootstrap."""
    units, transform = _units(model, quantity, step)
    stated = Stated(method, transform(estimate), moved(interval, transform), _includes_zero(interval))
    return InContext(
        units, stated.estimate, stated.interval, None, stated.includes_zero, stated.includes_zero, stated
    )


def _units(model: Model, quantity: Quantity, step: float) -> tuple[Units, Transform]:
    if quantity == "mean":
        return "level", model.scale.to_response
    if quantity == "effect":
        return model.scale.effects, lambda change: model.scale.effect(step * change)
    if quantity == "ratio":
        return "ratio", lambda change: model.scale.ratio(step * change)
    return "difference", float


def _includes_zero(interval: Interval) -> bool:
    return interval.low <= 0 <= interval.high
