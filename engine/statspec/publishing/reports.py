"""What `statspec build` makes of one spec's reports: a published folder, and what to say about it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

import pandas as pd

from statspec.homework.attachments import copies
from statspec.homework.for_each import ANSWERS
from statspec.jobs.failures import placed
from statspec.jobs.job import Report
from statspec.jobs.output import Output
from statspec.jobs.plan import ROSTER, Plan
from statspec.problems import Problem
from statspec.publishing.publish import publish
from statspec.report.tables import spreadsheet_csv
from statspec.spec import Mistake, Spec
from statspec.structs import struct


@struct
class Built:
    spec: Spec
    place: Path
    written: list[str]
    kept: list[str]
    reports: list[Report]  # without their files and results
    failed_checks: tuple[Mistake, ...]


def write_reports(
    plan: Plan, reports: Iterator[Report], *, output: Output, out: Path, strict: bool, writes_index: bool
) -> Built:
    spec, place = plan.spec_file.spec, plan.spec_path.place
    first, done = next(reports), []

    def files() -> Iterator[tuple[str, bytes]]:
        for report in chain([first], reports):
            yield from (
                (str(PurePosixPath(report.name, name)), content) for name, content in report.files.items()
            )
            done.append(replace(report, files={}, results={}))
        yield from copies(spec, plan.given, output.formats, out / place).items()
        if spec.for_each:
            yield ANSWERS, spreadsheet_csv(_answer_table(done, spec.for_each.column or "student"))

    written, kept = publish(out, place, files(), _inputs(plan, first, output), writes_index)
    failed = [(report.name, problem) for report in done for problem in _failed_checks(spec, report, strict)]
    return Built(
        spec=spec,
        place=place,
        written=written,
        kept=kept,
        reports=done,
        failed_checks=placed(plan.spec_file, failed, len(done)).mistakes,
    )


def _answer_table(reports: list[Report], heading: str) -> pd.DataFrame:
    table = pd.DataFrame([report.answers for report in reports], dtype=object)
    while heading in table:
        heading += "_"
    table.insert(0, heading, [report.name for report in reports])
    return table


def _inputs(plan: Plan, first: Report, output: Output) -> dict[str, str]:
    """A student's results know only their own file, and not what it was drawn from."""
    inputs = output.inputs(first.results["provenance"])
    if ROSTER in plan.sources:
        drawn_from = " ".join(source.sha256 for key, source in plan.sources.items() if key != ROSTER)
        inputs |= {"data": drawn_from, "roster": plan.sources[ROSTER].sha256}
    return inputs


def _failed_checks(spec: Spec, report: Report, strict: bool) -> Iterator[Problem]:
    yield from report.misses
    if strict:
        for code in dict.fromkeys(notice.code for notice in report.notices if notice.code not in spec.accept):
            yield Problem(
                f'the notice "{code}" fails --strict. To allow it, add "accept: [{code}]".', ("accept",)
            )
