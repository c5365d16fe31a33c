"""Coefficients and their linear combinations, each with its t or z test and its intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from statspec.arrays import Floats
from statspec.inference.distributions import Curve, critical_value, t_curve, t_p_value
from statspec.inference.intervals import Alternative, Intervals, keyed_intervals
from statspec.inference.profile import profile_ends
from statspec.models import Covariance, Fit, NotConverged, Separated, submodel


@dataclass(frozen=True)
class Estimate:
    estimate: float
    std_error: float
    statistic: float
    df: float  # infinite for a z test
    p_value: float
    ci: Intervals  # two-sided, whatever the test's alternative

    def curve(self) -> Curve:
        return t_curve(self.df, self.statistic)


@dataclass(frozen=True)
class LoneEstimate:
    estimate: float
    std_error: float


def coefficients(fit: Fit, covariance: Covariance, levels: Sequence[float] = ()) -> list[Estimate]:
    return _estimates(fit, covariance, np.eye(fit.p), levels, 0.0, "two-sided")


def combination(
    fit: Fit,
    covariance: Covariance,
    weights: Floats,
    levels: Sequence[float] = (),
    value: float = 0.0,
    alternative: Alternative = "two-sided",
) -> Estimate:
    """Estimate `weights @ coefficients`, and test it against `value`."""
    return _estimates(fit, covariance, weights[None], levels, value, alternative)[0]


def uses_likelihood(covariance: Covariance) -> bool:
    """Whether intervals are profiled and models compared by likelihood ratio: in a GLM taken at its word."""
    return covariance.fit.family.is_glm and not covariance.robust


def wald_ends(estimates: Floats, std_errors: Floats, df: float, levels: Sequence[float]) -> Floats:
    """Estimate ± critical value × standard error, as quantities × levels × (low, high)."""
    multipliers: Floats = np.outer([critical_value(level, df) for level in levels], [-1, 1])
    return estimates[:, None, None] + std_errors[:, None, None] * multipliers


def fitted_alone(fit: Fit, covariance: Covariance, columns: Sequence[int]) -> list[LoneEstimate]:
    """A term's coefficients in a model with only them, and any intercept and offset."""
    first = int(fit.intercept)
    kept = [*range(first), *columns]
    if fit.family.is_glm or covariance.robust:
        try:
            lone = submodel(fit, kept)
        except (Separated, NotConverged):
            return [LoneEstimate(np.nan, np.nan)] * len(columns)
        coef, std_errors = lone.coef, covariance.of(lone).std_errors(np.eye(lone.p))
    else:
        coef, std_errors = _least_squares_on(fit, kept)
    return [
        LoneEstimate(*pair) for pair in zip(coef[first:].tolist(), std_errors[first:].tolist(), strict=True)
    ]


def _least_squares_on(fit: Fit, columns: Sequence[int]) -> tuple[Floats, Floats]:
    """r holds all that this needs, so it takes no pass over the rows."""
    q, r = np.linalg.qr(fit.r[:, columns])
    dropped = np.delete(fit.r, columns, axis=1) @ np.delete(fit.coef, columns)
    r_inverse = np.linalg.inv(r)
    deviance = fit.deviance + np.sum((dropped - q @ (dropped @ q)) ** 2)
    sigma = np.sqrt(deviance / (fit.n - len(columns))) if deviance else np.nan
    return fit.coef[list(columns)] + r_inverse @ (dropped @ q), sigma * np.linalg.norm(r_inverse, axis=1)


def _estimates(
    fit: Fit,
    covariance: Covariance,
    contrasts: Floats,
    levels: Sequence[float],
    value: float,
    alternative: Alternative,
) -> list[Estimate]:
    estimates, std_errors, df = contrasts @ fit.coef, covariance.std_errors(contrasts), covariance.df
    statistics = (estimates - value) / np.where(std_errors > 0, std_errors, np.nan)
    if uses_likelihood(covariance):
        ends = profile_ends(fit, contrasts, levels)
    else:
        ends = wald_ends(estimates, std_errors, df, levels)
    table = np.column_stack([estimates, std_errors, statistics, t_p_value(statistics, df, alternative)])
    return [
        Estimate(estimate, std_error, statistic, df, p_value, ci)
        for (estimate, std_error, statistic, p_value), ci in zip(
            table.tolist(), keyed_intervals(levels, ends), strict=True
        )
    ]
