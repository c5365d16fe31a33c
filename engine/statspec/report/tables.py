"""The results as three tidy tables (per coefficient, per model and per row) and the replicates."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from statspec import diagnostics, inference
from statspec.workflow import Results, Run
from statspec.workflow.model import Model
from statspec.workflow.storage import stored

_FORMULA = re.compile(r"(?![+-]\d+(?:\.\d+)?\Z)(?:\s*[=+\-@]|[\t\r])")


def coefficient_table(results: Results) -> pd.DataFrame:
    levels = results.spec_file.spec.confidence

    def table(model: Model) -> pd.DataFrame:
        rows = stored(inference.coefficients(model.fit, model.covariance, levels))
        if model.hc3:
            robust = stored(inference.coefficients(model.fit, model.hc3, levels))
            rows = [row | {"robust": check} for row, check in zip(rows, robust, strict=True)]
        return _flat([{"term": name, **row} for name, row in zip(model.design.names, rows, strict=True)])

    return _by_model(results, table)


def model_table(results: Results) -> pd.DataFrame:
    def table(model: Model) -> pd.DataFrame:
        summary = stored(inference.summarize(model.fit, model.covariance))
        return _flat([{"formula": model.spec.formula} | {k: v for k, v in summary.items() if v is not None}])

    return _by_model(results, table)


def row_table(results: Results) -> pd.DataFrame:
    def table(model: Model) -> pd.DataFrame:
        fit, measures = model.fit, diagnostics.influence(model.fit)
        ids = model.ids(np.arange(fit.n))
        return pd.DataFrame(
            {
                "row": model.row_numbers,
                **({"id": ids} if ids else {}),
                "observed": fit.y,
                "fitted": fit.fitted,
                "residual": fit.y - fit.fitted,
                "leverage": measures.leverage,
                "sigma": np.nan if fit.family.is_glm else measures.sigma,
                "cooks_distance": measures.cooks_distance,
                "std_residual": measures.std_residual,
            }
        )

    return _by_model(results, table)


def replicate_table(results: Results) -> pd.DataFrame:
    """One row for each replicate of each term that was bootstrapped or permuted."""

    def parts(run: Run, question: str | None) -> Iterator[pd.DataFrame]:
        for step in ("bootstrap", "permutation"):
            for term, found in run.steps[step].terms.items() if step in run.steps else ():
                values = found.replicates if step == "bootstrap" else found.test.null
                place = {"model": run.task.model.name, "question": question, "step": step, "term": term}
                yield pd.DataFrame(place | {"replicate": np.arange(len(values)) + 1, "value": values})

    tables = [table for run in results.runs.values() for table in parts(run, None)]
    tables += [table for name, run in results.questions.items() for table in parts(run, name)]
    empty = pd.DataFrame(columns=["model", "question", "step", "term", "replicate", "value"])
    return pd.concat(tables or [empty], ignore_index=True)


def csv_files(results: Results) -> dict[str, bytes]:
    tables = {
        "coefficients": coefficient_table,
        "models": model_table,
        "rows": row_table,
        "replicates": replicate_table,
    }
    return {f"tables/{name}.csv": spreadsheet_csv(table(results)) for name, table in tables.items()}


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe. Excel needs the BOM."""
    safe = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind == "O":
            codes, distinct = pd.factorize(column)
            safe[name] = np.array([*map(_as_text, distinct), None], object)[codes]
    safe.columns = frame.columns.map(_as_text)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", errors="replace")


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _flat(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.json_normalize(rows, sep="_").fillna(np.nan).infer_objects()


def _by_model(results: Results, table: Callable[[Model], pd.DataFrame]) -> pd.DataFrame:
    tables = {name: table(model) for name, model in results.models.items()}
    return pd.concat(tables, names=["model"]).reset_index("model").reset_index(drop=True)
