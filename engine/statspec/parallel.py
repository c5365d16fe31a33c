"""Fixed blocks of work on threads, combined in a fixed order, so that cores never change a result."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")
Progress = Callable[[str, int, int], None]

_LONG_COLUMN = 20_000

# New threads start from the defaults, so work nested in a block runs in that block's thread.
_threads: ContextVar[int] = ContextVar("threads", default=1)
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def working_with(threads: int, progress: Progress | None = None) -> Iterator[None]:
    """Let `in_order` use this many threads, and report labelled work as (label, done, total)."""
    threads_before, progress_before = _threads.set(threads), _progress.set(progress)
    try:
        yield
    finally:
        _threads.reset(threads_before)
        _progress.reset(progress_before)


def in_order(work: Callable[[Item], Value], blocks: Sequence[Item], label: str = "") -> Iterator[Value]:
    """`map` on threads. Few blocks are under way at once, which bounds memory and lets Ctrl-C through."""
    threads, progress = min(_threads.get(), len(blocks)), _progress.get()
    values = _threaded(work, blocks, threads) if threads > 1 else map(work, blocks)
    for done, value in enumerate(values, 1):
        if label and progress:
            progress(label, done, len(blocks))
        yield value


def passes_over(rows: int, work: Callable[[Item], Value], items: Sequence[Item]) -> Iterator[Value]:
    """`in_order`, for work on a column or two. On few rows that is mostly Python, which threads slow."""
    return in_order(work, items) if rows >= _LONG_COLUMN else map(work, items)


def _threaded(work: Callable[[Item], Value], blocks: Sequence[Item], threads: int) -> Iterator[Value]:
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Value]] = deque()
    try:
        for block in blocks:
            waiting.append(pool.submit(work, block))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def spans(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
