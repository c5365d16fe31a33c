"""Tests against a simulated null distribution."""

from collections.abc import Iterator
from dataclasses import field
from functools import reduce

import numpy as np

from statspec import resampling
from statspec.arrays import Floats
from statspec.formula import Coefficient, Part, Term
from statspec.inference import Alternative, Restriction
from statspec.problems import InputError, Problem
from statspec.resampling import Draws, NullTest
from statspec.spec import PermutationOptions
from statspec.structs import struct
from statspec.workflow.context import Task, worked
from statspec.workflow.doubts import Doubt, LeftOut
from statspec.workflow.draws import draws_for, past_limit, require_suitable
from statspec.workflow.interpretation.topics import Topic, outermost_terms, topic_of
from statspec.workflow.judging import Hypothesis, judge
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE, UNSTORED
from statspec.workflow.verdict import Conclusion, Test, Verdict, conclusion_at, unsettled

SHUFFLES = ("shuffle", "shuffle-response")


@struct
class PermutationTerm:
    test: NullTest = field(metadata=INLINE)
    default_p_value: float | None  # beside a shuffle's
    conclusion: Conclusion
    verdict: Verdict[Test] = field(metadata=UNSTORED)  # of the other tests
    rejects: bool = field(metadata=UNSTORED)  # by its own p-value
    dispute: Test | None = field(metadata=UNSTORED)  # a test of the same hypothesis that answers otherwise
    default_differs: bool = field(metadata=UNSTORED)
    supported: Alternative = field(metadata=UNSTORED)
    topic: Topic = field(metadata=UNSTORED)
    is_worked: bool = field(metadata=UNSTORED)

    @property
    def replicates(self) -> Floats:
        return self.test.null


@struct
class PermutationResult:
    method: str
    reps: int
    terms: dict[str, PermutationTerm]
    untestable: list[str]
    can_reject: bool = field(metadata=UNSTORED)  # with so many replicates
    is_substitute: bool = field(metadata=UNSTORED)  # for Freedman–Lane, which the spec names


def run(task: Task, options: PermutationOptions) -> PermutationResult | LeftOut | None:
    model, fit = task.model, task.model.fit
    found: list[Term | Coefficient] = task.find(options.terms, "permutation")
    if any(isinstance(each, Coefficient) and not each.term for each in found):
        message = 'reordering rows leaves their mean as it is, so it cannot test the intercept. Use "tests".'
        raise InputError(Problem(message, (*task.key, "permutation", "terms")))
    if not (found := found if options.terms else [*_usual_terms(task)]):
        return None
    require_suitable(task, "permutation", options.method, model.kind.permutation_methods)
    if not isinstance(draws := draws_for(task, "permutation", len(found)), Draws):
        return draws

    topics = [topic_of(model, [each]) for each in found]
    restrictions = [Restriction.on(topic.indices, fit.p) for topic in topics]
    moved = [_predictor(model, topic) for topic in topics] if options.method == "shuffle" else None

    def by(method: resampling.TestMethod) -> list[NullTest | None]:
        chosen = options.model_copy(update={"method": method})
        return model.kind.null_tests(model, restrictions, draws, chosen, moved)

    try:
        tests = by(options.method)
        defaults = by("freedman-lane") if options.method in SHUFFLES else [None] * len(tests)
    except resampling.TooManyObservations:
        return past_limit(task, "permutation")
    in_words, terms = len(worked(topics, bool(options.terms))), {}
    for index, (topic, restriction, test, default) in enumerate(
        zip(topics, restrictions, tests, defaults, strict=True)
    ):
        if test:
            hypothesis = Hypothesis(restriction, restriction.df > 1, test.alternative)
            verdict = judge(task, hypothesis, featured=index < in_words)
            terms[topic.label] = _term(task, topic, test, default, verdict, is_worked=index < in_words)
    method = next((test.method for test in tests if test), options.method)
    names_default = options.method == "freedman-lane" and "method" in options.model_fields_set
    return PermutationResult(
        method=method,
        reps=draws.reps,
        terms=terms,
        untestable=[topic.label for topic in topics if topic.label not in terms],
        can_reject=conclusion_at(1 / (draws.reps + 1), task.alpha) == "reject",
        is_substitute=names_default and method != options.method,
    )


def doubts(task: Task, result: PermutationResult) -> Iterator[Doubt]:
    if result.is_substitute:
        yield Doubt("other_method", {"method": result.method})
    if not result.can_reject:
        yield Doubt("few_replicates", {"reps": result.reps})
    else:
        yield from unsettled((name, term.verdict) for name, term in result.terms.items() if term.dispute)
        others = (
            (name, term)
            for name, term in result.terms.items()
            if not (term.dispute and term.verdict.unsettled)
        )
        if names := tuple(name for name, term in others if term.dispute or term.default_differs):
            yield Doubt("unsettled", {"by": "resampling"}, names)
    controls = [
        term.label for term in task.model.design.terms if task.model.controls.issuperset(term.indices)
    ]
    untestable = tuple(name for name in result.untestable if name not in controls)
    # Rows that the model cannot do without are a doubt of their own.
    if untestable and not task.model.kind.indispensable_rows(task.model).any():
        yield Doubt("untestable", names=untestable)


def _usual_terms(task: Task) -> list[Term]:
    """A term that `select` chose could get no conclusion, so it is tested only on request."""
    model, terms = task.model, outermost_terms(task.model)
    if task.names("permutation") or "permutation" in task.needs or model.methods.textbook:
        return terms
    return [term for term in terms if not (model.selection and model.selection.chose(term))]


def _term(
    task: Task,
    topic: Topic,
    test: NullTest,
    default: NullTest | None,
    verdict: Verdict[Test],
    is_worked: bool,
) -> PermutationTerm:
    """A resampled test never stands against the check unremarked, nor settles what that leaves open."""
    own, textbook = conclusion_at(test.p_value, task.alpha), task.model.methods.textbook
    others = [verdict.check] if textbook else [verdict.check, verdict.shown]
    opposite = "retain" if own == "reject" else "reject"
    if verdict.after_selection:
        own, others = "withheld", []
    dispute = next(
        (each for each in others if each and conclusion_at(each.p_value, task.alpha) == opposite), None
    )
    return PermutationTerm(
        test=test,
        default_p_value=default.p_value if default else None,
        conclusion="split" if dispute and not textbook else own,
        verdict=verdict,
        rejects=own == "reject",
        dispute=dispute,
        default_differs=default is not None and conclusion_at(default.p_value, task.alpha) == opposite,
        supported=topic.supported(test.alternative, test.observed if topic.meaning else None),
        topic=topic,
        is_worked=is_worked,
    )


def _predictor(model: Model, topic: Topic) -> resampling.ShuffledColumns | None:
    """Shuffling a column also moves its powers and its interactions. An interaction moves alone."""
    parts = topic.coefficients[0].parts
    if len(parts) > 1:
        return None
    columns = set(parts[0].variable.columns)

    def moves(part: Part) -> bool:
        return columns.issuperset(part.variable.columns)

    def product(chosen: list[Part]) -> Floats:
        return reduce(
            np.multiply,
            (part.column(part.variable.values) for part in chosen),
            np.ones(len(model.design.rows)),
        )

    affected = [each for each in model.design.coefficients if any(map(moves, each.parts))]
    return resampling.ShuffledColumns(
        tuple(each.index for each in affected),
        np.column_stack([product([part for part in each.parts if moves(part)]) for each in affected]),
        np.column_stack([product([part for part in each.parts if not moves(part)]) for each in affected]),
    )
