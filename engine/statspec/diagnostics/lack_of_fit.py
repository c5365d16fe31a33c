"""The model against one that has a mean for each combination of the predictors' values."""

from collections.abc import Iterable
from dataclasses import KW_ONLY

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.diagnostics.binning import totals
from statspec.inference import ChiSquaredTest, FTest
from statspec.models import Fit
from statspec.structs import struct


@struct
class LackOfFit(FTest):
    _: KW_ONLY
    groups: int
    sum_sq: float
    pure_error: float


@struct
class DevianceTest(ChiSquaredTest):
    _: KW_ONLY
    groups: int
    pooled: bool
    sparse: bool  # the counts are too small for χ² to hold


def combinations(columns: Iterable[Floats | Integers], n: int) -> Integers:
    """A code for each row, shared by the rows that agree in every column."""
    codes = np.zeros(n, np.intp)
    for column in columns:
        codes = np.unique(codes * n + np.unique(column, return_inverse=True)[1], return_inverse=True)[1]
    return codes


def lack_of_fit(fit: Fit, codes: Integers) -> LackOfFit | None:
    """For least squares. None if no rows repeat, they do not vary, or the model has every mean already."""
    groups = int(codes.max()) + 1
    means = totals(codes, fit.row_scale * fit.residuals) / totals(codes, fit.row_scale**2)
    between = fit.row_scale * means[codes]
    sum_sq, pure_error = float(between @ between), float(np.sum((fit.residuals - between) ** 2))
    if not fit.p < groups < fit.n or pure_error <= 1e-20 * fit.deviance:
        return None
    df1, df2 = groups - fit.p, fit.n - groups
    test = FTest.of(sum_sq / df1 / (pure_error / df2), df1, df2)
    return LackOfFit(**vars(test), groups=groups, sum_sq=sum_sq, pure_error=pure_error)


def deviance_test(fit: Fit, codes: Integers | None) -> DevianceTest | None:
    """For a GLM of dispersion 1, whose rows of one code share a mean. None if it has every mean already.

    Without codes, each observation has its own.
    """
    repeats = fit.counts if codes is None else 1.0  # of each group
    codes = np.arange(fit.row_count) if codes is None else codes
    weights, family = fit.prior_weights, fit.family
    groups = int(np.broadcast_to(repeats, codes.max() + 1).sum())
    if groups <= fit.p:
        return None
    means = (totals(codes, weights * fit.y) / totals(codes, weights))[codes]
    varies = means != fit.y  # the other rows are fitted exactly, perhaps at an infinite linear predictor
    within = weights[varies] @ family.unit_deviance(fit.y[varies], family.link.of(means[varies]))
    test = ChiSquaredTest.of(max(fit.deviance - float(within), 0.0), groups - fit.p)
    # A total of variance V adds about 1 + 1/(6V) to the deviance (Williams 1976), where χ² expects 1.
    variances = totals(codes, weights * family.distribution.variance(fit.fitted))
    sparse = np.sum(repeats * np.minimum(repeats / (6 * variances), 1)) > np.sqrt(2 * test.df) / 2
    return DevianceTest(**vars(test), groups=groups, pooled=groups < fit.n, sparse=bool(sparse))
