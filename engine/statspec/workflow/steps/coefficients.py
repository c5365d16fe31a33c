"""The coefficient table, and the numbers of the intervals that are worked through in words."""

from collections.abc import Iterator
from dataclasses import field, replace
from functools import partial
from itertools import islice

import numpy as np

from statspec import inference
from statspec.formula import Coefficient
from statspec.inference import Estimate, LoneEstimate, Wald
from statspec.models import Classical
from statspec.parallel import passes_over
from statspec.problems import InputError
from statspec.spec import CoefficientOptions
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.context import ALL_WORKED, Task, indices_of, worked
from statspec.workflow.doubts import Doubt
from statspec.workflow.interpretation.in_context import Rescaled, as_ratio
from statspec.workflow.interpretation.meaning import TINY_WHEN_ROUNDED, meaning_of, step_of
from statspec.workflow.interpretation.readings import Reading, model_reading
from statspec.workflow.judging import judge_every_coefficient
from statspec.workflow.model import Model
from statspec.workflow.model_fitting import fit_spec
from statspec.workflow.named import focus_of, named_in_steps
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import Conclusion, Verdict, trusted, unsettled

CLEAREST = 2


@struct
class Margin:
    critical_value: float
    margin: float


@struct
class Moved:
    """A coefficient with the excluded rows put back."""

    estimate: float
    std_error: float
    shift: float  # what excluding them does, in these standard errors


@struct
class CoefficientResult:
    table: Estimate = field(metadata=INLINE)
    robust: Estimate | None
    classical: Estimate | None  # where the table is not
    check: Estimate | None
    stated: Estimate
    conclusion: Conclusion
    ratio: Rescaled | None
    stated_ratio: Rescaled | None
    alone: LoneEstimate | None
    with_excluded: Moved | None
    reading: Reading | None
    margins: dict[str, Margin]
    step: float = field(metadata=UNSTORED)  # of its column, for which a ratio is far enough from 1 to read
    step_ratio: Rescaled | None = field(metadata=UNSTORED)
    stated_margins: dict[str, Margin] = field(metadata=UNSTORED)
    trusted: Estimate = field(metadata=UNSTORED)
    verdict: Verdict[Estimate] = field(metadata=UNSTORED)
    is_worked: bool = field(metadata=UNSTORED)
    is_intercept: bool = field(metadata=UNSTORED)
    is_listed: bool = field(metadata=UNSTORED)
    holds_outside_data: bool = field(metadata=UNSTORED)  # as a main effect does where its partner is never 0

    @property
    def is_mean(self) -> bool:
        """Whether it is a level of the response, whose test against 0 asks nothing of interest."""
        return self.is_intercept or bool(self.reading and self.reading.meaning.kind == "mean")

    @property
    def states_check(self) -> bool:
        return self.verdict.stated is self.verdict.check


def run(task: Task, options: CoefficientOptions) -> dict[str, CoefficientResult]:
    model, fit = task.model, task.model.fit
    chosen = [] if fit.perfect else _chosen(task, options)
    named = [each.index for each in named_in_steps(task, model.design.find) if isinstance(each, Coefficient)]
    verdicts = judge_every_coefficient(task, [*chosen, *model.controls_without_refits.intersection(named)])
    read = {*chosen, *_clearest(task, verdicts)}
    classical = None if model.methods.assumes_variance else Wald(Classical(fit)).estimates(np.eye(fit.p))
    alone, restored, results = _alone(model), _with_excluded(task), {}

    def at_levels(estimate: Estimate) -> Estimate:
        keys = map(inference.level_name, task.levels)
        return replace(estimate, ci={key: estimate.ci[key] for key in keys})

    for coefficient, verdict in zip(model.design.coefficients, verdicts, strict=True):
        index, main, stated = coefficient.index, at_levels(trusted(task, verdict)), at_levels(verdict.stated)
        step = _step(model, coefficient)
        results[coefficient.name] = CoefficientResult(
            table=at_levels(verdict.test),
            robust=verdict.robust and at_levels(verdict.robust),
            classical=classical[index] if classical else None,
            check=verdict.check and at_levels(verdict.check),
            stated=stated,
            conclusion=verdict.conclusion,
            ratio=as_ratio(model, main),
            stated_ratio=as_ratio(model, stated),
            step=step,
            step_ratio=as_ratio(model, stated, step),
            alone=alone.get(index),
            with_excluded=restored.get(coefficient.name),
            reading=model_reading(task, coefficient) if index in read else None,
            margins=_margins(task, main) if index in chosen else {},
            stated_margins=_margins(task, stated) if index in chosen else {},
            trusted=main,
            verdict=verdict,
            is_worked=index in chosen,
            is_intercept=coefficient.term is None,
            is_listed=index in chosen or index not in model.controls,
            holds_outside_data=index not in model.controls and _holds_outside_data(model, coefficient),
        )
    return results


