"""Each outcome's chance at a category's levels, averaged over emmeans' grid as its `mode = "prob"` does."""

import math
from itertools import product

import numpy as np

from statspec import limits
from statspec.arrays import Floats
from statspec.inference import Estimate, Pairwise
from statspec.problems import InputError
from statspec.spec import MeansSpec
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.interpretation.comparisons import At
from statspec.workflow.interpretation.grid import design_rows, offsets_at
from statspec.workflow.judging import judge_gradients
from statspec.workflow.kinds.outcomes.parts import Chance, as_chances, in_columns, outcome_fit
from statspec.workflow.steps import means
from statspec.workflow.steps.means import Means, MeansResult
from statspec.workflow.verdict import Verdict


@struct
class ChanceMeans:
    levels: dict[str, Chance]
    contrasts: dict[str, Verdict[Estimate]]  # differences in the chance


@struct
class OutcomeMeans(Means):
    """Only an ordinal model has `levels` and `contrasts` of its own, on the scale of its log odds."""

    outcomes: dict[str, ChanceMeans]


def run(task: Task, options: tuple[MeansSpec, ...]) -> dict[str, MeansResult] | None:
    return means.run(task, options, _means)


def _means(task: Task, levels: dict[str, At], fixed: list[At], pairwise: Pairwise) -> OutcomeMeans:
    model, fit = task.model, outcome_fit(task.model)
    pairs = means.pairs_of(levels)
    averages = {level: _averaged(task, [at, *fixed]) for level, at in levels.items()}
    outcomes = {}
    for place, outcome in enumerate(model.design.response.levels):
        own = np.array([each[place] for each in averages.values()])
        gaps = np.array(
            [averages[later][place] - averages[earlier][place] for later, earlier in pairs.values()]
        )
        chances = as_chances(own[:, 0], own[:, 1:], model.methods.bands, task.levels)
        outcomes[outcome] = ChanceMeans(
            dict(zip(levels, chances, strict=True)),
            dict(zip(pairs, judge_gradients(task, gaps[:, 0], gaps[:, 1:], pairwise), strict=True)),
        )
    # emmeans' latent scale has its zero at the mean threshold.
    thresholds = [index for index, each in enumerate(fit.parameters) if each.role == "threshold"]
    if not thresholds:
        return OutcomeMeans({}, {}, None, {}, pairs, outcomes)
    scale = np.ones(fit.p)
    scale[thresholds] = -1 / len(thresholds)
    return OutcomeMeans(**vars(means.level_means(task, levels, fixed, pairwise, scale)), outcomes=outcomes)


def _averaged(task: Task, places: list[At]) -> Floats:
    """Outcomes × (1 + p): the chance and its gradient, evenly over the other categories' combinations."""
    model, fit = task.model, outcome_fit(task.model)
    chosen = {name: value for each in places for name, value in each.chosen.items()}
    others = {
        name: each.groups for name, each in model.predictors.items() if each.groups and name not in chosen
    }
    if (count := math.prod(map(len, others.values()))) > limits.GRID_CELLS:
        raise InputError(
            f"these means would average over {count:,} combinations of the other categories, and the limit "
            f'is {limits.GRID_CELLS:,}. Hold some of them fixed with "at".'
        )
    cells = np.array(list(product(*(each.values() for each in others.values()))), float)
    grid = {**chosen, **dict(zip(others, cells.T, strict=True))}
    X, offset = in_columns(model, design_rows(model, grid, range(fit.p))), offsets_at(model, grid)
    shares = np.full(count, 1 / count)
    return fit.total_chances(X, shares, offset)
