"""Why a spec was not built. Whatever the cause, the call's other specs go on."""

import sys
import traceback
from pathlib import Path

from statspec.problems import InputError
from statspec.spec import SpecError


class Fault(Exception):
    """A failure that is not the user's."""


Refusal = InputError | SpecError | Fault


def explained(error: BaseException) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MemoryError):
        return InputError("there is not enough memory for this analysis. Try fewer --jobs, rows or terms.")
    if sys.flags.dev_mode:
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Fault(
        f"statspec itself failed, at {Path(frame.filename).name}:{frame.lineno} ({type(error).__name__}: "
        f"{error}). Please report this, with what it prints when PYTHONDEVMODE=1 is set."
    )
