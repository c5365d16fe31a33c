"""What a kind of model owns. Steps and templates ask it, and never test which kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np

from statspec import diagnostics, inference, limits, resampling
from statspec.arrays import Flags, Floats, Integers
from statspec.data import Dataset
from statspec.diagnostics import Curvature, deletion
from statspec.formula import Design, Encoded, Formula, Term, build_design
from statspec.inference import FitSummary, JointTest, LoneEstimate, Prediction, Predictions, Restriction, Wald
from statspec.models import Family, Fit, Fitted, Separated, fit_model
from statspec.problems import InputError, Key, Problem
from statspec.resampling import Bootstrap, Draws, NullTest, ShuffledColumns
from statspec.spec import BootstrapOptions, ModelSpec, PermutationOptions
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.effect_scale import EffectScale
from statspec.workflow.methods import Methods, RobustErrors, Tests, choose_methods
from statspec.workflow.model import Model, OriginalFit
from statspec.workflow.plotted import Trend
from statspec.workflow.predicted import Predicted

if TYPE_CHECKING:
    from statspec.selection import Columns, Criterion, Submodel
    from statspec.workflow.kinds.candidates import Candidates


class OwnConditions(Protocol):
    """A frozen result, which is stored among the model's conditions."""

    @property
    def residuals(self) -> Floats | None:
        """Those to plot against each predictor, one for each of `model.points`, if they have any."""

    def doubts(self, model: Model) -> Iterable[Doubt]: ...


class OwnStep(NamedTuple):
    """What a kind does in place of a shared step, under the same name and options."""

    run: Callable[[Task, Any], Any]
    doubts: Callable[[Task, Any], Iterable[Doubt]] = lambda task, result: ()


class LikelihoodScores(NamedTuple):
    """What ranks a model against others."""

    aic: float
    bic: float
    deviance: float
    is_refitted: bool = False  # by maximum likelihood, which the model's own fit did not use


