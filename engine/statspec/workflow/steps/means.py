"""Adjusted means of a category's levels, and their differences, as R's emmeans gives them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field, replace
from itertools import combinations
from string import ascii_letters

import numpy as np

from statspec import limits
from statspec.arrays import Floats
from statspec.data.new_rows import typed_like
from statspec.inference import Estimate, Intervals, Pairwise
from statspec.problems import InputError, Key, Problems, at, quoted, suggestion
from statspec.spec import MeansSpec
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.effect_scale import Transform, mapped
from statspec.workflow.interpretation.comparisons import At
from statspec.workflow.interpretation.grid import design_rows, offsets_at
from statspec.workflow.interpretation.in_context import Rescaled
from statspec.workflow.interpretation.predictors import Predictor, partners_of
from statspec.workflow.judging import judge_contrasts
from statspec.workflow.labels import level_key
from statspec.workflow.named import predictors_named
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.values import Values
from statspec.workflow.verdict import Verdict, unsettled


@struct
class Converted:
    """A mean on the response's scale, or a difference as a ratio. Its error is by the delta method."""

    estimate: float
    std_error: float
    p_value: float
    ci: Intervals
    stated: Rescaled


@struct
class OnResponseScale:
    levels: dict[str, Converted]
    contrasts: dict[str, Converted]


@struct
class Means:
    levels: dict[str, Verdict[Estimate]]
    contrasts: dict[str, Verdict[Estimate]]
    response: OnResponseScale | None
    letters: dict[str, str]  # levels that share one do not clearly differ
    pairs: dict[str, tuple[str, str]] = field(metadata=UNSTORED)  # each contrast's later and earlier level

    def shown_level(self, level: str) -> Estimate | Rescaled:
        return self.response.levels[level].stated if self.response else self.levels[level].stated

    def shown_contrast(self, pair: str) -> Estimate | Rescaled:
        return self.response.contrasts[pair].stated if self.response else self.contrasts[pair].stated


@struct
class Asked:
    """One entry of the step. Without `by`, its only group is named None."""

    of: Predictor
    by: Predictor | None
    pairwise: Pairwise
    fixed: list[At]
    averaged: list[Predictor]  # evenly over their levels
    at_means: list[Predictor]
    hidden: list[Predictor]  # partners that are averaged over, though the differences vary with them
    groups: dict[str | None, Means]


@struct
class MeansResult:
    whole: Means | None = field(default=None, metadata=INLINE)
    by: dict[str, Means] | None = None
    asked: tuple[Asked, ...] = field(default=(), metadata=UNSTORED)


MeansOf = Callable[[Task, dict[str, At], list[At], Pairwise], Means]


def run(
    task: Task, options: tuple[MeansSpec, ...], means_of: MeansOf | None = None
) -> dict[str, MeansResult] | None:
    problems, results = Problems(), dict[str, MeansResult]()
    categories = [
        each for each in task.model.predictors.values() if each.values.levels and not each.is_control
    ]
    if not (options or categories):
        raise InputError('"means" compares the levels of a category, and the model has none.')
    for index, entry in enumerate(options or [MeansSpec(of=each.name) for each in categories]):
        with problems.at(*task.key, "means", index):
            if asked := _asked(task, entry, (*task.key, "means", index), means_of or level_means):
                results[asked.of.name] = _added(results.get(asked.of.name, MeansResult()), asked)
    problems.raise_any()
    return results or None


def doubts(task: Task, result: dict[str, MeansResult]) -> Iterator[Doubt]:
    every = [asked for each in result.values() for asked in each.asked]
    yield from unsettled(
        pair for asked in every for means in asked.groups.values() for pair in means.contrasts.items()
    )
    for fixed in (each for asked in every for each in asked.fixed):
        low, high = fixed.predictor.range
        if isinstance(fixed.value, float) and not low <= fixed.value <= high:
            yield Doubt(
                "extrapolation",
                {"given": {fixed.predictor.name: f"{fixed.value:g}"}},
                (fixed.predictor.name,),
            )


def _added(result: MeansResult, asked: Asked) -> MeansResult:
    if result.by if asked.by else result.whole:
        raise InputError(
            f"the means of {asked.of.name} are asked for twice. Put one of them in a question of its own."
        )
    result = replace(result, asked=(*result.asked, asked))
    by = {name: means for name, means in asked.groups.items() if name is not None}
    return replace(result, by=by) if asked.by else replace(result, whole=asked.groups[None])


