"""Where the randomness comes from: a stream for each step, and a child of it for each block of replicates."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import special

from statspec import frequencies
from statspec.arrays import Counts, Floats, Integers
from statspec.parallel import in_order, spans
from statspec.r_stream import RStream
from statspec.structs import struct

Value = TypeVar("Value")

FIRST_FEW = 5
_WORD_BITS = 16
_WORDS = 2**_WORD_BITS
_FEW_IN_A_ROW = 12  # observations, which are then quicker to draw one at a time than as a total
_COUNTS_AT_ONCE = 2**18  # few enough to stay in the cache


def generator(seed: int, *names: str | int) -> np.random.Generator:
    """The stream that belongs to this seed and these names, such as a step and a block of it."""
    digest = sha256("\0".join(map(str, (seed % 2**32, *names))).encode()).digest()
    return np.random.Generator(np.random.SFC64(int.from_bytes(digest)))


@struct
class Resamples:
    """How often each replicate (a row) drew each unit, and the first few that a replicate drew."""

    counts: Counts
    first_drawn: Callable[[int], Integers]


@struct
class Block:
    """The draws for a run of replicates, each of which is a row of what the methods return."""

    span: slice
    stream: np.random.Generator | RStream

    @property
    def reps(self) -> int:
        return int(self.span.stop - self.span.start)

    def choices(self, size: int, among: int) -> Integers:
        if isinstance(self.stream, RStream):
            return self.stream.choices(self.reps, size, among)
        return self.stream.integers(among, size=(self.reps, size))

    def permutations(self, size: int) -> Integers:
        if isinstance(self.stream, RStream):
            return self.stream.permutations(self.reps, size)
        orders = np.tile(np.arange(size), (self.reps, 1))
        return self.stream.permuted(orders, axis=1, out=orders)

    def signs(self, size: int) -> Floats:
        if isinstance(self.stream, RStream):
            return 2.0 * self.choices(size, 2) - 1
        bits = np.unpackbits(_random_words(self.stream, self.reps * size // 16 + 1).view(np.uint8))
        return (2 * bits[: self.reps * size].view(np.int8) - 1).astype(float).reshape(self.reps, size)

    def mean_signs(self, sizes: Integers) -> Floats:
        """The mean of a random sign for each observation, in rows of these sizes."""
        stream, shape, few = self._generator, (self.reps, len(sizes)), sizes <= _WORD_BITS
        words = _random_words(stream, self.reps * len(sizes)).reshape(shape)
        positive = np.bitwise_count(words & (2 ** (sizes * few) - 1).astype(np.uint16)).astype(float)
        positive[:, ~few] = stream.binomial(sizes[~few], 0.5, (self.reps, int(np.sum(~few))))
        means: Floats = 2 * positive / sizes - 1
        return means

    def row_resamples(self, sizes: Integers) -> Resamples:
        """Observations drawn with replacement from rows of these sizes, and counted by their rows."""
        stream, n = self._generator, int(sizes.sum())
        if n <= _FEW_IN_A_ROW * len(sizes):
            counts = _row_totals(_multinomial(stream, self.reps, n), sizes)
        else:
            counts = stream.multinomial(n, sizes / n, self.reps).astype(float)

        def first_drawn(replicate: int) -> Integers:
            return frequencies.row_of(stream.choice(n, min(n, FIRST_FEW), replace=False), counts[replicate])

        return Resamples(counts, first_drawn)

    def exchanges(self, sizes: Integers) -> Floats:
        """For a permutation of the observations, how many in row i take the place of one in row j.

        Given the cells above and to its left, a cell is hypergeometric. A diagonal is drawn at once.
        """
        m = len(sizes)
        tables = np.empty((self.reps, m, m))
        wanted, left, later = (
            np.tile(each, (self.reps, 1)) for each in (sizes, sizes, sizes[::-1].cumsum()[::-1])
        )
        for diagonal in range(2 * m - 1):
            i = np.arange(max(0, diagonal - m + 1), min(diagonal + 1, m))
            j = diagonal - i
            later[:, i] -= left[:, j]
            tables[:, i, j] = cells = self._generator.hypergeometric(left[:, j], later[:, i], wanted[:, i])
            wanted[:, i] -= cells
            left[:, j] -= cells
        return tables

    @property
    def _generator(self) -> np.random.Generator:
        assert not isinstance(self.stream, RStream)  # which draws one observation at a time
        return self.stream

    def resamples(self, size: int) -> Resamples:
        stream = self.stream
        if isinstance(stream, RStream):
            counts = np.zeros((self.reps, size), dtype=np.uint8)
            first = np.empty((self.reps, min(size, FIRST_FEW)), dtype=np.intp)
            for span in spans(self.reps, max(1, _COUNTS_AT_ONCE // size)):
                drawn = stream.choices(span.stop - span.start, size, size)
                _tally(counts[span], np.arange(len(drawn))[:, None], drawn)
                first[span] = drawn[:, :FIRST_FEW]
            return Resamples(counts, lambda replicate: first[replicate])
        counts = _multinomial(stream, self.reps, size)
        # Given the counts, every order of drawing is as likely as any other.
        return Resamples(
            counts,
            lambda replicate: stream.permutation(np.arange(size).repeat(counts[replicate]))[:FIRST_FEW],
        )


@struct
class Draws:
    reps: int
    seed: int
    rng: Literal["default", "r"] = "default"

    def single(self, step: str) -> Block:
        """One replicate, from the start of the step's stream."""
        return Block(slice(0, 1), RStream(self.seed) if self.rng == "r" else generator(self.seed, step))

    def in_blocks(self, step: str, size: int, work: Callable[[Block], Value]) -> Iterator[Value]:
        """`work` on each block of `size` replicates of the step's stream, in order."""
        blocks = spans(self.reps, size)
        if self.rng == "r":
            # R's stream has no children, so its blocks take turns in this thread.
            stream = RStream(self.seed)
            return map(work, in_order(lambda span: Block(span, stream), blocks, step))
        return in_order(lambda span: work(Block(span, generator(self.seed, step, span.start))), blocks, step)


