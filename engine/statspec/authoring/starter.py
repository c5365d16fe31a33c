"""A first spec for a data file, checked before it is written."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from statspec import workflow
from statspec.authoring.guessing import Guess, guess_model
from statspec.data import Request, Source, Table, load_dataset, missing_codes, read_table
from statspec.data.column import missing_key
from statspec.jobs.spec_paths import SPEC_SUFFIXES, readable, spec_path_for
from statspec.problems import InputError, listing
from statspec.spec import DataSpec, SpecError, as_yaml, datasets, read_spec
from statspec.spec.schema import json_schema

SCHEMA_FILE = "statspec.schema.json"
_PACKED = (".gz", ".bz2", ".xz", ".zip")

_STARTER = """\
# yaml-language-server: $schema={schema}
title: {title}
data:
  path: {path}
{id}{missing}{totals}
{note}{model}
confidence: 0.95

# Say what the rows and columns are, and the report's sentences will too.
# observations: observations  # what a row is, in the plural
# variables:
#   {column}:
#     label: {label}  # in your own words
{unit}\
"""


def write_starter(data: Path, formula: str | None) -> tuple[Path, Guess]:
    if data.suffix.lower() in SPEC_SUFFIXES:
        raise InputError(f'"{data}" is a spec. Give the data file, as in: statspec new mine.csv')
    readable(data, str(data))
    path = (data.with_suffix("") if data.suffix.lower() in _PACKED else data).with_suffix(".yaml")
    if os.path.lexists(path):
        raise InputError(f'"{path}" already exists, and new never overwrites. Move or delete it first.')
    source = Source(data.name, spec_path_for(path, None).file(data.name))
    table = read_table(source, Request(DataSpec(path=data.name)))
    one_line = formula and " ".join(formula.split())
    guess = guess_model(table, one_line)
    if codes := _missing_codes(table, guess):
        table = replace(table, missing=(*table.missing, *codes))
        guess = guess_model(table, one_line)
    missing = table.missing if codes else ()
    text = _spec_text(path.stem, data.name, guess, missing, is_guess=not formula).encode(errors="replace")
    try:
        spec_file = read_spec(text, str(path))
    except SpecError as error:
        raise InputError(*(mistake.message for mistake in error.mistakes)) from None
    if spec_file.spec.data.path != data.name:
        raise InputError(f'"{data.name}" has characters that a spec cannot spell. Rename the file.')
    # A code that is a real value elsewhere is left for the build to ask about, once there is a spec to edit.
    lenient = missing_codes.accepted_in(spec_file.spec)
    workflow.check(spec_file, {datasets.ONLY: load_dataset(lenient, source)})
    try:
        with suppress(FileExistsError):
            _create(path.with_name(SCHEMA_FILE), json_schema().encode())
        _create(path, text)
    except OSError as error:
        raise InputError(f'cannot write "{path}": {error.strerror}.') from None
    return path, guess


def _missing_codes(table: Table, guess: Guess) -> list[str]:
    columns = []
    for name in (name for name in table.named if name not in (*guess.unused, guess.id)):
        with suppress(InputError):
            columns.append(table.untyped(name).holding(table.column(name)))
    return missing_codes.codes_throughout(columns)


def _spec_text(stem: str, file: str, guess: Guess, missing: Sequence[str], is_guess: bool) -> str:
    notes = ["This model is a guess: the response ~ its predictors."] if is_guess else []
    notes += [f"Other columns: {listing(guess.unused, most=12)}."] if guess.unused else []
    model = as_yaml(guess.formula)
    return _STARTER.format(
        schema=SCHEMA_FILE,
        title=as_yaml(stem),
        path=as_yaml(file),
        id=f"  id: {as_yaml(guess.id)}  # labels unusual rows\n" if guess.id else "",
        missing=f"  {missing_key(*missing)}  # these look like codes for a gap: check them\n"
        if missing
        else "",
        totals="  totals: drop  # some rows sum up others\n" if guess.has_totals else "",
        note="".join(f"# {note}\n" for note in notes),
        model=f"model: {model}"
        if guess.family == "gaussian"
        else f"model:\n  formula: {model}\n  family: {guess.family}",
        column=as_yaml(guess.response),
        label=as_yaml(guess.response.replace("_", " ").strip() or guess.response),
        unit="#     unit: units  # what it is measured in\n" if guess.family == "gaussian" else "",
    )


def _create(path: Path, content: bytes) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise
