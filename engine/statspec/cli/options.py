"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_OUT = Path("output")

Specs = Annotated[
    list[Path],
    typer.Argument(metavar="SPEC_OR_FOLDER", help="Specs, or folders to search for them.", readable=False),
]
Out = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder of the reports.")]
Root = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="A spec may name only files below this folder.  [default: the working directory, "
        "or the spec's folder if the spec lies outside it]",
    ),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The number of cores to use.  [default: all]")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
]
Templates = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", exists=True, file_okay=False, help="Templates that replace those of the same names."
    ),
]
Stylesheet = Annotated[
    Path | None,
    typer.Option(metavar="FILE", exists=True, dir_okay=False, help="Your own CSS for the report."),
]
