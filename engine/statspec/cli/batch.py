"""What the commands that take folders share: many specs, one exit status."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from statspec.build.order import Order
from statspec.build.targets import Target, find_targets
from statspec.cli.console import refuse, refusing, warn
from statspec.cli.progress import progress_bars
from statspec.parallel import available_cores
from statspec.problems import InputError, listing

if TYPE_CHECKING:
    from statspec.build.job import Report
    from statspec.build.plan import Plan

Value = TypeVar("Value")


def specs_in(paths: Sequence[Path], root: Path | None, out: Path) -> list[Target]:
    targets, others = find_targets(paths, root, out)
    if others:
        warn(f'Skipped YAML with no "data" or "model": {listing(map(str, others), most=len(others))}')
    return targets


def run_batch(
    targets: Sequence[Target],
    order: Order,
    finish: Callable[["Plan", Iterator["Report"]], Value],
    show: Callable[[Target, Value], int],
    jobs: int | None,
    scheduler: str | None = None,
) -> int:
    """`finish` each spec's reports and `show` the result. Gives the worst exit status."""
    cores, statuses, easel = jobs or available_cores(), [0], None

    def on_result(target: Target, result: Value | Exception) -> None:
        statuses.append(
            refuse(result, target.path) if isinstance(result, Exception) else show(target, result)
        )

    with ExitStack() as stack, refusing():
        if order.needs_figures and cores > 1 and not scheduler and _looks_like_one_report(targets):
            from statspec.report.figures.easel import Easel

            easel = stack.enter_context(Easel(ahead=True))  # it loads matplotlib while the engine loads here
        from statspec.build.crew import Crew
        from statspec.build.pipeline import each_spec

        if not scheduler:
            order.as_far_as_possible()  # a missing Pango is no one spec's mistake
        gc.freeze()  # the modules need never be searched for garbage
        crew = Crew(cores, scheduler, easel, stack.enter_context(progress_bars()))
        each_spec(targets, order, crew, finish, on_result)
    return max(statuses)


def _looks_like_one_report(targets: Sequence[Target]) -> bool:
    with suppress(InputError):
        return len(targets) == 1 and b"for_each" not in targets[0].read()
    return False
