"""From specs to reports, for every command: read each spec, have its jobs run, and gather what failed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeVar

from statspec import limits
from statspec.build.crew import Crew
from statspec.build.job import Failure, Job, Outcome, Report
from statspec.build.order import Order
from statspec.build.plan import DATA, Plan
from statspec.build.refusal import Refusal, explained, placed
from statspec.build.targets import Target
from statspec.data import load_dataset
from statspec.problems import InputError
from statspec.spec import SpecError

Value = TypeVar("Value")


def each_spec(
    targets: Sequence[Target],
    order: Order,
    crew: Crew,
    finish: Callable[[Plan, Iterator[Report]], Value],
    on_result: Callable[[Target, Value | Refusal], None],
) -> None:
    """Pass on what `finish` makes of each spec's reports, or why it has none.

    The reports come as they are ready. If any fails they end by raising, so `finish` must take them all.
    """
    plans = []
    for target in targets:
        try:
            plans.append(Plan(target))
        except SpecError as error:
            on_result(target, _with_mistakes_in_the_data(error, target))
        except Exception as error:
            on_result(target, explained(error))

    jobs = ((plan, job) for plan in plans for job in _jobs(plan, order))
    at_most = sum(limits.REPORTS if plan.spec_file.spec.for_each else 1 for plan in plans)
    with crew.at_work(jobs, at_most) as outcomes:
        for done, (plan, group) in enumerate(groupby(outcomes, itemgetter(0)), 1):
            # Looking past a spec's only outcome would wait for the next spec's.
            own = islice(map(itemgetter(1), group), None if plan.spec_file.spec.for_each else 1)
            try:
                result: Value | Refusal = finish(plan, _reports(plan, own, crew))
            except Exception as error:
                result = explained(error)
            on_result(plan.target, result)
            if crew.progress and len(plans) > 1:
                crew.progress("specs", done, len(plans))


def _with_mistakes_in_the_data(error: SpecError, target: Target) -> SpecError:
    """So that a bad key and a misspelt column come in one round."""
    if not (remainder := error.remainder):
        return error
    try:
        load_dataset(remainder.spec, Plan(target, remainder).sources[DATA])
    except Exception as other:
        if isinstance(refusal := explained(other), InputError):
            return SpecError(*error.mistakes, *remainder.error(refusal).mistakes)
    return error


def _jobs(plan: Plan, order: Order) -> Iterator[Job | Failure]:
    try:
        yield from plan.jobs(order)
    except Exception as error:
        yield Failure("", explained(error))


def _reports(plan: Plan, outcomes: Iterable[Outcome], crew: Crew) -> Iterator[Report]:
    problems, count = [], 0
    for count, outcome in enumerate(outcomes, 1):
        if isinstance(outcome, Failure):
            if not isinstance(outcome.error, InputError):
                raise outcome.error
            problems += [(outcome.name, problem) for problem in outcome.error.problems]
        elif not problems:
            yield outcome
        if crew.progress and plan.size > 1:
            crew.progress(str(plan.target.path), count, plan.size)
    if problems:
        raise placed(plan.spec_file, problems, count)
