"""The path by which a model's terms were chosen."""

from dataclasses import field
from typing import Literal

from statspec.problems import InputError
from statspec.selection import Candidate, lowest
from statspec.spec import SelectionOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.model import Selection
from statspec.workflow.storage import UNSTORED

CLOSE = 2.0  # models whose AIC or BIC differs by less are about as good


@struct
class Tried:
    change: Literal["add", "drop"] | None  # from the model before it, in a stepwise search
    term: str | None
    size: int  # in terms
    coefficients: int
    criterion: float
    is_chosen: bool
    terms: list[str] | None  # under `best`


@struct
class SelectionResult:
    method: str
    by: str
    formula: str
    terms: list[str]
    left_out: list[str]
    kept: list[str]
    criterion: float
    path: list[Tried]
    runner_up: Tried | None  # the best change that was declined, or the best model of another size
    is_close: bool = field(metadata=UNSTORED)
    candidates: int = field(metadata=UNSTORED)


def run(task: Task, options: SelectionOptions) -> SelectionResult | None:
    if not (found := task.model.selection):
        if not any(model.selection for model in task.models):
            raise InputError(
                '"selection" shows how terms were chosen. Give the model "select: backward", say.'
            )
        return None
    chosen, stepwise = found.chosen, found.options.method != "best"
    befores = [None, *found.visited] if stepwise else [None] * len(found.visited)
    others = found.declined if stepwise else [each for each in found.visited if each is not chosen]
    second = lowest(others) if others else None
    path = [_tried(found, each, before) for each, before in zip(found.visited, befores, strict=False)]
    return SelectionResult(
        method=found.options.method,
        by=found.options.by,
        formula=found.formula,
        terms=[term.label for term in task.model.design.terms],
        left_out=found.left_out,
        kept=[found.terms[term] for term in sorted(found.kept)],
        criterion=next(each.criterion for each in path if each.is_chosen),
        path=path,
        runner_up=_tried(found, second, chosen if stepwise else None) if second else None,
        is_close=bool(
            second and found.options.by != "adj_r_squared" and second.criterion < chosen.criterion + CLOSE
        ),
        candidates=len(found.terms),
    )


def _tried(found: Selection, model: Candidate, before: Candidate | None) -> Tried:
    changed = {*model.terms} ^ {*before.terms} if before else set()
    return Tried(
        change=("add" if changed <= {*model.terms} else "drop") if changed else None,
        term=found.terms[min(changed)] if changed else None,
        size=len(model.terms),
        coefficients=model.columns,
        criterion=-model.criterion if found.options.by == "adj_r_squared" else model.criterion,
        is_chosen=model is found.chosen,
        terms=[found.terms[term] for term in model.terms] if found.options.method == "best" else None,
    )
