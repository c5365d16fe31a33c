"""Checks for yes/no responses and counts, whose raw residuals show little."""

import numpy as np
from scipy.special import ndtri

from statspec import frequencies
from statspec.arrays import Floats, Integers
from statspec.diagnostics.binning import equal_count_bins, equal_width_bins, totals
from statspec.models import Fit
from statspec.models.distributions import Discrete
from statspec.models.fit import or_constant
from statspec.structs import struct
from statspec.ties import dense_ranks, just_above

MOST_RESIDUAL_BINS = 100
CALIBRATION_GROUPS = 10
MOST_ROC_POINTS = 1000
MOST_COUNT_BINS = 30


@struct
class Groups:
    """Means in groups of rows. If the model holds, about 95% have `observed` within `band` of `expected`."""

    observed: Floats
    expected: Floats
    band: Floats
    count: Integers

    @property
    def residual(self) -> Floats:
        return self.observed - self.expected

    @property
    def outside(self) -> int:
        return int(np.sum(np.abs(self.residual) > just_above(1) * self.band))


@struct
class Roc:
    false_positive_rate: Floats
    true_positive_rate: Floats
    auc: float


@struct
class Frequencies:
    """Bin i holds the counts from edges[i] + ½ to edges[i + 1] − ½. The outer bins take in the tails."""

    edges: Floats
    observed: Floats
    expected: Floats


def binned_residuals(fit: Fit, dispersion: float = 1.0) -> Groups:
    """In about √n groups of the fitted values."""
    return _groups(fit, dispersion, min(int(np.sqrt(fit.n)), MOST_RESIDUAL_BINS))


def calibration(fit: Fit, dispersion: float = 1.0) -> Groups:
    """In tenths of the fitted values, or in fewer groups when those would hold under five rows."""
    return _groups(fit, dispersion, _calibration_groups(fit.n))


def grouped_chances(events: Floats, chances: Floats, weights: Floats) -> Groups:
    """The calibration of chances that were predicted for other rows."""
    codes = equal_count_bins(chances, _calibration_groups(round(weights.sum())), weights)
    return _means(codes, weights, events, chances, chances * (1 - chances), weights)


def _calibration_groups(n: int) -> int:
    return min(max(n // 5, 2), CALIBRATION_GROUPS)


def quantile_residuals(fit: Fit, uniforms: Floats, rows: Integers | slice = slice(None)) -> Floats:
    """Dunn and Smyth's residuals, which are standard normal if the model holds."""
    weights = or_constant(fit.weights, 1.0, fit.row_count)
    below, mass, above = _distribution(fit).around(fit.y[rows], fit.fitted[rows], weights[rows])
    # The smaller tail keeps its digits however far out the row lies.
    lower, upper = below + uniforms * mass, above + (1 - uniforms) * mass
    return np.copysign(ndtri(np.maximum(np.minimum(lower, upper), np.finfo(float).tiny)), lower - upper)


def roc(events: Floats, log_odds: Floats, weights: Floats) -> Roc:
    """A long curve is thinned, after its area has been taken. With one outcome only, it is NaN."""
    ranks = dense_ranks(-log_odds)
    false, true = (np.cumsum(np.r_[0, totals(ranks, weights * side)]) for side in (1 - events, events))
    false, true = false / (false[-1] or np.nan), true / (true[-1] or np.nan)
    shown = np.linspace(0, len(true) - 1, min(len(true), MOST_ROC_POINTS)).round().astype(np.intp)
    return Roc(false[shown], true[shown], float(np.trapezoid(true, false)))


def count_frequencies(fit: Fit) -> Frequencies:
    """How many rows have each count, and how many the model expects to."""
    low, high = fit.y.min(), fit.y.max()
    start = 0 if high < MOST_COUNT_BINS else low
    width = np.ceil((high - start + 1) / MOST_COUNT_BINS)
    observed = totals(((fit.y - start) // width).astype(np.intp), fit.counts)
    edges = start - 0.5 + width * np.arange(len(observed) + 1)
    # Rows whose means all but agree share one distribution.
    codes = equal_width_bins(np.sqrt(fit.fitted), 4000)
    sizes = totals(codes, fit.counts)
    means = totals(codes, fit.counts * fit.fitted) / sizes
    at_most = _distribution(fit).at_most(edges[1:-1, None] - 0.5, means) @ sizes
    return Frequencies(edges, observed, np.diff(at_most, prepend=0, append=fit.n))


def _distribution(fit: Fit) -> Discrete:
    assert isinstance(fit.family.distribution, Discrete)
    return fit.family.distribution


def _groups(fit: Fit, dispersion: float, most: int) -> Groups:
    variances = dispersion * fit.family.distribution.variance(fit.fitted)
    return _means(
        equal_count_bins(fit.linear_predictor, most, fit.frequency),
        fit.prior_weights,
        fit.y,
        fit.fitted,
        variances,
        fit.frequency,
    )


def _means(
    codes: Integers,
    weights: Floats,
    observed: Floats,
    expected: Floats,
    variances: Floats,
    frequency: Floats | None = None,
) -> Groups:
    weight = totals(codes, weights)

    def mean(values: Floats) -> Floats:
        return totals(codes, weights * values) / weight

    return Groups(
        mean(observed),
        mean(expected),
        2 * np.sqrt(mean(variances) / weight),
        frequencies.tally(codes, frequency),
    )
