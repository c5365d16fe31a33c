"""Estimates on the scale that people think in: units, percentages, ratios or probabilities."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from statspec import inference
from statspec.arrays import Floats
from statspec.formula import quote_name
from statspec.inference import Estimate, Interval, Intervals
from statspec.workflow.model import Model
from statspec.workflow.task import Task

Transform = Callable[[float], float]
Scale = Literal["difference", "percent", "ratio", "level"]


@dataclass(frozen=True)
class Rescaled:
    estimate: float
    ci: Intervals


@dataclass(frozen=True)
class InContext:
    """A sentence's numbers, at the level that sentences use."""

    scale: Scale
    estimate: float
    interval: Interval
    robust_interval: Interval | None  # where HC3 makes it notably wider
    includes_zero: bool  # on the model's own scale
    robust_includes_zero: bool


def log_base(model: Model) -> float | None:
    """The base that turns a coefficient into a ratio, if one does."""
    if model.fit.family.is_glm:
        return math.e
    return model.design.response.base if model.design.response.form == "log" else None


def log_shift(model: Model) -> float | None:
    """The c of a response log(column + c), where it has that form."""
    response = model.design.response
    if response.form != "log" or len(response.columns) != 1:
        return None
    pattern = re.escape(quote_name(response.columns[0])) + r"(?: ([+-] [\d.]+(?:e[+-]\d+)?))?"
    found = re.fullmatch(pattern, response.argument, re.IGNORECASE)
    return float((found[1] or "0").replace(" ", "")) if found else None


def power(base: float, exponent: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.power(base, exponent))


def to_response(model: Model) -> Transform:
    """From the linear predictor to a mean, a probability or, for a logged response, a median."""
    if model.fit.family.is_glm or not (base := log_base(model)):
        return lambda eta: float(model.fit.family.inverse_link(np.asarray(eta)))
    shift = log_shift(model) or 0.0
    return lambda eta: power(base, eta) - shift


def mapped(intervals: Intervals, transform: Transform) -> Intervals:
    return {key: _moved(ends, transform) for key, ends in intervals.items()}


def as_ratio(model: Model, estimate: Estimate) -> Rescaled | None:
    if not (base := log_base(model)):
        return None
    return Rescaled(power(base, estimate.estimate), mapped(estimate.ci, lambda x: power(base, x)))


def in_context(task: Task, weights: Floats, kind: str = "effect") -> InContext:
    """What `weights @ coefficients` says, for this kind of meaning, with HC3's interval if it matters."""
    model, key = task.model, task.level_key
    main = inference.combination(model.fit, model.decisive, weights, [task.level])
    robust = model.second_opinion(weights[None])
    wider = inference.combination(model.fit, robust, weights, [task.level]).ci[key] if robust else None
    return rescaled(model, kind, main.estimate, main.ci[key], wider)


def rescaled(
    model: Model, kind: str, estimate: float, interval: Interval, robust: Interval | None = None
) -> InContext:
    scale, transform = _scale(model, kind)
    widest = robust or interval
    return InContext(
        scale=scale,
        estimate=transform(estimate),
        interval=_moved(interval, transform),
        robust_interval=_moved(robust, transform) if robust else None,
        includes_zero=interval.low <= 0 <= interval.high,
        robust_includes_zero=widest.low <= 0 <= widest.high,
    )


def _scale(model: Model, kind: str) -> tuple[Scale, Transform]:
    if kind == "mean":
        return "level", to_response(model)
    if kind != "effect" or not (base := log_base(model)):
        return "difference", float
    if model.fit.family.is_glm:
        return "ratio", lambda x: power(base, x)
    return "percent", lambda x: 100 * (power(base, x) - 1)


def _moved(interval: Interval, transform: Transform) -> Interval:
    return Interval(*sorted(map(transform, (interval.low, interval.high))))
