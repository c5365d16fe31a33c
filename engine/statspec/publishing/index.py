"""The index of a build of folders: an entry for each report, and for each spec that gave none."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from statspec.homework.expectations import described
from statspec.homework.student_data import STUDENT_DATA
from statspec.jobs.spec_paths import SpecPath
from statspec.publishing.publish import publish_index
from statspec.publishing.record import REPORT_FILES
from statspec.publishing.reports import Built
from statspec.report.index import Entry, render_index
from statspec.report.tables import PREDICTIONS
from statspec.spec import SpecError

_FILES = (*sorted(REPORT_FILES), STUDENT_DATA, PREDICTIONS)


def write_index(out: Path, outcomes: Mapping[SpecPath, Built | Exception]) -> Path:
    entries: list[Entry] = []
    for spec_path, outcome in sorted(outcomes.items(), key=lambda item: (item[0].place, item[0].path)):
        entries += _of_reports(outcome) if isinstance(outcome, Built) else [_of_failure(spec_path, outcome)]
    return publish_index(out, render_index(entries))


def _of_reports(built: Built) -> Iterator[Entry]:
    files = {*built.written, *built.kept}
    for report in built.reports:
        folder = PurePosixPath(report.name)
        yield Entry(
            title=_as_unicode(": ".join(filter(None, [report.title or built.place.name, report.name]))),
            folder=_as_unicode((built.place / folder).as_posix()),
            files=[name for name in _FILES if str(folder / name) in files],
            misses=described(built.spec, report.misses),
            notices=[notice for notice in report.notices if notice.code not in built.spec.accept],
            accepted=[notice for notice in report.notices if notice.code in built.spec.accept],
            synopsis=report.synopsis,
        )


def _of_failure(spec_path: SpecPath, error: Exception) -> Entry:
    if isinstance(error, SpecError):
        errors = [f"Line {mistake.line}: {mistake.message}" for mistake in error.mistakes]
    else:
        errors = str(error).split("\n")
    file = spec_path.place.with_name(spec_path.path.name) if spec_path.place.name else spec_path.path
    return Entry(_as_unicode(file.as_posix()), _as_unicode(spec_path.place.as_posix()), errors)


def _as_unicode(name: str) -> str:
    """A file name that the locale could not decode, read as UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
