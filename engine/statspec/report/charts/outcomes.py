"""Charts of a response with several outcomes, each of which keeps one colour throughout."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from statspec.diagnostics.shares import Shares
from statspec.parallel import spans
from statspec.report.charts.panel import Panel, axis_of, dodge, labelled, panel
from statspec.report.figures.plot import Band, Layer, Line, Points, Ranges
from statspec.report.wording import Words
from statspec.workflow.context import MOST_PANELS
from statspec.workflow.model import Model
from statspec.workflow.steps.effects import EffectsResult, Trace
from statspec.workflow.values import Values

if TYPE_CHECKING:
    from statspec.workflow.steps.means import Asked

MOST_TOGETHER = 6  # outcomes in one panel


def share_panels(words: Words, model: Model, predictor: Values, found: Shares, fitted: bool) -> list[Panel]:
    """Observed shares as points. Lines join the `fitted` shares, or else the observed ones."""

    def marks(outcome: int, shift: float, label: str) -> list[Layer]:
        x = found.x + shift * bool(predictor.levels)
        points = Points(x, found.observed[:, outcome], tone=outcome, label=label)
        joined = (found.expected if fitted else found.observed)[:, outcome]
        return [points] if predictor.levels and not fitted else [Line(x, joined, tone=outcome), points]

    alt = f"The share of each outcome by {words.label(predictor.name)}"
    return list(_panels(words, model, alt, predictor, "share", marks))


def fitted_shares(words: Words, shares: list[tuple[Values, Shares]]) -> list[Panel]:
    return [each for pair in shares for each in share_panels(words, words.model, *pair, True)][:MOST_PANELS]


def chance_curves(words: Words, result: EffectsResult) -> list[Panel]:
    """A panel for each predictor, and for each value of any that it interacts with."""
    panels: list[Panel] = []
    for name, effect in result.predictors.items():
        by_group: dict[str | float | None, list[Trace]] = {}
        for trace in effect.traces:
            by_group.setdefault(trace.group, []).append(trace)
        for group, traces in by_group.items():
            up = _chance_where(words, effect.by, group)
            alt = f"The fitted chance of each outcome against {words.label(name)}"
            panels += _panels(words, words.model, alt, effect.axis, up, _curves(effect.axis, traces))
    return panels[:MOST_PANELS]


def chance_means(words: Words, asked: "Asked", level: str) -> list[Panel]:
    panels: list[Panel] = []
    for group, found in asked.groups.items():
        traces = []
        for own in found.outcomes.values():  # type: ignore[attr-defined]
            rows = np.array([[c.estimate, c.ci[level].low, c.ci[level].high] for c in own.levels.values()])
            traces.append(Trace(None, None, np.arange(float(len(rows))), *rows.T))
        across = Values(asked.of.name, np.arange(len(own.levels)), tuple(own.levels))
        up = _chance_where(words, asked.by.name if asked.by else None, group)
        alt = f"The adjusted chance of each outcome by {words.label(asked.of.name)}"
        panels += _panels(words, words.model, alt, across, up, _curves(across, traces))
    return panels[:MOST_PANELS]


def _chance_where(words: Words, name: str | None, value: str | float | None) -> str:
    return (
        f"chance ({words.label(name)}: {words.amount(name, value)})"
        if name and value is not None
        else "chance"
    )


def _curves(axis: Values, traces: list[Trace]) -> Callable[[int, float, str], list[Layer]]:
    def marks(outcome: int, shift: float, label: str) -> list[Layer]:
        own = traces[outcome]
        if axis.levels:
            return [Ranges(own.x + shift, own.estimate, own.low, own.high, tone=outcome, label=label)]
        return [
            Band(own.x, own.low, own.high, tone=outcome),
            Line(own.x, own.estimate, tone=outcome, label=label),
        ]

    return marks


def _panels(
    words: Words, model: Model, alt: str, x: Values, up: str, marks: Callable[[int, float, str], list[Layer]]
) -> Iterator[Panel]:
    response = model.design.response
    for part in spans(len(response.levels), MOST_TOGETHER):
        outcomes = range(len(response.levels))[part]
        layers = [
            layer
            for outcome, shift in zip(outcomes, dodge(np.arange(len(outcomes)), len(outcomes)), strict=True)
            for layer in marks(outcome, shift, words.level(words.name(response), response.levels[outcome]))
        ]
        yield panel(alt, axis_of(words, x), labelled(up, limits=(0, None)), *layers)
