"""Whole processes, timed in turn so that a busy moment falls on all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path | int]

STATSPEC = Path(sys.executable).with_name("statspec")
PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def build(spec: Path, *options: str, formats: str = "html") -> Command:
    folder = spec if spec.is_dir() else spec.parent
    return [
        STATSPEC,
        "build",
        spec,
        "--root",
        folder,
        "--out",
        folder / "output",
        "--format",
        formats,
        *options,
    ]


def peer(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, PEERS / script, *arguments]


def run(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert process.stderr
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed: {said.decode()}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - start, usage.ru_maxrss / unit)


def interleaved(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """Medians over the rounds, after one that warms the disk's cache and compiles the bytecode."""
    costs = [[run(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Cost(statistics.median(c.seconds for c in own), statistics.median(c.megabytes for c in own))
        for own in zip(*costs, strict=True)
    ]
