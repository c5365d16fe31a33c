"""Checks of a fit: its conditions, its influential rows and its predictors' overlap."""

from statspec.diagnostics.box_cox import BoxCox, box_cox
from statspec.diagnostics.classification import Confusion, confusion
from statspec.diagnostics.collinearity import (
    Inflation,
    column_correlations,
    condition_number,
    inflation_beyond_means,
    variance_inflation,
)
from statspec.diagnostics.density import density
from statspec.diagnostics.dependence import Sharing, durbin_watson, sharing
from statspec.diagnostics.discrete import (
    Frequencies,
    Groups,
    Roc,
    binned_residuals,
    calibration,
    count_frequencies,
    grouped_chances,
    quantile_residuals,
    roc,
)
from statspec.diagnostics.lack_of_fit import DevianceTest, LackOfFit, combinations, deviance_test, lack_of_fit
from statspec.diagnostics.leverage import Influence, influence, standardized_residuals
from statspec.diagnostics.normality import QQ, Shape, ShapiroWilk, normal_qq, shape, shapiro_wilk
from statspec.diagnostics.partial import Logits, added_variable, empirical_logits, partial_residuals
from statspec.diagnostics.pattern import Curvature, curvature, further_column
from statspec.diagnostics.serial import durbin_watson_p_value
from statspec.diagnostics.smoothing import Smooth, smooth
from statspec.diagnostics.variance import breusch_pagan

__all__ = [
    "QQ",
    "BoxCox",
    "Confusion",
    "Curvature",
    "DevianceTest",
    "Frequencies",
    "Groups",
    "Inflation",
    "Influence",
    "LackOfFit",
    "Logits",
    "Roc",
    "Shape",
    "ShapiroWilk",
    "Sharing",
    "Smooth",
    "added_variable",
    "binned_residuals",
    "box_cox",
    "breusch_pagan",
    "calibration",
    "column_correlations",
    "combinations",
    "condition_number",
    "confusion",
    "count_frequencies",
    "curvature",
    "density",
    "deviance_test",
    "durbin_watson",
    "durbin_watson_p_value",
    "empirical_logits",
    "further_column",
    "grouped_chances",
    "inflation_beyond_means",
    "influence",
    "lack_of_fit",
    "normal_qq",
    "partial_residuals",
    "quantile_residuals",
    "roc",
    "shape",
    "shapiro_wilk",
    "sharing",
    "smooth",
    "standardized_residuals",
    "variance_inflation",
]
