"""Several models on the rows that they share."""

from collections.abc import Iterator
from dataclasses import field, replace
from functools import reduce
from itertools import combinations

import numpy as np

from statspec.arrays import Floats
from statspec.inference import Estimate, Wald
from statspec.models.fit import or_constant
from statspec.problems import InputError, listing
from statspec.spec import CompareOptions, datasets
from statspec.structs import struct
from statspec.ties import dense_ranks
from statspec.workflow.context import Context
from statspec.workflow.doubts import Doubt, LeftOut
from statspec.workflow.judging import Hypothesis, judge, judge_test, with_cluster_flips
from statspec.workflow.model import Model
from statspec.workflow.model_fitting import refit
from statspec.workflow.model_table import ModelColumn, table_columns
from statspec.workflow.side_by_side import SideBySide, side_by_side
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import Test, Verdict, after_selection, unsettled


@struct
class Score:
    """AIC and BIC are null for a model that shares its response with no other."""

    response: str
    parameters: int
    aic: float
    bic: float
    adj_r_squared: float | None
    deviance: float
    leave_one_out_rmse: float
    own_n: int
    coefficients: dict[str, Estimate]  # of the fit to its own rows
    is_refitted: bool = field(metadata=UNSTORED)  # by maximum likelihood


@struct
class NestedTest:
    small: str
    large: str
    verdict: Verdict[Test] = field(metadata=INLINE)
    errors_differ: bool = field(metadata=UNSTORED)  # the test follows the larger model's
    is_restriction: bool = field(metadata=UNSTORED)  # only coefficients are tested


@struct
class Rivals:
    """Models of one response. There is no lowest AIC unless each has a likelihood to go by."""

    models: list[str]
    same_weights: bool
    identical: bool  # on the shared rows
    lowest_aic: str | None
    lowest_bic: str | None


@struct
class CompareResult:
    n: int
    models: dict[str, Score]
    tests: list[NestedTest]
    rivals: list[Rivals]
    validation: list[SideBySide]
    identical: list[tuple[str, str]] = field(metadata=UNSTORED)  # on the shared rows
    refitted: list[str] = field(metadata=UNSTORED)
    columns: list[ModelColumn] = field(metadata=UNSTORED)


def run(context: Context, options: CompareOptions) -> CompareResult | LeftOut | None:
    own = _chosen(context, options.models)
    if len(own) < (1 if options.is_for_a_paper else 2):
        return None
    context = context.on(own[0]).without_model()
    try:
        models = _on_shared_rows(context, own)
    except InputError as error:
        if context.names("compare"):
            raise InputError(f"the models cannot be compared on the rows that they share: {error}") from None
        return LeftOut(Doubt("not_compared", {"cause": str(error)}))

    rivals: list[list[Model]] = []
    for model in models:
        if group := next((group for group in rivals if _same_response(group[0], model)), None):
            group.append(model)
        else:
            rivals.append([model])
    lone = {group[0].name for group in rivals if len(group) == 1}
    scores = {m.name: _score(m, whole, m.name in lone) for m, whole in zip(models, own, strict=True)}
    pairs = [pair for pair in combinations(sorted(models, key=_size), 2) if _same_likelihood(*pair)]
    return CompareResult(
        n=models[0].fit.n,
        models=scores,
        tests=[test for small, large in pairs if (test := _nested_test(context, small, large))],
        rivals=[_ranked(group) for group in rivals],
        validation=side_by_side(context, own),
        identical=[(one.name, other.name) for one, other in pairs if _same_fit(one, other)],
        columns=table_columns([replace(context, models=tuple(own)).on(model) for model in own], options),
        refitted=[model.name for model, whole in zip(models, own, strict=True) if model is not whole],
    )


def _chosen(context: Context, names: tuple[str, ...]) -> list[Model]:
    """Unasked, only models with one dataset and filter are compared."""
    spec, own = context.spec, [context.all_models[name] for name in names or context.all_models]
    if not context.names("compare"):
        return own if len({(datasets.of_model(spec, m.spec), m.spec.filter) for m in own}) == 1 else []
    if not names and (home := datasets.of_steps(spec, context.steps)):
        own = [model for model in own if datasets.of_model(spec, model.spec) == home]
        if len(own) < 2 and len(context.datasets) > 1:
            raise InputError(f'"compare" needs two or more models of the dataset "{home}".')
    if len(used := dict.fromkeys(datasets.of_model(spec, model.spec) for model in own)) > 1:
        raise InputError(
            f"these models are of different datasets ({listing(used)}), so they share no rows. "
            "List those of one dataset."
        )
    return own


