"""Everything that a command prints goes through here, so that users' text stays text."""

import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import typer

from statspec.cli.encoding import fitted_to
from statspec.problems import InputError

if TYPE_CHECKING:
    from statspec.spec import Mistake

CHECK_FAILED, BAD_INPUT, FAULT = 1, 2, 3
_EXCERPT = 100  # characters of a long line
_ZERO_WIDTH_JOINERS = "\u200c\u200d"


def visible(text: str) -> str:
    """One line of text, with whatever could steer a terminal written as an escape."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        and character not in _ZERO_WIDTH_JOINERS
        else character
        for character in text
    )


def say(*lines: str, to: TextIO | None = None) -> None:
    for line in map(visible, lines):
        if _in_github_actions():  # the runner obeys lines like these
            line = line.replace("##[", "# #[")
            line = line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line
        _print(line, to or sys.stdout)


def _print(line: str, to: TextIO) -> None:
    with suppress(OSError):  # a closed pipe or a full log is no reason to leave specs unbuilt
        print(fitted_to(getattr(to, "encoding", None), line), file=to)


def warn(*lines: str) -> None:
    say(*lines, to=sys.stderr)


def describe(mistake: "Mistake") -> list[str]:
    """The message, then the line with a caret under the place."""
    from rich.cells import cell_len

    if not mistake.source_line.strip():
        return [str(mistake)]
    line, index = mistake.source_line.replace("\t", " "), mistake.column - 1
    start = max(0, min(index - _EXCERPT // 2, len(line) - _EXCERPT))
    before = ("..." if start else "") + visible(line[start:index])
    after = line[index : start + _EXCERPT] + ("..." if len(line) > start + _EXCERPT else "")
    return [str(mistake), f"    {before}{after}", f"    {' ' * cell_len(before)}^"]


def error_lines(error: Exception, spec: Path | None = None) -> list[str]:
    if mistakes := getattr(error, "mistakes", None):
        return [line for mistake in mistakes for line in describe(mistake)]
    messages = [problem.message for problem in error.problems] if isinstance(error, InputError) else [error]
    return [f"{spec or 'statspec'}: {message}" for message in messages]


def refuse(error: Exception, spec: Path | None = None) -> int:
    """Print an error, and give the exit status that it calls for."""
    warn(*error_lines(error, spec))
    if mistakes := getattr(error, "mistakes", None):
        for mistake in mistakes:
            annotate(mistake.message, mistake.file, line=mistake.line, col=mistake.column)
    else:
        annotate(str(error), spec)
    return BAD_INPUT if mistakes or isinstance(error, InputError) else FAULT


@contextmanager
def refusing() -> Iterator[None]:
    """End the command on an error that belongs to no one spec."""
    try:
        yield
    except (InputError, OSError) as error:
        from statspec.jobs.failures import explained

        raise typer.Exit(refuse(explained(error))) from None


def annotate(message: str, file: Path | str | None, kind: str = "error", /, **place: int) -> None:
    """Under GitHub Actions, show an error or a warning on the spec itself."""
    if not _in_github_actions():
        return
    where = {}
    with suppress(ValueError):  # on Windows, a file on another drive than the workspace has no relative path
        if file:
            relative = os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE", "."))
            where = {"file": Path(relative).as_posix(), **place}
    properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in where.items())
    _print(f"::{kind} {properties}::{_escaped(message)}", sys.stdout)


def _escaped(text: str, also: str = "") -> str:
    lines = "\n".join(map(visible, text.split("\n")))
    return lines.translate({ord(character): f"%{ord(character):02X}" for character in f"%\n{also}"})


def _in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"
