"""A prediction for every row of a file, as `predict: {path: ...}` asks, or of a data frame."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field
from typing import ClassVar

import numpy as np
import pandas as pd

from statspec.arrays import Floats, Integers
from statspec.data import Dataset, read_new_rows
from statspec.data.cells import as_text
from statspec.formula import Encoded, Obstacle, Scope, encode_rows, parse_expression
from statspec.parallel import in_order
from statspec.problems import InputError, listing
from statspec.spec import datasets
from statspec.structs import struct
from statspec.workflow.context import Task, ToPredict
from statspec.workflow.doubts import Doubt
from statspec.workflow.interpretation.meaning import roots_of
from statspec.workflow.model import Model
from statspec.workflow.predicting import by_cause
from statspec.workflow.storage import UNSTORED
from statspec.workflow.values import Values, used_values
from statspec.workflow.weighting import row_weights

FIRST_ROWS = 6
_NOTES = {"missing": "{} is missing", "new_level": "{} has a new level", "out_of_range": "{} is out of range"}


@struct
class PredictionsResult:
    template: ClassVar[str] = "predictions"

    file: str
    rows: int
    predicted: int
    extrapolated: int
    first_rows: list[dict[str, object]]  # of those predicted
    table: pd.DataFrame = field(metadata=UNSTORED)
    obstacles: dict[Obstacle, Integers] = field(metadata=UNSTORED)


def run(task: Task, options: object) -> PredictionsResult:
    assert task.to_predict
    return predict_table(task, task.to_predict)


def doubts(task: Task, result: PredictionsResult) -> Iterator[Doubt]:
    for facts in by_cause(result.obstacles):
        yield Doubt("unpredicted_rows", {"file": result.file, **facts})
    if result.extrapolated:
        rows = result.table["row"][result.table["extrapolation"].fillna(False)].tolist()
        yield Doubt("extrapolation", {"file": result.file, "rows": rows})


def predict_table(task: Task, rows: ToPredict) -> PredictionsResult:
    model, source, options, group = task.model, rows.source, rows.options, rows.group
    optional = [*_weight_columns(model), *model.design.grouping_columns]
    optional += [model.data.resolve(group[0])] if group else []
    new = read_new_rows(
        source, options, model.data, datasets.variables_of(task.spec), model.design.effect_columns, optional
    )
    data, is_new = new.dataset, new.new_levels
    if group and optional[-1] in data.columns:
        own = np.flatnonzero(as_text(data.columns[optional[-1]]) == group[1])
        data, is_new = data.take(own), {name: flags[own] for name, flags in is_new.items()}

    encoded = encode_rows(model.design, data, new_levels=is_new)
    table = pd.DataFrame(_columns(task, data, encoded), encoded.rows).reindex(range(len(data)))
    table["extrapolation"] = table["extrapolation"].astype("boolean")
    notes = np.full(len(data), None, object)
    obstacles = {_with_sources(model, why): lost for why, lost in encoded.obstacles.items()}
    for (cause, name), positions in obstacles.items():
        notes[positions] = _NOTES[cause].format(name)
    table["note"] = notes
    if data.labels is not None:
        table.insert(0, "id", data.labels.astype(object))
    table.insert(0, "row", data.row_numbers)
    first = table.iloc[encoded.rows[:FIRST_ROWS]].drop(columns="note").astype(object)
    return PredictionsResult(
        file=data.name,
        rows=len(data),
        predicted=len(encoded.rows),
        extrapolated=int(table["extrapolation"].sum()),
        first_rows=[{str(name): cell for name, cell in row.items()} for row in first.to_dict("records")],
        table=table,
        obstacles={why: data.row_numbers[lost] for why, lost in obstacles.items()},
    )


def _with_sources(model: Model, obstacle: Obstacle) -> Obstacle:
    """The file may have no column of a derived one's name."""
    sources = sorted(roots_of(model, [obstacle.name]) - {obstacle.name})
    return obstacle._replace(name=f"{obstacle.name} (from {listing(sources)})") if sources else obstacle


def _columns(task: Task, data: Dataset, encoded: Encoded) -> dict[str, np.ndarray]:
    model, weights = task.model, _weights(task.model, data)

    def of_part(part: slice) -> dict[str, np.ndarray]:
        own = None if weights is None else weights[encoded.rows[part]]
        return model.kind.prediction_columns(task, encoded, part, own)

    parts = list(in_order(of_part, encoded.parts() or [slice(0, 0)], "predict"))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    outside = columns.pop("extrapolation", np.zeros(len(encoded.rows), bool))
    for name in {name for variable in model.design.variables for name in variable.columns}:
        if not (fitted := used_values(model, name)).levels:
            values = Values.of_column(name, data.column(name)).values[encoded.rows]
            outside |= (values < np.fmin.reduce(fitted.values)) | (values > np.fmax.reduce(fitted.values))
    return columns | {"extrapolation": outside}


def _weight_columns(model: Model) -> tuple[str, ...]:
    text = model.spec.weights
    return Scope(model.data).sources(parse_expression(text).tree) if text else ()


def _weights(model: Model, data: Dataset) -> Floats | None:
    """NaN where a row's values give none."""
    with suppress(InputError):
        if model.spec.weights:
            weights, _ = row_weights(model.spec.weights, data, model.weight_memory)
            return np.where((weights > 0) & np.isfinite(weights), weights, np.nan)
    return None
