"""`statspec schema`."""

import sys
from typing import Annotated

import typer

Markdown = Annotated[bool, typer.Option("--markdown", help="Print the reference page instead.")]


def schema(markdown: Markdown = False) -> None:
    """Print the spec's JSON Schema, which gives editors completion."""
    from statspec.spec.reference import reference_page
    from statspec.spec.schema import json_schema

    sys.stdout.buffer.write((reference_page() if markdown else json_schema()).encode())
