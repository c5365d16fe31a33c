"""Charts of the variables, and of the model's fitted effects."""

import numpy as np

from statspec import diagnostics
from statspec.parallel import in_order
from statspec.report.charts.panel import MOST_BINS, Panel, axis_of, bin_edges, histogram, panel, size_for
from statspec.report.figures.plot import (
    Axis,
    Band,
    Bars,
    Layer,
    Line,
    Points,
    Ranges,
    Size,
    Tone,
    boxes,
    scatter,
)
from statspec.report.wording import Words
from statspec.workflow.model import Model
from statspec.workflow.predictors import Values
from statspec.workflow.steps.effects import Effect, EffectsResult
from statspec.workflow.steps.explore import ExploreResult
from statspec.workflow.task import MOST_PANELS, Task

DODGE = 0.5  # the width over which groups' intervals at one level are spread


def distributions(words: Words, result: ExploreResult) -> list[Panel]:
    columns = result.columns[:MOST_PANELS]

    def chart(column: Values) -> Panel:
        alt = f"Distribution of {words.label(column.name)}"
        count = Axis("rows", whole=True)
        return panel(alt, axis_of(words, column), count, *_bars(column), size=size_for(len(columns)))

    return list(in_order(chart, columns))


def _bars(column: Values) -> list[Bars]:
    values = column.values
    if column.levels:
        counts = np.bincount(values[values >= 0], minlength=len(column.levels))
        edges = (np.arange(len(counts))[:, None] + [-0.35, 0.35]).ravel()
        return [Bars(edges, np.column_stack([counts, 0 * counts]).ravel()[:-1])]
    if not len(values := values[np.isfinite(values)]):
        return []
    low, high = values.min(), values.max()
    few_values = high - low < min(MOST_BINS, max(len(values) / 3, 10))
    whole = few_values and abs(high) < 1e12 and not np.any(values % 1)
    return [histogram(values, np.arange(low - 0.5, high + 1) if whole else bin_edges(low, high, len(values)))]


def relationships(task: Task, result: ExploreResult) -> list[Panel]:
    pairs = result.pairs[:MOST_PANELS]
    size = size_for(len(pairs))
    return list(in_order(lambda pair: _relationship(Words(task, pair[0]), *pair, size), pairs))


def _relationship(words: Words, model: Model, predictor: Values, size: Size) -> Panel:
    x, y, logistic = predictor.values, model.fit.y, model.spec.family == "logistic"
    layers: list[Layer]
    if predictor.levels and logistic:
        layers = [Points(np.arange(len(predictor.levels)), np.bincount(x, y) / np.bincount(x), tone="fit")]
    elif predictor.levels:
        layers = [boxes(y, x, len(predictor.levels))]
    elif model.fit.family.is_glm:
        curve = diagnostics.smooth(x, y)
        layers = [scatter(x, y), Line(curve.x, np.clip(curve.y, 0, 1 if logistic else None), tone="fit")]
    else:
        centred, ends = x - x.mean(), np.array([x.min(), x.max()])
        slope = centred @ y / (centred @ centred or 1.0)
        layers = [scatter(x, y), Line(ends, y.mean() + slope * (ends - x.mean()), tone="fit")]
    response = Axis(f"share where {words.event}", limits=(-0.05, 1.05)) if logistic else words.response_axis
    alt = f"{words.response} against {words.label(predictor.name)}"
    return panel(alt, axis_of(words, predictor), response, *layers, size=size)


def effects(words: Words, result: EffectsResult) -> list[Panel]:
    logistic = words.model.spec.family == "logistic"
    traces = [trace for effect in result.predictors.values() for trace in effect.traces]
    reach = np.concatenate([[np.nan], *(np.r_[trace.low, trace.estimate, trace.high] for trace in traces)])
    low, high = np.fmin.reduce(reach), np.fmax.reduce(reach)
    shared = (low - (high - low) / 20, high + (high - low) / 20) if 0 < high - low < np.inf else None
    name = f"chance that {words.event}" if logistic else words.response_axis
    fitted = Axis(name, limits=(0, 1) if logistic else shared)  # one scale, so that effects can be compared
    grouped = any(effect.by for effect in result.predictors.values())
    size = "half" if grouped else size_for(len(result.predictors))
    return [
        panel(
            f"Fitted {words.response} against {words.label(name)}",
            axis_of(words, effect.axis),
            fitted,
            *_traces(words, effect),
            size=size,
        )
        for name, effect in result.predictors.items()
    ]


def _traces(words: Words, effect: Effect) -> list[Layer]:
    layers: list[Layer] = []
    count = len(effect.traces)
    for index, trace in enumerate(effect.traces):
        tone: Tone = index if effect.by else "fit"
        label = words.amount(effect.by, trace.group) if effect.by and trace.group is not None else ""
        if effect.axis.levels:
            position = trace.x + DODGE * (index - (count - 1) / 2) / count
            layers.append(Ranges(position, trace.estimate, trace.low, trace.high, tone=tone, label=label))
        else:
            layers.append(Band(trace.x, trace.low, trace.high, tone=tone))
            layers.append(Line(trace.x, trace.estimate, tone=tone, label=label))
    return layers
