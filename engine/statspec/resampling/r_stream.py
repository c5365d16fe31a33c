"""R's `set.seed` and `sample`, draw for draw."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from statspec.arrays import Integers

_WORD_BITS = 16  # R keeps the top half of each draw
_WORDS_AT_ONCE = 2**16


class RStream:
    """No call takes more from the generator than R would, so calls can follow each other in any mix."""

    def __init__(self, seed: int) -> None:
        scrambled = [seed % 2**32]
        for _ in range(50 + 625):
            scrambled.append((69069 * scrambled[-1] + 1) % 2**32)
        key = np.array(scrambled[-624:], dtype=np.uint32)
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def choices(self, reps: int, size: int, among: int) -> Integers:
        """`sample(among, size, replace = TRUE) - 1` in each of `reps` rows."""
        bits, missing, found = (among - 1).bit_length(), reps * size, []
        while missing:
            words = self._words(missing * (bits // _WORD_BITS + 1))
            joined = words if bits < _WORD_BITS else words[::2] << _WORD_BITS | words[1::2]
            candidates = joined & (2**bits - 1)
            found.append(candidates[candidates < among])
            missing -= len(found[-1])
        return np.concatenate(found).reshape(reps, size)

    def permutations(self, reps: int, size: int) -> Integers:
        """`sample(size) - 1` in each row. What a draw means hangs on all before it, hence the loop."""
        picked: list[int] = []
        words: Iterator[int] = chain.from_iterable(
            self._words(min(reps * size - len(picked), _WORDS_AT_ONCE)).tolist() for _ in repeat(None)
        )
        pairs = (high << _WORD_BITS | next(words) for high in words)
        for _ in range(reps):
            pool, left = list(range(size)), size
            while left:
                bits = (left - 1).bit_length()
                mask, fewer_bits_from = 2**bits - 1, 2**bits // 2
                for word in words if bits < _WORD_BITS else pairs:
                    if (index := word & mask) < left:
                        left -= 1
                        picked.append(pool[index])
                        pool[index] = pool[left]
                        if left == fewer_bits_from:
                            break
        return np.array(picked, dtype=np.intp).reshape(reps, size)

    def _words(self, count: int) -> Integers:
        return (self._twister.random_raw(count) >> _WORD_BITS).astype(np.intp)