def _asked(task: Task, entry: MeansSpec, key: Key, means_of: MeansOf) -> Asked | None:
    """None, if it is for other models."""
    names = {("of",): entry.of, ("by",): entry.by} | {("at", name): name for name in entry.at}
    found: dict[Key, Predictor] = {}
    for place, name in names.items():
        with at(*key, *place):
            if name and len(own := predictors_named(task, name)) > 1:
                raise InputError(f"{quoted(name)} is made from several variables. Name one of them.")
            if name and not own:
                return None
            found |= {place: own[0]} if name else {}
    given = {}
    for name, texts in entry.at.items():
        with at(*key, "at", name):
            given[found["at", name]] = [
                At(found["at", name], _value(found["at", name], text)) for text in texts
            ]
    of, by = found["of",], found.get(("by",))
    if of is by:
        raise InputError('"of" and "by" name the same variable.')
    levels, places = (
        _levels(of, given.pop(of, None), 2),
        _levels(by, given.pop(by, None), 1) if by else {None: None},
    )
    if several := [each.name for each, values in given.items() if len(values) != 1]:
        raise InputError(f'"at" gives {several[0]} several values. Give it one, or name it under "by".')
    fixed, pairwise = [value for (value,) in given.values()], Pairwise(entry.adjust, len(levels))
    others = [each for each in task.model.predictors.values() if each not in (of, by, *given)]
    return Asked(
        of=of,
        by=by,
        pairwise=pairwise,
        fixed=fixed,
        averaged=[each for each in others if each.groups],
        at_means=[each for each in others if not each.groups],
        hidden=[each for each in partners_of(of) if each in others],
        groups={
            name: means_of(task, levels, [*fixed, *filter(None, [place])], pairwise)
            for name, place in places.items()
        },
    )


def _value(predictor: Predictor, text: str) -> str | float:
    if predictor.values.levels:
        if level := next((each for each in predictor.groups if level_key(each) == level_key(text)), None):
            return level
        raise InputError(f"{predictor.name} has no level {quoted(text)}.{suggestion(text, predictor.groups)}")
    column = predictor.model.data.column(
        predictor.variables[0].columns[0] if predictor.is_expression else predictor.name
    )
    return float(Values.of_column(predictor.name, typed_like(column, predictor.name, text)).values[0])


def _levels(predictor: Predictor, given: list[At] | None, fewest: int) -> dict[str, At]:
    values = given or [At(predictor, level) for level in predictor.groups]
    levels = {each.value if isinstance(each.value, str) else f"{each.value:.15g}": each for each in values}
    if len(levels) < fewest:
        raise InputError(
            f"{predictor.name} has no levels to compare. List values, as in "
            f'"at: {{{predictor.name}: [1, 2]}}", '
            'or give it "type: category" under "variables".'
        )
    if len(levels) > limits.MEANS:
        raise InputError(
            f"{predictor.name} has {len(levels):,} levels, and the limit for means is {limits.MEANS}."
        )
    return levels


def pairs_of(levels: Iterable[str]) -> dict[str, tuple[str, str]]:
    """By the name of their difference."""
    return {f"{later} - {earlier}": (later, earlier) for earlier, later in combinations(levels, 2)}


def level_means(
    task: Task, levels: dict[str, At], fixed: list[At], pairwise: Pairwise, scale: Floats | float = 1.0
) -> Means:
    """`scale` multiplies the columns of the design."""
    model, name = task.model, next(iter(levels.values())).predictor.name
    chosen = {key: [value] for each in fixed for key, value in each.chosen.items()}
    chosen[name] = [each.chosen[name] for each in levels.values()]
    X, offsets = scale * design_rows(model, chosen, range(model.fit.p)), offsets_at(model, chosen)
    rows, shifts = dict(zip(levels, X, strict=True)), dict(zip(levels, offsets.tolist(), strict=True))
    pairs = pairs_of(levels)
    differences = np.array([rows[later] - rows[earlier] for later, earlier in pairs.values()])
    contrasts = dict(
        zip(pairs, judge_contrasts(task, differences, featured=False, pairwise=pairwise), strict=True)
    )
    means = {
        level: judge_contrasts(task, row[None], -shifts[level], pairwise=Pairwise("none", 2))[0].shifted(
            shifts[level]
        )
        for level, row in rows.items()
    }
    response = None
    if model.scale.base:
        response = OnResponseScale(
            {level: _converted(verdict, model.scale.to_response) for level, verdict in means.items()},
            {pair: _converted(verdict, model.scale.ratio) for pair, verdict in contrasts.items()},
        )
    differing = [pairs[pair] for pair, verdict in contrasts.items() if verdict.conclusion == "reject"]
    ranked = sorted(levels, key=lambda level: float(f"{means[level].test.estimate:.10g}"))
    return Means(means, contrasts, response, _letters(ranked, differing), pairs)


def _converted(verdict: Verdict[Estimate], transform: Transform) -> Converted:
    found, step = verdict.test, 1e-5
    slope = abs(transform(found.estimate + step) - transform(found.estimate - step)) / (2 * step)
    stated = Rescaled(transform(verdict.stated.estimate), mapped(verdict.stated.ci, transform))
    return Converted(
        transform(found.estimate), slope * found.std_error, found.p_value, mapped(found.ci, transform), stated
    )


def _letters(levels: list[str], differing: list[tuple[str, str]]) -> dict[str, str]:
    """Piepho's insert and absorb: split each set with a differing pair, and drop those within others."""
    sets = {frozenset(levels)}
    for pair in differing:
        whole = {each for each in sets if each.issuperset(pair)}
        sets -= whole
        parts = {each - {level} for each in whole for level in pair}
        sets |= {part for part in parts if not any(part <= old for old in sets)}
        if len(sets) > 10 * len(ascii_letters):
            return {}
    ordered = sorted(sets, key=lambda each: sorted(map(levels.index, each)))
    lettered = list(zip(ascii_letters, ordered, strict=False)) if len(ordered) <= len(ascii_letters) else []
    return {
        level: "".join(letter for letter, each in lettered if level in each) for level in levels if lettered
    }
