"""What the model says of each variable: one joint test, and a reading that suits its form."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import field, replace
from functools import partial
from itertools import chain

import numpy as np

from statspec import frequencies
from statspec.inference import Adjustment, Pairwise, Restriction
from statspec.problems import InputError
from statspec.spec import FindingsOptions
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import CLEAREST, Doubt
from statspec.workflow.interpretation import comparisons, curves
from statspec.workflow.interpretation.comparisons import At, Comparison, Form
from statspec.workflow.interpretation.curves import Shape
from statspec.workflow.interpretation.predictors import Predictor, named, partners_of
from statspec.workflow.judging import judge_every_coefficient, judge_variable
from statspec.workflow.named import focus_of, named_in_steps
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import Test, Verdict, unsettled

MOST_READ = 5  # variables, unless the focus names more
MOST_TRIED = 50  # values of a number, in search of one at which an effect differs
MOST_SPLIT = 6  # groups, within each of which an effect is given


@struct
class Interaction:
    partners: list[str]
    test: Verdict[Test]
    gap: Comparison | None = None  # between two groups' effects


@struct
class Finding:
    test: Verdict[Test]
    predictor: Predictor = field(metadata=UNSTORED)
    form: Form | None = None  # where it is read
    comparisons: list[Comparison] = field(default_factory=list)
    shape: Shape | None = None
    pairwise: Pairwise | None = None  # the choice that the comparison was picked from
    interaction: Interaction | None = None
    share: float | None = None  # of the variation that the other predictors leave
    averaged: list[Predictor] = field(default_factory=list, metadata=UNSTORED)  # partners that are not set
    held: list[str] = field(default_factory=list, metadata=UNSTORED)
    extrapolates: bool = field(default=False, metadata=UNSTORED)  # a group is read beyond its own rows

    @property
    def is_one_comparison(self) -> bool:
        """Whether its test is that of its only comparison."""
        return self.predictor.restriction().df == len(self.comparisons) == 1 and self.form != "curve"

    @property
    def whole_differs(self) -> bool:
        """Whether its test and its comparisons give different impressions."""
        any_clear = any(not each.found.stated.includes_zero for each in self.comparisons)
        return self.test.conclusion == ("retain" if any_clear else "reject")

    @property
    def profile_differs(self) -> bool:
        """Whether its profile interval and a textbook's z give different impressions."""
        return self.test.textbook and self.whole_differs and self.comparisons[0].verdict.stated.is_profiled

    @property
    def pair_is_widest(self) -> bool:
        """Whether its highest level is set against its lowest, with no search for a clearer pair."""
        return len(self.predictor.groups) > comparisons.MOST_RANKED


@struct
class FindingsResult:
    variables: dict[str, Finding]
    read: list[str] = field(metadata=UNSTORED)  # in the order of their interest


Reader = Callable[[Task, Finding], Finding]


def run(task: Task, options: FindingsOptions, reader: Reader | None = None) -> FindingsResult | None:
    model, focus = task.model, focus_of(task)
    if not model.predictors:
        return None
    in_steps = chain.from_iterable(named_in_steps(task, partial(named, model)))
    others = [each for each in (*in_steps, *model.predictors.values()) if not each.is_control]
    read = focus or list(dict.fromkeys(others or model.predictors.values()))[:MOST_READ]
    if task.spec.focus and not focus:  # which only other models have
        read = []
    judge_every_coefficient(
        task, [index for each in read if len(each.indices) == 1 for index in each.indices]
    )
    variables = {}
    for name, predictor in model.predictors.items():
        variables[name] = Finding(judge_variable(task, predictor.restriction(), predictor in read), predictor)
        if predictor in read:
            # A formula may have no value between those of the data, and the test then stands alone.
            with suppress(InputError):
                variables[name] = (reader or read_finding)(task, variables[name])
    return FindingsResult(variables, [each.name for each in read])


def doubts(task: Task, result: FindingsResult) -> Iterator[Doubt]:
    """A variable of one term goes by that term's name, as in the other steps, so that it is named once."""
    terms = {tuple(term.indices): term.label for term in task.model.design.terms}
    yield from unsettled(
        (terms.get(tuple(each.predictor.indices), name), each.test)
        for name, each in result.variables.items()
        if name in result.read or not each.predictor.is_control
    )
    yield from unsettled(
        (CLEAREST + name, each.comparisons[0].verdict)
        for name, each in result.variables.items()
        if each.pairwise and not each.test.unsettled
    )


