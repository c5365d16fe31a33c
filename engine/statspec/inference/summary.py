"""How well a model fits as a whole."""

from dataclasses import dataclass

import numpy as np

from statspec.arrays import Floats
from statspec.inference.joint import ChiSquaredTest, JointTest, likelihood_ratio_test, wald_test
from statspec.models import Covariance, Fit, Restriction


@dataclass(frozen=True)
class Quartiles:
    min: float
    q1: float
    median: float
    q3: float
    max: float


@dataclass(frozen=True)
class FitSummary:
    n: int
    df_residual: int
    log_likelihood: float
    aic: float
    bic: float
    residuals: Quartiles  # times √w; deviance residuals in a GLM
    f: JointTest | None  # Wald's test of all slopes, if there are any; in a GLM only when it is robust


@dataclass(frozen=True)
class LeastSquaresSummary(FitSummary):
    sigma: float
    r_squared: float  # without an intercept it is measured from zero, as in R
    adj_r_squared: float


@dataclass(frozen=True)
class GlmSummary(FitSummary):
    deviance: float
    null_deviance: float
    df_null: int
    deviance_explained: float
    likelihood_ratio: ChiSquaredTest | None
    dispersion: float  # Pearson's
    dispersion_test: ChiSquaredTest | None  # none for a yes/no response, whose mean fixes its variance


def summarize(fit: Fit, covariance: Covariance) -> LeastSquaresSummary | GlmSummary:
    slopes = Restriction.on(fit.slopes, fit.p)
    has_f = slopes.df and (covariance.robust or not fit.family.is_glm)
    f = wald_test(fit, covariance, slopes) if has_f else None
    common = (
        fit.n,
        fit.df_residual,
        fit.log_likelihood,
        fit.aic,
        fit.bic,
        quartiles(fit.deviance_residuals),
        f,
    )
    df_null = fit.n - fit.intercept
    if not fit.family.is_glm:
        explained = float(np.sum(fit.effects[fit.intercept :] ** 2))
        r_squared = _ratio(explained, explained + fit.deviance)
        adjusted = 1 - (1 - r_squared) * _ratio(df_null, fit.df_residual)
        return LeastSquaresSummary(*common, float(np.sqrt(fit.dispersion)), r_squared, adjusted)
    ratio = likelihood_ratio_test(fit, slopes) if slopes.df else None
    explained = ratio.statistic if ratio else 0.0
    null_deviance = fit.deviance + explained
    return GlmSummary(
        *common,
        deviance=fit.deviance,
        null_deviance=null_deviance,
        df_null=df_null,
        deviance_explained=_ratio(explained, null_deviance),
        likelihood_ratio=ratio,
        dispersion=_ratio(float(fit.residuals @ fit.residuals), fit.df_residual),
        dispersion_test=dispersion_test(fit),
    )


def dispersion_test(fit: Fit) -> ChiSquaredTest | None:
    """Pearson's test of counts for more variance than their mean. None for the other families."""
    if fit.family.name != "poisson":
        return None
    return ChiSquaredTest.of(float(fit.residuals @ fit.residuals), fit.df_residual)


def quartiles(values: Floats) -> Quartiles:
    ordered = np.sort(values)  # vectorized, so faster than selecting five ranks
    return Quartiles(*np.quantile(ordered, [0, 0.25, 0.5, 0.75, 1], overwrite_input=True).tolist())


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
