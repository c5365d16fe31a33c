"""The fitted response along each predictor, with the others at typical values."""

from contextlib import suppress
from dataclasses import field, replace

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.inference import Estimate
from statspec.problems import InputError, Problems
from statspec.spec import EffectOptions
from statspec.structs import struct
from statspec.workflow.context import MOST_PANELS, Task, term_of
from statspec.workflow.followers import sources
from statspec.workflow.interpretation.averages import average_effect
from statspec.workflow.interpretation.comparisons import form_of
from statspec.workflow.interpretation.grid import design_rows
from statspec.workflow.interpretation.in_context import InContext, in_context
from statspec.workflow.interpretation.meaning import columns_in
from statspec.workflow.judging import judge_contrast
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED
from statspec.workflow.typical import Column, column_of, new_rows
from statspec.workflow.values import Values
from statspec.workflow.verdict import Verdict


@struct
class Trace:
    group: str | float | None
    quartile_change: InContext | None  # for a curve, from the lower quartile to the upper
    x: Floats
    estimate: Floats
    low: Floats
    high: Floats
    outcome: str = ""  # whose chance it is, if there are several


@struct
class Effect:
    by: str | None
    quartiles: tuple[float, float] | None
    traces: list[Trace]
    average: Verdict[Estimate] | dict[str, Verdict[Estimate]] | None  # for a category, against its baseline
    axis: Values = field(metadata=UNSTORED)
    is_cut_short: bool = field(metadata=UNSTORED)


@struct
class EffectsResult:
    typical: dict[str, str | float]
    predictors: dict[str, Effect]
    left_out: list[str]

    @property
    def averages(self) -> list[tuple[str, str | None, Verdict[Estimate]]]:
        """Each with its predictor, and its level if it has one."""
        return [
            (name, level, verdict)
            for name, effect in self.predictors.items()
            for level, verdict in (
                effect.average.items() if isinstance(effect.average, dict) else [(None, effect.average)]
            )
            if verdict
        ]

    def only(self, name: str) -> "EffectsResult":
        return replace(self, predictors={name: self.predictors[name]}, left_out=[])


def run(task: Task, options: EffectOptions) -> EffectsResult | None:
    model = task.model
    predictors = columns_in(model.design.variables)
    chosen = (
        _chosen(task, options)
        if options.terms
        else [name for name in predictors if name not in model.followers and not _is_hidden(model, name)]
    )
    if not chosen or model.fit.perfect:
        return None
    columns = {name: column_of(model, name, task.has_labels(name)) for name in model.design.columns}
    effects = {}
    for name in chosen[:MOST_PANELS]:
        try:
            effects[name] = _effect(task, name, columns)
        except InputError:  # such as log(a - b), where b's typical value is above some of a's
            continue
    typical = {
        name: column.shown(column.typical)
        for name, column in columns.items()
        if name not in model.followers
        and any(
            name not in (plotted, effect.by, *_followers(model, plotted))
            for plotted, effect in effects.items()
        )
    }
    return EffectsResult(typical, effects, [name for name in chosen if name not in effects])


def _is_hidden(model: Model, name: str) -> bool:
    return bool(model.controls) and name in model.predictors and model.predictors[name].is_control


def _followers(model: Model, name: str) -> list[str]:
    return [other for other in model.followers if name in sources(model.followers, [other])]


def _average(task: Task, name: str) -> Verdict[Estimate] | dict[str, Verdict[Estimate]] | None:
    predictor = task.model.predictors.get(name)
    with suppress(InputError):  # as for the square root of a column that holds 0, or a model with no `qr`
        return average_effect(task, predictor) if predictor and not predictor.is_control else None
    return None


def _chosen(task: Task, options: EffectOptions) -> list[str]:
    problems, chosen = Problems(), []
    for index, name in enumerate(options.terms):
        with problems.at(*task.key, "effects", "terms", index):
            if name in columns_in(task.model.design.variables):
                chosen += sources(task.model.followers, [name])
            elif not any(name in model.design.columns for model in task.models):
                term = term_of(task.find_one(name))
                chosen += columns_in(term.variables if term else ())
    problems.raise_any()
    return list(dict.fromkeys(chosen))


def _effect(task: Task, name: str, columns: dict[str, Column]) -> Effect:
    model, own = task.model, columns[name]
    moving = [name, *_followers(model, name)]
    variables = [each for each in model.design.variables if set(each.columns) & set(moving)]
    joined = (
        v for term in model.design.terms if set(term.variables) & set(variables) for v in term.variables
    )
    by = next((other for other in sources(model.followers, columns_in(joined)) if other != name), None)
    predictor = model.predictors.get(name)
    season = sorted(set(predictor.indices) - set(predictor.moving)) if predictor else []
    curved = (
        not own.axis.levels
        and len(own.groups) > 1
        and (len(variables) > 1 or variables[0].form in ("poly", "spline", "other"))
        and not (predictor and form_of(predictor, labelled=False) != "curve" and (season or model.followers))
    )
    traces = []
    for group in columns[by].groups if by else [own.typical]:
        grid = _within_group(own, columns[by], group) if by else own.grid
        rows = np.r_[grid, own.groups[[0, -1]]]
        picks = {
            other: np.full(len(rows), group if other == by else each.typical)
            for other, each in columns.items()
        }
        X, offset = model.design.encode(new_rows(model, picks | dict.fromkeys(moving, np.asarray(rows))))
        X[:, season] = design_rows(model, {name: own.axis.values[own.typical]}, season)[:, season]
        moves = curved and np.any(X[-1] != X[-2]) and (offset is None or offset[-1] == offset[-2])
        has_one_slope = not any(each.is_by_outcome for each in model.design.coefficients)
        change = in_context(task, judge_contrast(task, X[-1] - X[-2])) if moves and has_one_slope else None
        shown, x = columns[by].shown(group) if by else None, own.axis.values[grid].astype(float)
        for outcome, (estimate, below, above) in model.kind.fitted_along(task, X, offset).items():
            traces.append(Trace(shown, change, x, estimate[:-2], below[:-2], above[:-2], outcome or ""))
            change = None  # which is said once
    low, high = own.axis.values[own.groups[[0, -1]]].tolist()
    is_cut_short = by is not None and len(columns[by].axis.levels) > len(columns[by].groups)
    return Effect(by, (low, high) if curved else None, traces, _average(task, name), own.axis, is_cut_short)


def _within_group(own: Column, by: Column, group: int) -> Integers:
    """A category's line runs only as far as its own rows do."""
    if own.axis.levels or not by.axis.levels:
        return own.grid
    members = np.flatnonzero(by.axis.values == by.axis.values[group])
    low, high = (members[end(own.axis.values[members])] for end in (np.nanargmin, np.nanargmax))
    values = own.axis.values
    return np.concatenate(
        [[low], own.grid[(values[own.grid] > values[low]) & (values[own.grid] < values[high])], [high]]
    )
