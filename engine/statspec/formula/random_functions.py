"""R's random functions. Each turns the uniform draws of R's generator into a list of values.

They use up the draws as R does and so give its numbers, except where docs/homework.md says otherwise.
Unlike NumPy's samplers they never change, so data that were handed out come back when they are graded.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate

import numpy as np

from statspec import limits
from statspec.arrays import Flags, Floats, Integers
from statspec.formula.operators import sequence
from statspec.formula.probabilities import positive, probability, special
from statspec.formula.vectors import FALSE, TRUE, Vector
from statspec.problems import InputError, counted
from statspec.r_stream import RStream

_LARGEST_COUNT = 1e15  # whole numbers are still exact here
_LOG_2_SERIES = list(accumulate(math.log(2) ** k / math.factorial(k) for k in range(1, 17)))


def _parameters(n: Vector, *parameters: Vector) -> list[Floats]:
    """Each parameter's value for each of the n draws."""
    count = n.whole(1, limits.LIST_ITEMS)
    for parameter in parameters:
        if not np.isfinite(parameter.numbers()).all():
            raise InputError(
                f"{parameter.label} has a value that is missing or not finite, so nothing can be drawn."
            )
        if len(parameter.data) not in (1, count):
            raise InputError(
                f"{parameter.label} has {len(parameter.data):,} values for {counted(count, 'draw')}. "
                "Give one, or one for each."
            )
    return [np.broadcast_to(parameter.data, count) for parameter in parameters]


def _require(holds: Flags, parameter: Vector, what: str) -> None:
    if not holds.all():
        raise InputError(f"{parameter.label} must be {what} here.")


def _uniforms(stream: RStream, varies: Flags, each: int = 1) -> Floats:
    """`each` rows of draws. R draws nothing for a value that is certain, so that gets a half."""
    draws = np.full((len(varies), each), 0.5)
    draws[varies] = stream.uniforms(each * int(varies.sum())).reshape(-1, each)
    return draws.T


def _runif(stream: RStream, /, n: Vector, min: Vector = FALSE, max: Vector = TRUE) -> Vector:
    low, high = _parameters(n, min, max)
    if (high < low).any():
        raise InputError("the max of runif() is below its min.")
    return Vector("number", low + (high - low) * _uniforms(stream, high > low)[0])


def _rnorm(stream: RStream, /, n: Vector, mean: Vector = FALSE, sd: Vector = TRUE) -> Vector:
    """By inversion. One draw has too few bits for the tails, so a second refines its first 27."""
    center, spread = _parameters(n, mean, sd)
    _require(spread >= 0, sd, "0 or more")
    coarse, fine = _uniforms(stream, spread > 0, each=2)
    return Vector("number", center + spread * special().ndtri((np.floor(2**27 * coarse) + fine) / 2**27))


def _rt(stream: RStream, /, n: Vector, df: Vector) -> Vector:
    (degrees,) = _parameters(n, positive(df))
    return Vector("number", special().stdtrit(degrees, stream.uniforms(len(degrees))))


def _rchisq(stream: RStream, /, n: Vector, df: Vector) -> Vector:
    (degrees,) = _parameters(n, positive(df))
    return Vector("number", 2 * special().gammaincinv(degrees / 2, stream.uniforms(len(degrees))))


def _rexp(stream: RStream, /, n: Vector, rate: Vector = TRUE) -> Vector:
    (rates,) = _parameters(n, positive(rate))
    return Vector("number", np.array([_exponential(stream) for _ in rates]) / rates)


def _exponential(stream: RStream) -> float:
    """Algorithm SA of Ahrens and Dieter (1972): log 2 for each leading zero bit, and a rest below log 2."""
    fraction, exponent = math.frexp(stream.uniforms(1)[0])
    whole, rest = -exponent * math.log(2), 2 * fraction - 1
    if rest <= _LOG_2_SERIES[0]:
        return whole + rest
    count = 1 + sum(rest > total for total in _LOG_2_SERIES)
    return whole + float(stream.uniforms(count).min()) * math.log(2)