def doubts(task: Task, result: dict[str, CoefficientResult]) -> Iterator[Doubt]:
    for coefficient in task.model.design.coefficients:
        each, term = result[coefficient.name], coefficient.term
        if term and each.is_worked and not each.is_mean:
            yield from unsettled([(coefficient.name if term.indices[1:] else term.label, each.verdict)])


def _step(model: Model, coefficient: Coefficient) -> float:
    part, *others = coefficient.parts or [None]
    if model.scale.effects != "ratio" or not part or others or part.degree or part.variable.form == "log":
        return 1.0
    return step_of(part, model.fit.coef[coefficient.index], True, model.frequency, TINY_WHEN_ROUNDED)


def _holds_outside_data(model: Model, coefficient: Coefficient) -> bool:
    own = set(coefficient.term.variables if coefficient.term else ())
    if not own or not any(own < set(term.variables) for term in model.design.terms):
        return False
    return any(setting.outside_data for setting in meaning_of(model, coefficient).where)


def _clearest(task: Task, verdicts: list[Verdict[Estimate]]) -> list[int]:
    """The clearest plain effects, whose readings are stored even where they are not worked."""
    model, estimates = task.model, [trusted(task, verdict) for verdict in verdicts]

    def is_plain(index: int) -> bool:
        meaning = meaning_of(model, model.design.coefficients[index])
        return meaning.kind == "effect" and not any(setting.outside_data for setting in meaning.where)

    tested = [index for index, estimate in enumerate(estimates) if not np.isnan(estimate.statistic)]
    ranked = [tested[at] for at in largest_first([abs(estimates[index].statistic) for index in tested])]
    return list(islice(filter(is_plain, ranked), CLEAREST))


def _chosen(task: Task, options: CoefficientOptions) -> list[int]:
    """The coefficients named here; else all of a few; else those that other steps name, or the first."""
    fit = task.model.fit
    if named := task.find(options.terms, "coefficients"):
        return list(worked(indices_of(named), named=True))
    slopes, elsewhere = [index for index in fit.slopes if index not in task.model.controls], []
    if len(slopes) > ALL_WORKED:
        elsewhere = [index for each in focus_of(task) for index in each.indices]
        elsewhere += indices_of(named_in_steps(task, task.model.design.find))
    # Beside dummies for many groups, an intercept is only the first group's.
    intercept = [
        each.index for each in task.model.design.coefficients if not (each.term or task.model.controls)
    ]
    return [*worked(list(dict.fromkeys(elsewhere or slopes)), bool(elsewhere)), *intercept[:1]]


def _alone(model: Model) -> dict[int, LoneEstimate]:
    """Each predictor without the others. An interaction means nothing without its parts."""
    terms = model.design.terms
    lone = [term for term in terms if len(term.variables) == 1 and len(terms) > 1]
    lone = [term for term in lone if term.indices[0] not in model.controls_without_refits]
    fits = passes_over(len(model.fit.y), partial(model.kind.alone, model), lone)
    return {
        index: estimate
        for term, estimates in zip(lone, fits, strict=True)
        for index, estimate in zip(term.indices, estimates or (), strict=False)
    }


def _with_excluded(task: Task) -> dict[str, Moved]:
    model = task.model
    if not model.spec.exclude:
        return {}
    spec = model.spec.model_copy(update={"exclude": ()})
    # After a selection, rows that lack a candidate term stay out.
    only = np.append(model.row_numbers, model.spec.exclude) if model.selection else None
    try:
        whole = next((other for other in task.all_models.values() if other.spec == spec), None)
        whole = whole or fit_spec(task.spec, model.name, spec, task.data, False, only)
    except InputError:  # the rows were excluded because the model cannot take them
        return {}
    now = dict(zip(model.design.names, model.fit.coef.tolist(), strict=True))
    errors = whole.methods.trusted.std_errors(np.eye(whole.fit.p)).tolist()
    return {
        name: Moved(before, error, (now[name] - before) / (error or np.nan))
        for name, before, error in zip(whole.design.names, whole.fit.coef.tolist(), errors, strict=True)
        if name in now
    }


def _margins(task: Task, estimate: Estimate) -> dict[str, Margin]:
    """A profile-likelihood interval has none."""
    levels = () if estimate.is_profiled else task.levels
    critical = {inference.level_name(level): inference.critical_value(level, estimate.df) for level in levels}
    return {key: Margin(value, value * estimate.std_error) for key, value in critical.items()}
