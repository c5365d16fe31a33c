"""`statspec new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from statspec.cli.console import refusing, say, warn

Data = Annotated[Path, typer.Argument(help="The data file.", readable=False)]
Model = Annotated[
    str | None, typer.Option(metavar="FORMULA", help="The model, such as 'y ~ x1 + x2'.  [default: a guess]")
]


def new(data: Data, model: Model = None) -> None:
    """Write a short spec beside a data file. Never overwrites."""
    from statspec.authoring.starter import write_starter

    with refusing():
        path, guess = write_starter(data, model)
    warn(*(f"Not used: {why}" for why in guess.unreadable if not model))
    argument = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    say(f"Wrote {path}, with the model {guess.formula}", f"Build it with: statspec build {argument}")
