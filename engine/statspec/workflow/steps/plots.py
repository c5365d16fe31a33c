"""The plots that the author chooses, of the data or of a model."""

from dataclasses import field, replace

import numpy as np

from statspec import frequencies, limits
from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.formula import quote_name
from statspec.models import Fit
from statspec.problems import InputError, Key, Problem, Problems, at, listing
from statspec.spec import PlotSpec
from statspec.structs import struct
from statspec.workflow.context import MOST_PANELS, Context, Task
from statspec.workflow.interpretation.meaning import name_of
from statspec.workflow.model import Model
from statspec.workflow.plots import kinds, partial
from statspec.workflow.plots.fitted_lines import Held, fitted_lines
from statspec.workflow.plots.reading import Complete, Evaluated, as_groups, complete, on_log_scale
from statspec.workflow.plots.view import Curve, Logit, View, spread_rows
from statspec.workflow.storage import UNSTORED
from statspec.workflow.values import Values
from statspec.workflow.weighting import as_observed

ROWS_FOR_A_LOGIT, FEWEST_LOGITS, MOST_LOGITS = 30, 3, 10
_MOST_GROUPS = {"color": (limits.PLOT_COLORS, "colours"), "facet": (limits.PLOT_FACETS, "facets")}


@struct
class PlotResult:
    kind: str
    n: int
    missing: int
    not_positive: int
    spec: PlotSpec = field(metadata=UNSTORED)
    views: list[View] = field(metadata=UNSTORED)  # a pairs plot has one for each column
    groups: list[Logit] | None = None  # of an empirical-logit plot
    model: Model | None = field(default=None, metadata=UNSTORED)  # if the plot draws on its fit
    context: Context | None = field(default=None, metadata=UNSTORED)  # for its words
    held: Held | None = field(default=None, metadata=UNSTORED)
    possible_views: int = field(default=0, metadata=UNSTORED)

    @classmethod
    def of(cls, kind: str, spec: PlotSpec, rows: Complete, views: list[View]) -> "PlotResult":
        views = [replace(view, frequency=rows.frequency) for view in views]
        return cls(
            kind,
            frequencies.count(rows.frequency, len(rows.rows)),
            rows.missing,
            rows.not_positive,
            spec,
            views,
        )

    @property
    def logit_bins(self) -> int:
        each = self.n // len(self.views[0].series) // ROWS_FOR_A_LOGIT
        return self.spec.bins or min(max(each, FEWEST_LOGITS), MOST_LOGITS)


def run(context: Context, plots: tuple[PlotSpec, ...]) -> list[PlotResult]:
    if not plots:
        raise InputError('"plots" takes a list of plots, as in "plots: [{x: speed, y: dist}]".')
    problems, found = Problems(), []
    for index, spec in enumerate(plots):
        with problems.at(*(key := (*context.key, "plots", index))):
            own = _context_of(context, spec)
            plot = _plot(own, spec, key)
            found.append(replace(plot, context=own.on(plot.model) if plot.model else own))
    problems.raise_any()
    return found


def against(y: Values, x: Values, frequency: Floats | None) -> PlotResult:
    """In the way that suits the two columns."""
    spec, rows = PlotSpec(x=x.name, y=y.name), complete([x, y], frequency)
    view = View(rows.columns[0], rows.columns[1])
    kind = kinds.suited_to(spec, view)
    return PlotResult.of(kind, spec, rows, [kinds.arranged(kind, spec, view)])


def _context_of(context: Context, spec: PlotSpec) -> Context:
    if spec.model:
        model = context.all_models[spec.model]
        return replace(context.on(model).without_model(), models=(model,))
    return replace(context.within(spec.data), models=()) if spec.data else context


def _plot(context: Context, spec: PlotSpec, key: Key) -> PlotResult:
    kind: str | None = spec.kind or ("pairs" if spec.columns else None)
    if kind:
        kinds.check_keys(kind, spec, key)
    if kind == "pairs":
        return _pairs(context, spec, key)
    if kind in ("partial-residual", "added-variable"):
        return _partial(_linear_task(context, f"a plot of the kind {kind}"), spec, key)

    task = _linear_task(context, '"line: fit"') if "fit" in spec.line else None
    if task and (reason := task.model.why_left_out("effects")):
        raise InputError(f'"line: fit" cannot apply to this model: {reason}.')
    spec = _with_axes(context, spec)
    sources, frequency = _sources(task or context, spec, key, of_the_fit=bool(task))
    columns = {role: source.values for role, source in sources.items()}
    for axis in spec.log:
        with at(*key, "log"):
            if axis not in columns:
                raise InputError(f'this plot has no "{axis}" to put on a log scale.')
            columns[axis] = on_log_scale(columns[axis])
    if "x" not in columns:
        columns["x"] = columns.pop("y")
    rows = complete(list(columns.values()), frequency)
    view = View(**dict(zip(columns, rows.columns, strict=True)))  # type: ignore[arg-type]
    kind = kind or kinds.suited_to(spec, view)
    kinds.check_keys(kind, spec, key)
    result = PlotResult.of(kind, spec, rows, [kinds.arranged(kind, spec, view)])
    (view,) = result.views
    if kind == "empirical-logit":
        return replace(result, groups=view.empirical_logits(result.logit_bins))
    if not task:
        return result
    with at(*key, "line"):
        curves, held = fitted_lines(task, view, rows.rows, sources, spec.band)
    return replace(result, views=[replace(view, curves=curves)], model=task.model, held=held)


