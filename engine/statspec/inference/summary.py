"""How well a model fits as a whole."""

from typing import Any

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.inference.joint import ChiSquaredTest, JointTest
from statspec.inference.methods import LikelihoodRatio
from statspec.models import Fit, Fitted, Restriction
from statspec.rounding import RELIABLE_DIGITS, to_digits
from statspec.structs import struct


@struct
class Quartiles:
    min: float
    q1: float
    median: float
    q3: float
    max: float


@struct
class FitSummary:
    n: int
    df_residual: int
    log_likelihood: float
    aic: float
    bic: float
    residuals: Quartiles  # times √w; deviance residuals in a GLM
    f: JointTest | None  # Wald's test of all slopes, if there are any; in a GLM only when it is robust


@struct
class Variation:
    """A whole and its two parts. Without an intercept they are measured from zero, as in R."""

    regression: float
    residual: float
    total: float


@struct
class LeastSquaresSummary(FitSummary):
    sigma: float
    r_squared: float  # without an intercept it is measured from zero, as in R
    adj_r_squared: float
    sum_sq: Variation
    df: Variation
    mean_sq: Variation
    rmse: float  # √(Σ w e² / Σ w)


@struct
class GlmSummary(FitSummary):
    deviance: float
    null_deviance: float
    df_null: int
    deviance_explained: float
    likelihood_ratio: JointTest | None
    dispersion: float  # Pearson's
    dispersion_test: ChiSquaredTest | None  # none for a yes/no response, whose mean fixes its variance


def least_squares_summary(fit: Fit, f: JointTest | None, absorbed: float = 0.0) -> LeastSquaresSummary:
    """`absorbed` is the sum of squares of any effects that have no columns."""
    explained = absorbed + float(np.sum(fit.rotated_coef[fit.intercept :] ** 2))
    r_squared = _ratio(explained, explained + fit.deviance)
    sums = explained, fit.deviance, explained + fit.deviance
    degrees = fit.parameters - fit.has_constant, fit.df_residual, fit.n - fit.has_constant
    return LeastSquaresSummary(
        **_common(fit, f),
        sigma=float(np.sqrt(fit.dispersion)),
        r_squared=r_squared,
        adj_r_squared=1 - (1 - r_squared) * _ratio(degrees[2], fit.df_residual),
        sum_sq=Variation(*sums),
        df=Variation(*degrees),
        mean_sq=Variation(*map(_ratio, sums, degrees)),
        rmse=float(np.sqrt(fit.deviance / fit.prior_weights.sum())),
    )


def glm_summary(
    ratio: LikelihoodRatio, f: JointTest | None, dispersion_test: ChiSquaredTest | None
) -> GlmSummary:
    fit = ratio.fit
    assert isinstance(fit, Fit)
    slopes = Restriction.on(fit.slopes, fit.p)
    explained = ratio.deviance_increase(slopes) if slopes.df else 0.0
    return GlmSummary(
        **_common(fit, f),
        deviance=fit.deviance,
        null_deviance=fit.deviance + explained,
        df_null=fit.n - fit.intercept,
        deviance_explained=_ratio(explained, fit.deviance + explained),
        likelihood_ratio=ratio.joint_test(slopes) if slopes.df else None,
        dispersion=fit.pearson_dispersion,
        dispersion_test=dispersion_test,
    )


def pearson_test(fit: Fit) -> ChiSquaredTest:
    """Of more variance than the distribution allows."""
    return ChiSquaredTest.of(float(fit.residuals @ fit.residuals), fit.df_residual)


def _common(fit: Fit, f: JointTest | None) -> dict[str, Any]:
    likelihood = {"log_likelihood": fit.log_likelihood, "aic": fit.aic, "bic": fit.bic}
    return {
        "n": fit.n,
        "df_residual": fit.df_residual,
        **likelihood,
        "residuals": quartiles(fit.deviance_residuals, fit.frequency),
        "f": f,
    }


def quartiles(values: Floats, frequency: Floats | None = None) -> Quartiles:
    return Quartiles(*frequencies.quantiles(values, [0, 0.25, 0.5, 0.75, 1], frequency).tolist())


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan


def digits_needed(fit: Fitted, least: int) -> int:
    """Enough digits that rounding the coefficients moves the fit by under a twentieth of its noise."""
    allowed = 0.05 * np.sqrt(fit.n * fit.dispersion) or 1e-9 * np.linalg.norm(fit.r @ fit.coef)
    for digits in range(least, RELIABLE_DIGITS):
        rounded = np.array([float(to_digits(value, digits)) for value in fit.coef.tolist()])
        if np.linalg.norm(fit.r @ (rounded - fit.coef)) <= allowed:
            return digits
    return RELIABLE_DIGITS
