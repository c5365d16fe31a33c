"""Refuses a resampling method that would ignore the model's design."""

from statspec import resampling
from statspec.problems import InputError, Problem
from statspec.workflow.task import Task

_REASONS = {
    "glm": "is only valid for least squares, and this is a {family} model",
    "clusters": 'would mix rows as if they were independent, and these are clustered by "{cluster}"',
}


def require_suitable(task: Task, step: str, method: str) -> None:
    model = task.model
    try:
        resampling.check_method(method, model.fit, model.clusters is not None)
    except resampling.Unsuitable as error:
        reason = _REASONS[error.obstacle].format(family=model.spec.family, cluster=model.spec.cluster)
        message = f'"method: {method}" {reason}. Leave "method" out, for one that suits the model.'
        raise InputError(Problem(message, (*task.key, step, "method"))) from None
