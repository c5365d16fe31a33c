"""The work of one report, from inputs to bytes. It writes no file, so it can run on any machine."""

import gc
from collections.abc import Mapping
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any

from statspec import workflow
from statspec.data import Dataset, Given, Source, load_datasets
from statspec.homework import grading
from statspec.homework.attachments import attached
from statspec.homework.expectations import described
from statspec.homework.needs import needed_steps
from statspec.homework.student_data import file_names, hand_out
from statspec.jobs.failures import BuildError, explained
from statspec.jobs.output import Output
from statspec.problems import Notice, Problem
from statspec.report import markdown
from statspec.report.latex_check import check_mathematics
from statspec.report.notices import notices_of
from statspec.report.render import render
from statspec.report.synopsis import Synopsis
from statspec.report.terminal import coefficient_summary
from statspec.spec import SpecFile, datasets, predicted_file
from statspec.structs import struct
from statspec.workflow.storage import stored

if TYPE_CHECKING:
    from statspec.report.figures.drawer import Drawer

_REUSED_BYTES = 31 * 2**20


@struct
class Job:
    """`data` has, for each dataset, its file or frame, or the rows of one group or student."""

    spec_file: SpecFile
    data: Mapping[str, Given]
    output: Output
    subject: workflow.Subject | None = None
    new_rows: Source | None = None  # the file under `predict`

    @property
    def name(self) -> str:
        """That of the group or student; empty for a spec's only report."""
        return self.subject.name if self.subject else ""

    @property
    def to_predict(self) -> workflow.ToPredict | None:
        if not (self.new_rows and (named := predicted_file(self.spec_file.spec))):
            return None
        group = (self.subject.column, self.subject.name) if self.subject and self.subject.column else None
        return workflow.ToPredict(self.new_rows, named.options, group)


@struct
class Report:
    name: str
    files: dict[str, bytes]
    results: dict[str, Any]
    notices: tuple[Notice, ...] = ()
    misses: tuple[Problem, ...] = ()
    answers: dict[str, Any] = field(default_factory=dict)
    title: str | None = None
    summary: str = ""
    warning: str | None = None
    synopsis: Synopsis = field(default_factory=Synopsis)


@struct
class Failure:
    name: str
    error: BuildError


JobResult = Report | Failure


def run(job: Job, drawer: "Drawer | None" = None) -> JobResult:
    gc.collect(0)  # a cycle left by the job before may hold its arrays
    try:
        return _build(job, drawer) if job.output.formats else _check(job)
    except Exception as error:
        return Failure(job.name, explained(error))


def analyse(job: Job) -> tuple[workflow.Results, Report]:
    """The results, and their report with no file yet but a student's data."""
    bytes(_REUSED_BYTES)  # once glibc has freed this much at once, it keeps pages for the next arrays
    data, files = _rows(job)
    results = workflow.analyse(
        job.spec_file, data, needed_steps(job.spec_file.spec), job.subject, job.to_predict
    )
    notices = notices_of(results)
    plain = workflow.to_json(results, notices)
    graded = grading.grade(job.spec_file.spec, plain, markdown.escape, _rows_asked(results))
    beside = {name: source.name for name, source in attached(job.spec_file.spec, job.data).items()}
    results = replace(results, values=graded.values, texts=graded.texts, attached=beside)
    for question, values in graded.values.items():
        plain["questions"][question]["values"] = stored(values)
    return results, Report(
        job.name, files, plain, notices, tuple(graded.misses), graded.answers, graded.texts.get(("title",))
    )


def with_files(
    report: Report, results: workflow.Results, output: Output, drawer: "Drawer | None" = None
) -> Report:
    if output.needs_figures:
        check_mathematics(results.spec_file.spec, results.texts)
    rendered = render(
        results,
        report.results,
        output.formats,
        misses=described(results.spec_file.spec, report.misses),
        templates=output.templates,
        stylesheet=output.stylesheet,
        drawer=drawer,
    )
    return replace(
        report,
        files=report.files | rendered.files,
        notices=report.notices + rendered.notices,
        warning=output.warning_about(rendered.pdf_obstacle),
        synopsis=rendered.synopsis,
    )


def _build(job: Job, drawer: "Drawer | None") -> Report:
    results, report = analyse(job)
    report = with_files(report, results, job.output, drawer)
    return report if job.subject else replace(report, summary=coefficient_summary(results))


def _check(job: Job) -> Report:
    spec = job.spec_file.spec
    results = workflow.check(job.spec_file, _rows(job)[0], needed_steps(spec), job.to_predict)
    checked = workflow.to_json(results, ())
    check_mathematics(spec, grading.check(spec, checked, markdown.escape, _rows_asked(results)).texts)
    return Report(job.name, {}, checked)


def _rows_asked(results: workflow.Results) -> dict[str, Dataset]:
    """By question, unless it leaves a choice among the datasets."""
    spec = results.spec_file.spec
    return {
        name: run.context.rows
        for name, run in results.questions.items()
        if datasets.of_steps(spec, run.context.steps)
    }


def _rows(job: Job) -> tuple[dict[str, Dataset], dict[str, bytes]]:
    """The rows to analyse, and for a student or made data the files that hold them."""
    spec, files = job.spec_file.spec, {}
    data = load_datasets(spec, job.data)
    for name, file in file_names(data, job.subject).items():
        with datasets.placed_in(spec, name):
            files[file], data[name] = hand_out(datasets.part_for(spec, name), data[name], file)
    return data, files
