"""The options of each step."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from statspec import limits
from statspec.problems import listing
from statspec.spec.options import Alternative, Count, Many, Name, Options, Parts, Probability, option


class StepOptions(Options):
    # Each step declares `show` with its own parts. Those named here are printed only if `show` asks for them.
    extra_parts: ClassVar[tuple[str, ...]] = ()
    report_parts: ClassVar[tuple[str, ...]] = ()  # likewise, but only in a question

    @property
    def named_terms(self) -> tuple[str, ...]:
        return getattr(self, "terms", ())

    def shows(self, part: str) -> bool:
        chosen: tuple[str, ...] | None = self.show  # type: ignore[attr-defined]
        return part not in self.extra_parts if chosen is None else part in chosen


def _show(*example: str) -> Any:
    return option(None, "The parts to print, or `false` for none.", list(example))


class ExploreOptions(StepOptions):
    report_parts = ("sample",)

    by: Name | None = option(None, "A category to split the summary statistics by.", "species")
    columns: Many[Name] = option(
        (),
        "The columns to describe; by default the model's. The first is plotted against the others.",
        ["body_mass_g", "bill_length_mm"],
    )
    shares: Literal["rows", "columns", "total"] = option("rows", "What a two-way table's shares are out of.")
    show: Parts[
        Literal["summary", "sample", "groups", "tables", "distributions", "relationships", "correlations"]
    ] = _show("summary")


class SelectionOptions(StepOptions):
    show: Parts[Literal["method", "table", "plot", "reading"]] = _show("table")


class FitOptions(StepOptions):
    extra_parts = ("sums", "original_scale")
    report_parts = ("model", "residuals")

    show: Parts[
        Literal["model", "equation", "statistics", "sums", "original_scale", "residuals", "test", "groups"]
    ] = _show("equation")


class CoefficientOptions(StepOptions):
    extra_parts = ("interpretation",)
    report_parts = ("intervals", "ratios", "alone")

    terms: Many[Name] = option(
        (), "The terms or coefficients to work through in words; by default the first few.", ["sex"]
    )
    show: Parts[
        Literal["table", "intervals", "ratios", "alone", "excluded", "interpretation", "readings"]
    ] = _show("table")


class TestSpec(Options):
    """One test: give exactly one of `term`, `terms` and `hypothesis`."""

    __test__ = False  # not a class for pytest to collect
    shorthand = "term"

    term: Name | None = option(
        None, "A term or coefficient. One column gets a t test, several get an F test.", "sex"
    )
    terms: Many[Name] = option((), "Terms to test jointly, with an F test.", ["species", "sex"])
    hypothesis: Name | None = option(
        None,
        "A linear equation in the coefficients, named as the report prints them.",
        "speciesGentoo = 2 * sexmale + 100",
    )
    value: float = option(0.0, "The null value of `term`.", 20)
    alternative: Alternative = option("two-sided", "The alternative hypothesis of a t test.")

    @property
    def named_terms(self) -> tuple[str, ...]:
        return (self.term,) if self.term else self.terms

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        named = [f'"{key}"' for key in ("term", "terms", "hypothesis") if getattr(self, key)]
        if not named:
            raise ValueError('a test needs one of "term", "terms" and "hypothesis".')
        if len(named) > 1:
            raise ValueError(f'this test has {listing(named)}. Start each test with its own "- ".')
        if len(self.terms) > 1 and self.alternative != "two-sided":
            raise ValueError('a joint F test has no direction. Remove "alternative", or test one "term".')
        if self.hypothesis and self.value:
            raise ValueError('"value" goes with "term". Write the value in the hypothesis, after the "=".')
        return self


class FindingsOptions(StepOptions):
    show: Parts[Literal["sentences"]] = _show("sentences")


class MeansSpec(Options):
    shorthand = "of"

    of: Name = option(..., "The category whose levels are compared.", "species")
    by: Name | None = option(None, "Compare them within each level of this variable.", "sex")
    at: dict[str, Many[Name]] = option(
        {}, "Values for other predictors, which else are at their means.", {"flipper_length_mm": 200}
    )
    adjust: Literal["tukey", "holm", "bonferroni", "none"] = option(
        "tukey", "How to allow for comparing every pair."
    )

    @property
    def named_terms(self) -> tuple[str, ...]:
        return (self.of,)


class AnovaOptions(StepOptions):
    type: Literal[1, 2, 3] = option(
        1,
        "1 adds the terms in order; 2 tests each after all others that do not contain it; "
        "3 tests each after all others, with sum-to-zero contrasts.",
    )
    show: Parts[Literal["table"]] = _show("table")


class BootstrapOptions(StepOptions):
    report_parts = ("method", "resamples")

    terms: Many[Name] = option((), "The terms or coefficients to report; by default every slope.", ["sex"])
    method: Literal["cases", "residuals", "wild"] = option(
        "cases", "What is resampled: rows, residuals, or the residuals' signs."
    )
    interval: Literal["percentile", "basic", "bca", "studentized", "se"] = option(
        "percentile", "How the interval is read off the replicates. `se` is the estimate ± z standard errors."
    )
    show: Parts[Literal["method", "resamples", "plot", "table", "intervals", "reading"]] = _show("resamples")


class PermutationOptions(StepOptions):
    report_parts = ("example",)

    terms: Many[Name] = option(
        (), "The terms or coefficients to test; by default every term that no interaction contains.", ["sex"]
    )
    alternative: Alternative = option("two-sided", "The alternative hypothesis.")
    method: Literal["freedman-lane", "wild", "shuffle", "shuffle-response"] = option(
        "freedman-lane",
        "What is redrawn: the order of residuals, their signs, the predictor or the response. "
        "The two shuffles are only for matching a course's answers.",
    )
    show: Parts[Literal["method", "example", "plot", "table", "conclusion"]] = _show("example")


class ConditionOptions(StepOptions):
    extra_parts = ("durbin_watson", "box_cox", "lack_of_fit", "goodness_of_fit")
    report_parts = ("predictors",)

    independence: str | None = option(
        None, "Your argument that the rows are independent.", "Each penguin was measured once."
    )
    show: Parts[
        Literal[
            "linearity",
            "predictors",
            "independence",
            "normality",
            "variance",
            "distribution",
            "groups",
            "durbin_watson",
            "box_cox",
            "lack_of_fit",
            "goodness_of_fit",
        ]
    ] = _show("linearity")


class InfluenceOptions(StepOptions):
    report_parts = ("flagged", "first_rows")
    extra_parts = ("studentized", "dffits", "dfbetas")

    cooks_distance: float = option(1.0, "Flag rows with a larger Cook's distance.", 0.5, gt=0)
    std_residual: float = option(3.0, "Flag rows with a standardized residual further from zero.", 2, gt=0)
    leverage: float | None = option(
        None, "Flag rows with a larger leverage; by default 2 × coefficients / rows.", 0.1, gt=0
    )
    dffits: float | None = option(
        None, "Count rows with a larger DFFITS; by default 2 × √(coefficients / rows).", 1, gt=0
    )
    dfbetas: float | None = option(None, "Count rows with a larger DFBETAS; by default 2 / √rows.", 1, gt=0)
    show: Parts[Literal["plot", "reading", "flagged", "first_rows", "studentized", "dffits", "dfbetas"]] = (
        _show("plot")
    )


class CollinearityOptions(StepOptions):
    extra_parts = ("condition_number",)

    vif: float = option(10.0, "Flag terms with a larger variance inflation factor.", 5, gt=0)
    show: Parts[Literal["table", "reading", "correlations", "condition_number"]] = _show("table")


class EffectOptions(StepOptions):
    extra_parts = ("averages",)

    terms: Many[Name] = option((), "The predictors to plot; by default all.", ["flipper_length_mm"])
    show: Parts[Literal["plot", "reading", "averages"]] = _show("plot")


class ValidateOptions(StepOptions):
    folds: int | None = option(
        None, "The folds of the cross-validation: by default 10, and 0 for none.", 5, ge=0, le=limits.FOLDS
    )
    show: Parts[Literal["method", "table", "plot", "reading"]] = _show("table")

    @field_validator("folds")
    @classmethod
    def _leaves_rows_to_fit(cls, folds: int | None) -> int | None:
        if folds == 1:
            raise ValueError("one fold would leave no row to fit. Write 2 or more, or 0 for none.")
        return folds


class ClassifyOptions(StepOptions):
    threshold: Annotated[Many[Probability], Field(min_length=1, max_length=limits.THRESHOLDS)] = option(
        (0.5,), "A chance at or above this predicts the event.", [0.3, 0.5]
    )
    show: Parts[Literal["matrix", "rates", "plot", "reading"]] = _show("matrix")


class SimulationOptions(StepOptions):
    reps: Count = option(1000, "The number of replicates.", 500, ge=2, le=limits.SIMULATED_REPS)
    redraw: Many[Name] = option(
        (), "The entries of `derive` to work again each time; by default all that chance affects.", ["y"]
    )
    with_first: bool = option(
        False,
        "Count the made data as the first replicate, as a loop that starts right after `set.seed` does.",
        True,
    )
    truth: dict[str, float] = option({}, "True coefficients, for the coverage of their intervals.", {"x": 3})
    terms: Many[Name] = option(
        (), "The terms or coefficients to report, besides those; by default all.", ["x"]
    )
    show: Parts[Literal["method", "plot", "table", "reading"]] = _show("plot")


class CompareOptions(Options):
    shorthand = "models"

    models: Many[Name] = option((), "The models; by default all.", ["small", "full"])
    terms: Many[Name] = option((), "The terms or coefficients to list; by default all.", ["sex"])
    brackets: Literal["errors", "intervals"] | None = option(
        None, "What follows each estimate; by default its standard error, or a ratio's interval."
    )
    ratios: bool = option(False, "Give odds ratios, rate ratios or ratios of medians.", True)
    forest: bool = option(False, "Add a forest plot.", True)

    @property
    def has_intervals(self) -> bool:
        return self.ratios or self.brackets == "intervals"

    @property
    def is_for_a_paper(self) -> bool:
        """Then even one model has its table."""
        return bool(self.model_fields_set - {"models"})

    @model_validator(mode="after")
    def _ratios_have_intervals(self) -> Self:
        if self.ratios and self.brackets == "errors":
            raise ValueError('a ratio is given with its interval. Remove "brackets" or "ratios".')
        return self
