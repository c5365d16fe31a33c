"""The table of steps, in the report's order. Each has options in the spec, a module here and a template."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from statspec import spec
from statspec.structs import struct
from statspec.workflow.context import Context


def _always(context: Context) -> bool:
    return True


@struct
class Step:
    name: str
    default: Any  # the options in the standard workflow; None if it is off there
    # One that needs no model stands before the models and is stored under each, or after them and by itself.
    place: Literal["opening", "before", "model", "after"] = "model"
    is_usual: Callable[[Any], bool] = _always  # whether the standard workflow has it here
    variant: Callable[[Context], "Step | None"] = lambda context: None  # which serves every kind of model
    module_name: str = ""  # if not its own

    @property
    def module(self) -> ModuleType:
        """Loaded when the step first runs. It has `run(context, options)`, which gives None if there is
        nothing to do, and may have `doubts(context, result)`.
        """
        return import_module(f"{__name__}.{self.module_name or self.name}")

    @property
    def needs_model(self) -> bool:
        return self.name not in spec.STEPS_WITHOUT_A_MODEL

    @property
    def is_standard(self) -> bool:
        return self.default is not None and self.is_usual is _always

    def given(self, context: Context) -> Context:
        return context if self.needs_model else context.without_model()


def _file_of_rows(context: Context) -> Step | None:
    return Step("predict", None, module_name="predictions") if spec.names_a_file(context.steps) else None


STEPS = (
    Step("explore", spec.ExploreOptions(), place="before"),
    Step("plots", None, place="before"),
    Step("selection", spec.SelectionOptions(), is_usual=lambda task: bool(task.model.selection)),
    Step("fit", spec.FitOptions()),
    Step("coefficients", spec.CoefficientOptions()),
    Step("anova", spec.AnovaOptions()),
    Step("tests", ()),
    Step("findings", spec.FindingsOptions(), place="opening"),
    Step("means", None),
    Step("effects", spec.EffectOptions()),
    Step("validate", spec.ValidateOptions(), is_usual=lambda task: bool(task.data.split)),
    Step("classify", spec.ClassifyOptions(), is_usual=lambda task: False),
    Step("predict", None, variant=_file_of_rows),
    Step("bootstrap", spec.BootstrapOptions()),
    Step("permutation", spec.PermutationOptions()),
    Step("simulation", None),
    Step("conditions", spec.ConditionOptions()),
    Step("influence", spec.InfluenceOptions()),
    Step("collinearity", spec.CollinearityOptions()),
    Step("compare", spec.CompareOptions(), place="after"),
)
