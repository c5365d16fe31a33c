"""`statspec check`."""

import typer

from statspec.build.order import Order
from statspec.build.targets import Target
from statspec.cli import options
from statspec.cli.batch import run_batch, specs_in
from statspec.cli.console import say


def check(specs: options.Specs, root: options.Root = None, jobs: options.Jobs = None) -> None:
    """Find mistakes in specs. Resamples, draws and writes nothing."""

    def show(target: Target, _: object) -> int:
        say(f"{target.path}: no mistakes found")
        return 0

    targets = specs_in(specs, root, options.DEFAULT_OUT)
    raise typer.Exit(run_batch(targets, Order(), lambda _, reports: sum(1 for _ in reports), show, jobs))
