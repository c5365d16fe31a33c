"""From YAML to a typed Spec, with the place of every mistake."""

from statspec.spec.language import (
    DataSpec,
    Expectation,
    ForEach,
    ModelSpec,
    Question,
    ReportSpec,
    ResamplingSpec,
    Spec,
    VariableSpec,
)
from statspec.spec.quoting import as_yaml
from statspec.spec.reading import Mistake, SpecError, SpecFile, read_spec, spec_from_mapping
from statspec.spec.steps import (
    AnovaOptions,
    BootstrapOptions,
    CoefficientOptions,
    CollinearityOptions,
    ConditionOptions,
    EffectOptions,
    ExploreOptions,
    FitOptions,
    InfluenceOptions,
    PermutationOptions,
    Steps,
    TestSpec,
)

__all__ = [
    "AnovaOptions",
    "BootstrapOptions",
    "CoefficientOptions",
    "CollinearityOptions",
    "ConditionOptions",
    "DataSpec",
    "EffectOptions",
    "Expectation",
    "ExploreOptions",
    "FitOptions",
    "ForEach",
    "InfluenceOptions",
    "Mistake",
    "ModelSpec",
    "PermutationOptions",
    "Question",
    "ReportSpec",
    "ResamplingSpec",
    "Spec",
    "SpecError",
    "SpecFile",
    "Steps",
    "TestSpec",
    "VariableSpec",
    "as_yaml",
    "read_spec",
    "spec_from_mapping",
]
