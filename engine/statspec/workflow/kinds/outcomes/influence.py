"""The rows that move the fit. An outcome has no size, so a row has a chance in place of a residual."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec.arrays import Flags
from statspec.diagnostics.outcomes import OutcomeInfluence, outcome_influence
from statspec.problems import InputError
from statspec.spec import InfluenceOptions
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.outcomes.parts import outcome_fit
from statspec.workflow.steps.influence import FIRST_ROWS, HEAVY, MOST_FLAGGED
from statspec.workflow.storage import UNSTORED


@struct
class OutcomeRow:
    row: int
    id: str | None
    observed: str
    chance: float  # that the model gives to what was observed
    leverage: float
    cooks_distance: float
    flags: list[str]


@struct
class OutcomeInfluenceResult:
    thresholds: dict[str, float]
    max_cooks_distance: float
    influential_rows: list[int]
    high_leverage_rows: list[int]
    indispensable_rows: list[int]  # without which some coefficient has no estimate
    most_influential: OutcomeRow
    least_likely: OutcomeRow
    flagged_count: int
    flagged: list[OutcomeRow]  # the most influential first
    first_rows: list[OutcomeRow]
    measures: OutcomeInfluence = field(metadata=UNSTORED)
    flags: dict[str, Flags] = field(metadata=UNSTORED)


def run(task: Task, options: InfluenceOptions) -> OutcomeInfluenceResult:
    model, fit = task.model, outcome_fit(task.model)
    for name in (*options.extra_parts, "std_residual"):
        if name in options.model_fields_set or name in (options.show or ()):
            raise InputError(
                f'"{name}" needs a residual for each row, and {model.kind.name} models have none.'
            )
    measures, numbers = outcome_influence(fit), model.row_numbers
    thresholds = {"cooks_distance": options.cooks_distance, "leverage": options.leverage or 2 * fit.p / fit.n}
    flags = {name: getattr(measures, name) > just_above(limit) for name, limit in thresholds.items()}
    ranked = largest_first(np.nan_to_num(measures.cooks_distance), unit=1 / fit.n)
    flagged = ranked[(flags["cooks_distance"] | flags["leverage"])[ranked]]

    def row(at: int) -> OutcomeRow:
        ids = model.ids(np.array([at]))
        return OutcomeRow(
            row=int(numbers[at]),
            id=ids[0] if ids else None,
            observed=model.design.response.levels[fit.y[at]],
            chance=measures.chance[at],
            leverage=measures.leverage[at],
            cooks_distance=measures.cooks_distance[at],
            flags=[name for name, beyond in flags.items() if beyond[at]],
        )

    return OutcomeInfluenceResult(
        thresholds=thresholds,
        max_cooks_distance=measures.cooks_distance[ranked[0]],
        influential_rows=numbers[flags["cooks_distance"]].tolist(),
        high_leverage_rows=numbers[flags["leverage"]].tolist(),
        indispensable_rows=numbers[np.isnan(measures.cooks_distance)].tolist(),
        most_influential=row(ranked[0]),
        least_likely=row(largest_first(-measures.chance, unit=0.0)[0]),
        flagged_count=len(flagged),
        flagged=[row(at) for at in flagged[:MOST_FLAGGED]],
        first_rows=[row(at) for at in range(min(len(numbers), FIRST_ROWS))],
        measures=measures,
        flags=flags,
    )


def doubts(task: Task, result: OutcomeInfluenceResult) -> Iterator[Doubt]:
    if result.indispensable_rows:
        yield Doubt("indispensable_rows", {"rows": result.indispensable_rows})
    if rows := result.influential_rows:
        heavy = result.max_cooks_distance > HEAVY
        yield Doubt("influential_rows", {"heavy": heavy, "row": result.most_influential, "rows": rows})
