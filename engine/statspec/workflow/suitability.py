"""Refuses a resampling method that would ignore the model's design."""

from statspec.problems import InputError, Problem
from statspec.workflow.task import Task

_NEED_LEAST_SQUARES = {"residuals", "wild", "shuffle", "shuffle-response"}
_MIX_ROWS = {"residuals", "shuffle", "shuffle-response"}


def require_suitable(task: Task, step: str, method: str) -> None:
    model, spec = task.model, task.model.spec
    if model.fit.family.is_glm and method in _NEED_LEAST_SQUARES:
        reason = f"is only valid for least squares, and this is a {spec.family} model"
    elif model.clusters is not None and method in _MIX_ROWS:
        reason = f'would mix rows as if they were independent, and these are clustered by "{spec.cluster}"'
    else:
        return
    message = f'"method: {method}" {reason}. Leave "method" out, for one that suits the model.'
    raise InputError(Problem(message, (*task.key, step, "method")))
