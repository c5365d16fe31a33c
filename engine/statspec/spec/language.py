"""The keys of a spec. The validator, the JSON Schema and the reference page all come from these classes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from statspec import limits
from statspec.problems import Key
from statspec.spec.data import DatasetSpec, DataSpec, Seed, VariableSpec
from statspec.spec.options import Count, Many, Name, Options, Probability, Reps, option
from statspec.spec.questions import Confidence, Expectation, Question
from statspec.spec.steps import Steps

MAIN = "main"


class SelectSpec(Options):
    """Choose among the formula's terms. The other steps then describe the model chosen."""

    shorthand = "method"

    method: Literal["forward", "backward", "both", "best"] = option(
        ..., "`both` starts from all the terms, and `best` tries every subset.", "backward"
    )
    by: Literal["aic", "bic", "adj_r_squared"] = option("aic", "What the models are ranked by.")
    keep: Many[Name] = option((), "Terms that every model must have.", ["sex"])


class ModelSpec(Options):
    shorthand = "formula"

    formula: Name = option(..., "The model, as an R formula.", "body_mass_g ~ flipper_length_mm * sex")
    data: Name | None = option(None, "Its dataset, where there are several.", "penguins")
    filter: Name | None = option(None, "Fit only the rows where this is true.", 'species == "Adelie"')
    exclude: Many[Count] = option((), "Rows to leave out, by their numbers in the report.", [40, 170])
    family: Literal[
        "gaussian", "logistic", "poisson", "quasipoisson", "negative-binomial", "multinomial", "ordinal"
    ] = option(
        "gaussian",
        "`logistic` is for a response with two outcomes, `multinomial` for several, and `ordinal` for "
        "several in order. `poisson`, `quasipoisson` and `negative-binomial` are for counts.",
    )
    weights: Name | None = option(
        None, "An expression for each row's inverse variance, or a proportion's trials.", "1 / year"
    )
    frequency: Name | None = option(
        None, "An expression for how many like observations each row stands for, as in a count table.", "Freq"
    )
    covariance: Literal["HC0", "HC1", "HC2", "HC3", "HAC"] | None = option(
        None, "Standard errors that do not assume equal variance. `HAC` (Newey–West) is for a time series."
    )
    time: Name | None = option(None, "The column that puts the rows in order of time.", "month")
    lags: int | None = option(
        None,
        "With `HAC`, how many rows apart errors may correlate; by default ⌊4 (rows / 100)^(2/9)⌋.",
        4,
        ge=0,
    )
    absorb: Many[Name] = option(
        (), "Columns whose fixed effects are removed, not estimated.", ["firm", "year"]
    )
    cluster: Name | None = option(None, "A column whose groups of rows may be correlated.", "island")
    select: SelectSpec | None = option(None, "Let the data choose among the formula's terms.", "backward")

    @property
    def weights_count(self) -> bool:
        """Whether whole `weights` are numbers of trials or of observations."""
        return self.family in ("logistic", "multinomial", "ordinal")

    @model_validator(mode="after")
    def _one_covariance(self) -> Self:
        if self.cluster and self.covariance not in (None, "HC1"):
            raise ValueError(
                f'clustered errors are always HC1, so "cluster" cannot go with "covariance: '
                f'{self.covariance}". Remove one of the two.'
            )
        if self.lags is not None and self.covariance != "HAC":
            raise ValueError('"lags" goes with "covariance: HAC". Add that, or remove "lags".')
        if self.absorb and self.family != "gaussian":
            raise ValueError(
                '"absorb" is only for least squares. Put those columns in the formula, in factor().'
            )
        if self.absorb and self.select:
            raise ValueError('"select" cannot go with "absorb". Name the terms, or remove "absorb".')
        if self.absorb and self.covariance in ("HC2", "HC3"):
            raise ValueError(f'{self.covariance} needs leverages, which "absorb" does not find. Write HC1.')
        return self


class ResamplingSpec(Options):
    reps: Reps | None = option(
        None, "The number of resamples; by default 10,000, or fewer for large data.", 2000
    )
    seed: Seed = option(1, "Any 32-bit whole number.", 12345)
    rng: Literal["default", "r"] = option("default", "`r` draws as R does after `set.seed(seed)`.")


