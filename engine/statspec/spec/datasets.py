"""Which dataset each part of a spec works on. A spec with `data` has one, under the name ONLY."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from statspec.problems import InputError, Key, Problem, listing, suggestion
from statspec.spec.data import DatasetSpec, DataSpec, VariableSpec
from statspec.spec.language import ModelSpec, Spec
from statspec.spec.plots import PlotSpec
from statspec.spec.questions import Question
from statspec.spec.steps import Steps

ONLY = "data"


def named(spec: Spec) -> dict[str, DataSpec]:
    return dict(spec.datasets) or {ONLY: spec.data}


def key_of(spec: Spec, name: str) -> Key:
    return ("datasets", name) if spec.datasets else ("data",)


def of_model(spec: Spec, model: ModelSpec) -> str:
    return model.data or next(iter(named(spec)))


def of_steps(spec: Spec, steps: Steps) -> str | None:
    """The one named, or the model's, or the only one that the models use. None if that leaves a choice."""
    if isinstance(steps, Question) and (steps.data or steps.model):
        return steps.data or of_model(spec, spec.named_models[str(steps.model)])
    choices = {of_model(spec, model) for model in spec.named_models.values()} or set(named(spec))
    return choices.pop() if len(choices) == 1 else None


def of_plot(spec: Spec, steps: Steps, plot: PlotSpec) -> str | None:
    return plot.data or (
        of_model(spec, spec.named_models[plot.model]) if plot.model else of_steps(spec, steps)
    )


def divided(spec: Spec) -> str:
    """The one that `for_each` divides or samples."""
    return (spec.for_each and spec.for_each.data) or next(iter(named(spec)))


def variables_of(spec: Spec) -> dict[str, VariableSpec]:
    """A dataset's own entry replaces the spec's."""
    return spec.variables | (spec.data.variables if isinstance(spec.data, DatasetSpec) else {})


def with_data(spec: Spec, name: str) -> Spec:
    """The whole spec, with this dataset as its `data`."""
    return spec.model_copy(update={"data": spec.datasets[name]}) if spec.datasets else spec


def models_in(spec: Spec) -> dict[str, ModelSpec]:
    """Those of the dataset that `with_data` chose."""
    own = named(spec)
    return {
        name: model for name, model in spec.named_models.items() if own[of_model(spec, model)] is spec.data
    }


def part_for(spec: Spec, name: str) -> Spec:
    """Only what reads this dataset. Questions and plots keep their places, for the keys of problems."""
    if not spec.datasets:
        return spec

    def kept(steps: Steps) -> dict[str, Any]:
        blank = PlotSpec.model_construct()
        plots = tuple(plot if of_plot(spec, steps, plot) == name else blank for plot in steps.plots or ())
        return {"plots": plots} | ({} if of_steps(spec, steps) == name else {"explore": None})

    own, for_each = with_data(spec, name), spec.for_each
    models = models_in(own)
    if for_each and divided(spec) != name:
        for_each = for_each.model_copy(update={"column": None, "sample": None})
    changes = {
        "model": spec.model if models else None,
        "models": {} if spec.model else models,
        "questions": tuple(each.model_copy(update=kept(each)) for each in spec.questions),
        "variables": variables_of(own),
        "for_each": for_each,
    }
    return own.model_copy(update=changes | kept(spec))


@contextmanager
def placed_in(spec: Spec, name: str) -> Iterator[None]:
    """Moves the problems raised at `data` to this dataset's own place."""
    try:
        yield
    except InputError as error:
        if not spec.datasets:
            raise
        raise InputError(*(_moved(problem, spec, name) for problem in error.problems)) from None


def _moved(problem: Problem, spec: Spec, name: str) -> Problem:
    key, home = problem.key, key_of(spec, name)
    if key[:1] == ("data",):
        key = (*home, *key[1:])
    elif key[:1] == ("variables",) and key[1:] and key[1] in spec.datasets[name].variables:
        key = (*home, *key)
    return replace(problem, key=key, message=problem.message.replace('under "data"', f'under "{name}"'))


def unsettled(spec: Spec) -> Iterator[Problem]:
    """Each place that names an unknown dataset, or leaves a choice among several."""
    names, several = list(spec.datasets), len(spec.datasets) > 1
    add = f"Add {listing((f'`data: {name}`' for name in names), 'or')}".replace("`", '"')

    def checked(name: str | None, key: Key, open_choice: bool, what: str) -> Iterator[Problem]:
        if name and name not in names:
            hint = suggestion(name, names) or ' Give it a name under "datasets".'
            yield Problem(f'no dataset "{name}".{hint}', (*key, "data"))
        elif not name and several and open_choice:
            yield Problem(f"{what} needs one of the datasets. {add}.", key)

    for name, model in spec.named_models.items():
        yield from checked(model.data, spec.model_key(name), True, "this model")
    if each := spec.for_each:
        yield from checked(each.data, ("for_each",), bool(each.column or each.sample), '"for_each"')
    if spec.explore and not of_steps(spec, spec):
        yield Problem(
            '"explore" needs one of the datasets. Move it to a question that has "data".', ("explore",)
        )
    for key, steps in spec.steps_by_key.items():
        is_open = not of_steps(spec, steps)
        if isinstance(steps, Question):
            yield from checked(steps.data, key, is_open and bool(steps.explore), '"explore"')
            yield from _agreeing(spec, steps.data, steps.model, key)
        for index, plot in enumerate(steps.plots or ()):
            yield from checked(plot.data, (*key, "plots", index), is_open and not plot.model, "this plot")
            yield from _agreeing(spec, plot.data, plot.model, (*key, "plots", index))


def _agreeing(spec: Spec, data: str | None, model: str | None, key: Key) -> Iterator[Problem]:
    if data in spec.datasets and model and (own := of_model(spec, spec.named_models[model])) != data:
        yield Problem(f'the model "{model}" is of the dataset "{own}". Remove "data".', (*key, "data"))
