"""From YAML to a typed Spec, with the place of every mistake."""

from statspec.spec.data import DatasetSpec, DataSpec, VariableSpec
from statspec.spec.language import ForEach, ModelSpec, ResamplingSpec, SelectSpec, Spec
from statspec.spec.plots import PlotSpec
from statspec.spec.predicted_file import PredictedFile, names_a_file, predicted_file
from statspec.spec.questions import Expectation, Question
from statspec.spec.quoting import as_yaml
from statspec.spec.reading import Mistake, SpecError, SpecFile, read_spec, spec_from_mapping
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
    StepOptions,
    TestSpec,
    ValidateOptions,
)
from statspec.spec.steps import REPLICATED_STEPS, RESAMPLED_STEPS, STEPS_WITHOUT_A_MODEL, Steps

__all__ = [
    "REPLICATED_STEPS",
    "RESAMPLED_STEPS",
    "STEPS_WITHOUT_A_MODEL",
    "AnovaOptions",
    "BootstrapOptions",
    "ClassifyOptions",
    "CoefficientOptions",
    "CollinearityOptions",
    "CompareOptions",
    "ConditionOptions",
    "DataSpec",
    "DatasetSpec",
    "EffectOptions",
    "Expectation",
    "ExploreOptions",
    "FindingsOptions",
    "FitOptions",
    "ForEach",
    "InfluenceOptions",
    "MeansSpec",
    "Mistake",
    "ModelSpec",
    "PermutationOptions",
    "PlotSpec",
    "PredictedFile",
    "Question",
    "ResamplingSpec",
    "SelectSpec",
    "SelectionOptions",
    "SimulationOptions",
    "Spec",
    "SpecError",
    "SpecFile",
    "StepOptions",
    "Steps",
    "TestSpec",
    "ValidateOptions",
    "VariableSpec",
    "as_yaml",
    "names_a_file",
    "predicted_file",
    "read_spec",
    "spec_from_mapping",
]
