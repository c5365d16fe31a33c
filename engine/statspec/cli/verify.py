"""`statspec verify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from statspec.cli import options
from statspec.cli.batch import run_batch, specs_in
from statspec.cli.console import CHECK_FAILED, annotate, say, warn
from statspec.jobs.output import Output
from statspec.jobs.spec_paths import SpecPath
from statspec.problems import counted, listing

if TYPE_CHECKING:
    from statspec.jobs.job import Report
    from statspec.jobs.plan import Plan
    from statspec.publishing.differences import Difference
    from statspec.publishing.drift import Drift

_MOST_SHOWN = 30


def verify(
    specs: options.Specs,
    out: options.Out = options.DEFAULT_OUT,
    root: options.Root = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Rebuild, and compare with the results.json in OUT. Writes nothing."""

    def finish(plan: "Plan", reports: Iterator["Report"]) -> list["Drift"]:
        from statspec.publishing.drift import drift_from

        folder = out / plan.spec_path.place
        return [drift_from(folder / report.name / "results.json", report.results) for report in reports]

    def show(spec_path: SpecPath, drifts: list["Drift"]) -> int:
        return max(_show(spec_path, drift) for drift in drifts)

    spec_paths = specs_in(specs, root, out)
    raise typer.Exit(run_batch(spec_paths, Output(frozenset({"json"})), finish, show, jobs, scheduler))


def _show(spec_path: SpecPath, drift: "Drift") -> int:
    changes = listing(drift.changed_inputs)
    if drift.moved:
        cause = changes or "the spec, the data and the libraries are those that it records"
        first = f"differs from {drift.path} in {counted(len(drift.moved), 'place')}; {cause}."
        warn(f"{spec_path.path}: {first}", *_lines(drift.moved))
        annotate("\n".join([first, *_lines(drift.moved)]), spec_path.path)
        return CHECK_FAILED
    say(f"{spec_path.path}: reproduces {drift.path}{f', although {changes}' if changes else ''}.")
    if drift.revised:
        first = f"this version of statspec revises {counted(len(drift.revised), 'thing')} in it:"
        say(f"{spec_path.path}: {first}", *_lines(drift.revised))
        annotate("\n".join([first, *_lines(drift.revised)]), spec_path.path, "warning")
    if drift.unshared:
        say(f"{spec_path.path}: {counted(drift.unshared, 'value')} that only one version has went unchecked.")
    return 0


def _lines(differences: list["Difference"]) -> list[str]:
    # Estimates and conclusions say most about what happened, and would be lost among the summaries.
    in_order = sorted(differences, key=lambda each: not each.path.endswith((".estimate", ".conclusion")))
    lines = [f"    {difference}" for difference in in_order[:_MOST_SHOWN]]
    if len(differences) > _MOST_SHOWN:
        lines.append(f"    and {len(differences) - _MOST_SHOWN:,} more")
    return lines
