"""Models side by side, as a paper gives them: the chosen coefficients, as the report states them."""

from collections.abc import Sequence

from statspec.formula import Coefficient, Term
from statspec.inference import Interval
from statspec.problems import InputError, Problem
from statspec.spec import CompareOptions
from statspec.structs import struct
from statspec.workflow.context import Task, indices_of
from statspec.workflow.effect_scale import moved
from statspec.workflow.judging import judge_coefficients
from statspec.workflow.model import Model


@struct
class Entry:
    coefficient: Coefficient
    estimate: float
    std_error: float  # of the coefficient, also under a ratio
    interval: Interval
    states_check: bool  # in place of the model's own test, which its other coefficients may keep


@struct
class ModelColumn:
    task: Task
    as_ratios: bool
    entries: list[Entry]
    other_terms: list[Term]  # which the model has, and the table leaves out
    r_squared: float | None

    @property
    def model(self) -> Model:
        return self.task.model


def table_columns(tasks: Sequence[Task], options: CompareOptions) -> list[ModelColumn]:
    if options.ratios and not any(task.model.scale.base for task in tasks):
        message = '"ratios" needs a model of odds, of counts or of a logged response. Remove it.'
        raise InputError(Problem(message, (*tasks[0].key, "compare", "ratios")))
    return [_column(task, options) for task in tasks]


def _column(task: Task, options: CompareOptions) -> ModelColumn:
    model, design = task.model, task.model.design
    as_ratios = options.ratios and bool(model.scale.base)
    shown = list(dict.fromkeys(indices_of(task.find(options.terms, "compare"))))
    if not options.terms:  # an intercept is no ratio
        listed = (each for each in design.coefficients if each.term or not (as_ratios or model.controls))
        shown = [each.index for each in listed if each.index not in model.controls]
    scale, entries = model.scale.ratio if as_ratios else float, []
    for index, verdict in zip(shown, judge_coefficients(task, shown, featured=False), strict=True):
        stated = verdict.stated
        interval = moved(stated.ci[task.level_key], scale)
        checked = stated is verdict.check and verdict.role != "alone"
        entries.append(
            Entry(design.coefficients[index], scale(stated.estimate), stated.std_error, interval, checked)
        )
    others = [term for term in design.terms if not set(shown).issuperset(term.indices)]
    r_squared = getattr(model.kind.summary(model), "r_squared", None)
    return ModelColumn(task, as_ratios, entries, others, r_squared)
