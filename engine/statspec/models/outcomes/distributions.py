"""How m = K − 1 linear predictors give the chances of K outcomes.

Linear predictors `eta` are m × fits × rows, so that many fits are handled at once, and `y` holds each row's
outcome as a code from 0. Outcomes and predictors always run along the first axes. The formulas are those of
Agresti, *Categorical Data Analysis*, chapter 8.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from statspec.arrays import Flags, Floats, Integers
from statspec.models.families import LOGISTIC


class Terms(NamedTuple):
    """Each row's log-likelihood and its derivatives in the linear predictors."""

    log_chance: Floats
    score: Floats
    information: Floats | None  # minus the second derivative, for each of `Distribution.pairs`


class Distribution(ABC):
    def __init__(self, outcomes: int) -> None:
        self.outcomes, self.m = outcomes, outcomes - 1

    @cached_property
    @abstractmethod
    def pairs(self) -> Integers:
        """The cells j ≤ k of a row's information that are not zero, as 2 × pairs, the diagonal first."""

    @abstractmethod
    def start(self, totals: Floats) -> Floats:
        """The linear predictors that give each outcome its share of these totals."""

    @abstractmethod
    def chances(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def chance_slopes(self, eta: Floats) -> Floats:
        """The derivative of each outcome's chance in each linear predictor."""

    @abstractmethod
    def terms(self, eta: Floats, y: Integers, *, information: bool) -> Terms: ...

    @abstractmethod
    def expected_information(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def rivals(self, eta: Floats, y: Integers) -> tuple[Floats, Floats]:
        """For one fit (m × rows): the chance of each way in which a row could have turned out otherwise.

        With these (rivals × rows) come the contrasts of the linear predictors (rivals × rows × m) whose
        growth makes each chance smaller.
        """

    def square(self, information: Floats) -> Floats:
        """One fit's information by pairs, as rows × m × m."""
        first, second = self.pairs
        square = np.zeros((information.shape[1], self.m, self.m))
        square[:, first, second] = square[:, second, first] = information.T
        return square

    def _is(self, y: Integers) -> Flags:
        flags: Flags = np.arange(self.outcomes)[:, None, None] == y
        return flags


class BaselineLogits(Distribution):
    """η_k = log(P_k / P_0): the multinomial model."""

    @cached_property
    def pairs(self) -> Integers:
        return np.hstack([np.diag_indices(self.m), np.triu_indices(self.m, 1)])

    def start(self, totals: Floats) -> Floats:
        eta: Floats = np.log(totals[1:] / totals[0])
        return eta

    def chances(self, eta: Floats) -> Floats:
        return self._chances_and_log_total(eta)[0]

    def chance_slopes(self, eta: Floats) -> Floats:
        chances = self.chances(eta)
        slopes: Floats = chances[:, None] * (np.eye(self.outcomes)[:, 1:, None, None] - chances[1:])
        return slopes

    def terms(self, eta: Floats, y: Integers, *, information: bool) -> Terms:
        chances, log_total = self._chances_and_log_total(eta)
        observed = self._is(y)[1:].astype(float)
        log_chance = np.einsum("kfr,kr->fr", eta, observed[:, 0]) - log_total
        return Terms(log_chance, observed - chances[1:], self._covariances(chances) if information else None)

    def expected_information(self, eta: Floats) -> Floats:
        return self._covariances(self.chances(eta))

    def rivals(self, eta: Floats, y: Integers) -> tuple[Floats, Floats]:
        picks = np.eye(self.outcomes)[:, 1:]
        return self.chances(eta), picks[y] - picks[:, None]

    def _chances_and_log_total(self, eta: Floats) -> tuple[Floats, Floats]:
        top = eta.max(axis=0, initial=0.0)
        chances = np.empty((self.outcomes, *top.shape))
        np.negative(top, out=chances[0])
        np.subtract(eta, top, out=chances[1:])
        total = np.exp(chances, out=chances).sum(axis=0)
        chances /= total
        return chances, top + np.log(total)

    def _covariances(self, chances: Floats) -> Floats:
        covariances, negated = np.empty((self.pairs.shape[1], *chances.shape[1:])), -chances[1:]
        for row, (j, k) in zip(covariances, self.pairs.T, strict=True):
            np.multiply(negated[j], chances[k + 1], out=row)
        covariances[: self.m] += chances[1:]
        return covariances


class CumulativeLogits(Distribution):
    """η_k = logit P(Y ≤ k): the ordinal model.

    With F the logistic function, an outcome between the predictors b < a has the chance
    F(a) − F(b) = F(a) · F(−b) · (1 − exp(b − a)). The product keeps its digits in both tails.
    """

    @cached_property
    def pairs(self) -> Integers:
        return np.hstack([np.diag_indices(self.m), [np.arange(self.m - 1), np.arange(1, self.m)]])

    def start(self, totals: Floats) -> Floats:
        eta: Floats = np.log(totals.cumsum()[:-1] / totals[::-1].cumsum()[-2::-1])
        return eta

    def chances(self, eta: Floats) -> Floats:
        cuts = _padded(eta, -np.inf, np.inf)
        chances: Floats = _logistic(cuts[1:]) * _logistic(-cuts[:-1]) * -np.expm1(cuts[:-1] - cuts[1:])
        return chances

    def chance_slopes(self, eta: Floats) -> Floats:
        signs = np.eye(self.outcomes, self.m) - np.eye(self.outcomes, self.m, -1)
        slopes: Floats = signs[:, :, None, None] * _density(eta)
        return slopes

    def terms(self, eta: Floats, y: Integers, *, information: bool) -> Terms:
        a, b = self._bounds(eta, y)
        below, above, spare = _logistic(b), _logistic(-a), -np.expm1(np.minimum(b - a, 0))
        crossed = spare == 0  # thresholds out of order, which leave the outcome no chance
        spare[crossed] = 1
        log_chance = np.log(spare) - _log_1_plus_exp(-a) - _log_1_plus_exp(b)
        log_chance[crossed] = -np.inf
        push = (1 - spare) / spare
        observed = self._is(y)
        is_a, is_b = observed[:-1], observed[1:]
        score = is_a * (above + push) - is_b * (below + push)
        if not information:
            return Terms(log_chance, score, None)
        bend = push / spare
        diagonal = is_a * (above * (1 - above) + bend) + is_b * (below * (1 - below) + bend)
        return Terms(log_chance, score, np.concatenate([diagonal, observed[1:-1] * -bend]))

    def expected_information(self, eta: Floats) -> Floats:
        density, chances = _density(eta), np.maximum(self.chances(eta), np.finfo(float).tiny)
        lower, upper = density / chances[:-1], density / chances[1:]
        return np.concatenate([density * (lower + upper), -upper[:-1] * density[1:]])

    def rivals(self, eta: Floats, y: Integers) -> tuple[Floats, Floats]:
        (a,), (b,) = self._bounds(eta[:, None], y)
        higher, lower = np.eye(self.outcomes, self.m), -np.eye(self.outcomes, self.m, -1)
        return _logistic(np.stack([-a, b])), np.stack([higher[y], lower[y]])

    def _bounds(self, eta: Floats, y: Integers) -> tuple[Floats, Floats]:
        """The linear predictors above and below each row's outcome."""
        a, b = np.full(eta.shape[1:], np.inf), np.full(eta.shape[1:], -np.inf)
        for threshold, values in enumerate(eta):
            np.copyto(a, values, where=y == threshold)
            np.copyto(b, values, where=y == threshold + 1)
        return a, b


def _padded(values: Floats, first: float, last: float) -> Floats:
    return np.concatenate([np.full_like(values[:1], first), values, np.full_like(values[:1], last)])


def _logistic(eta: Floats) -> Floats:
    return LOGISTIC.mean(eta)


def _density(eta: Floats) -> Floats:
    return _logistic(eta) * _logistic(-eta)


def _log_1_plus_exp(eta: Floats) -> Floats:
    values: Floats = np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta)))
    return values
