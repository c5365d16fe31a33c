"""`statspec schema`."""

import sys
from typing import Annotated

import typer

from statspec.cli.console import refusing

Markdown = Annotated[bool, typer.Option("--markdown", help="Print the reference page instead.")]


def schema(markdown: Markdown = False) -> None:
    """Print the spec's JSON Schema, which gives editors completion."""
    from statspec.spec.reference_page import reference_page
    from statspec.spec.schema import json_schema

    with refusing():
        sys.stdout.buffer.write((reference_page() if markdown else json_schema()).encode())
        sys.stdout.buffer.flush()
