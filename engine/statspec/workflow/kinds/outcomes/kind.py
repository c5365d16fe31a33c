"""What the models of a response with several outcomes share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from statspec import inference
from statspec.arrays import Flags, Floats, Integers
from statspec.diagnostics import Curvature
from statspec.diagnostics import outcomes as checks
from statspec.diagnostics.shares import likeliest
from statspec.formula import Design, Encoded, Term
from statspec.inference import (
    Alternative,
    FitSummary,
    JointTest,
    LikelihoodRatio,
    LoneEstimate,
    Restriction,
    Wald,
    WaldWithRatios,
)
from statspec.models import (
    Aliased,
    ContrastErrors,
    Covariance,
    NotConverged,
    Separated,
)
from statspec.models.outcomes import OutcomeFit
from statspec.models.outcomes.covariance import OutcomeClustered, OutcomeSandwich, cluster_jackknife
from statspec.problems import InputError, Key, Problem, listing
from statspec.resampling import Bootstrap, Draws, NullTest, ShuffledColumns
from statspec.resampling.outcomes import outcome_bootstrap, outcome_null_tests
from statspec.spec import BootstrapOptions, CollinearityOptions, ModelSpec, PermutationOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.kinds.kind import Kind, OwnStep, slopes_test, type_3_restrictions
from statspec.workflow.kinds.outcomes import effects, findings, influence, means, prediction
from statspec.workflow.kinds.outcomes.parts import by_column, chance_ends, column_fit, in_columns, outcome_fit
from statspec.workflow.methods import Methods, RobustErrors, choose_methods
from statspec.workflow.model import Model
from statspec.workflow.predicted import Predicted
from statspec.workflow.steps import classify, collinearity, predict
from statspec.workflow.steps.findings import doubts as doubts_of_findings
from statspec.workflow.steps.means import doubts as doubts_of_means

QUICK_ALONE = 1_000_000  # rows × coefficients


@struct
class OutcomeSummary(FitSummary):
    """Its deviance residuals have no sign."""

    deviance: float
    null_deviance: float
    df_null: int
    deviance_explained: float
    likelihood_ratio: JointTest | None
    outcomes: dict[str, int]  # how often each occurs, in the model's order


class OutcomeErrors(RobustErrors):
    def sandwich(self, name: str) -> Covariance:
        return OutcomeSandwich(self.fit, name)

    def clustered(self, groups: Integers) -> Covariance:
        return OutcomeClustered(self.fit, groups)

    def jackknife(self, groups: Integers) -> ContrastErrors:
        return cluster_jackknife(self.fit, groups)

    def flip_test(
        self, restriction: Restriction, draws: Draws, alternative: Alternative, groups: Integers
    ) -> NullTest | None:
        return outcome_null_tests(self.fit, [restriction], draws, alternative, groups)[0]


class Outcomes(Kind):
    likelihood = "outcomes"
    trend = "shares"
    weights_are_frequencies = True

    @abstractmethod
    def fit_columns(
        self, X: Floats, y: Integers, intercept: bool, frequency: Floats | None, offset: Floats | None
    ) -> OutcomeFit: ...

    @abstractmethod
    def on_parameters(self, fit: OutcomeFit, restriction: Restriction) -> Restriction:
        """From a restriction on the design's columns."""

    def unsuitable_options(self, spec: ModelSpec, key: Key) -> list[Problem]:
        message = f"{self.name} models have no HC2 errors. Use HC3, HC1 or HC0."
        return [Problem(message, (*key, "covariance"))] if spec.covariance == "HC2" else []

    def fit(self, design: Design, weights: Floats | None) -> OutcomeFit:
        if weights is not None and np.any(weights != 1):
            raise InputError(
                f"weights in {self.name} models count observations, so they must be whole numbers. "
                'Round them, or remove "weights".'
            )
        columns, y = by_column(design), design.y.astype(np.intp)
        try:
            return self.fit_columns(columns.matrix(), y, design.intercept, design.frequency, design.offset)
        except Aliased as error:
            first = {each.parts: each.index for each in reversed(design.coefficients)}
            raise Aliased(tuple(first[columns.coefficients[at].parts] for at in error.columns)) from None

    def methods(
        self, fit: OutcomeFit, spec: ModelSpec, clusters: Integers | None, draws: Draws, textbook: bool
    ) -> Methods:
        errors, tests = OutcomeErrors(fit), self.tests(fit)
        if spec.covariance:  # which no likelihood can check
            check = None if spec.covariance == "HC3" else Wald(errors.sandwich("HC3"))
            tests = replace(tests, check=check, joint_check=check)
        return choose_methods(errors, tests, spec, clusters, draws, textbook)

    def own_steps(self) -> Mapping[str, OwnStep]:
        return {
            "findings": OwnStep(findings.run, doubts_of_findings),
            "means": OwnStep(means.run, doubts_of_means),
            "effects": OwnStep(effects.run),
            "predict": OwnStep(prediction.run, predict.doubts),
            "classify": OwnStep(prediction.classify, classify.doubts),
            "influence": OwnStep(influence.run, influence.doubts),
            "collinearity": OwnStep(_collinearity, collinearity.doubts),
        }

    def summary(self, model: Model) -> OutcomeSummary:
        fit, methods = outcome_fit(model), model.methods
        slopes = Restriction.on(fit.slopes, fit.p)
        own = methods.table.ratio if isinstance(methods.table, WaldWithRatios) else LikelihoodRatio(fit)
        explained = own.deviance_increase(slopes) if slopes.df else 0.0
        counts = np.bincount(fit.y, fit.frequency).astype(np.int64).tolist()
        return OutcomeSummary(
            n=fit.n,
            df_residual=fit.df_residual,
            log_likelihood=fit.log_likelihood,
            aic=fit.aic,
            bic=fit.bic,
            residuals=inference.quartiles(np.sqrt(-2 * fit.log_chances), model.frequency),
            deviance=fit.deviance,
            null_deviance=fit.deviance + explained,
            df_null=fit.df_residual + slopes.df,
            deviance_explained=explained / (fit.deviance + explained),
            likelihood_ratio=own.joint_test(slopes) if slopes.df else None,
            f=None if methods.assumes_variance else slopes_test(model),
            outcomes=dict(zip(model.design.response.levels, counts, strict=True)),
        )

    def alone(self, model: Model, term: Term) -> list[LoneEstimate] | None:
        fit, design = outcome_fit(model), model.design
        if len(fit.y) * fit.p > QUICK_ALONE:
            return None
        try:
            lone = self._fit_term(by_column(design), fit.y, design.terms.index(term), fit.frequency)
        except (Separated, NotConverged):
            return [LoneEstimate(np.nan, np.nan)] * len(term.indices)
        errors = model.methods.trusted.of(lone).std_errors(np.eye(lone.p)[lone.slopes])
        return list(map(LoneEstimate, lone.coef[lone.slopes].tolist(), errors.tolist()))

    def nesting(self, small: Model, large: Model) -> Restriction | None:
        found = inference.nesting(column_fit(small), column_fit(large))
        return found and self.on_parameters(outcome_fit(large), found)

    def type_3_restrictions(self, model: Model) -> list[Restriction]:
        found = type_3_restrictions(column_fit(model), by_column(model.design))
        return [self.on_parameters(outcome_fit(model), each) for each in found]

    def leave_one_out_rmse(self, model: Model) -> float:
        return np.nan

    def indispensable_rows(self, model: Model) -> Flags:
        """The influence step finds them, which takes a pass over the rows."""
        return np.zeros(len(model.fit.y), bool)

    def curvature(self, model: Model, values: Floats | None) -> Curvature:
        test = checks.outcome_curvature(outcome_fit(model), values, model.clusters)
        return Curvature(float(np.sqrt(test.statistic)), test.p_value)

    def with_residuals(self, model: Model) -> Model:
        fit = outcome_fit(model)
        residuals = checks.coded_residuals(fit) * np.sqrt(fit.frequency)
        return replace(model, fit=replace(column_fit(model), residuals=residuals))

    def fitted_along(self, task: Task, X: Floats, offset: Floats | None) -> dict[str | None, Floats]:
        chances, ends = chance_ends(task.model, X, offset, task.model.methods.bands, [task.level])
        levels = task.model.design.response.levels
        return {level: np.vstack([chances[:, at], ends[:, at, 0].T]) for at, level in enumerate(levels)}

    def predicted(self, model: Model, rows: Integers, new: Encoded | None, weights: Floats) -> Predicted:
        fit = outcome_fit(model)
        y, chances = fit.y, fit.fitted
        if new:
            parts = (new.matrix(part) for part in new.parts() or [slice(0, 0)])
            chances = np.concatenate([fit.chances(in_columns(model, X), offset) for X, offset in parts])
            y = new.values[model.design.response].astype(np.intp)
        own = np.maximum(chances[np.arange(len(y)), y], np.finfo(float).tiny)
        return Predicted(rows, weights, np.eye(fit.outcomes)[y], chances, -2 * weights * np.log(own))

    def prediction_columns(
        self, task: Task, new: Encoded, part: slice, weights: Floats | None
    ) -> dict[str, Any]:
        return prediction.columns(task, *new.matrix(part))

    def bootstrap(
        self, task: Task, indices: Sequence[int], draws: Draws, options: BootstrapOptions
    ) -> Bootstrap:
        if options.interval == "studentized":
            message = f'{self.name} models have no studentized interval. Use "interval: bca".'
            raise InputError(Problem(message, (*task.key, "bootstrap", "interval")))
        fit = outcome_fit(task.model)
        return outcome_bootstrap(fit, indices, draws, options.interval, task.levels, task.model.clusters)

    def null_tests(
        self,
        model: Model,
        restrictions: Sequence[Restriction],
        draws: Draws,
        options: PermutationOptions,
        moved: Sequence[ShuffledColumns | None] | None,
    ) -> list[NullTest | None]:
        return outcome_null_tests(
            outcome_fit(model), restrictions, draws, options.alternative, model.clusters
        )

    def row_columns(self, model: Model) -> dict[str, Any]:
        fit, levels = outcome_fit(model), np.array(model.design.response.levels, object)
        measures = checks.outcome_influence(fit)
        return {
            "observed": levels[fit.y],
            "likeliest": levels[likeliest(fit.fitted)],
            **{f"chance_{level}": chances for level, chances in zip(levels, fit.fitted.T, strict=True)},
            "leverage": measures.leverage,
            "cooks_distance": measures.cooks_distance,
            "frequency": model.frequency,
        }

    def _fit_term(self, design: Design, y: Integers, place: int, frequency: Floats | None) -> OutcomeFit:
        """With only one term of the design, and any intercept and offset."""
        kept = [*range(design.intercept), *design.terms[place].indices]
        X = replace(design, coefficients=tuple(design.coefficients[index] for index in kept)).matrix()
        return self.fit_columns(X, y, design.intercept, frequency, design.offset)

    def why_separated(self, design: Design, error: Separated) -> str:
        """Names the first term that separates by itself, or else all that do so together."""
        design, y = by_column(design), design.y.astype(np.intp)
        terms = [term for term in design.terms if set(term.indices) & set(error.columns)]
        for term in terms:
            try:
                self._fit_term(design, y, design.terms.index(term), None)
            except Separated as alone:
                terms, error = [term], alone
                break
            except NotConverged:
                continue
        cause = f"{listing(term.label for term in terms)} can rule out some outcome exactly"
        if len(terms) == 1 and len(terms[0].variables) == 1 and (variable := terms[0].variables[0]).levels:
            code = variable.values[error.rows[0]]
            seen = np.unique(y[variable.values == code]).tolist()
            lacking = (f'"{level}"' for at, level in enumerate(design.response.levels) if at not in seen)
            cause = (
                f'where {variable.label} is "{variable.levels[code]}", it is never {listing(lacking, "or")}'
            )
        return (
            f"separation in {design.response.label}: {cause}, so the model has no finite estimates. "
            "Merge rare levels or rare outcomes, or remove a predictor."
        )


def _collinearity(task: Task, options: CollinearityOptions) -> collinearity.CollinearityResult | None:
    """Of the design's columns, which every outcome shares."""
    model = replace(task.model, design=by_column(task.model.design), fit=column_fit(task.model))
    return collinearity.run(task.on(model), options)
