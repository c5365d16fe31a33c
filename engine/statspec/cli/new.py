"""`statspec new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from statspec.cli.console import refusing, say

Data = Annotated[Path, typer.Argument(help="The data file.", readable=False)]
Model = Annotated[
    str | None, typer.Option(metavar="FORMULA", help="The model, such as 'y ~ x1 + x2'.  [default: a guess]")
]


def new(data: Data, model: Model = None) -> None:
    """Write a short spec beside a data file. Never overwrites."""
    from statspec.build.starter import write_starter

    with refusing():
        path, formula = write_starter(data, model)
    say(f"Wrote {path}, with the model {formula}", f"Build it with: statspec build {shlex.quote(str(path))}")
