"""How many replicates to draw, and how many to work on at once. Both depend on the design's size alone."""

_MOST_DEFAULT_REPS = 10_000
_FEWEST_DEFAULT_REPS = 1_000
_DEFAULT_WORK = 30_000_000_000  # about two seconds on two cores
_BLOCK_WORK = _DEFAULT_WORK // 10
_CACHED_CELLS = 2**17


def default_reps(n: int, p: int) -> int | None:
    """The replicates that `n` rows and `p` coefficients get by default, or None if too few are affordable."""
    thousands = _DEFAULT_WORK // _work(n, p) // _FEWEST_DEFAULT_REPS
    return min(thousands * _FEWEST_DEFAULT_REPS, _MOST_DEFAULT_REPS) or None


def block_size(n: int, p: int) -> int:
    """For methods that hold a few floats for each replicate and row.

    A block fits the cache if it can, yet is wide enough for fast products, within bounds on time and memory.
    """
    wanted = min(max(_CACHED_CELLS // n, 32), 2048)
    return max(1, min(wanted, _BLOCK_WORK // _work(n, p), 2**25 // (n * (p + 10))))


def orders_block_size(n: int, p: int) -> int:
    """For permutations, which read rows out of order, and so gain more from the cache than from width."""
    return min(block_size(n, p), max(_CACHED_CELLS // n, p + 2))


def counts_block_size(n: int, p: int) -> int:
    """For the least-squares case bootstrap, which holds a byte for each and does a tenth of the work."""
    wanted = min(max(2**20 // n, 1024), 4096)
    return max(1, min(wanted, 9 * _BLOCK_WORK // _work(n, p), 2**25 // n, 2**21 // p**2))


def _work(n: int, p: int) -> int:
    """In proportion to the time for one replicate of the bootstrap and of every term's test."""
    return n * (p + 10) ** 2
