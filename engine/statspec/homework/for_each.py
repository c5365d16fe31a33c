"""Which rows each report of a `for_each` gets: those of a group, or a student's own sample."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from statspec import limits
from statspec.arrays import Integers
from statspec.data import Dataset, Request, Source, read_table
from statspec.data.cells import as_text, labels_of
from statspec.homework.folder_names import flaw_in, folded
from statspec.problems import InputError, Problem, at, counted
from statspec.spec import DataSpec, ForEach, as_yaml

ANSWERS = "answers.csv"
_HEADING = re.compile(
    r"(?i)((first|last|full|sur|net|sis|roll|candidate)[\W_]*)?"
    r"((student|pupil|user|login|github|id|identifier|name|e-?mail|address|number)s?[\W_]*)+(no\.?)?"
)
_MOST_FLAWS = 20


def groups(dataset: Dataset, column: str) -> dict[str, Integers]:
    """The positions of each group's rows. A row without a value is in no group."""
    with at("for_each", "column"):
        values = dataset.column(column)
        text = as_text(values).cat.remove_unused_categories()
        labels = labels_of(text)
        _check_names(labels, f'group of "{column}"', "Rename it in the data or with `derive`.")
    rows = text.groupby(text, observed=True).indices
    first_rows = values.iloc[[rows[label][0] for label in labels]].reset_index(drop=True)
    return {labels[place]: np.asarray(rows[labels[place]]) for place in first_rows.sort_values().index}


def noting_ungrouped(dataset: Dataset, column: str) -> Dataset:
    if not (count := int(dataset.column(column).isna().sum())):
        return dataset
    return dataset.with_notice(
        "no_group", f"No group's report includes the {counted(count, 'row')} with no {column}."
    )


def students(for_each: ForEach, roster: Source) -> list[str]:
    with at("for_each", "roster"):
        names = _read_roster(roster, for_each.id)
        _check_names(names, f"student in {roster.name}", 'Change it, or name a column of logins under "id".')
    return names


def rows_for(student: str, dataset: Dataset, sample: int | None, seed: int) -> Dataset:
    """The student's own draw of made data, and own sample of the rows."""
    if dataset.made:
        maker = dataset.made.maker
        dataset = maker.make(_entropy(student, maker.seed) % (2**31 - 1))  # a seed that R takes too
    if not sample:
        return dataset
    if sample > len(dataset):
        message = f"a sample of {sample:,} rows is more than the {len(dataset):,} that the data have."
        raise InputError(Problem(message, ("for_each", "sample")))
    return dataset.take(_sample_for(student, seed, len(dataset), sample))


def _sample_for(student: str, seed: int, rows: int, size: int) -> Integers:
    """The rows with the lowest of the student's random keys.

    NumPy promises to keep a generator's raw output, unlike its sampling methods, and a sample that was
    handed out must come back when it is graded.
    """
    keys = np.random.PCG64(_entropy(student, seed)).random_raw(rows)
    return np.sort(np.argpartition(keys, size - 1)[:size])


def _entropy(student: str, seed: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed % 2**32} {student}".encode()).digest())


def _read_roster(roster: Source, column: str | None) -> list[str]:
    how = DataSpec(path=roster.name, missing=(), header_row=None if column else 1)
    column = column or _first_heading(roster, how)
    table = read_table(roster, Request(how, wanted=[column], categories=[column], everything=False))
    for notice in table.notices:  # what was left out may be a student
        raise InputError(f"{roster.name} may hold only a header and students. {notice.message}")
    with at("for_each", "id"):
        ids = table.column(column, "category")
    if ids.hasnans:
        raise InputError(f'row {ids.isna().argmax() + 1} of {roster.name} has no "{column}". Fill it in.')
    return ids.tolist()


def _first_heading(roster: Source, how: DataSpec) -> str:
    """Nothing tells a login from a heading but its words, and a wrong guess would lose a student."""
    heading = next(iter(read_table(roster, Request(how)).named), "")
    if not _HEADING.fullmatch(heading):
        raise InputError(
            f'{roster.name} starts with "{heading}", which may be a student. If so, add a header row such as '
            f'"login" above it. If it is the heading, write id: {as_yaml(heading)} under "for_each".'
        )
    return heading


def _check_names(names: Sequence[str], what: str, fix: str) -> None:
    if not 0 < len(names) <= limits.REPORTS:
        raise InputError(
            f"one report for each {what} makes {len(names):,}; it must be 1 to {limits.REPORTS:,}."
        )
    flaws, taken = [], {ANSWERS: ANSWERS}
    for name in names:
        if flaw := flaw_in(name):
            flaws.append(f'"{name}", a {what}, cannot be a file name: {flaw}. {fix}')
        elif (other := taken.get(folded(name))) == name != ANSWERS:
            flaws.append(f'"{name}", a {what}, is listed twice. {fix}')
        elif other:
            flaws.append(f'"{name}", a {what}, would be one file name with "{other}" on some disks. {fix}')
        taken.setdefault(folded(name), name)
    if flaws:
        raise InputError(*flaws[:_MOST_FLAWS])
