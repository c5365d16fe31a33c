"""Whether the errors' variance depends on the predictors."""

import numpy as np

from statspec.arrays import Floats
from statspec.inference import ChiSquaredTest
from statspec.models import Fit
from statspec.models.algebra import summed
from statspec.models.fitting import project


def breusch_pagan(fit: Fit) -> ChiSquaredTest:
    """Koenker's n·R² of the squared residuals (times w) on the predictors and, always, a constant."""
    df = fit.p - (fit.intercept or _spans_constant(fit))
    squares = fit.residuals**2
    excess = squares - squares.mean()
    size = np.linalg.norm(excess)
    # With one residual degree of freedom the design alone fixes the residuals' pattern.
    if df == 0 or fit.df_residual < 2 or size <= 1e-10 * np.linalg.norm(squares):
        return ChiSquaredTest.of(np.nan, df)
    means = (1 / fit.row_scale) @ fit.q / fit.n

    def products(rows: slice) -> Floats:
        centred = fit.basis(rows) - means
        return np.vstack([excess[rows] @ centred / size, centred.T @ centred])

    totals = summed(products, fit.q.shape)
    variances, axes = np.linalg.eigh(totals[1:])
    r_squared = np.sum((totals[0] @ axes[:, -df:]) ** 2 / variances[-df:])
    return ChiSquaredTest.of(fit.n * float(r_squared), df)


def _spans_constant(fit: Fit) -> bool:
    _, outside = project(fit.q, fit.row_scale)
    return bool(np.linalg.norm(outside) < 1e-7 * np.linalg.norm(fit.row_scale))
