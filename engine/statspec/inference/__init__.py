"""Intervals, tests, ANOVA, comparison and prediction, for any Fit and Covariance."""

from statspec.inference.intervals import Alternative, Interval, Intervals, level_name
from statspec.models import Restriction

__all__ = ["Alternative", "Interval", "Intervals", "Restriction", "level_name"]
