"""Everything that an analysis found, and its form in results.json."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal

import numpy
import pandas
import scipy

from statspec.data import Dataset, Source
from statspec.problems import Key, Notice
from statspec.spec import SpecFile
from statspec.structs import struct
from statspec.version import __version__
from statspec.workflow.context import Context
from statspec.workflow.doubts import Raised
from statspec.workflow.model import Model
from statspec.workflow.steps import STEPS
from statspec.workflow.storage import stored

FORMAT = 1


@struct
class Subject:
    """Whose report this is, under `for_each`."""

    kind: Literal["group", "student"]
    name: str
    column: str | None = None


@struct
class Run:
    """What a list of steps gave, each by the step's name."""

    context: Context
    steps: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    unshown: set[str] = field(default_factory=set)  # run only because the author's text reads them
    left_out: dict[str, str] = field(default_factory=dict)  # why the step cannot apply
    doubts: list[Raised] = field(default_factory=list)

    def placed(self, place: str) -> dict[str, Any]:
        return {
            step.name: self.steps[step.name]
            for step in STEPS
            if step.place == place and step.name in self.steps
        }


@struct
class Results:
    spec_file: SpecFile
    datasets: Mapping[str, Dataset]
    subject: Subject | None
    models: dict[str, Model]
    shared: Run  # the steps that need no model
    runs: dict[str, Run]  # by model
    questions: dict[str, Run]
    doubts: tuple[Raised, ...]
    # Worked out from all the rest, once it is known.
    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # by question
    attached: dict[str, str] = field(default_factory=dict)  # the files beside the sheet, by dataset
    texts: dict[Key, str] = field(default_factory=dict)  # the author's, with their placeholders filled

    def doubts_independence(self, model: Model | None) -> bool:
        """Whether its rows depend on each other in a way that its tests do not allow for."""
        codes = ("autocorrelation", "repeated_units")
        return any(each.context.about is model and each.doubt.code in codes for each in self.doubts)

    @property
    def data(self) -> Dataset:
        """The only dataset, or the one that the steps at the top of the spec use."""
        return self.datasets[self.shared.context.dataset]

    @property
    def data_notices(self) -> tuple[Notice, ...]:
        return tuple(
            Notice(each.code, f"Dataset {name}: " * (len(self.datasets) > 1) + each.message)
            for name, data in self.datasets.items()
            for each in data.notices
        )

    @property
    def provenance(self) -> dict[str, Any]:
        resampling, new = self.spec_file.spec.resampling, self.shared.context.to_predict
        libraries = {library.__name__: library.__version__ for library in (numpy, scipy, pandas)}
        hashes = {name: data.sha256 for name, data in self.datasets.items()}
        return {
            "spec_sha256": self.spec_file.sha256,
            "data_sha256": combined_hash(list(hashes.values())),
            **({"datasets_sha256": hashes} if self.spec_file.spec.datasets else {}),
            **({"predict_sha256": new.source.sha256} if new and isinstance(new.source, Source) else {}),
            "seed": resampling.seed,
            "rng": resampling.rng,
            "versions": {"statspec": __version__, **libraries},
        }


def combined_hash(hashes: Sequence[str]) -> str:
    """The only one, or that of all of them, a line each."""
    lines = "".join(f"{each}\n" for each in hashes)
    return hashes[0] if len(hashes) == 1 else hashlib.sha256(lines.encode()).hexdigest()


def _sizes(data: Dataset, training: Dataset) -> dict[str, int]:
    sides = {"rows_training": len(training), "rows_test": len(training.split.test)} if training.split else {}
    return {"rows_read": data.rows_read, "rows_kept": len(data)} | sides


def to_json(results: Results, notices: Sequence[Notice]) -> dict[str, Any]:
    before, after = (results.shared.placed(place) for place in ("before", "after"))
    spec = results.spec_file.spec
    sizes = {
        name: _sizes(data, results.shared.context.datasets[name]) for name, data in results.datasets.items()
    }
    content = {
        "format": FORMAT,
        "provenance": results.provenance,
        "notices": notices,
        "data": next(iter(sizes.values())) if len(sizes) == 1 else None,
        **({"datasets": sizes} if spec.datasets else {}),
        "models": {name: before | run.steps for name, run in results.runs.items()},
        **({} if results.runs else before),
        **{step.name: after.get(step.name) for step in STEPS if step.place == "after"},
        "questions": {name: run.steps for name, run in results.questions.items()},
    }
    return {key: stored(value) for key, value in content.items()}
