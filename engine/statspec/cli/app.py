"""The commands. Each imports the engine only when it runs, so that `--help` is instant."""

from typing import Annotated

import typer

from statspec.cli.build import build
from statspec.cli.check import check
from statspec.cli.fetch import fetch
from statspec.cli.new import new
from statspec.cli.schema import schema
from statspec.cli.verify import verify
from statspec.cli.watch import watch
from statspec.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"statspec {__version__}")
        raise typer.Exit


@app.callback()
def statspec(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Regression inference from a short YAML file, as a worked HTML and PDF report."""


for command in (new, build, check, watch, verify, fetch, schema):
    app.command()(command)
