"""Charts of the variables, and of the model's fitted effects."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.parallel import in_order
from statspec.report.charts.outcomes import share_panels
from statspec.report.charts.panel import (
    Panel,
    axis_of,
    dodge,
    edges_for,
    histogram,
    labelled,
    panel,
    size_for,
    spaced_bars,
)
from statspec.report.figures.plot import (
    FULL_DETAIL,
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
from statspec.workflow.context import MOST_PANELS
from statspec.workflow.model import Model
from statspec.workflow.plots.view import JITTER, noise
from statspec.workflow.steps.effects import Effect, EffectsResult
from statspec.workflow.steps.explore import ExploreResult, Relationship
from statspec.workflow.values import Values, modelled_values

if TYPE_CHECKING:
    from statspec.workflow.steps.means import Asked


def distributions(words: Words, result: ExploreResult) -> list[Panel]:
    columns = result.columns[:MOST_PANELS]

    def chart(column: Values) -> Panel:
        alt = f"Distribution of {words.label(column.name)}"
        count = Axis("count", whole=True)
        return panel(
            alt, axis_of(words, column), count, *_bars(column, result.frequency), size=size_for(len(columns))
        )

    return list(in_order(chart, columns))


def _bars(column: Values, frequency: Floats | None) -> list[Bars]:
    known = column.known
    values, frequency = column.values[known], frequencies.among(frequency, known)
    if column.levels:
        counts = np.bincount(values, frequency, minlength=len(column.levels))
        return [spaced_bars(np.arange(float(len(counts))), counts.astype(float))]
    return [histogram(values, edges_for(values, frequency), frequency=frequency)] if len(values) else []


def relationships(words: Words, result: ExploreResult, labels: dict[str, str]) -> list[Panel]:
    """`labels` has that of each model's response."""
    pairs = result.pairs[:MOST_PANELS]

    def chart(pair: Relationship) -> list[Panel]:
        if pair.model.kind.trend == "shares":
            return share_panels(words, pair.model, pair.predictor, pair.shares(), fitted=False)
        return [_relationship(words, pair, labels[pair.model.name], size_for(len(pairs)))]

    return [each for panels in in_order(chart, pairs) for each in panels]


def _relationship(words: Words, pair: Relationship, label: str, size: Size) -> Panel:
    predictor, points, bounds = pair.predictor, pair.points, pair.model.scale.bounds
    layers: list[Layer]
    if predictor.levels and bounds:
        layers = [Points(np.arange(len(predictor.levels)), points.means(), tone="fit")]
    elif predictor.levels:
        layers = [boxes(points.y, points.x, len(predictor.levels), points.frequency)]
    else:
        trend = pair.trend()
        layers = [scatter(points.x, points.y), Line(trend.x, trend.y, tone="fit")]
    response = labelled(label, limits=(bounds[0] - 0.05, bounds[1] + 0.05) if bounds else None)
    alt = f"{words.variable(pair.model.design.response)} against {words.label(predictor.name)}"
    return panel(alt, axis_of(words, predictor), response, *layers, size=size)


def effects(words: Words, result: EffectsResult, label: str) -> list[Panel]:
    traces = [trace for effect in result.predictors.values() for trace in effect.traces]
    reach = np.concatenate([[np.nan], *(np.r_[trace.low, trace.estimate, trace.high] for trace in traces)])
    observed = words.model.design.y
    low, high = words.model.scale.bounds or (
        np.fmin.reduce(reach, initial=observed.min()),
        np.fmax.reduce(reach, initial=observed.max()),
    )
    shared = (low - (high - low) / 20, high + (high - low) / 20) if 0 < high - low < np.inf else None
    fitted = labelled(label, limits=shared)  # one scale, to compare effects by
    grouped = any(effect.by for effect in result.predictors.values())
    size = "half" if grouped else size_for(len(result.predictors))
    return [
        panel(
            f"Fitted {words.response} against {words.label(name)}",
            axis_of(words, effect.axis),
            fitted,
            *_behind(words.model, effect, min(1, FULL_DETAIL / len(result.predictors))),
            *_traces(words, effect),
            size=size,
        )
        for name, effect in result.predictors.items()
    ]


def _behind(model: Model, effect: Effect, detail: float) -> list[Layer]:
    """The rows, each in the look of its own line if it has one."""
    drawn = model.points.rows
    x, y, count = effect.axis.values[drawn].astype(float), model.design.y[drawn], len(effect.traces)
    by = modelled_values(model, effect.by) if effect.by else None
    if by and isinstance(effect.traces[0].group, str):  # a number with labels has a line for each value
        by = by.as_levels()
    groups = np.minimum(by.values[drawn], count) if by and by.levels else np.full(len(x), count)
    if effect.axis.levels:
        x += np.where(groups < count, dodge(groups, count), 0)
        x += noise(len(x)) * JITTER / (count if by and by.levels else 1)
    layers: list[Layer] = []
    for group in range(count + 1):
        if share := np.count_nonzero(rows := groups == group) / len(rows):
            points = scatter(x, y, detail) if share == 1 else scatter(x[rows], y[rows], detail * share)
            layers.append(replace(points, tone=group if group < count else "muted", faint=True))
    return layers


def means(words: Words, asked: "Asked", level: str, label: str) -> list[Panel]:
    layers, count, name = [], len(asked.groups), asked.of.name
    for index, (group, found) in enumerate(asked.groups.items()):
        shown = [found.shown_level(each) for each in found.levels]
        position = np.arange(len(shown)) + dodge(index, count)
        tone: Tone = index if asked.by else "fit"
        ends = [each.ci[level].low for each in shown], [each.ci[level].high for each in shown]
        legend = words.level(asked.by.name, group) if asked.by and group else ""
        layers.append(Ranges(position, [each.estimate for each in shown], *ends, tone=tone, label=legend))
    across = Axis(words.axis(name), tuple(words.level(name, each) for each in found.levels))
    return [panel(f"Adjusted means by {words.label(name)}", across, label, *layers)]


def _traces(words: Words, effect: Effect) -> list[Layer]:
    layers: list[Layer] = []
    count = len(effect.traces)
    for index, trace in enumerate(effect.traces):
        tone: Tone = index if effect.by else "fit"
        label = words.amount(effect.by, trace.group) if effect.by and trace.group is not None else ""
        if effect.axis.levels:
            position = trace.x + dodge(index, count)
            layers.append(Ranges(position, trace.estimate, trace.low, trace.high, tone=tone, label=label))
        else:
            layers.append(Band(trace.x, trace.low, trace.high, tone=tone))
            layers.append(Line(trace.x, trace.estimate, tone=tone, label=label))
    return layers
