"""From a model's spec to its fit: the rows, weights and clusters, and why a model cannot be fitted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from statspec import models
from statspec.arrays import Flags, Floats, Integers
from statspec.data import Dataset
from statspec.data.filtering import filtered
from statspec.formula import (
    Design,
    Scope,
    Term,
    formula_text,
    name_rows,
    parse_formula,
)
from statspec.problems import InputError, Key, Problem, Problems, at, counted, listing
from statspec.spec import ModelSpec, Spec
from statspec.workflow import weighting
from statspec.workflow.draws import draws_of
from statspec.workflow.kinds import kind_of
from statspec.workflow.kinds.kind import Kind
from statspec.workflow.methods import series_methods
from statspec.workflow.model import Model, Selection
from statspec.workflow.row_structure import codes_among, group_codes, lone_rows, order_in_time, row_times


def fit_spec(
    whole: Spec, name: str, spec: ModelSpec, data: Dataset, resample: bool, only: Integers | None = None
) -> Model:
    """`only` confines the fit to these row numbers."""
    problems, key = Problems(), whole.model_key(name)
    weights, memory, groups = None, None, None
    with at(*key, "filter"):
        data, removed = filtered(data, spec.filter)
    with problems.at(*key, "exclude"):
        data = rows_of(spec, data)
    with at(*key, "formula"):
        formula, written = parse_formula(spec.formula), spec
        kind = kind_of(spec, formula, data)
        for counts in formula.outcome_counts:  # whose faults belong to the formula, and not to the weights
            Scope(data).check_names(formula)
            Scope(data).operand(counts).numbers()
    with problems.at():
        spec, data = weighting.read_frequency(
            whole, key, spec, data, kind.weights_are_frequencies or bool(formula.trials)
        )
    unfit: dict[str, Flags] = {}
    weights_text = formula.trials or spec.weights
    with problems.at(*key, "weights"):
        if formula.trials and spec.weights:
            raise InputError('cbind() already weights each row by its trials. Remove "weights".')
        if weights_text:
            weights, memory = weighting.row_weights(weights_text, data)
            unfit["weight"] = weights == 0
    with problems.at(*key, "cluster"):
        if spec.cluster:
            groups = group_codes(data, spec.cluster)
            unfit[f"missing {spec.cluster}"] = groups < 0
    times, effects = None, {}
    with problems.at(*key, "time"):
        if spec.time:
            times = row_times(whole, data, spec.time)
            unfit[f"missing {spec.time}"] = np.isnan(times)
    with problems.at(*key, "absorb"):
        effects = {data.resolve(column): group_codes(data, column) for column in spec.absorb}
        unfit |= {f"missing {column}": codes < 0 for column, codes in effects.items()}
    with problems.at(*key, "formula"):
        keep = np.ones(len(data), bool) if only is None else np.isin(data.row_numbers, only)
        for flags in unfit.values():
            keep &= ~flags
        if unsuitable := [*kind.unsuitable_options(spec, key)]:  # the design's own advice would mislead
            raise InputError(*unsuitable)
        design = kind.design(formula, data, keep)
    problems.raise_any()
    with at(*weighting.frequency_key(key, written)):
        if spec.frequency:
            weighting.require_frequencies(spec.frequency, data, design.rows)
    with at(*key, "formula"):
        if not (spec.select and spec.select.method == "forward"):
            _check_rows(kind, design)

    if effects:
        with at(*key, "absorb"):
            unfit["singleton"] = np.zeros(len(data), bool)
            from statspec.workflow.kinds.absorbed import AbsorbedDesign

            unfit["singleton"][lone_rows(effects, design.rows, design.frequency)] = True
            if unfit["singleton"].any():
                design = kind.design(formula, data, keep & ~unfit["singleton"])
            design = AbsorbedDesign.of(design, effects)
    with problems.at(*key, "time" if spec.time else "lags"):
        order = order_in_time(times, design.rows, data, spec)
    with problems.at(*key, "weights"):
        weights = (
            None
            if weights is None
            else weighting.positive_weights(str(weights_text), weights, data, design.rows)
        )
    with problems.at(*key, "cluster"):
        clusters = None if groups is None else _clusters(codes_among(groups, design.rows), spec)
    problems.raise_any()
    selection = None
    with at(*key, "formula"):
        if spec.select:
            selection, design = _selected(kind, spec, key, design, data, weights)
            spec = spec.model_copy(update={"formula": selection.formula, "select": None})
        with _explaining(kind, design, data):
            fit = kind.fit(design, weights)
            if clusters is not None or spec.covariance == "HAC":
                kind.allow_dependence(fit)
    clusters = kind.clusters(fit, clusters)
    set_aside = {reason: data.row_numbers[flags] for reason, flags in unfit.items() if flags.any()}
    draws = draws_of(whole.resampling, fit)
    draws = draws if resample else replace(draws, reps=2)
    if spec.covariance != "HAC" or order is None:
        methods = kind.methods(fit, spec, clusters, draws, whole.is_textbook)
    elif isinstance(fit, models.Fit):
        methods = series_methods(fit, order, spec.lags, whole.is_textbook)
    else:
        message = f'this {kind.name} model has no Newey–West errors. Remove "covariance".'
        raise InputError(Problem(message, (*key, "covariance")))
    return Model(
        name=name,
        key=key,
        spec=spec,
        kind=kind,
        data=data,
        design=design,
        fit=fit,
        methods=methods,
        clusters=clusters,
        weight_memory=memory,
        set_aside=set_aside,
        selection=selection,
        time_order=order,
        removed=removed,
        weights_are_counts=spec.weights != written.weights,
    )


def refit(whole: Spec, model: Model, data: Dataset, resample: bool, only: Integers) -> Model:
    """The same terms, on these row numbers."""
    return replace(fit_spec(whole, model.name, model.spec, data, resample, only), selection=model.selection)


def _selected(
    kind: Kind, spec: ModelSpec, key: Key, whole: Design, data: Dataset, weights: Floats | None
) -> tuple[Selection, Design]:
    """Every candidate, and the model chosen, has the rows that are complete in all terms."""
    from statspec.workflow.kinds.candidates import Candidates
    from statspec.workflow.selecting import select

    keep = np.zeros(len(data), bool)
    keep[whole.rows] = True

    def design_of(terms: Sequence[Term]) -> Design:
        return kind.design(parse_formula(formula_text(whole, terms)), data, keep)

    with _explaining(kind, whole, data):
        selection = select(kind, spec, key, Candidates(whole, weights, design_of, kind.other_parameters))
    chosen = kind.design(parse_formula(selection.formula), data, keep)
    _check_rows(kind, chosen)
    return selection, replace(chosen, missing=whole.missing, notices=whole.notices)


def rows_of(spec: ModelSpec, data: Dataset) -> Dataset:
    """Without those that the model excludes."""
    excluded = spec.exclude
    if beyond := [row for row in excluded if row > data.rows_read]:
        raise InputError(
            f"{data.name} has {counted(data.rows_read, 'row')}, so no row {listing(beyond, 'or')}."
        )
    return data.take(np.flatnonzero(~np.isin(data.row_numbers, excluded))) if excluded else data


def _check_rows(kind: Kind, design: Design) -> None:
    n, p = design.n, len(design.coefficients)
    if n < p + kind.spare_rows:
        lost = f" (missing values in {listing(design.missing)} cost some)" if design.missing else ""
        raise InputError(
            f"the model has {counted(p, 'coefficient')} and only {counted(n, 'row')}{lost}, which leaves no "
            "residual degrees of freedom. It needs more rows than coefficients."
        )


def _clusters(groups: Integers, spec: ModelSpec) -> Integers:
    if not groups.any():
        raise InputError(
            f'all {len(groups):,} rows used have the same "{spec.cluster}", which makes a single cluster. '
            "Clustered errors need at least two, and many more to be reliable."
        )
    return groups


@contextmanager
def _explaining(kind: Kind, design: Design, data: Dataset) -> Iterator[None]:
    """Puts into words why a fit fails."""

    def named(columns: tuple[int, ...]) -> list[str]:
        return [design.names[column] for column in columns if design.coefficients[column].term]

    try:
        yield
        return
    except models.Absorbed as error:
        names = named(error.columns)
        cause = (
            f"the absorbed effects account for all the variation in {listing(names)}, which leaves nothing "
            f'to estimate. Remove {"it" if len(names) == 1 else "them"} from the formula, or "absorb" less.'
        )
    except models.Aliased as error:
        names = named(error.columns)
        if len(names) == 1:
            cause = (
                f"{names[0]} is constant in the rows used, so it is aliased and has no estimate. Remove it."
            )
        else:
            cause = (
                f"{listing(names, most=12)} are aliased: each is an exact linear function of the rest, so "
                "their coefficients cannot be told apart. Remove one of them."
            )
    except models.Separated as error:
        names = _splitting(design, set(error.columns))
        cause = kind.why_separated(design, error) or (
            f"separation: {design.response.label} is predicted exactly by {listing(names)} in "
            f"{name_rows(data, design.rows[error.rows])}, so the model has no finite estimates. "
            + kind.separation_advice
        )
    except models.NotConverged:
        terms = [*(term.label for term in design.terms), *(term.written for term in design.random)]
        cause = (
            f"the fit of {design.response.label} on {listing(terms)} does not "
            "converge. Look for extreme values in these columns, or use fewer terms."
        )
    raise InputError(cause)


def _splitting(design: Design, columns: set[int]) -> list[str]:
    """Where a baseline level separates, most levels' coefficients run off, so the term is named."""
    names = []
    for term in design.terms:
        own = [design.names[index] for index in term.indices if index in columns]
        names += [term.label] if len(own) > max(len(term.indices) / 2, 1) else own
    return names