def doubts(context: Context, result: CompareResult) -> Iterator[Doubt]:
    if result.refitted:
        designs = [context.all_models[name].design for name in result.models]
        # A column that costs every model the same rows makes no difference between them.
        gaps = [
            column
            for design in designs
            for column in design.missing
            if any(column not in other.missing for other in designs)
        ]
        values = {"models": list(result.models), "refitted": result.refitted, "rows": result.n}
        yield Doubt("shared_rows", values, tuple(dict.fromkeys(gaps)))
    yield from unsettled((f"model {test.small} against {test.large}", test.verdict) for test in result.tests)


def _size(model: Model) -> tuple[int, int]:
    """A special case comes before the model that contains it."""
    return model.fit.p, sum(len(term.effects.names) ** 2 for term in model.design.random)


def _nested_test(context: Context, small: Model, large: Model) -> NestedTest | None:
    task, ratio = context.on(large), large.kind.likelihood_ratio(small, large)
    restriction = large.kind.nesting(small, large)
    if restriction and not (ratio and large.methods.textbook):
        hypothesis = Hypothesis(restriction)
        verdict = with_cluster_flips(task, hypothesis, judge(task, hypothesis))
        verdict = replace(verdict, test=ratio) if ratio else verdict
    elif ratio:
        verdict = judge_test(task, ratio)
    else:
        return None
    differ = len({(m.spec.cluster, m.spec.covariance, m.methods.lags) for m in (small, large)}) > 1
    verdict = after_selection(verdict) if small.selection else verdict
    return NestedTest(small.name, large.name, verdict, differ, is_restriction=restriction is not None)


def _ranked(group: list[Model]) -> Rivals:
    names, first = [model.name for model in group], group[0]
    same_weights = all(_same_weights(first, model) for model in group)
    comparable = len(group) > 1 and (same_weights or first.kind.weights_are_variances)
    # A likelihood that the data refute still ranks fairly against another kind's.
    holds = len({model.kind for model in group}) > 1 or all(model.methods.trusts_variance for model in group)
    if not (comparable and holds and all(model.has_likelihood for model in group)):
        return Rivals(names, same_weights, identical=False, lowest_aic=None, lowest_bic=None)
    return Rivals(
        models=names,
        same_weights=same_weights,
        identical=all(model.kind is first.kind and _same_fit(first, model) for model in group),
        lowest_aic=names[dense_ranks([model.kind.likelihood_scores(model).aic for model in group]).argmin()],
        lowest_bic=names[dense_ranks([model.kind.likelihood_scores(model).bic for model in group]).argmin()],
    )


def _on_shared_rows(context: Context, models: list[Model]) -> list[Model]:
    shared = reduce(lambda rows, more: rows[np.isin(rows, more)], (model.row_numbers for model in models))
    return [
        refit(context.spec, m, context.data, context.resample, shared)
        if len(m.row_numbers) > len(shared)
        else m
        for m in models
    ]


def _same_response(one: Model, other: Model) -> bool:
    same_rows = np.array_equal(one.fit.y, other.fit.y) and np.array_equal(_counts(one), _counts(other))
    return one.kind.likelihood == other.kind.likelihood and same_rows


def _counts(model: Model) -> Floats:
    return or_constant(model.frequency, 1.0, len(model.row_numbers))


def _same_weights(one: Model, other: Model) -> bool:
    return np.array_equal(one.fit.prior_weights, other.fit.prior_weights)


def _same_likelihood(small: Model, large: Model) -> bool:
    return large.kind.can_contain(small.kind) and _same_response(small, large) and _same_weights(small, large)


def _same_fit(one: Model, other: Model) -> bool:
    gap = np.abs(one.fit.fitted - other.fit.fitted).max()
    return one.fit.p == other.fit.p and bool(gap <= 1e-9 * np.ptp(one.fit.y))


def _score(model: Model, own: Model, lone: bool) -> Score:
    summary, criteria = model.kind.summary(model), model.kind.likelihood_scores(model)
    estimates = Wald(own.methods.trusted).estimates(np.eye(own.fit.p))
    return Score(
        response=model.design.response.label,
        parameters=model.fit.p,
        aic=np.nan if lone else criteria.aic,
        bic=np.nan if lone else criteria.bic,
        adj_r_squared=getattr(summary, "adj_r_squared", None),
        deviance=criteria.deviance,
        leave_one_out_rmse=model.kind.leave_one_out_rmse(model),
        own_n=own.fit.n,
        coefficients=dict(zip(own.design.names, estimates, strict=True)),
        is_refitted=criteria.is_refitted,
    )
