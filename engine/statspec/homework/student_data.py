"""The data file that a student is handed, and the same rows as the answer key reads them."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from statspec.data import Dataset, Source, load_dataset, missing_codes
from statspec.data.cells import as_text
from statspec.data.table import kind_of
from statspec.data.uses import find_uses
from statspec.problems import InputError, Problem, Problems
from statspec.spec import Spec
from statspec.spec.data import READING_KEYS
from statspec.workflow import Subject

STUDENT_DATA = "data.csv"
_OF_THE_FILE = (*READING_KEYS, "url", "sha256")
# Narrower than for a table of results: a level such as "+" or "-5 to 0" calls nothing, and must stay itself.
_FORMULA = re.compile(r"=.|[-+@].*[(|!]")


def file_names(data: Mapping[str, Dataset], subject: Subject | None) -> dict[str, str]:
    """Of the datasets that are handed out: those that are made, and to a student all."""
    names = [name for name, rows in data.items() if rows.made or (subject and subject.kind == "student")]
    return {name: f"data-{name}.csv" if len(names) > 1 else STUDENT_DATA for name in names}


def hand_out(spec: Spec, rows: Dataset, file: str) -> tuple[bytes, Dataset]:
    """The key is worked from the text that the student gets, so the two cannot disagree.

    Only the apostrophes that keep formulas as text are left out, since the spec's levels lack them.
    """
    text = rows.to_frame().apply(as_text)
    handed = _csv(spec, text.map(_kept_as_text, na_action="ignore").rename(columns=_kept_as_text))
    if rows.made:  # its numbers are written in full, and to read it would be to draw again
        return handed, rows
    data = spec.data.model_copy(update=dict.fromkeys(_OF_THE_FILE) | {"delimiter": ",", "decimal": "."})
    lenient = missing_codes.accepted_in(spec)  # the whole file was judged, and a sample may mislead
    own = load_dataset(lenient.model_copy(update={"data": data}), Source(file, _csv(spec, text)))
    _check_categories(spec, rows, own)
    return handed, replace(own, sha256=Source(file, handed).sha256)


def _kept_as_text(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _csv(spec: Spec, text: pd.DataFrame) -> bytes:
    """For R's read.csv, which may take a byte-order mark for a letter, and takes empty text for a level."""
    return text.to_csv(index=False, na_rep="NA" * ("NA" in spec.data.missing), lineterminator="\r\n").encode()


def _check_categories(spec: Spec, rows: Dataset, own: Dataset) -> None:
    uses = find_uses(spec, Problems())
    for name in own.dot_columns if uses.has_dot else filter(own.columns.__contains__, uses.wanted):
        was_category = name not in rows.faults and kind_of(rows.columns[name]) == "category"
        if was_category and kind_of(own.columns[name]) != "category":
            message = (
                f'"{name}" is a category in {rows.name}, but would not be read as one from a student\'s '
                f'{own.name}. Write "{name}: {{type: category}}" under "variables".'
            )
            raise InputError(Problem(message, ("for_each", "roster")))