class Kind(ABC):
    """The defaults are for a QR `Fit`. A method that takes a fit is given what the kind's own `fit` made."""

    name: ClassVar[str]  # the spec's `family`
    wording: ClassVar[tuple[str, ...]]  # its folders in templates/kinds/, the most particular first
    family: ClassVar[Family]
    likelihood: ClassVar[str | None]  # kinds that share one can be compared by AIC
    weights_are_variances: ClassVar[bool] = False  # else they multiply the log-likelihood
    weights_are_frequencies: ClassVar[bool] = False  # if whole, since the response has no variance to weight
    spare_rows: ClassVar[int] = 1  # that it needs beyond its coefficients
    separation_advice: ClassVar[str] = "Remove that predictor, or merge its rare levels."
    family_proviso: ClassVar[str] = ""  # what else must change if the family does, with its leading space
    trend: ClassVar[Trend] = "smoother"  # through the response against one predictor
    bootstrap_methods: ClassVar[tuple[str, ...]] = ("cases",)
    permutation_methods: ClassVar[tuple[str, ...]] = ("freedman-lane",)  # which stands for its default
    conditions_on_request: ClassVar[tuple[str, ...]] = ()  # the extra parts of `conditions` that apply
    criteria: ClassVar[tuple[str, ...]] = ("aic", "bic")  # that `select` can go by
    most_subset_terms: ClassVar[int] = limits.REFITTED_SUBSET_TERMS
    other_parameters: ClassVar[int] = 0  # that AIC counts beside the coefficients
    left_out: ClassVar[Mapping[str, str]] = {}  # the steps that cannot apply, each with a clause on why

    def unsuitable_options(self, spec: ModelSpec, key: Key) -> Iterable[Problem]:
        return ()

    def design(self, formula: Formula, data: Dataset, keep: Flags) -> Design:
        """Raises InputError for a response that does not suit."""
        return build_design(formula, data, data.dot_columns, keep, proviso=self.family_proviso)

    def fit(self, design: Design, weights: Floats | None) -> Fitted:
        """Raises Aliased, Separated or NotConverged."""
        return fit_model(design.matrix(), design.y, self.family, **fit_options(design, weights))

    def why_separated(self, design: Design, error: Separated) -> str | None:
        """The whole message, where the usual one would not be true."""
        return None

    def submodel(self, candidates: "Candidates", columns: "Columns", by: str) -> "tuple[Submodel, Criterion]":
        """The fit on these columns, from which `select` moves, and what it minimizes."""
        return candidates.refitted(self.fit, columns), candidates.criterion(
            by, lambda deviance: -deviance / 2
        )

    def allow_dependence(self, fit: Any) -> None:  # noqa: B027
        """Raises Separated if the fit holds only for independent rows."""

    def clusters(self, fit: Any, named: Integers | None) -> Integers | None:
        """The independent groups of rows, if the rows themselves are not. The spec may have `named` some."""
        return named

    @abstractmethod
    def tests(self, fit: Any) -> Tests: ...

    def methods(
        self, fit: Any, spec: ModelSpec, clusters: Integers | None, draws: Draws, textbook: bool
    ) -> Methods:
        return choose_methods(RobustErrors(fit), self.tests(fit), spec, clusters, draws, textbook)

    def own_steps(self) -> Mapping[str, OwnStep]:
        return {}

    def alone(self, model: Model, term: Term) -> list[LoneEstimate] | None:
        """The term's coefficients with no other predictor in the model."""
        return inference.fitted_alone(model.qr, model.methods.trusted, term.indices)

    def predict(
        self, task: Task, row: Mapping[str, str], X: Floats, offset: Floats | None, weights: Floats | None
    ) -> Prediction:
        """For one row as the spec gives it, whose design is X."""
        fit, errors = task.model.qr, task.model.methods.trusted
        return inference.predict(fit, errors, X, task.levels, offset=offset, weights=weights)[0]

    def likelihood_scores(self, model: Model) -> LikelihoodScores:
        return LikelihoodScores(model.fit.aic, model.fit.bic, model.fit.deviance)

    def can_contain(self, other: "Kind") -> bool:
        """Whether a model of that kind may be a special case of one of this."""
        return other is self

    def likelihood_ratio(self, small: Model, large: Model) -> JointTest | None:
        """Where R compares two such models by refitting both, and not by a restriction."""
        return None

    def nesting(self, small: Model, large: Model) -> Restriction | None:
        """What turns the one into the other. Both are of this kind, with one response and weights."""
        return inference.nesting(small.qr, large.qr)

    def type_3_restrictions(self, model: Model) -> list[Restriction]:
        """That each term is absent, under sum-to-zero contrasts."""
        return type_3_restrictions(model.qr, model.design)

    def leave_one_out_rmse(self, model: Model) -> float:
        return inference.leave_one_out_rmse(model.qr)

    def fixed_groups(self, model: Model) -> Mapping[str, Integers]:
        """By column, the groups that have their own effects though the formula does not name them."""
        return {}

    def indispensable_rows(self, model: Model) -> Flags:
        """Those of leverage 1."""
        return model.qr.unit_leverage

    @abstractmethod
    def scale(self, design: Design) -> EffectScale: ...

    @abstractmethod
    def summary(self, model: Model) -> FitSummary: ...

    @abstractmethod
    def conditions(self, task: Task) -> OwnConditions: ...

    def curvature(self, model: Model, values: Floats | None) -> Curvature:
        """The test of a predictor's square; of None, that of the fitted values."""
        return diagnostics.curvature(model.qr, model.methods.trusted, values)

    def with_residuals(self, model: Model) -> Model:
        """The model with a `qr` whose residuals can show dependence between the rows."""
        return model

    def fitted_along(self, task: Task, X: Floats, offset: Floats | None) -> dict[str | None, Floats]:
        """For a plot, by outcome if there are several: the fit at these rows, then its band's two edges."""
        fitted = inference.predict(task.model.qr, task.model.methods.bands, X, [task.level], offset=offset)
        ends = [each.ci[task.level_key] for each in fitted]
        return {
            None: np.array(
                [[each.estimate, end.low, end.high] for each, end in zip(fitted, ends, strict=True)]
            ).T
        }

    def bootstrap(
        self, task: Task, indices: Sequence[int], draws: Draws, options: BootstrapOptions
    ) -> Bootstrap:
        """Another kind of fit gives `resampling.bootstrap_by` its own way to refit."""
        model, method, interval = task.model, options.method, options.interval
        return resampling.bootstrap(model.qr, indices, draws, method, interval, task.levels, model.clusters)

    def null_tests(
        self,
        model: Model,
        restrictions: Sequence[Restriction],
        draws: Draws,
        options: PermutationOptions,
        moved: Sequence[ShuffledColumns | None] | None,
    ) -> list[NullTest | None]:
        return resampling.null_tests(
            model.qr,
            restrictions,
            draws,
            options.method,
            options.alternative,
            model.clusters,
            predictors=moved,
        )

    def predicted(self, model: Model, rows: Integers, new: Encoded | None, weights: Floats) -> Predicted:
        """For these row numbers: the model's own rows, or `new` ones with their response."""
        fit = model.qr
        observed, eta = fit.y, fit.linear_predictor
        if new:
            observed, eta = new.values[model.design.response], new.linear_predictor(fit.coef)
        # Weights that multiply the likelihood are counts, if they are whole.
        are_counts = not (self.weights_are_variances or fit.weights is None or np.any(fit.weights % 1))
        frequency = weights if are_counts else np.ones(len(rows))
        with np.errstate(invalid="ignore"):  # a new count may be negative
            deviances = None if fit.family.is_linear else weights * fit.family.unit_deviance(observed, eta)
        log_odds = eta if model.design.event else None
        return Predicted(rows, frequency, observed, fit.family.mean(eta), deviances, log_odds)

    def predictions(self, task: Task, new: Encoded, part: slice, weights: Floats | None) -> Predictions:
        model, (X, offset) = task.model, new.matrix(part)
        return inference.predict_many(model.qr, model.methods.trusted, X, task.levels, offset, weights)

    def prediction_columns(
        self, task: Task, new: Encoded, part: slice, weights: Floats | None
    ) -> dict[str, Any]:
        """For predictions.csv, at some of the new rows. A logged response is given on its original scale."""
        model, found = task.model, self.predictions(task, new, part, weights)
        columns = {"estimate": found.estimate}
        for name, ends in ({"ci": found.ci} | ({} if found.pi is None else {"pi": found.pi})).items():
            for place, level in enumerate(map(inference.level_name, task.levels)):
                low, high = ends[:, place].T if model.scale.rises else ends[:, place, ::-1].T
                columns |= {f"{name}_{level}_low": low, f"{name}_{level}_high": high}
        if model.original_scale:
            columns["mean"] = found.estimate + model.original_scale.shift
        if model.scale.effects == "percent":
            columns = {name: model.scale.without_log(values) for name, values in columns.items()}
        return columns | {"extrapolation": found.beyond_data}

    def original_scale(self, model: Model) -> OriginalFit | None:
        return None

    def row_columns(self, model: Model) -> dict[str, Any]:
        """For the table with a line for each row. A column that is None is left out."""
        fit, measures = model.qr, diagnostics.influence(model.qr)
        return {
            "observed": fit.y,
            "fitted": fit.fitted,
            "residual": fit.y - fit.fitted,
            "leverage": measures.leverage,
            "sigma": measures.sigma,
            "cooks_distance": measures.cooks_distance,
            "std_residual": measures.std_residual,
            "studentized_residual": deletion.studentized_residuals(fit),
            "dffits": deletion.dffits(fit),
            "weight": fit.weights,
            "frequency": fit.frequency,
        }

    def doubts(self, model: Model) -> Iterable[Doubt]:
        """Those that the fit itself raises."""
        return ()

    def share_explained(self, model: Model, restriction: Restriction) -> float | None:
        """Of the variation that the model leaves under the restriction, where that has a plain meaning."""
        return None

    def looks_like(self, model: Model) -> str | None:
        """Another kind that would suit the response."""
        return None


def fit_options(design: Design, weights: Floats | None) -> dict[str, Any]:
    return {
        "intercept": design.intercept,
        "weights": weights,
        "offset": design.offset,
        "frequency": design.frequency,
    }


def slopes_test(model: Model) -> JointTest | None:
    """Wald's, with the tables' covariance."""
    slopes = Restriction.on(model.fit.slopes, model.fit.p)
    return Wald(model.methods.covariance).joint_test(slopes) if slopes.df else None


def type_3_restrictions(fit: Fit, design: Design) -> list[Restriction]:
    columns = [term.indices for term in design.terms]
    recoded = map(fit.without_effects, design.sum_to_zero_columns())
    if (restrictions := inference.recoded_restrictions(fit, recoded, columns)) is None:
        raise InputError(
            "a type 3 table recodes the categories, which would change this model, since an interaction "
            "lacks a term within it. Add that term to the formula, or use type 2."
        )
    return restrictions
