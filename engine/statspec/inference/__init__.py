"""Intervals, tests, ANOVA, comparison and prediction, for any Fit and Covariance."""

from statspec.inference.anova import Anova, AnovaRow, marginal_anova, sequential_anova
from statspec.inference.comparison import leave_one_out_rmse, nesting
from statspec.inference.distributions import (
    Curve,
    critical_value,
    t_p_value,
)
from statspec.inference.estimates import (
    Estimate,
    LoneEstimate,
    coefficients,
    combination,
    fitted_alone,
    uses_likelihood,
)
from statspec.inference.intervals import Alternative, Interval, Intervals, keyed_intervals, level_name
from statspec.inference.joint import ChiSquaredTest, FTest, JointTest, likelihood_ratio_test, wald_test
from statspec.inference.prediction import Prediction, predict
from statspec.inference.summary import (
    FitSummary,
    GlmSummary,
    LeastSquaresSummary,
    Quartiles,
    dispersion_test,
    quartiles,
    summarize,
)
from statspec.models import Restriction

__all__ = [
    "Alternative",
    "Anova",
    "AnovaRow",
    "ChiSquaredTest",
    "Curve",
    "Estimate",
    "FTest",
    "FitSummary",
    "GlmSummary",
    "Interval",
    "Intervals",
    "JointTest",
    "LeastSquaresSummary",
    "LoneEstimate",
    "Prediction",
    "Quartiles",
    "Restriction",
    "coefficients",
    "combination",
    "critical_value",
    "dispersion_test",
    "fitted_alone",
    "keyed_intervals",
    "leave_one_out_rmse",
    "level_name",
    "likelihood_ratio_test",
    "marginal_anova",
    "nesting",
    "predict",
    "quartiles",
    "sequential_anova",
    "summarize",
    "t_p_value",
    "uses_likelihood",
    "wald_test",
]
