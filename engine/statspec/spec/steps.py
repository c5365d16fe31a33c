"""The steps of an analysis, as named at the top of a spec or in a question."""

import warnings

from statspec.spec.options import ListStep, Options, Step, option
from statspec.spec.plots import PlotSpec
from statspec.spec.step_options import (
    AnovaOptions,
    BootstrapOptions,
    ClassifyOptions,
    CoefficientOptions,
    CollinearityOptions,
    CompareOptions,
    ConditionOptions,
    EffectOptions,
    ExploreOptions,
    FindingsOptions,
    FitOptions,
    InfluenceOptions,
    MeansSpec,
    PermutationOptions,
    SelectionOptions,
    SimulationOptions,
    TestSpec,
    ValidateOptions,
)

STEPS_WITHOUT_A_MODEL = ("explore", "plots", "compare")
RESAMPLED_STEPS = ("bootstrap", "permutation")
REPLICATED_STEPS = (*RESAMPLED_STEPS, "simulation")

# The step takes its name from a method that pydantic has deprecated.
warnings.filterwarnings("ignore", 'Field name "validate" in "Steps" shadows', UserWarning)


class Steps(Options):
    """A step is None when it is off or not named; `model_fields_set` tells which."""

    explore: Step[ExploreOptions] = option(None, "Summary statistics and plots of the variables.")
    plots: ListStep[PlotSpec] = option(
        None,
        "Plots of your choice, of the data or of a model.",
        [{"x": "flipper_length_mm", "y": "body_mass_g", "color": "sex", "line": "fit"}],
    )
    selection: Step[SelectionOptions] = option(None, "How a model with `select` got its terms.")
    fit: Step[FitOptions] = option(None, "The fitted equation, R², AIC, BIC and the overall test.")
    coefficients: Step[CoefficientOptions] = option(
        None, "The coefficient table, with each interval worked and interpreted."
    )
    tests: ListStep[TestSpec] = option(
        None,
        "Hypothesis tests, each worked in four steps; by default one for each term.",
        [{"term": "flipper_length_mm", "value": 15, "alternative": "greater"}, {"terms": ["species", "sex"]}],
    )
    findings: Step[FindingsOptions] = option(
        None, "A test and a reading of each variable, which open the report."
    )
    means: ListStep[MeansSpec] = option(
        None, "Adjusted means of a category's levels, and their differences.", {"of": "species", "by": "sex"}
    )
    anova: Step[AnovaOptions] = option(None, "The analysis of variance or deviance.")
    bootstrap: Step[BootstrapOptions] = option(None, "Bootstrap distributions and intervals.")
    permutation: Step[PermutationOptions] = option(None, "Permutation tests.")
    simulation: Step[SimulationOptions] = option(
        None, "The coefficients' sampling distribution, from made data that are drawn again and again."
    )
    conditions: Step[ConditionOptions] = option(
        None, "Linearity, independence, normality and equal variance."
    )
    influence: Step[InfluenceOptions] = option(None, "Cook's distance, leverage and outliers.")
    collinearity: Step[CollinearityOptions] = option(
        None, "Variance inflation factors and the predictors' correlations."
    )
    effects: Step[EffectOptions] = option(None, "A plot of each predictor's fitted effect, with its band.")
    validate: Step[ValidateOptions] = option(  # type: ignore[assignment]
        None, "Errors of prediction on training, test and cross-validated rows.", {"folds": 5}
    )
    classify: Step[ClassifyOptions] = option(None, "The confusion matrix and ROC curve of a logistic model.")
    predict: ListStep[dict[str, str]] = option(
        None,
        "Predictions with intervals, for rows with a value for each predictor, or for `{path: new.csv}`.",
        [{"flipper_length_mm": 200, "species": "Adelie", "sex": "female"}],
    )
    compare: Step[CompareOptions] = option(
        None, "Models side by side, with a test for each nested pair; by default all.", ["small", "full"]
    )
