"""statspec from Python: the command's analysis, as tables, in a notebook, or in files."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from statspec import workflow
from statspec.data.pandas_version import PANDAS_VERSION
from statspec.homework.attachments import copies
from statspec.jobs.failures import placed
from statspec.jobs.job import Job, analyse, with_files
from statspec.jobs.output import Output
from statspec.jobs.plan import Plan
from statspec.jobs.spec_paths import spec_path_for
from statspec.parallel import available_cores, working_with
from statspec.problems import InputError, Notice, Problem, counted, listing, suggestion
from statspec.publishing.publish import publish
from statspec.spec import Mistake, SpecError, SpecFile, datasets, spec_from_mapping
from statspec.workflow import tidy
from statspec.workflow.analysis import one_blas_thread

StrPath = str | PathLike[str]
Frames = pd.DataFrame | Mapping[str, pd.DataFrame]
MAPPING_NAME = "analysis"


class Analysis:
    """What `run` found. As the last value of a notebook's cell, it shows its report."""

    results: dict[str, Any]
    """The content of results.json."""
    notices: tuple[Notice, ...]
    misses: tuple[Mistake, ...]
    """The entries of `expect` that the results miss."""

    def __init__(self, job: Job, place: Path) -> None:
        self._job, self._place = job, place / job.name
        with _working_on(job.spec_file, job.name):
            self._found, self._report = analyse(job)
        self.results, self.notices = deepcopy(self._report.results), self._report.notices
        self.misses = tuple(map(job.spec_file.locate, self._report.misses))

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row for each coefficient of each model."""
        return self._table(tidy.coefficient_table)

    @cached_property
    def models(self) -> pd.DataFrame:
        """One row for each model."""
        return self._table(tidy.model_table)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """One row for each row of the data that each model used."""
        return self._table(tidy.row_table)

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """One row for each replicate of each term that was bootstrapped or permuted."""
        return self._table(tidy.replicate_table)

    @cached_property
    def html(self) -> str:
        """The report, as a page that stands alone."""
        with _working_on(self._job.spec_file, self._job.name):
            return (
                with_files(self._report, self._found, Output(frozenset({"html"})))
                .files["report.html"]
                .decode()
            )

    def predict(self, frame: pd.DataFrame, model: str | None = None) -> pd.DataFrame:
        """A prediction for each row of the frame, under its index. Name the `model` if there are several."""
        if not isinstance(frame, pd.DataFrame):
            raise TypeError(f"the rows to predict must be a pandas DataFrame, not {type(frame).__name__}.")
        names = list(self._found.models)
        if model not in names and (model or len(names) != 1):
            raise ValueError(f"name one of the models: {listing(names, 'or') or 'this spec has none'}.")
        with _working_on(self._job.spec_file):
            try:
                return tidy.frame_predictions(self._found, frame, model or names[0])
            except InputError as error:  # the fault is in the frame, so it has no place in the spec
                raise ValueError(str(error)) from None

    def write(
        self,
        out: StrPath = "output",
        formats: str | Iterable[str] | None = None,
        *,
        templates: StrPath | None = None,
        stylesheet: StrPath | None = None,
    ) -> list[Path]:
        """Write what `statspec build` would, in a folder below `out`. Gives the paths of the files."""
        lists = [formats] if isinstance(formats, str) else formats
        output = Output.of(lists, _existing(templates), _existing(stylesheet))
        with _working_on(self._job.spec_file, self._job.name):
            report = with_files(self._report, self._found, output)
            inputs = output.inputs(self._found.provenance)
            data = copies(self._job.spec_file.spec, self._job.data, output.formats, Path(out, self._place))
            written, _ = publish(Path(out), self._place, (report.files | data).items(), inputs)
        about_files = [notice.message for notice in report.notices if notice not in self._report.notices]
        for message in filter(None, [report.warning, *about_files]):
            warnings.warn(message, stacklevel=2)
        return [Path(out, self._place, name) for name in written]

    def __repr__(self) -> str:
        formulas = listing(model.spec.formula for model in self._found.models.values()) or "no model"
        misses = f", {counted(len(self.misses), 'missed expectation')}" * bool(self.misses)
        notices = counted(len(self.notices), "notice")
        return f"<Analysis {self._place.as_posix()}: {formulas}; {notices}{misses}>"

    def _repr_html_(self) -> str:
        """A frame keeps the report's stylesheet and the notebook's apart."""
        # Without its own base, a link in the contents would load the notebook into the frame.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        style = "width: 100%; height: 80vh; border: 1px solid #ccc; background: white"
        return f'<iframe title="statspec report" sandbox style="{style}" srcdoc="{escape(page)}"></iframe>'

    def _table(self, make: Callable[[workflow.Results], pd.DataFrame]) -> pd.DataFrame:
        with _working_on(self._job.spec_file):
            return make(self._found)


def run(
    spec: StrPath | Mapping[str, Any], data: Frames | None = None, *, root: StrPath | None = None
) -> Analysis:
    """Run a spec, given as a file or as a mapping. Raises SpecError for its mistakes.

    `data` takes the place of the spec's data file, or by their names of its datasets' files.
    A spec may name only files below `root`.
    """
    return _analyses(_plan(spec, data, root), for_each=False)[""]


def run_each(
    spec: StrPath | Mapping[str, Any], data: Frames | None = None, *, root: StrPath | None = None
) -> dict[str, Analysis]:
    """`run` for a spec with `for_each`: an analysis for each group or student, by name."""
    return _analyses(_plan(spec, data, root), for_each=True)


def _plan(spec: StrPath | Mapping[str, Any], data: Frames | None, root: StrPath | None) -> Plan:
    if isinstance(spec, Mapping):
        if isinstance(data, Mapping) and not spec.get("data"):  # a frame needs no entry of its own
            spec = {**spec, "datasets": {name: {} for name in data} | dict(spec.get("datasets") or {})}
        plan = Plan(spec_path_for(Path(MAPPING_NAME), _existing(root)), spec_from_mapping(spec, MAPPING_NAME))
    else:
        try:
            if Path(spec).is_dir():
                raise InputError("this is a folder. Name one spec in it.")
            plan = Plan(spec_path_for(Path(spec), _existing(root)))
        except InputError as error:
            raise SpecError(Mistake(str(spec), 1, 1, str(error), "")) from None
    plan.frames = _frames(plan.spec_file, data)
    if isinstance(spec, Mapping):
        for name, given in (spec.get("datasets") or {datasets.ONLY: spec.get("data")}).items():
            if name not in plan.frames and not _names_a_file(given):
                raise plan.spec_file.error(
                    InputError(f'no data: pass a DataFrame, or name a file under "{name}".')
                )
    return plan


def _frames(spec_file: SpecFile, data: Frames | None) -> dict[str, pd.DataFrame]:
    names = list(datasets.named(spec_file.spec))
    frames = {} if data is None else data if isinstance(data, Mapping) else {names[0]: data}
    for frame in frames.values():
        if not isinstance(frame, pd.DataFrame):
            raise TypeError(
                f"data must be a mapping of frames or a pandas DataFrame, not {type(frame).__name__}."
            )
    if isinstance(data, pd.DataFrame) and len(names) > 1:
        message = f'this spec has several datasets, so pass frames by name, as in {{"{names[0]}": frame}}.'
        raise spec_file.error(InputError(Problem(message, ("datasets",))))
    if unknown := [str(name) for name in frames if name not in names]:
        raise spec_file.error(InputError(f'no dataset "{unknown[0]}".{suggestion(unknown[0], names)}'))
    # The results must stay as they are. pandas 3 copies by itself whatever the caller changes later.
    return {name: frame.copy(deep=PANDAS_VERSION < (3, 0)) for name, frame in frames.items()}


def _analyses(plan: Plan, for_each: bool) -> dict[str, Analysis]:
    with _working_on(plan.spec_file):
        if bool(plan.spec_file.spec.for_each) != for_each:
            has, call = ("no", "run") if for_each else ("a", "run_each")
            message = f'this spec has {has} "for_each", so call statspec.{call}() on it.'
            raise InputError(Problem(message, ("for_each",)))
        return {job.name: Analysis(job, plan.spec_path.place) for job in plan.jobs(Output())}


@contextmanager
def _working_on(spec_file: SpecFile, subject: str = "") -> Iterator[None]:
    """Use the cores as the command does, for the same last digits, and place each problem in the spec."""
    try:
        with one_blas_thread(), working_with(available_cores()):
            yield
    except InputError as error:
        raise placed(spec_file, [(subject, problem) for problem in error.problems], 1) from None


def _names_a_file(data: object) -> bool:
    return bool(data.get("path") or data.get("rows") if isinstance(data, Mapping) else data)


def _existing(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path).resolve(strict=True)
