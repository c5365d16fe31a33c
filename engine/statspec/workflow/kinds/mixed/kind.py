"""A numeric response whose rows come in groups, as lmerTest fits it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.formula import Design, Encoded, Term
from statspec.inference import JointTest, Prediction, Predictions, Restriction, SingleWald, Wald
from statspec.inference.methods.hotelling import Hotelling
from statspec.models import GAUSSIAN, Fit, Jackknife
from statspec.models.mixed import MixedFit, Satterthwaite
from statspec.problems import InputError, Key, Problem
from statspec.resampling import Draws
from statspec.spec import ModelSpec, ValidateOptions
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.effect_scale import EffectScale
from statspec.workflow.kinds.kind import Kind, LikelihoodScores, OwnStep
from statspec.workflow.kinds.least_squares import LeastSquares
from statspec.workflow.kinds.mixed import (
    anova,
    comparison,
    conditions,
    fitting,
    influence,
    prediction,
    summary,
)
from statspec.workflow.kinds.mixed.groups import fit_of, groupings
from statspec.workflow.methods import Check, Methods, Tests, wald_methods
from statspec.workflow.model import Model
from statspec.workflow.steps import fit as fit_step
from statspec.workflow.steps import predict as predict_step
from statspec.workflow.steps import validate

FEW_GROUPS = 5  # too few to estimate a variance well, or to check a test by
FEWEST_TO_RESAMPLE = 10  # signs on fewer groups have too few patterns to give a small p-value
_OPTIONS = {"formula", "family", "exclude", "weights", "data", "filter"}
_CROSSED = "the groupings cross, so that no group is independent of the others"


class Mixed(Kind):
    name, wording, family, likelihood = "mixed", ("mixed", "least-squares"), GAUSSIAN, "normal"
    weights_are_variances = True
    family_proviso = (
        " Random terms need a response that is a number, so also take them out, and allow for the groups "
        'with "cluster".'
    )
    trend = "line"
    conditions_on_request = ("durbin_watson",)

    def unsuitable_options(self, spec: ModelSpec, key: Key) -> Iterator[Problem]:
        if spec.family != "gaussian":
            yield Problem(
                f'random terms with "family: {spec.family}" make a generalized linear mixed model (GLMM), '
                'which is not supported. Take them out, and allow for the groups with "cluster".',
                (*key, "family"),
            )
            return
        for name in spec.model_dump(exclude_defaults=True):
            if name not in _OPTIONS:
                message = f'"{name}" cannot go with random terms such as (1 | g). Remove one of the two.'
                yield Problem(message, (*key, name))

    def fit(self, design: Design, weights: Floats | None) -> MixedFit:
        ordinary = super().fit(design, weights)
        assert isinstance(ordinary, Fit)
        return fitting.with_random_terms(ordinary, design)

    def clusters(self, fit: MixedFit, named: Integers | None) -> Integers | None:
        return fit.clusters

    def tests(self, fit: MixedFit) -> Tests:
        """The check needs only that the outermost groups be independent, whatever happens within them."""
        own = Wald(Satterthwaite(fit))
        if fit.clusters is None or fit.clusters.max() < FEW_GROUPS:
            return Tests(table=own, own=own, check=None)
        jackknife = Jackknife(fit, 2, fit.clusters)
        return Tests(table=own, own=own, check=SingleWald(jackknife), joint_check=Hotelling(jackknife))

    def methods(
        self, fit: MixedFit, spec: ModelSpec, clusters: Integers | None, draws: Draws, textbook: bool
    ) -> Methods:
        tests = self.tests(fit)
        assert isinstance(tests.table, Wald)
        check = Check(tests.check) if tests.check else None
        joint_check = Check(tests.joint_check) if tests.joint_check else None
        methods = wald_methods("classical", tests.table.covariance, check, joint_check)
        return replace(methods, textbook=textbook, no_resampling=_why_not_resampled(fit))

    def own_steps(self) -> Mapping[str, OwnStep]:
        return {
            "fit": OwnStep(summary.run, fit_step.doubts),
            "anova": OwnStep(anova.run),
            "predict": OwnStep(predict_step.run, prediction.doubts),
            "validate": OwnStep(_validate, validate.doubts),
            "influence": OwnStep(influence.run, influence.doubts),
        }

    def scale(self, design: Design) -> EffectScale:
        return LeastSquares().scale(design)

    def summary(self, model: Model) -> summary.MixedSummary:
        return summary.summarize(model)

    def conditions(self, task: Task) -> conditions.GroupedErrors:
        return conditions.grouped_errors(task)

    def predict(
        self, task: Task, row: Mapping[str, str], X: Floats, offset: Floats | None, weights: Floats | None
    ) -> Prediction:
        return prediction.predict_row(task, row, X, offset, weights)

    def predictions(self, task: Task, new: Encoded, part: slice, weights: Floats | None) -> Predictions:
        return prediction.predict_rows(task, new, part, weights)

    def prediction_columns(
        self, task: Task, new: Encoded, part: slice, weights: Floats | None
    ) -> dict[str, Any]:
        is_new = np.min([codes[part] for codes in new.groups], axis=0) < 0
        return super().prediction_columns(task, new, part, weights) | {"new_group": is_new}

    def likelihood_scores(self, model: Model) -> LikelihoodScores:
        return comparison.likelihood_scores(fit_of(model))

    def can_contain(self, other: Kind) -> bool:
        return isinstance(other, Mixed | LeastSquares)

    def nesting(self, small: Model, large: Model) -> Restriction | None:
        return comparison.fixed_restriction(small.qr, fit_of(large))

    def likelihood_ratio(self, small: Model, large: Model) -> JointTest | None:
        return comparison.likelihood_ratio(small.qr, fit_of(large))

    def alone(self, model: Model, term: Term) -> None:
        """Each would need a search of its own for the variances."""

    def leave_one_out_rmse(self, model: Model) -> float:
        return np.nan

    def row_columns(self, model: Model) -> dict[str, Any]:
        fit = fit_of(model)
        return {
            "observed": fit.y,
            "fitted": fit.fitted,
            "fitted_fixed": fit.linear_predictor,
            "residual": fit.response_residuals,
            "std_residual": fit.deviance_residuals / fit.sigma,
            "weight": fit.weights,
        }

    def doubts(self, model: Model) -> Iterator[Doubt]:
        fit, terms = fit_of(model), model.design.random
        for index, term in enumerate(terms):
            if (rank := fit.term_rank(index)) < fit.terms[index].width:
                yield Doubt("singular_fit", {"term": term, "is_zero": rank == 0})
        for term in (terms[index] for index in groupings(model)):
            if term.count <= FEW_GROUPS:
                yield Doubt("few_groups", {"term": term, "count": term.count})
        if LeastSquares().looks_like(model) == "logistic":
            yield Doubt("two_outcomes")


def _validate(task: Task, options: ValidateOptions) -> validate.ValidateResult | None:
    if task.model.clusters is None and task.names("validate"):
        raise InputError(f'"validate" cannot apply to this mixed model: {_CROSSED}.')
    return validate.run(task, options) if task.model.clusters is not None else None


def _why_not_resampled(fit: MixedFit) -> str:
    if fit.outermost is None:
        return _CROSSED
    if (count := fit.terms[fit.outermost].count) < FEWEST_TO_RESAMPLE:
        return f"{count} groups are too few to resample"
    return ""
