"""Turns plots into SVG, here or in a second process that loads matplotlib while this one computes."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from statspec.report.figures.plot import Plot


class Easel:
    """The SVG is the same either way, and has no ids, so any number of figures can share a page."""

    def __init__(self, ahead: bool = False) -> None:
        self._turn = threading.Lock()
        self._painter = _start_painter() if ahead else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def draw(self, plots: Iterable["Plot"]) -> Iterator[str]:
        """Returns at once. Asking for the first figure waits for all of them."""
        batch = tuple(plots)
        figures: list[str] = []
        errand = threading.Thread(target=self._send, args=(batch, figures), daemon=True)
        errand.start()

        def collect() -> Iterator[str]:
            errand.join()
            yield from figures or _draw_here(batch)

        return collect()

    def close(self) -> None:
        if painter := self._painter:
            self._painter = None
            painter.kill()
            threading.Thread(target=self._bury, args=(painter,), daemon=True).start()

    def _send(self, batch: Sequence["Plot"], figures: list[str]) -> None:
        """If the painter is gone, `figures` stays empty and the batch is drawn here, where errors show."""
        with self._turn, suppress(OSError, EOFError, pickle.UnpicklingError):
            if (painter := self._painter) and painter.stdin and painter.stdout:
                painter.stdin.write(pickle.dumps(batch))
                painter.stdin.flush()
                figures += pickle.load(painter.stdout)

    def _bury(self, painter: "subprocess.Popen[bytes]") -> None:
        with self._turn, suppress(OSError), painter:
            pass  # leaving a Popen closes its pipes and reaps it


def _start_painter() -> "subprocess.Popen[bytes]":
    """A plain child, not multiprocessing's: it starts alike everywhere, and ends when its input closes."""
    settings = {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "statspec.report.figures.painter"],  # -P: nothing from the user's folder
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
    )


def _draw_here(plots: Sequence["Plot"]) -> list[str]:
    if not plots:
        return []
    import logging

    logging.getLogger("matplotlib").addHandler(logging.NullHandler())  # it remarks on its cache and rc files
    from statspec.report.figures.layout import draw_panels

    return draw_panels(plots)
