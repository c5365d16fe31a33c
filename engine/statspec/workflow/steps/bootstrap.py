"""Bootstrap distributions and intervals, beside the model's own intervals."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec.arrays import Floats
from statspec.inference import Estimate, Interval, Intervals
from statspec.resampling import Bootstrap, BootstrapEstimate, Draws, TooManyObservations
from statspec.spec import BootstrapOptions
from statspec.structs import struct
from statspec.workflow.context import Task, indices_of, worked
from statspec.workflow.doubts import Doubt, LeftOut
from statspec.workflow.draws import draws_for, past_limit, require_suitable
from statspec.workflow.interpretation.readings import Reading, bootstrap_reading
from statspec.workflow.judging import judge_coefficients
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import trusted

TOO_MANY_DISCARDED = 0.05
TOO_NARROW = 0.9  # of the check's width


@struct
class BootstrapTerm:
    summary: BootstrapEstimate = field(metadata=INLINE)
    estimate: float
    model_std_error: float
    model_ci: Intervals
    too_narrow: bool
    replicates: Floats
    reading: Reading | None
    stated: Estimate = field(metadata=UNSTORED)


@struct
class BootstrapResult:
    method: str
    interval: str
    reps: int
    used: int
    trustworthy: bool
    terms: dict[str, BootstrapTerm]
    end_replicates: dict[str, list[float]]  # the first and last few, by their numbers
    own_effects: int  # coefficients that are left out, since each belongs to one cluster
    draws: Bootstrap = field(metadata=UNSTORED)

    @property
    def too_narrow(self) -> list[str]:
        return [name for name, term in self.terms.items() if term.too_narrow]

    @property
    def has_distribution(self) -> bool:
        return self.used > 1


def run(task: Task, options: BootstrapOptions) -> BootstrapResult | LeftOut | None:
    model, fit = task.model, task.model.fit
    named = task.find(options.terms, "bootstrap")
    indices = list(dict.fromkeys(indices_of(named)))
    if not options.terms:
        indices = list(fit.slopes) or [0]
    if not indices:
        return None
    require_suitable(task, "bootstrap", options.method, model.kind.bootstrap_methods)
    if not isinstance(draws := draws_for(task, "bootstrap", len(indices)), Draws):
        return draws

    try:
        drawn = model.kind.bootstrap(task, indices, draws, options)
    except TooManyObservations:
        return past_limit(task, "bootstrap")
    own_effects, indices = len(indices) - len(drawn.indices), list(drawn.indices)
    in_words, terms, key = worked(indices, bool(named)), {}, task.level_key
    verdicts = judge_coefficients(task, indices, featured=False)
    robust = model.methods.hc3.covariance if model.methods.hc3 else model.methods.covariance
    for index, summary, replicates, verdict in zip(
        indices, drawn.estimates, drawn.replicates, verdicts, strict=True
    ):
        if options.method == "wild" and not robust.estimable(np.eye(1, fit.p, index)):
            summary = BootstrapEstimate(np.nan, np.nan, dict.fromkeys(summary.ci, Interval(np.nan, np.nan)))
        own, coefficient = trusted(task, verdict), model.design.coefficients[index]
        terms[coefficient.name] = BootstrapTerm(
            summary=summary,
            estimate=own.estimate,
            model_std_error=own.std_error,
            model_ci={level: own.ci[level] for level in summary.ci},
            too_narrow=summary.ci[key].width < TOO_NARROW * (verdict.check or verdict.stated).ci[key].width,
            replicates=replicates,
            reading=bootstrap_reading(model, coefficient, summary.ci[key]) if index in in_words else None,
            stated=verdict.stated,
        )
    trustworthy = drawn.reps - drawn.used <= TOO_MANY_DISCARDED * drawn.reps
    ends = {str(replicate.number): replicate.coef.tolist() for replicate in drawn.ends}
    return BootstrapResult(
        method=options.method,
        interval=options.interval,
        reps=drawn.reps,
        used=drawn.used,
        trustworthy=trustworthy,
        terms=terms,
        end_replicates=ends,
        own_effects=own_effects,
        draws=drawn,
    )


def doubts(task: Task, result: BootstrapResult) -> Iterator[Doubt]:
    if lost := result.reps - result.used:
        yield Doubt(
            "discarded_resamples", {"lost": lost, "reps": result.reps, "trustworthy": result.trustworthy}
        )
    # No conclusion rests on the bootstrap, so its width is a doubt only where the author asked for it.
    if result.too_narrow and result.trustworthy and task.names("bootstrap"):
        yield Doubt("narrow_bootstrap", names=tuple(result.too_narrow))
