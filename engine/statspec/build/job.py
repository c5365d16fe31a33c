"""The work of one report, from inputs to bytes. It writes no file, so it can run on any machine."""

import gc
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from statspec import workflow
from statspec.build.order import Order
from statspec.build.refusal import Refusal, explained
from statspec.data import Dataset, Source, load_dataset
from statspec.homework.for_each import STUDENT_DATA, load_student_data, student_frame
from statspec.homework.grading import grade, without_resampled_paths
from statspec.problems import InputError, Notice, Problem
from statspec.report.pdf import pdf_obstacle
from statspec.report.render import render
from statspec.report.tables import spreadsheet_csv
from statspec.report.terminal import coefficient_summary
from statspec.spec import SpecFile

if TYPE_CHECKING:
    from statspec.report.figures.easel import Easel


@dataclass(frozen=True)
class Job:
    """`data` is the spec's data file, or the rows of one group or student."""

    spec_file: SpecFile
    data: Source | Dataset
    order: Order
    subject: workflow.Subject | None = None

    @property
    def name(self) -> str:
        """That of the group or student; empty for a spec's only report."""
        return self.subject.name if self.subject else ""


@dataclass(frozen=True)
class Report:
    name: str
    files: dict[str, bytes]
    results: dict[str, Any]
    notices: tuple[Notice, ...] = ()
    misses: tuple[Problem, ...] = ()
    answers: dict[str, Any] = field(default_factory=dict)
    summary: str = ""
    pdf_obstacle: str | None = None


@dataclass(frozen=True)
class Failure:
    name: str
    error: Refusal


Outcome = Report | Failure


def run(job: Job, easel: "Easel | None" = None) -> Outcome:
    gc.collect(0)  # a cycle left by the job before may hold its arrays
    try:
        return _report(job, easel)
    except Exception as error:
        return Failure(job.name, explained(error))


def _report(job: Job, easel: "Easel | None") -> Report:
    spec, order = job.spec_file.spec, job.order
    obstacle = pdf_obstacle() if "pdf" in order.formats else None
    if obstacle:
        if not order.pdf_is_optional:
            raise InputError(obstacle)
        order = replace(order, formats=order.formats - {"pdf"})

    files = {}
    dataset = job.data if isinstance(job.data, Dataset) else load_dataset(spec, job.data)
    if job.subject and job.subject.kind == "student":
        files[STUDENT_DATA] = spreadsheet_csv(student_frame(dataset))
        dataset = load_student_data(spec, files[STUDENT_DATA], dataset)

    if not order.formats:
        checked = workflow.to_json(workflow.check(job.spec_file, dataset))
        grade(without_resampled_paths(spec), checked)
        return Report(job.name, {}, checked)

    results = workflow.analyse(job.spec_file, dataset, subject=job.subject)
    plain = workflow.to_json(results)
    missed, answers = grade(spec, plain)
    files |= render(
        results, order.formats, templates=order.templates, stylesheet=order.stylesheet, easel=easel
    )
    summary = "" if job.subject else coefficient_summary(results)
    return Report(job.name, files, plain, results.notices, tuple(missed), answers, summary, obstacle)
