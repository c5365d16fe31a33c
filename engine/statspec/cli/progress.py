"""Progress bars, shown only on a terminal and only once the work has proved long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from statspec.cli.console import visible
from statspec.parallel import Progress

if TYPE_CHECKING:
    import rich.progress

_PATIENCE, _REDRAW = 1.5, 0.1  # seconds


@contextmanager
def progress_bars() -> Iterator[Progress | None]:
    with ExitStack() as stack:
        yield _Bars(stack).advance if sys.stderr.isatty() else None


class _Bars:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._due = time.monotonic() + _PATIENCE
        self._display: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}

    def advance(self, label: str, done: int, total: int) -> None:
        if done == total and self._display and label in self._tasks:
            self._display.remove_task(self._tasks.pop(label))
            self._display.refresh()
        elif done < total and time.monotonic() >= self._due:
            self._display = self._display or self._stack.enter_context(_display())
            if label not in self._tasks:
                self._tasks[label] = self._display.add_task(visible(label), total=total, completed=done)
            self._display.update(self._tasks[label], completed=done, refresh=True)
            self._due = time.monotonic() + _REDRAW


def _display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=sys.stdout.isatty(),
    )
