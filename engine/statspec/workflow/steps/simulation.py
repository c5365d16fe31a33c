"""The sampling distribution of the coefficients, from made data that are drawn again and again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field
from itertools import chain

import numpy as np

from statspec import limits
from statspec.arrays import Floats
from statspec.data import Dataset
from statspec.data.made import Columns, Made
from statspec.formula import draws_at_random
from statspec.parallel import in_order, spans
from statspec.problems import InputError, Problems, at, suggestion
from statspec.spec import SimulationOptions, datasets
from statspec.structs import struct
from statspec.workflow.context import Task, indices_of
from statspec.workflow.doubts import Doubt
from statspec.workflow.holding_out import training_rows
from statspec.workflow.model import Model
from statspec.workflow.model_columns import with_columns_of
from statspec.workflow.model_fitting import fit_spec
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import conclusion_at

_AT_ONCE = 50  # replicates between reports of progress


@struct
class SimulatedTerm:
    mean: float
    std_error: float
    model_std_error: float  # the root mean square of the tables' standard errors
    rejected: float
    truth: float | None
    covered: float | None
    replicates: Floats

    @property
    def centre(self) -> float:
        """Where theory puts the distribution."""
        return self.mean if self.truth is None else self.truth


@struct
class SimulationResult:
    reps: int
    used: int
    redraw: list[str]
    terms: dict[str, SimulatedTerm]
    stale: list[str] = field(metadata=UNSTORED)  # made from an entry that is redrawn, but not worked again

    @property
    def chance_error(self) -> float:
        """Two standard errors of a share near 5% or 95%."""
        return 2 * float(np.sqrt(0.05 * 0.95 / self.used))


def run(task: Task, options: SimulationOptions) -> SimulationResult | None:
    made, design = _made(task), task.model.design
    redraw, truth = _redrawn(task, made, options), _truth(task, options)
    named = indices_of(task.find(options.terms, "simulation"))
    indices = list(dict.fromkeys([*named, *truth])) if options.terms else list(range(len(design.names)))
    if not indices:
        return None
    if options.reps * len(made.inputs) * len(design.names) > limits.SIMULATED_CELLS:
        raise InputError(
            f'reps × rows × coefficients is over the limit of {limits.SIMULATED_CELLS:,}. Lower "reps".'
        )
    reps = options.reps if task.resample else min(options.reps, 3)
    drawn = chain([made.columns] * options.with_first, made.replicates(redraw))
    with datasets.placed_in(task.spec, task.dataset):
        found = np.array([_measured(task, each, indices, truth) for each in _refits(task, made, drawn, reps)])
    if len(found) > 1 and (found[:, 0] == found[0, 0]).all():
        raise InputError(
            'every replicate gives the same fit. Under "redraw", name the response and what it draws on.'
        )
    if not task.resample:
        return None
    if len(found) < 2:
        raise InputError(f"only {len(found)} of the {reps:,} replicates could be fitted. Make more rows.")
    terms = {
        design.names[index]: _term(columns, truth.get(index))
        for index, columns in zip(indices, found.transpose(2, 1, 0), strict=True)
    }
    stale = [name for name in made.maker.entries if name not in redraw and made.maker.reads(name, redraw)]
    return SimulationResult(reps, len(found), redraw, terms, stale)


def doubts(task: Task, result: SimulationResult) -> Iterator[Doubt]:
    if lost := result.reps - result.used:
        yield Doubt("discarded_replicates", {"lost": lost, "reps": result.reps})
    if result.stale:
        yield Doubt("not_redrawn", names=tuple(result.stale))


def _made(task: Task) -> Made:
    if not task.data.made:
        raise InputError(
            '"simulation" draws made data again. Give "derive" an entry that draws, such as rnorm(100).'
        )
    each = task.spec.for_each
    if each and (each.column or each.sample) and datasets.divided(task.spec) == task.dataset:
        raise InputError(
            '"simulation" draws all the rows, so it cannot go with a "column" or "sample" of "for_each".'
        )
    return task.data.made


def _redrawn(task: Task, made: Made, options: SimulationOptions) -> list[str]:
    entries = made.maker.entries
    for index, name in enumerate(options.redraw):
        if name not in entries:
            with at(*task.key, "simulation", "redraw", index):
                raise InputError(f'"derive" has no entry "{name}".{suggestion(name, entries)}')
    by_chance: list[str] = []
    for name, entry in entries.items():
        by_chance += [name] * (draws_at_random(entry) or made.maker.reads(name, by_chance))
    return [name for name in entries if name in (options.redraw or by_chance)]


def _truth(task: Task, options: SimulationOptions) -> dict[int, float]:
    """By the coefficient's position."""
    problems, truth = Problems(), dict[int, float]()
    for name, value in options.truth.items():
        with problems.at(*task.key, "simulation", "truth", name):
            found = task.find_one(name)
            indices = indices_of([found]) if found else []
            if indices[1:]:
                first = task.model.design.names[indices[0]]
                raise InputError(f'"{name}" has several coefficients. Name each, as in "{first}".')
            truth |= dict.fromkeys(indices, value)
    problems.raise_any()
    return truth


def _refits(task: Task, made: Made, replicates: Iterator[Columns], reps: int) -> Iterator[Model]:
    """Those that can be fitted with the same coefficients, as they cannot if a level is not drawn."""
    for span in in_order(lambda span: span, spans(reps, _AT_ONCE), "simulation"):
        for _, columns in zip(range(span.start, span.stop), replicates, strict=False):
            model = None
            with suppress(InputError):
                model = _refit(task, made.maker.prepare(columns, {}))
            if model and model.design.names == task.model.design.names:
                yield model


def _refit(task: Task, data: Dataset) -> Model:
    """After any earlier models whose fitted values or residuals are columns."""
    data = training_rows(task.spec, data)
    for name in datasets.models_in(task.spec) if data.from_models else ():
        if name == task.model.name:
            break
        data = with_columns_of(fit_spec(task.spec, name, task.all_models[name].spec, data, False), data)
    return fit_spec(task.spec, task.model.name, task.model.spec, data, resample=False)


def _measured(task: Task, model: Model, indices: list[int], truth: dict[int, float]) -> list[list[float]]:
    """Estimates, standard errors, rejections and coverings, as the coefficient table would have them."""
    contrasts = np.eye(model.fit.p)[indices]
    found = model.methods.table.estimates(contrasts, [task.level] if truth else [])
    covers = [
        index in truth and each.ci[task.level_key].low <= truth[index] <= each.ci[task.level_key].high
        for index, each in zip(indices, found, strict=True)
    ]
    rejects = [conclusion_at(each.p_value, task.alpha) == "reject" for each in found]
    return [[each.estimate for each in found], [each.std_error for each in found], [*rejects], [*covers]]


def _term(measured: Floats, truth: float | None) -> SimulatedTerm:
    estimates, std_errors, rejects, covers = measured
    return SimulatedTerm(
        mean=float(estimates.mean()),
        std_error=float(estimates.std(ddof=1)),
        model_std_error=float(np.sqrt(np.mean(std_errors**2))),
        rejected=float(rejects.mean()),
        truth=truth,
        covered=None if truth is None else float(covers.mean()),
        replicates=estimates,
    )