def _multinomial(stream: np.random.Generator, reps: int, size: int) -> NDArray[np.uint8]:
    """Poisson counts are multinomial given their total, so they stay so when uniform draws top them up."""
    counts = np.zeros((reps, size), dtype=np.uint8)
    for span in spans(counts.size, _COUNTS_AT_ONCE):
        part, words = counts.ravel()[span], _random_words(stream, span.stop - span.start)
        for step in _poisson_steps(size):  # a few vector comparisons are twice as fast as a look-up
            part += (words >= step).view(np.uint8)
    missing = size - counts.sum(axis=1, dtype=np.int32)
    overshot = missing < 0
    counts[overshot], missing[overshot] = 0, size
    replicates = np.arange(reps).repeat(missing)
    _tally(counts, replicates, stream.integers(size, size=len(replicates)))
    return counts


def _row_totals(counts: NDArray[np.uint8], sizes: Integers) -> Floats:
    totals: Floats = np.add.reduceat(counts, sizes.cumsum() - sizes, axis=1, dtype=np.uint32).astype(float)
    return totals


@lru_cache(maxsize=8)
def _poisson_steps(size: int) -> list[int]:
    """The words at which a Poisson count goes up. A mean this far below 1 seldom lets a total overshoot."""
    mean = max(0, 1 - 2.5 / size**0.5)
    steps = np.rint(_WORDS * special.pdtr(np.arange(16), mean))
    return [int(step) for step in steps if step < _WORDS]


def _random_words(stream: np.random.Generator, count: int) -> NDArray[np.uint16]:
    return stream.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]


def _tally(counts: NDArray[np.uint8], replicates: Integers, units: Integers) -> None:
    np.add.at(counts.ravel(), (replicates * counts.shape[1] + units).ravel(), np.uint8(1))
