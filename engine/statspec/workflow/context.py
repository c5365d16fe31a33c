"""What a step has to work with: the data and the levels, and for most steps a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from statspec.data import Dataset, Source
from statspec.data.filtering import filtered
from statspec.formula import Coefficient, Design, Term
from statspec.inference import level_name
from statspec.problems import InputError, Key, Problems, listing
from statspec.spec import DataSpec, Spec, Steps, datasets
from statspec.structs import struct
from statspec.workflow.model import Model

Found = TypeVar("Found")
Item = TypeVar("Item")

ALL_WORKED, FIRST_WORKED, MOST_WORKED = 6, 4, 20
MOST_PANELS = 30


@struct
class ToPredict:
    """The rows of a file or frame. In a group's report, only those of that group count."""

    source: Source | pd.DataFrame
    options: DataSpec
    group: tuple[str, str] | None = None  # a column and its value


@struct
class Context:
    """A list of steps, from the top of the spec or from a question, and the settings in force there."""

    spec: Spec
    steps: Steps
    key: Key  # of `steps`
    datasets: Mapping[str, Dataset]
    dataset: str  # the name of the one in use, which `spec.data` describes
    models: tuple[Model, ...]  # all that the steps apply to
    all_models: dict[str, Model]  # of the spec, by name
    levels: tuple[float, ...]
    alpha: float
    resample: bool
    needs: frozenset[str] = field(default=frozenset(), kw_only=True)  # "STEP" and "STEP.PART", by values
    to_predict: ToPredict | None = field(default=None, kw_only=True)

    @property
    def about(self) -> Model | None:
        return None

    @property
    def data(self) -> Dataset:
        return self.datasets[self.dataset]

    @cached_property
    def rows(self) -> Dataset:
        """Those to describe: what the model's filter keeps, if the steps are about one model."""
        return filtered(self.data, self.filter)[0]

    @property
    def filter(self) -> str | None:
        return self.models[0].spec.filter if len(self.models) == 1 else None

    @property
    def level(self) -> float:
        """The confidence level that sentences use: the one that goes best with alpha."""
        return min(self.levels, key=lambda level: abs(1 - self.alpha - level))

    @property
    def level_key(self) -> str:
        return level_name(self.level)

    def names(self, step: str) -> bool:
        """Whether the author wrote this step, which would else run by default or not at all."""
        return step in self.steps.model_fields_set

    def computes(self, step: str, extra_part: str) -> bool:
        """If it is shown, or a value reads it."""
        options = getattr(self.steps, step)
        return bool(options and options.shows(extra_part)) or f"{step}.{extra_part}" in self.needs

    def has_labels(self, column: str) -> bool:
        return any(
            each.labels
            for name, each in datasets.variables_of(self.spec).items()
            if name.casefold() == column.casefold()
        )

    def on(self, model: Model) -> "Task":
        return Task(**self._settings(datasets.of_model(self.spec, model.spec)), model=model)

    def without_model(self) -> "Context":
        return Context(**self._settings(self.dataset))

    def within(self, dataset: str) -> "Context":
        """On this dataset, with those of the models that are fitted to it."""
        models = tuple(each for each in self.models if datasets.of_model(self.spec, each.spec) == dataset)
        return replace(Context(**self._settings(dataset)), models=models)

    def _settings(self, dataset: str) -> dict[str, Any]:
        own = {each.name: getattr(self, each.name) for each in fields(Context)}
        return own | {"dataset": dataset, "spec": datasets.with_data(self.spec, dataset)}


@struct
class Task(Context):
    """A context, applied to one model."""

    model: Model

    @property
    def about(self) -> Model:
        return self.model

    def look_up(self, find: Callable[[Design], Found]) -> Found | None:
        return self.look_in(lambda model: find(model.design))

    def look_in(self, find: Callable[[Model], Found], among: Sequence[Model] | None = None) -> Found | None:
        """None if only other models have it. If none has, the largest model's error is raised."""
        with suppress(InputError):
            return find(self.model)
        *others, largest = sorted(among or self.models, key=lambda model: model.fit.p)
        for model in others:
            with suppress(InputError):
                find(model)
                return None
        try:
            find(largest)
        except InputError as error:
            if not (dropped := self.model.selection and self.model.selection.left_out):
                raise
            hint = f' The selection left out {listing(dropped)}; a term under "keep" stays in.'
            raise InputError(
                *(replace(each, message=each.message + hint) for each in error.problems)
            ) from None
        return None

    def find_one(self, name: str) -> Term | Coefficient | None:
        return self.look_up(lambda design: design.find(name))

    def find(self, names: Sequence[str], step: str) -> list[Term | Coefficient]:
        """Those of a step's `terms` that this model has."""
        problems, found = Problems(), []
        for index, name in enumerate(names):
            with problems.at(*self.key, step, "terms", index):
                found.append(self.find_one(name))
        problems.raise_any()
        return [each for each in dict.fromkeys(found) if each]


def term_of(found: Term | Coefficient | None) -> Term | None:
    return found.term if isinstance(found, Coefficient) else found


def indices_of(found: Iterable[Term | Coefficient]) -> list[int]:
    """The positions of their columns in the design."""
    return [index for each in found for index in (each.indices if isinstance(each, Term) else [each.index])]


def worked(items: Sequence[Item], named: bool) -> Sequence[Item]:
    """Those that get prose as well as a line in a table."""
    return items[: MOST_WORKED if named or len(items) <= ALL_WORKED else FIRST_WORKED]
