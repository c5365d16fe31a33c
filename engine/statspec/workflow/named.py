"""The predictors that a spec names, which a report puts first."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from statspec.problems import InputError, Problems
from statspec.workflow.context import Found, Task
from statspec.workflow.interpretation.predictors import Predictor, named
from statspec.workflow.model import Model


def focus_of(task: Task) -> list[Predictor]:
    """Those of the spec's `focus` that this model has."""
    problems, found = Problems(), []
    for index, name in enumerate(task.spec.focus):
        with problems.at("focus", index):
            found += predictors_named(task, name, among=tuple(task.all_models.values()))
    problems.raise_any()
    return list(dict.fromkeys(found))


def predictors_named(task: Task, name: str, among: tuple[Model, ...] | None = None) -> list[Predictor]:
    """None if only other models have them. Raises InputError if no model has."""
    return task.look_in(lambda model: named(model, name), among) or []


def named_in_steps(task: Task, find: Callable[[str], Found]) -> Iterator[Found]:
    """What `find` makes of each term that a step names."""
    for step in type(task.steps).model_fields:
        options = getattr(task.steps, step)
        for each in options if isinstance(options, tuple) else [options]:
            for name in getattr(each, "named_terms", ()):
                with suppress(InputError):  # the step that names it reports that
                    yield find(name)
