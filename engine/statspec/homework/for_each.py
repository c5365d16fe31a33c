"""Which rows each report of a `for_each` gets: those of a group, or a student's own sample."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from statspec import limits
from statspec.arrays import Integers
from statspec.data import Dataset, Source, load_dataset, read_table
from statspec.data.cells import as_text, labels_of
from statspec.data.table import kind_of
from statspec.data.uses import find_uses
from statspec.homework.names import flaw_in, folded
from statspec.problems import InputError, Notice, Problem, Problems, at, counted
from statspec.spec import DataSpec, ForEach, Spec

STUDENT_DATA = "data.csv"
ANSWERS = "answers.csv"
_HOW_TO_READ = ("delimiter", "decimal", "encoding", "header_row", "sheet", "object", "url", "sha256")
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
    notice = Notice("no_group", f"No group's report includes the {counted(count, 'row')} with no {column}.")
    return replace(dataset, notices=(*dataset.notices, notice))


def students(dataset: Dataset, for_each: ForEach, seed: int, roster: Source) -> dict[str, Integers]:
    with at("for_each", "roster"):
        names = _read_roster(roster, for_each.id)
        _check_names(names, f"student in {roster.name}", 'Change it, or name a column of logins under "id".')
    if not for_each.sample:
        return dict.fromkeys(names, np.arange(len(dataset)))
    if for_each.sample > len(dataset):
        message = (
            f"a sample of {for_each.sample:,} rows is more than the {len(dataset):,} that the data have."
        )
        raise InputError(Problem(message, ("for_each", "sample")))
    return {name: sample_for(name, seed, len(dataset), for_each.sample) for name in names}


def sample_for(student: str, seed: int, rows: int, size: int) -> Integers:
    """The rows with the lowest of the student's random keys.

    NumPy promises to keep a generator's raw output, unlike its sampling methods, and a sample that was
    handed out must come back when it is graded.
    """
    entropy = hashlib.sha256(f"{seed % 2**32} {student}".encode()).digest()
    keys = np.random.PCG64(int.from_bytes(entropy)).random_raw(rows)
    return np.sort(np.argpartition(keys, size - 1)[:size])


def student_frame(rows: Dataset) -> pd.DataFrame:
    """The file's own columns, with whole numbers written as such."""
    frame = rows.to_frame()
    numbers = frame.select_dtypes(float).fillna(0)
    is_whole = ((numbers == numbers.round()) & (numbers.abs() < 2**53)).all()
    return frame.astype(dict.fromkeys(numbers.columns[is_whole], "Int64"))


def load_student_data(spec: Spec, content: bytes, rows: Dataset) -> Dataset:
    """The key is worked from the very file that the student gets, so the two cannot disagree."""
    data = spec.data.model_copy(update=dict.fromkeys(_HOW_TO_READ) | {"delimiter": ",", "decimal": "."})
    own = load_dataset(spec.model_copy(update={"data": data}), Source(STUDENT_DATA, content))
    uses = find_uses(spec, Problems())
    for name in own.dot_columns if uses.has_dot else filter(own.columns.__contains__, uses.wanted):
        if name not in rows.faults and kind_of(rows.columns[name]) == "category" != kind_of(
            own.columns[name]
        ):
            raise InputError(
                Problem(
                    f'"{name}" is a category in {rows.name}, but would not be read as one from a student\'s '
                    f'{STUDENT_DATA}. Write "{name}: {{type: category}}" under "variables".',
                    ("for_each", "roster"),
                )
            )
    return own


def _read_roster(roster: Source, column: str | None) -> list[str]:
    how = DataSpec(path=roster.name, missing=(), header_row=None if column else 1)
    column = column or read_table(roster, how).named[0]
    table = read_table(roster, how, wanted=[column], categories=[column], everything=False)
    if column.isdecimal():
        raise InputError(f'{roster.name} needs a header row, such as "id", above "{column}".')
    for notice in table.notices:  # what was left out may be a student
        raise InputError(f"{roster.name} may hold only a header and students. {notice.message}")
    with at("for_each", "id"):
        ids = table.column(column, "category")
    if ids.hasnans:
        raise InputError(f'row {ids.isna().argmax() + 1} of {roster.name} has no "{column}". Fill it in.')
    return ids.tolist()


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
