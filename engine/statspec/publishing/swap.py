"""Changing several files in a folder so that nobody, and no crash, sees the change half made."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

SCRATCH_PREFIX = ".statspec-scratch-"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def scratch_in(out: Path) -> Iterator[Path]:
    """An empty folder on the output's disk, for one build at a time. It clears what a killed build left."""
    out.mkdir(parents=True, exist_ok=True)
    with _locked(out):
        try:
            yield Path(mkdtemp(prefix=SCRATCH_PREFIX, dir=out))
        finally:
            for folder in out.glob(f"{SCRATCH_PREFIX}*"):
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network disks have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def offstage(folder: Path, scratch: Path) -> Iterator[Path]:
    """The folder, moved aside to be changed while a copy made of hard links stands in its place.

    It comes back in one step, and only if the change succeeds. It is the same folder throughout, so a shell
    or a server that has it open is not stranded. Where the system cannot swap folders, it stays where it is.
    """
    aside = scratch / "aside"
    try:
        shutil.copytree(folder, aside, symlinks=True, copy_function=os.link)
        _exchange(folder, aside)
    except OSError:
        aside = folder
    yield aside
    if aside != folder:
        _exchange(folder, aside)


def _exchange(one: Path, other: Path) -> None:
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if not swap or swap(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE):
        raise OSError(f"cannot swap {one} and {other}")
