"""`statspec verify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from statspec.build.order import Order
from statspec.build.targets import Target
from statspec.cli import options
from statspec.cli.batch import run_batch, specs_in
from statspec.cli.console import CHECK_FAILED, annotate, say, warn
from statspec.problems import counted, listing
from statspec.publishing.drift import Drift, drift_from

if TYPE_CHECKING:
    from statspec.build.job import Report
    from statspec.build.plan import Plan

_MOST_SHOWN = 30


def verify(
    specs: options.Specs,
    out: options.Out = options.DEFAULT_OUT,
    root: options.Root = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Rebuild, and compare with the results.json in OUT. Writes nothing."""

    def finish(plan: "Plan", reports: Iterator["Report"]) -> list[Drift]:
        folder = out / plan.target.place
        return [drift_from(folder / report.name / "results.json", report.results) for report in reports]

    def show(target: Target, drifts: list[Drift]) -> int:
        return max(_show(target, drift) for drift in drifts)

    targets = specs_in(specs, root, out)
    raise typer.Exit(run_batch(targets, Order(frozenset({"json"})), finish, show, jobs, scheduler))


def _show(target: Target, drift: Drift) -> int:
    changes = listing(drift.changed_inputs)
    if not drift.moved:
        say(f"{target.path}: reproduces {drift.path}{f', although {changes}' if changes else ''}.")
        return 0
    cause = changes or "the spec, the data and the libraries are those that it records"
    lines = [f"differs from {drift.path} in {counted(len(drift.moved), 'place')}; {cause}."]
    # Estimates say most about what happened, and would otherwise be lost among the summaries.
    in_order = sorted(drift.moved, key=lambda line: ".estimate was" not in line)
    lines += [f"    {line}" for line in in_order[:_MOST_SHOWN]]
    if len(drift.moved) > _MOST_SHOWN:
        lines.append(f"    and {len(drift.moved) - _MOST_SHOWN:,} more")
    warn(f"{target.path}: {lines[0]}", *lines[1:])
    annotate("\n".join(lines), target.path)
    return CHECK_FAILED
