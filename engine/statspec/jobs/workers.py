"""Who runs the jobs: this process with its threads, a pool of processes, or a cluster."""

import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from statspec.jobs.failures import explained
from statspec.jobs.job import Failure, Job, JobResult, run
from statspec.parallel import Progress, working_with
from statspec.problems import InputError
from statspec.structs import struct

if TYPE_CHECKING:
    from statspec.report.figures.drawer import Drawer

Tag = TypeVar("Tag")
Start = Callable[[Job], Callable[[], JobResult]]  # starts a job, and gives the call that waits for it
_JOBS_AHEAD = 4  # for each worker: enough to keep it busy, and few enough to bound memory


@struct
class Workers:
    cores: int
    scheduler: str | None = None
    drawer: "Drawer | None" = None
    progress: Progress | None = None
    warn: Callable[[str], None] = warnings.warn

    @contextmanager
    def running(
        self, jobs: Iterable[tuple[Tag, Job | Failure]], at_most: int
    ) -> Iterator[Iterator[tuple[Tag, JobResult]]]:
        """The outcomes of up to `at_most` jobs, in their order. A failure among them keeps its turn."""
        if self.scheduler:
            from statspec.jobs.cluster import connected

            with connected(self.scheduler, self.warn) as (start, count):
                yield _in_turn(jobs, start, _JOBS_AHEAD * count)
        elif (count := min(self.cores, at_most, _most_processes())) > 1:
            with _pool(count) as pool:
                yield _in_turn(jobs, partial(_start_in, pool), _JOBS_AHEAD * count)
        else:
            with working_with(self.cores, self.progress):
                yield ((tag, run(job, self.drawer) if isinstance(job, Job) else job) for tag, job in jobs)


def _most_processes() -> int:
    return 61 if sys.platform == "win32" else sys.maxsize  # Windows waits on at most 63 handles at once


def _in_turn(
    jobs: Iterable[tuple[Tag, Job | Failure]], start: Start, ahead: int
) -> Iterator[tuple[Tag, JobResult]]:
    waiting: deque[tuple[Tag, Callable[[], JobResult] | Failure]] = deque()

    def oldest() -> tuple[Tag, JobResult]:
        tag, wait = waiting.popleft()
        return tag, wait if isinstance(wait, Failure) else wait()

    for tag, job in jobs:
        try:
            waiting.append((tag, start(job) if isinstance(job, Job) else job))
        except Exception as error:
            waiting.append((tag, Failure(job.name, explained(error))))
        if len(waiting) > ahead:
            yield oldest()
    while waiting:
        yield oldest()


def _start_in(pool: Executor, job: Job) -> Callable[[], JobResult]:
    """A worker that dies breaks the whole pool. Each job then runs alone, so only the one at fault fails."""

    def wait() -> JobResult:
        try:
            return future.result()
        except BrokenExecutor:
            return _alone(job)

    try:
        future = pool.submit(run, job)
    except BrokenExecutor:
        return partial(_alone, job)
    return wait


def _alone(job: Job) -> JobResult:
    with suppress(BrokenExecutor), _pool(1) as pool:
        return pool.submit(run, job).result()
    return Failure(job.name, InputError("the system ended this analysis, most likely for lack of memory."))


@contextmanager
def _pool(count: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts with the engine imported; only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, context, _serve_parent)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    pool.shutdown()


def _serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it however that ends."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A fork inherits the handler, and the pool would swallow it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
