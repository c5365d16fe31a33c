"""Tests against a simulated null distribution."""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from statspec import resampling
from statspec.arrays import Floats
from statspec.formula import Coefficient, Part, Term
from statspec.inference import Restriction
from statspec.problems import InputError, Problem, listing
from statspec.resampling import NullTest
from statspec.spec import PermutationOptions
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.suitability import require_suitable
from statspec.workflow.targets import Target, outermost_terms, target_of
from statspec.workflow.task import Task, worked


@dataclass(frozen=True)
class PermutationTerm:
    test: NullTest = field(metadata=INLINE)
    default_p_value: float | None  # beside a shuffle's
    target: Target = field(metadata=UNSTORED)
    is_worked: bool = field(metadata=UNSTORED)


@dataclass(frozen=True)
class PermutationResult:
    method: str
    reps: int
    terms: dict[str, PermutationTerm]
    untestable: list[str]


def run(task: Task, options: PermutationOptions) -> PermutationResult | None:
    model, fit = task.model, task.model.fit
    found: list[Term | Coefficient] = task.find(options.terms, "permutation")
    if any(isinstance(each, Coefficient) and not each.term for each in found):
        message = 'reordering rows leaves their mean as it is, so it cannot test the intercept. Use "tests".'
        raise InputError(Problem(message, (*task.key, "permutation", "terms")))
    if not (found := found if options.terms else [*outermost_terms(model)]):
        return None
    require_suitable(task, "permutation", options.method)
    if not (draws := task.draws_for("permutation", len(found))):
        return None

    targets = [target_of(model, [each]) for each in found]
    restrictions = [Restriction.on(target.indices, fit.p) for target in targets]
    default = resampling.null_tests(
        fit, restrictions, draws, "freedman-lane", options.alternative, model.clusters
    )
    tests = default
    if shuffles := options.method != "freedman-lane":
        moved = [_predictor(model, target) for target in targets] if options.method == "shuffle" else None
        tests = resampling.null_tests(
            fit, restrictions, draws, options.method, options.alternative, predictors=moved
        )
    in_words = len(worked(targets, bool(options.terms)))
    terms = {
        target.label: PermutationTerm(
            test, usual.p_value if shuffles and usual else None, target, index < in_words
        )
        for index, (target, test, usual) in enumerate(zip(targets, tests, default, strict=True))
        if test
    }
    untestable = [target.label for target in targets if target.label not in terms]
    if untestable and not fit.unit_leverage.any():  # which has its own notice
        task.notice(
            "untestable",
            f"There is no test by resampling for {listing(untestable)}: its variance cannot be "
            "estimated, as when a group's response is constant or the clusters are too few.",
        )
    method = next((test.method for test in tests if test), options.method)
    return PermutationResult(method, draws.reps, terms, untestable)


def _predictor(model: Model, target: Target) -> resampling.Predictor | None:
    """Shuffling a column also moves its powers and its interactions. An interaction moves alone."""
    parts = target.coefficients[0].parts
    if len(parts) > 1:
        return None
    columns = set(parts[0].variable.columns)

    def moves(part: Part) -> bool:
        return columns.issuperset(part.variable.columns)

    def product(chosen: list[Part]) -> Floats:
        return reduce(
            np.multiply, (part.column(part.variable.values) for part in chosen), np.ones(model.fit.n)
        )

    affected = [each for each in model.design.coefficients if any(map(moves, each.parts))]
    return resampling.Predictor(
        tuple(each.index for each in affected),
        np.column_stack([product([part for part in each.parts if moves(part)]) for each in affected]),
        np.column_stack([product([part for part in each.parts if not moves(part)]) for each in affected]),
    )
