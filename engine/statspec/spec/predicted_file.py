"""`predict: {path: new.csv}` names a file of rows, and is not itself a row."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import ValidationError

from statspec.problems import InputError, Key, Problem, listing, suggestion
from statspec.spec.data import READING_KEYS, DataSpec
from statspec.spec.language import Spec
from statspec.spec.steps import Steps

_KEYS = ("path", *READING_KEYS)
_FILE_NAME = re.compile(r"\.[A-Za-z]\w*\Z")  # and so no value of a predictor that is called "path"


class PredictedFile(NamedTuple):
    key: Key
    options: DataSpec


def names_a_file(steps: Steps) -> bool:
    return any(_FILE_NAME.search(row.get("path", "")) for row in steps.predict or ())


def predicted_file(spec: Spec) -> PredictedFile | None:
    """It has the data's `missing`, and is otherwise read by its own keys."""
    found = [
        ((*key, "predict"), row)
        for key, steps in spec.steps_by_key.items()
        if names_a_file(steps)
        for row in steps.predict or ()
    ]
    if not found:
        return None
    if len(found) > 1:
        message = (
            'a spec predicts one file, which stands alone under its "predict". Put these rows in that file.'
        )
        raise InputError(Problem(message, found[1][0]))
    key, row = found[0]
    if problems := list(_unknown_keys(row, key)):
        raise InputError(*problems)
    try:
        return PredictedFile(
            key, DataSpec.model_validate(row | spec.data.model_dump(include={"missing"}, exclude_unset=True))
        )
    except ValidationError as error:
        names = [str(each["loc"][0]) for each in error.errors()]
        raise InputError(Problem(f'{listing(names)} must be written as it is under "data".', key)) from None


def _unknown_keys(row: dict[str, str], key: Key) -> Iterator[Problem]:
    for name in row:
        if name not in _KEYS:
            yield Problem(f'a file to predict has no key "{name}".{suggestion(name, _KEYS)}', (*key, name))