def read_finding(task: Task, finding: Finding) -> Finding:
    model, predictor = task.model, finding.predictor
    form, partners = comparisons.form_of(predictor, task.has_labels(predictor.name)), partners_of(predictor)
    groups = list(predictor.groups) if form == "groups" else []
    by = None if len(groups) > 2 else _splitting(partners)
    places: list[At | None] = _places(predictor, by) if by else [None]
    finding = replace(
        finding,
        form=form,
        averaged=[each for each in partners if each is not by],
        held=[name for name, each in model.predictors.items() if each not in (predictor, *partners)],
        share=model.kind.share_explained(model, predictor.restriction())
        if len(model.predictors) > 1
        else None,
    )
    if form == "slope":
        step, places = comparisons.step_for(predictor), _with_effect(predictor, [*predictor.range], places)
        found = [comparisons.slope(task, predictor, where, step) for where in places]
    elif len(groups) > 2:
        pairwise = Pairwise(_adjustment(task, predictor), len(groups))
        finding, found = (
            replace(finding, pairwise=pairwise),
            [comparisons.clearest_pair(task, predictor, pairwise)],
        )
    elif groups or by:
        that, this = (At(predictor, each) for each in groups or curves.quartiles(predictor))
        places = _with_effect(predictor, [at.chosen[predictor.name] for at in (this, that)], places)
        found = [comparisons.difference(task, this, that, where) for where in places]
    else:
        shape, found = curves.read_curve(task, predictor)
        finding = replace(finding, shape=shape)
    return replace(
        finding,
        comparisons=found,
        interaction=interaction_of(task, predictor, partners, by, found),
        extrapolates=any(comparisons.extrapolates(each, finding.averaged) for each in found),
    )


def _splitting(partners: list[Predictor]) -> Predictor | None:
    """The partner within whose values an effect is given: one with a few groups, or else a number."""
    few = (each for each in partners if 0 < len(each.groups) <= MOST_SPLIT)
    return next(few, None) or next((each for each in partners if not each.groups), None)


def _places(predictor: Predictor, partner: Predictor) -> list[At | None]:
    """A number's quartiles, or if the effect is alike at those, as by a threshold, a pair that differs."""
    if partner.groups:
        return [At(partner, level) for level in partner.groups]

    def pairs() -> Iterator[tuple[float, float]]:
        yield from (curves.quartiles(partner), partner.range)
        values = np.unique(partner.known[0])
        for inner in values[frequencies.spaced_rows(None, len(values), MOST_TRIED)].tolist():
            yield partner.range[0], inner

    def differs(pair: tuple[float, float]) -> bool:
        rows = [comparisons.rows_along(predictor, [*predictor.range], At(partner, value)) for value in pair]
        return not np.array_equal(*np.diff(rows, axis=1))

    return [At(partner, value) for value in next(filter(differs, pairs()), partner.range)]


def _with_effect(predictor: Predictor, values: list[float], places: list[At | None]) -> list[At | None]:
    """The places where these values of it differ in the design. A 0 that the formula imposes has no test."""
    rows = partial(comparisons.rows_along, predictor, values)
    return [where for where in places if np.ptp(rows(where), axis=0).any()]


def interaction_of(
    task: Task, predictor: Predictor, partners: list[Predictor], by: Predictor | None, found: list[Comparison]
) -> Interaction | None:
    """With no other partner, the test is that the effects given are equal."""
    if not partners:
        return None
    shared = sorted({index for each in partners for index in each.indices} & set(predictor.moving))
    if len(shared) == len(predictor.moving):  # as in `g:x`, where each group has a slope of its own
        if not by or len(found) < 2:
            return None
        restriction = Restriction.spanning([each.weights - found[0].weights for each in found[1:]])
    else:
        restriction = Restriction.on(shared, task.model.fit.p)
    if not restriction.df:
        return None
    has_gap = by and len(by.groups) == len(found) == 2 and restriction.df == 1
    gap = (
        comparisons.between(task, *found)
        if has_gap and (found[0].weights != found[1].weights).any()
        else None
    )
    return Interaction([each.name for each in partners], judge_variable(task, restriction), gap)


def _adjustment(task: Task, predictor: Predictor) -> Adjustment:
    """That of the `means` step, so that the two give one interval."""
    asked = (
        each.adjust for each in task.steps.means or () if each.of.casefold() == predictor.name.casefold()
    )
    return next((adjustment for adjustment in asked if adjustment != "none"), "tukey")
