"""The `statspec` command."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    # BLAS gives different last bits on different numbers of threads, and reads these as it loads.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    gc.set_threshold(1_000_000)  # imports make many objects and no garbage; each job collects for itself
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    try:
        from statspec.cli.app import app

        app(prog_name="statspec")
    except KeyboardInterrupt:
        _leave(128 + signal.SIGINT)
    except SystemExit as stop:
        _leave(int(stop.code or 0))


def _leave(status: int) -> None:
    """Exit without taking the libraries apart, which would add a tenth to a small build."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
