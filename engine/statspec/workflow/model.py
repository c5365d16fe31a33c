"""A fitted model with its data, its kind and its methods."""

from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.data import Dataset
from statspec.data.filtering import Removed
from statspec.formula import Design, Memory, Term, Variable, parse_expression, parse_formula
from statspec.inference import Estimate
from statspec.models import Fit, Fitted
from statspec.problems import InputError, Key
from statspec.spec import RESAMPLED_STEPS, ModelSpec, SelectSpec
from statspec.structs import struct
from statspec.workflow.effect_scale import EffectScale
from statspec.workflow.followers import Follower, find_followers
from statspec.workflow.methods import Methods
from statspec.workflow.storage import UNSTORED

if TYPE_CHECKING:
    from statspec.selection import Candidate
    from statspec.workflow.interpretation.predictors import Predictor
    from statspec.workflow.kinds.kind import Kind
    from statspec.workflow.predicted import Predicted
    from statspec.workflow.verdict import Verdict

FEW_UNITS = 100
MOST_DUMMIES = 10


@struct
class OriginalFit:
    """For a logged response, with the logarithm undone."""

    smearing: float  # the mean over the median
    r_squared: float
    shift: float = field(metadata=UNSTORED)  # the logarithm of `smearing`


@struct
class Selection:
    """How a model's terms were chosen. A term is a position among the candidates."""

    written: ModelSpec  # with the formula of all candidates
    formula: str
    terms: tuple[str, ...]
    variables: tuple[frozenset[str], ...]  # of each, since R may reorder those in a label
    kept: frozenset[int]
    visited: tuple["Candidate", ...]  # a stepwise path, or the best model of each size
    declined: tuple["Candidate", ...]
    chosen: "Candidate"

    @property
    def options(self) -> SelectSpec:
        assert self.written.select
        return self.written.select

    @property
    def left_out(self) -> list[str]:
        return [label for term, label in enumerate(self.terms) if term not in self.chosen.terms]

    def chose(self, term: Term | None) -> bool:
        """Whether the data put this term in the model."""
        variables = term and frozenset(variable.label for variable in term.variables)
        return term is not None and all(self.variables[kept] != variables for kept in self.kept)


@struct
class Model:
    name: str
    key: Key
    spec: ModelSpec
    kind: "Kind"
    data: Dataset  # without the rows that its filter or `exclude` leaves out
    design: Design
    fit: Fitted
    methods: Methods
    clusters: Integers | None  # codes from 0, with no gaps
    weight_memory: Memory | None  # what the weights' expression learned, for new rows
    set_aside: dict[str, Integers]  # row numbers, by the reason: "weight", "singleton" or "missing COLUMN"
    selection: Selection | None = None  # then `spec` has the formula chosen, and no `select`
    time_order: Integers | None = None  # the fit's rows, if they are a series
    removed: Removed = field(default_factory=Removed)  # by its own filter
    weights_are_counts: bool = False  # then `spec` has them as its frequency
    # Those on its coefficients so far, by the levels and alpha.
    verdicts: dict[tuple[tuple[float, ...], float], dict[int, "Verdict[Estimate]"]] = field(
        default_factory=dict
    )
    folds: dict[int, list["Predicted"]] = field(default_factory=dict)  # its cross-validations so far

    @property
    def qr(self) -> Fit:
        """The fit with its q and residuals. A kind that has none replaces the steps that read them."""
        if not isinstance(self.fit, Fit):
            raise InputError(
                f"this needs one fitted value and residual a row, and {self.kind.name} models have none."
            )
        return self.fit

    @property
    def n(self) -> int:
        return self.fit.n

    def why_left_out(self, step: str) -> str | None:
        """A clause, if the step cannot apply."""
        if (step == "validate" or (step == "classify" and self.data.split)) and self._reads_a_model:
            return "it uses a column from another model, which rows that are held out cannot have"
        if step == "bootstrap" and self.methods.no_bootstrap:
            return self.methods.no_bootstrap
        return self.kind.left_out.get(step) or (
            self.methods.no_resampling if step in RESAMPLED_STEPS else None
        )

    @property
    def _reads_a_model(self) -> bool:
        """Inverse variances do not count, since no prediction needs them."""
        weights = None if self.kind.weights_are_variances else self.weights
        names = [*self.design.columns, *self.design.response.columns]
        names += [
            name for text in (self.spec.filter, weights) if text for name in parse_expression(text).columns
        ]
        return not set(self.data.from_models).isdisjoint(names)

    @property
    def written_spec(self) -> ModelSpec:
        return self.selection.written if self.selection else self.spec

    @cached_property
    def selected_columns(self) -> list[int]:
        found = self.selection
        return [each.index for each in self.design.coefficients if found and found.chose(each.term)]

    @property
    def frequency(self) -> Floats | None:
        """How many observations each of the fit's rows stands for. They add up to `n`."""
        return self.design.frequency

    @property
    def weights(self) -> str | None:
        """The expression for each row's weight."""
        return parse_formula(self.spec.formula).trials or self.spec.weights

    @property
    def trials(self) -> int:
        """In all, where the response is grouped."""
        return round(float(self.fit.prior_weights.sum()))

    @property
    def is_saturated(self) -> bool:
        return self.fit.df_residual == 0

    @property
    def has_order(self) -> bool:
        """Whether each observation has its own row, and so a place in the file."""
        return self.n == len(self.design.rows)

    @cached_property
    def points(self) -> frequencies.Points:
        """The fit's rows as figures draw them."""
        return frequencies.points(self.frequency)

    @property
    def is_perfect(self) -> bool:
        return self.fit.perfect

    @property
    def has_likelihood(self) -> bool:
        """Whether its AIC and BIC mean anything."""
        return bool(self.kind.likelihood) and self.methods.assumes_variance and not self.fit.perfect

    @cached_property
    def scale(self) -> EffectScale:
        return self.kind.scale(self.design)

    @cached_property
    def followers(self) -> dict[str, Follower]:
        return find_followers(self.design, self.data)

    @cached_property
    def predictors(self) -> "dict[str, Predictor]":
        from statspec.workflow.interpretation.predictors import predictors_of  # which needs this class

        return predictors_of(self)

    @cached_property
    def relatives(self) -> dict[Variable, set[Variable]]:
        from statspec.workflow.interpretation.meaning import relatives_of  # which needs this class

        return relatives_of(self)

    @cached_property
    def controls(self) -> set[int]:
        """The dummies for many groups, which tables leave out where the model has more to show."""
        controls = [each for each in self.predictors.values() if each.is_control]
        dummies = {index for each in controls for index in each.indices}
        return dummies if MOST_DUMMIES <= len(dummies) < len(self.fit.slopes) else set()

    @cached_property
    def controls_without_refits(self) -> set[int]:
        """The controls of a large model, which get nothing that takes a further fit."""
        return set() if self.methods.affords_refits(len(self.controls)) else self.controls

    @cached_property
    def original_scale(self) -> OriginalFit | None:
        return self.kind.original_scale(self)

    @cached_property
    def row_numbers(self) -> Integers:
        return self.data.row_numbers[self.design.rows]

    def ids(self, rows: Integers) -> list[str] | None:
        """The `id` of some of the fit's rows."""
        return self.data.ids(self.design.rows[rows])

    @cached_property
    def independent_units(self) -> int:
        """The number of clusters, or else of rows."""
        return self.fit.n if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def is_small(self) -> bool:
        return self.independent_units < FEW_UNITS
