"""The table of steps, in the report's order. Each has an options type, a module here and a template."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from statspec import spec
from statspec.workflow.steps import (
    anova,
    bootstrap,
    coefficients,
    collinearity,
    compare,
    conditions,
    effects,
    explore,
    fit,
    influence,
    permutation,
    predict,
    tests,
)
from statspec.workflow.task import Task


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[Task, Any], Any]  # gives None if there is nothing to do for this model
    default: Any  # the options in the standard workflow; None if it is off there
    spans_models: bool = False


STEPS = (
    Step("explore", explore.run, spec.ExploreOptions(), spans_models=True),
    Step("fit", fit.run, spec.FitOptions()),
    Step("coefficients", coefficients.run, spec.CoefficientOptions()),
    Step("anova", anova.run, spec.AnovaOptions()),
    Step("tests", tests.run, ()),
    Step("effects", effects.run, spec.EffectOptions()),
    Step("predict", predict.run, None),
    Step("bootstrap", bootstrap.run, spec.BootstrapOptions()),
    Step("permutation", permutation.run, spec.PermutationOptions()),
    Step("conditions", conditions.run, spec.ConditionOptions()),
    Step("influence", influence.run, spec.InfluenceOptions()),
    Step("collinearity", collinearity.run, spec.CollinearityOptions()),
    Step("compare", compare.run, (), spans_models=True),
)
