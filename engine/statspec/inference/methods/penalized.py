"""Firth's penalized likelihood ratio and its profile intervals, for a logistic model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from statspec.arrays import Floats
from statspec.inference.estimates import Estimate, as_estimates, signed_roots
from statspec.inference.intervals import Alternative
from statspec.inference.joint import JointTest, joint_test
from statspec.inference.methods.method import Method
from statspec.inference.tails import critical_value
from statspec.models import Fit, Restriction, restricted_directions
from statspec.models.algebra import column_lengths
from statspec.models.firth import PenalizedLikelihood
from statspec.models.restriction import likelihood_around

QUICK_WORK = 200_000_000  # contrasts × n p²


class Firth(Method):
    name = "firth"

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._ratios: dict[tuple[bytes, bytes], float] = {}

    @cached_property
    def _likelihood(self) -> PenalizedLikelihood:
        return PenalizedLikelihood(likelihood_around(self.fit))

    def affords(self, contrasts: int) -> bool:
        return contrasts * self.fit.row_count * self.fit.p**2 <= QUICK_WORK

    def estimates(
        self,
        contrasts: Floats,
        levels: Sequence[float] = (),
        value: float = 0.0,
        alternative: Alternative = "two-sided",
    ) -> list[Estimate]:
        likelihood, vectors = self._likelihood, contrasts @ self.fit.r_inverse
        lengths, centres = column_lengths(vectors.T), contrasts @ self.fit.coef
        directions = vectors / lengths[:, None]
        estimates = centres + vectors @ likelihood.best
        ratios = likelihood.ratios(directions[:, None], ((value - centres) / lengths)[:, None])
        std_errors, degrees = likelihood.std_errors(directions) * lengths, np.full(len(contrasts), np.inf)
        roots = signed_roots(ratios, (estimates - value) / std_errors)

        shape = (len(contrasts), len(levels), 2)
        which, level, side = np.indices(shape).reshape(3, -1)
        signs, sought = 2.0 * side - 1, np.array([critical_value(each, np.inf) ** 2 for each in levels])
        reach = likelihood.furthest(signs[:, None] * directions[which], sought[level])
        ends = (centres[which] + signs * reach * lengths[which]).reshape(shape)
        return as_estimates(self.name, estimates, std_errors, roots, degrees, alternative, levels, ends)

    def joint_test(self, restriction: Restriction) -> JointTest:
        if (key := restriction.key) not in self._ratios:
            directions, distance = restricted_directions(self.fit, restriction)
            self._ratios[key] = self._likelihood.ratios(directions.T[None], -distance[None]).item()
        return joint_test(self._ratios[key], restriction.df, np.inf, self.name)
