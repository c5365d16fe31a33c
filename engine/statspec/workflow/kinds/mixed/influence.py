"""The groups that move the fixed coefficients, and the rows that stand out within their groups."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec.arrays import Floats
from statspec.models import mixed
from statspec.problems import InputError
from statspec.resampling.acceleration import cluster_moves
from statspec.resampling.units import Clusters
from statspec.spec import InfluenceOptions
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.mixed.groups import fit_of, groupings
from statspec.workflow.model import Model
from statspec.workflow.steps.influence import RARE, TOO_MANY, expected_beyond
from statspec.workflow.storage import UNSTORED

MOST_LISTED = 5
QUICK_WORK = 20_000_000  # groups × (rows + entries of a factor), where each group needs a factorization


@struct
class Group:
    level: str
    rows: int
    cooks_distance: float
    coefficient: str  # the one that it moves by the most standard errors
    estimate: float
    without: float


@struct
class GroupingInfluence:
    influential: list[str]  # above the threshold, from the largest
    indispensable: list[str]  # without which some coefficient has no estimate
    largest: list[Group]
    distances: Floats
    levels: tuple[str, ...] = field(metadata=UNSTORED)


@struct
class MixedInfluence:
    thresholds: dict[str, float]
    groups: dict[str, GroupingInfluence | None]  # None where that is too slow
    max_abs_std_residual: float
    outlier_rows: list[int]
    expected_outliers: float
    far_outlier: bool
    std_residuals: Floats


def run(task: Task, options: InfluenceOptions) -> MixedInfluence:
    for name in (*options.extra_parts, "leverage"):
        if getattr(options, name, None) or name in (options.show or ()):
            raise InputError(
                f'"{name}" is a measure of single rows, and a mixed model judges whole groups. Remove it.'
            )
    model, fit = task.model, fit_of(task.model)
    judged = groupings(model) if fit.outermost is None else [fit.outermost]
    scaled = fit.deviance_residuals / fit.sigma
    furthest = float(np.abs(scaled).max())
    return MixedInfluence(
        thresholds={"cooks_distance": options.cooks_distance, "std_residual": options.std_residual},
        groups={model.design.random[i].label: _of_grouping(model, i, options.cooks_distance) for i in judged},
        max_abs_std_residual=furthest,
        outlier_rows=model.row_numbers[np.abs(scaled) > just_above(options.std_residual)].tolist(),
        expected_outliers=expected_beyond(options.std_residual, fit.n),
        far_outlier=expected_beyond(furthest, fit.n) < RARE,
        std_residuals=scaled,
    )


def doubts(task: Task, result: MixedInfluence) -> Iterator[Doubt]:
    for label, found in result.groups.items():
        if found and found.influential:
            yield Doubt(
                "influential_groups", {"grouping": label, "group": found.largest[0]}, (*found.influential,)
            )
    rows = result.outlier_rows
    if rows and (result.far_outlier or len(rows) > TOO_MANY * result.expected_outliers):
        yield Doubt("outliers", {"rows": rows, "furthest": result.max_abs_std_residual})


def _of_grouping(model: Model, index: int, threshold: float) -> GroupingInfluence | None:
    fit, term = fit_of(model), model.design.random[index]
    if fit.outermost is not None:
        shifts = cluster_moves(fit, Clusters(term.groups)) @ fit.r_inverse.T
    elif len(term.levels) * (fit.n + fit.solution.system.nnz) <= QUICK_WORK:
        shifts = mixed.shifts_without_groups(fit, index)
    else:
        return None
    distances, sizes = mixed.cooks_distances(fit, shifts), np.bincount(term.groups)
    errors = model.methods.covariance.std_errors(np.eye(fit.p))
    known = np.flatnonzero(~np.isnan(distances))
    ordered = known[largest_first(distances[known], unit=1 / len(distances))]

    def group(code: int) -> Group:
        most = largest_first(np.abs(shifts[code]) / errors, unit=1.0)[0]
        name, estimate = model.design.names[most], fit.coef[most]
        return Group(
            term.levels[code], sizes[code], distances[code], name, estimate, estimate - shifts[code, most]
        )

    return GroupingInfluence(
        influential=[term.levels[code] for code in ordered[distances[ordered] > just_above(threshold)]],
        indispensable=[term.levels[code] for code in np.flatnonzero(np.isnan(distances))],
        largest=[group(code) for code in ordered[:MOST_LISTED]],
        distances=distances,
        levels=term.levels,
    )