def _rbinom(stream: RStream, /, n: Vector, size: Vector, prob: Vector) -> Vector:
    """By inversion, counting the rarer outcome."""
    trials, chance = _parameters(n, size, probability(prob))
    _require(
        (trials >= 0) & (trials % 1 == 0) & (trials <= _LARGEST_COUNT), size, "a whole number from 0 to 1e15"
    )
    rarer = np.minimum(chance, 1 - chance)
    (draws,) = _uniforms(stream, (trials > 0) & (rarer > 0))
    counts = _least_count(lambda k: special().betaincc(k + 1, trials - k, rarer) > draws, trials)
    return Vector("number", np.where(chance > 0.5, trials - counts, counts))


def _rpois(stream: RStream, /, n: Vector, lambda_: Vector) -> Vector:
    (mean,) = _parameters(n, lambda_)
    _require((mean >= 0) & (mean <= _LARGEST_COUNT), lambda_, "from 0 to 1e15")
    (draws,) = _uniforms(stream, mean > 0)
    most = np.ceil(mean + 7 * np.sqrt(mean) + 12)  # no draw is so near to 1 as to pass this
    return Vector("number", _least_count(lambda k: special().pdtr(k, mean) >= draws, most))


def _least_count(is_enough: Callable[[Floats], Flags], high: Floats) -> Floats:
    """For each draw, the least count from 0 to `high` that is enough, by bisection."""
    low = np.zeros(len(high))
    while (unsettled := low < high).any():
        middle = (low + high) // 2
        enough = is_enough(middle)
        low, high = np.where(unsettled & ~enough, middle + 1, low), np.where(enough, middle, high)
    return low


def _sample(
    stream: RStream,
    /,
    x: Vector,
    size: Vector | None = None,
    replace_: Vector = FALSE,
    prob: Vector | None = None,
) -> Vector:
    if len(x.data) == 1 and x.kind == "number" and x.data[0] >= 1:
        x = sequence(1, x.number())
    among = len(x.data)
    count = size.whole(1, limits.LIST_ITEMS) if size else among
    weights = _weights(prob, among) if prob else None
    if not replace_.flag() and count > (possible := among if weights is None else int((weights > 0).sum())):
        raise InputError(
            f"sample() cannot take {count:,} of {counted(possible, 'item')}. Add replace = TRUE."
        )
    if weights is not None:
        chosen = _weighted(stream, weights, count, replace_.flag())
    else:
        chosen = (
            stream.choices(1, count, among) if replace_.flag() else stream.permutations(1, among, count)
        )[0]
    return replace(x, data=x.data[chosen], per_row=False)


def _weights(prob: Vector, among: int) -> Floats:
    weights = prob.numbers()
    if len(weights) != among or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise InputError(f"{prob.label} must give each of the {among:,} items a chance, of 0 or more.")
    if among > limits.WEIGHTED_ITEMS:
        raise InputError(f'sample() takes "prob" for at most {limits.WEIGHTED_ITEMS:,} items, the limit.')
    return weights / float(weights.sum())


def _weighted(stream: RStream, weights: Floats, count: int, replacing: bool) -> Integers:
    """By inversion, with the likeliest items first."""
    items = np.array(_heaviest_first(weights.tolist())[: np.count_nonzero(weights)])
    draws = stream.uniforms(count)
    if replacing:
        return np.asarray(items[weights[items].cumsum()[:-1].searchsorted(draws)])
    chosen = []
    for draw in draws:
        totals = weights[items].cumsum()
        place = totals[:-1].searchsorted(draw * totals[-1])
        chosen.append(items[place])
        items = np.delete(items, place)
    return np.array(chosen)


def _heaviest_first(weights: list[float]) -> list[int]:
    """Williams's heapsort, since the order in which it leaves equal weights decides what R draws."""
    heap = list(range(len(weights)))

    def sink(parent: int, end: int) -> None:
        while (child := 2 * parent + 1) < end:
            child += child + 1 < end and weights[heap[child + 1]] < weights[heap[child]]
            if weights[heap[child]] >= weights[heap[parent]]:
                return
            heap[parent], heap[child], parent = heap[child], heap[parent], child

    for parent in reversed(range(len(heap) // 2)):
        sink(parent, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return heap


RANDOM_FUNCTIONS: dict[str, Callable[..., Vector]] = {
    "runif": _runif,
    "rnorm": _rnorm,
    "rt": _rt,
    "rchisq": _rchisq,
    "rexp": _rexp,
    "rbinom": _rbinom,
    "rpois": _rpois,
    "sample": _sample,
}
