"""Tests and intervals from refitting a GLM. Where its dispersion is estimated, they refer to t and F."""

from collections.abc import Sequence

import numpy as np

from statspec.arrays import Floats
from statspec.inference.estimates import Estimate, as_estimates, signed_roots
from statspec.inference.intervals import Alternative
from statspec.inference.joint import JointTest, joint_test
from statspec.inference.methods.method import Method
from statspec.inference.methods.wald import Wald
from statspec.inference.profile import deviance_rises, profile_ends
from statspec.inference.tails import critical_value
from statspec.models import Classical, Fitted, Restriction, deviance_increase


class LikelihoodRatio(Method):
    """For one contrast the statistic is the ratio's signed root. Refits are kept, since steps repeat them."""

    name = "likelihood-ratio"

    def __init__(self, fit: Fitted) -> None:
        self.fit, self.covariance = fit, Classical(fit)
        self._dispersion = fit.dispersion or np.nan
        self._ends: dict[tuple[bytes, tuple[float, ...]], Floats] = {}
        self._rises: dict[tuple[bytes, bytes], float] = {}

    def estimates(
        self,
        contrasts: Floats,
        levels: Sequence[float] = (),
        value: float = 0.0,
        alternative: Alternative = "two-sided",
    ) -> list[Estimate]:
        estimates = contrasts @ self.fit.coef
        std_errors, degrees = self.covariance.errors_and_degrees(contrasts)
        rises = deviance_rises(self.fit, contrasts, value)
        roots = signed_roots(rises / self._dispersion, (estimates - value) / std_errors)
        ends = self.ends(contrasts, levels, self.covariance.df)
        return as_estimates(self.name, estimates, std_errors, roots, degrees, alternative, levels, ends)

    def joint_test(self, restriction: Restriction) -> JointTest:
        scaled = self.deviance_increase(restriction) / self._dispersion
        return joint_test(scaled, restriction.df, self.covariance.df, self.name)

    def deviance_increase(self, restriction: Restriction) -> float:
        if (key := restriction.key) not in self._rises:
            self._rises[key] = deviance_increase(self.fit, restriction)
        return self._rises[key]

    def ends(self, contrasts: Floats, levels: Sequence[float], df: float) -> Floats:
        roots = tuple(critical_value(level, df) * self._dispersion**0.5 for level in levels)
        if (key := (contrasts.tobytes(), roots)) not in self._ends:
            self._ends[key] = profile_ends(self.fit, contrasts, roots)
        return self._ends[key]


class WaldWithRatios(Wald):
    """Wald's tests and intervals for one contrast, and the likelihood ratio for several."""

    def __init__(self, ratio: LikelihoodRatio) -> None:
        super().__init__(ratio.covariance)
        self.ratio = ratio

    def joint_test(self, restriction: Restriction) -> JointTest:
        return self.ratio.joint_test(restriction)


class ProfiledWald(WaldWithRatios):
    """A GLM as R prints it: `summary`'s Wald tests, `confint`'s profile intervals, and `drop1`'s ratios."""

    def __init__(self, ratio: LikelihoodRatio) -> None:
        super().__init__(ratio)
        self.name = "wald-profile"

    def _ends(self, contrasts: Floats, symmetric: Floats, levels: Sequence[float]) -> Floats:
        return self.ratio.ends(contrasts, levels, np.inf)