def _task(context: Context, what: str) -> Task:
    if not context.all_models:
        raise InputError(f'{what} needs a model. Add one, as in "model: y ~ x".')
    if len(context.models) != 1:
        choices = listing((f'"model: {name}"' for name in context.all_models), "or")
        raise InputError(f"{what} needs one of the models. Add {choices} to the plot.")
    return context.on(context.models[0])


def _linear_task(context: Context, what: str) -> Task:
    task = _task(context, what)
    if not isinstance(task.model.fit, Fit):
        raise InputError(f"{what} is not available for this {task.model.kind.name} model.")
    return task


def _with_axes(context: Context, spec: PlotSpec) -> PlotSpec:
    """A plot about a model has its response for y, unless it says otherwise."""
    if not (spec.x or (spec.y and "fit" not in spec.line and spec.kind != "empirical-logit")):
        raise InputError('this plot needs an "x".')
    if spec.y or not ("fit" in spec.line or spec.kind == "empirical-logit"):
        return spec
    response = _task(context, 'this plot, without a "y",').model.design.response
    y = quote_name(name_of(response)) if response.form == "plain" else response.label
    return spec.model_copy(update={"y": y})


def _sources(
    context: Context, spec: PlotSpec, key: Key, of_the_fit: bool = False
) -> tuple[dict[str, Evaluated], Floats | None]:
    """By role, with the frequency of their rows. A column of a pairs plot has its place for a role."""
    model = context.about if of_the_fit else None
    data, rows = (
        (_with_later_columns(model, context.data), model.design.rows)
        if model
        else (as_observed(context.rows, context.models), None)
    )
    problems, sources = Problems(), {}
    # A number whose values have labels is a category, unless the plot needs it as a number.
    takes_levels = spec.kind in (None, "box", "bar", "pairs", "scatter") and not (
        spec.line or spec.log or spec.bins
    )
    for place, text in spec.expressions.items():
        role = str(place[-1]).replace("colour", "color")
        with problems.at(*key, *place):
            source = Evaluated.read(text, data, rows)
            if takes_levels and context.has_labels(source.values.name):
                source = replace(source, values=source.values.as_levels())
            if role in _MOST_GROUPS:
                source = replace(source, values=as_groups(source.values, *_MOST_GROUPS[role]))
            sources[role] = source
    problems.raise_any()
    return sources, model.frequency if model else data.frequency


def _with_later_columns(model: Model, data: Dataset) -> Dataset:
    """The model's own data lack the columns that it and later models added."""
    if not data.from_models:
        return model.data
    return data.take(np.flatnonzero(np.isin(data.row_numbers, model.data.row_numbers)))


def _pairs(context: Context, spec: PlotSpec, key: Key) -> PlotResult:
    if not spec.columns:
        design = _task(context, 'a pairs plot without "columns"').model.design
        names = dict.fromkeys((*design.response.columns, *design.columns))
        spec = spec.model_copy(update={"columns": tuple(map(quote_name, names))})
    if not 2 <= len(spec.columns) <= limits.PAIRS_COLUMNS:
        message = (
            f'a pairs plot takes 2 to {limits.PAIRS_COLUMNS} "columns", and this has {len(spec.columns)}.'
        )
        raise InputError(Problem(message, (*key, "columns")))
    sources, frequency = _sources(context, spec, key)
    rows = complete([source.values for source in sources.values()], frequency)
    columns = dict(zip(sources, rows.columns, strict=True))
    color = columns.pop("color", None)
    return PlotResult.of("pairs", spec, rows, [View(column, color=color) for column in columns.values()])


def _partial(task: Task, spec: PlotSpec, key: Key) -> PlotResult:
    model = task.model
    with at(*key, "x" if spec.x else "kind"):
        if spec.kind == "added-variable":
            parts, count = partial.added_variables(model, spec.x, MOST_PANELS)
        else:
            count = len(parts := partial.partial_residuals(model, spec.x))
    color = _sources(task, spec.model_copy(update={"x": None}), key, of_the_fit=True)[0].get("color")
    views = []
    for part in parts[:MOST_PANELS]:
        rows = complete([part.x, Values("", part.y), *([color.values] if color else [])], model.frequency)
        x, y, *colors = rows.columns
        grid = spread_rows(x.values)
        line = Curve(x.values[grid], part.line[rows.rows[grid]])
        views.append(View(x, y, next(iter(colors), None), curves=[line]))
    return replace(PlotResult.of(str(spec.kind), spec, rows, views), model=model, possible_views=count)
