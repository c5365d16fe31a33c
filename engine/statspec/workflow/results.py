"""Everything that an analysis found, and its form in results.json."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy
import pandas
import scipy

from statspec.data import Dataset
from statspec.problems import Notice
from statspec.spec import SpecFile
from statspec.version import __version__
from statspec.workflow.model import Model
from statspec.workflow.storage import stored
from statspec.workflow.task import Task

FORMAT = 1


@dataclass(frozen=True)
class Subject:
    """Whose report this is, under `for_each`."""

    kind: Literal["group", "student"]
    name: str
    column: str | None = None


@dataclass(frozen=True)
class Run:
    """A task and, by step, its results."""

    task: Task
    steps: dict[str, Any]

    def about(self, model: str) -> "Run":
        return replace(self, task=replace(self.task, model=self.task.all_models[model]))


@dataclass(frozen=True)
class Results:
    spec_file: SpecFile
    data: Dataset
    subject: Subject | None
    models: dict[str, Model]
    shared: Run  # the steps that span the models
    runs: dict[str, Run]  # by model
    questions: dict[str, Run]
    notices: tuple[Notice, ...]

    @property
    def provenance(self) -> dict[str, Any]:
        resampling = self.spec_file.spec.resampling
        libraries = {library.__name__: library.__version__ for library in (numpy, scipy, pandas)}
        return {
            "spec_sha256": self.spec_file.sha256,
            "data_sha256": self.data.sha256,
            "seed": resampling.seed,
            "rng": resampling.rng,
            "versions": {"statspec": __version__, **libraries},
        }


def to_json(results: Results) -> dict[str, Any]:
    shared = dict(results.shared.steps)
    compare = shared.pop("compare", None)
    content = {
        "format": FORMAT,
        "provenance": results.provenance,
        "notices": results.notices,
        "data": {"rows_read": results.data.rows_read, "rows_kept": len(results.data)},
        "models": {name: shared | run.steps for name, run in results.runs.items()},
        "compare": compare,
        "questions": {name: run.steps for name, run in results.questions.items()},
    }
    return {key: stored(value) for key, value in content.items()}