class ForEach(Options):
    """Give either `column` or `roster`."""

    shorthand = "column"

    column: Name | None = option(None, "Build a report for each group of this column.", "island")
    roster: Name | None = option(None, "Build a report for each student in this file.", "students.csv")
    id: Name | None = option(None, "The roster's column of students; by default its first.", "login")
    data: Name | None = option(None, "The dataset to divide or sample, where there are several.", "penguins")
    sample: Count | None = option(None, "The number of rows that each student gets.", 100)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.column) == bool(self.roster):
            raise ValueError('"for_each" takes either "column" or "roster".')
        if self.column and (self.id or self.sample):
            raise ValueError('"id" and "sample" go with "roster", not with "column".')
        return self


class ReportSpec(Options):
    paper: Literal["a4", "letter"] = option("a4", "The PDF's paper size.")
    digits: int = option(4, "The significant digits of the report's numbers.", 3, ge=1, le=15)
    style: Literal["worked", "brief", "summary"] = option(
        "worked",
        "`brief` leaves out the worked calculations. `summary` keeps only the findings and their table.",
    )


class Spec(Steps):
    """A regression analysis. Only `data` (or `datasets`) is required."""

    title: str | None = option(None, "The report's title.", "What a penguin weighs")
    author: str | None = option(None, "Its author.", "Ada Lovelace")
    date: str | None = option(None, "Its date, printed as written.", "3 March 2026")
    description: str | None = option(None, "An introduction, in Markdown.", "Data from *Palmer Station*.")
    data: DataSpec = Field(
        default_factory=DataSpec.model_construct,
        description="The data file, and how to read and prepare it.",
        examples=["penguins.csv"],
    )
    datasets: dict[str, DatasetSpec] = option(
        {},
        "Several datasets by name, in place of `data`.",
        {"penguins": "penguins.csv", "firms": "firms.csv"},
        max_length=limits.DATASETS,
    )
    observations: str | None = option(None, "What the rows are, in the plural.", "penguins")
    variables: dict[str, VariableSpec] = option(
        {}, "Labels, units and types, by column.", {"body_mass_g": {"label": "body mass", "unit": "grams"}}
    )
    model: ModelSpec | None = option(
        None, "The model. Its name is `main`.", "body_mass_g ~ flipper_length_mm + sex"
    )
    models: dict[str, ModelSpec] = option(
        {},
        "Several models by name, in place of `model`.",
        {"small": "body_mass_g ~ sex", "full": "body_mass_g ~ sex + species"},
    )
    focus: Many[Name] = option((), "The variables that the report is about.", "flipper_length_mm")
    confidence: Confidence = option((0.95,), "The level or levels of every interval.", [0.9, 0.99])
    alpha: Probability = option(0.05, "The significance level of every test.", 0.01)
    inference: Literal["careful", "textbook"] | None = option(
        None,
        "`careful` checks each test by one that assumes less; `textbook` concludes from R's tables. "
        "By default `textbook` with `questions`, else `careful`.",
    )
    resampling: ResamplingSpec = Field(
        default_factory=ResamplingSpec.model_construct,
        description="The draws of the bootstrap and the permutation tests.",
    )
    questions: tuple[Question, ...] = option(
        (), "An assignment. The report then follows its questions.", max_length=limits.QUESTIONS
    )
    expect: dict[str, Expectation] = option(
        {}, "Values that the results must have, by path. A miss exits with 1.", {"fit.r_squared": 0.867}
    )
    accept: Many[Name] = option((), "Codes of notices that do not fail a build under `--strict`.")
    for_each: ForEach | None = option(None, "One report for each group or student.", "island")
    report: ReportSpec = Field(default_factory=ReportSpec.model_construct, description="The report's look.")

    @property
    def named_models(self) -> dict[str, ModelSpec]:
        return {MAIN: self.model} if self.model else self.models

    @property
    def steps_by_key(self) -> dict[Key, Steps]:
        """The top of the spec, and each question."""
        return {(): self, **{("questions", index): each for index, each in enumerate(self.questions)}}

    @property
    def is_textbook(self) -> bool:
        return self.inference == "textbook" if self.inference else bool(self.questions)

    @property
    def describes_every_column(self) -> bool:
        """`explore` does, where neither a model nor its own `columns` choose some."""
        if not (self.named_models or self.questions or self.plots or "explore" in self.model_fields_set):
            return True
        without_model: list[Steps] = [each for each in self.questions if each.data and not each.model]
        places = without_model if self.named_models else [self, *self.questions]
        return any(each.explore and not each.explore.columns for each in places)

    def model_key(self, name: str) -> Key:
        return ("model",) if self.model else ("models", name)
