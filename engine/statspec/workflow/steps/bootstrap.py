"""Bootstrap distributions and intervals, beside the model's own intervals."""

from dataclasses import dataclass, field

import numpy as np

from statspec import inference, resampling
from statspec.arrays import Floats
from statspec.inference import Interval, Intervals
from statspec.resampling import Bootstrap, BootstrapEstimate
from statspec.spec import BootstrapOptions
from statspec.workflow.reading import Reading, reading_of
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.suitability import require_suitable
from statspec.workflow.task import Task, indices_of, worked

TOO_MANY_DISCARDED = 0.05
FEW_UNITS = 100


@dataclass(frozen=True, eq=False)
class BootstrapTerm:
    summary: BootstrapEstimate = field(metadata=INLINE)
    estimate: float
    model_std_error: float
    model_ci: Intervals
    replicates: Floats
    reading: Reading | None


@dataclass(frozen=True)
class BootstrapResult:
    method: str
    interval: str
    reps: int
    used: int
    trustworthy: bool
    terms: dict[str, BootstrapTerm]
    end_replicates: dict[str, list[float]]  # the first and last few, by their numbers
    small_sample: bool = field(metadata=UNSTORED)
    draws: Bootstrap = field(metadata=UNSTORED)


def run(task: Task, options: BootstrapOptions) -> BootstrapResult | None:
    model, fit = task.model, task.model.fit
    named = task.find(options.terms, "bootstrap")
    indices = list(dict.fromkeys(indices_of(named)))
    if not options.terms:
        indices = list(fit.slopes) or [0]
    if not indices:
        return None
    require_suitable(task, "bootstrap", options.method)
    if not (draws := task.draws_for("bootstrap", len(indices))):
        return None

    drawn = resampling.bootstrap(
        fit, indices, draws, options.method, options.interval, task.levels, model.clusters
    )
    in_words, terms = worked(indices, bool(named)), {}
    for index, summary, replicates in zip(indices, drawn.estimates, drawn.replicates, strict=True):
        weights = np.eye(1, fit.p, index)[0]
        if options.method == "wild" and not (model.hc3 or model.covariance).estimable(weights):
            summary = BootstrapEstimate(np.nan, np.nan, dict.fromkeys(summary.ci, Interval(np.nan, np.nan)))
        own = inference.combination(fit, model.decisive, weights, task.levels)
        coefficient = model.design.coefficients[index]
        reading = reading_of(model, coefficient, summary.ci[task.level_key]) if index in in_words else None
        terms[coefficient.name] = BootstrapTerm(
            summary, own.estimate, own.std_error, own.ci, replicates, reading
        )
    trustworthy = drawn.reps - drawn.used <= TOO_MANY_DISCARDED * drawn.reps
    if drawn.used < drawn.reps:
        task.notice("discarded_resamples", _discarded(drawn, fit.family.is_glm, trustworthy))
    ends = {str(replicate.number): replicate.coef.tolist() for replicate in drawn.ends}
    return BootstrapResult(
        method=options.method,
        interval=options.interval,
        reps=drawn.reps,
        used=drawn.used,
        trustworthy=trustworthy,
        terms=terms,
        end_replicates=ends,
        small_sample=model.independent_units < FEW_UNITS,
        draws=drawn,
    )


def _discarded(drawn: Bootstrap, is_glm: bool, trustworthy: bool) -> str:
    cause = "singular, separated or unconverged" if is_glm else "singular, as when a rare level is not drawn"
    sentence = (
        f"The bootstrap discarded {drawn.reps - drawn.used:,} of its {drawn.reps:,} resamples as {cause}."
    )
    if trustworthy:
        return sentence
    remedy = "Merge rare levels or use fewer terms" if is_glm else 'Merge rare levels, or use "method: wild"'
    return f"{sentence} That is too many for its intervals to be trusted. {remedy}."
