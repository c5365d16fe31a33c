"""Whether the errors' variance depends on the predictors."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Floats
from statspec.inference import ChiSquaredTest
from statspec.models import Fit
from statspec.models.algebra import summed


def breusch_pagan(fit: Fit) -> ChiSquaredTest:
    """Koenker's n·R² of the squared residuals (times w) on the model's columns, as R's bptest has it."""
    df = fit.p - 1
    squares, roots = fit.single_residuals**2, np.sqrt(fit.counts)
    excess = roots * (squares - frequencies.mean(squares, fit.frequency))
    size = np.linalg.norm(excess)
    # With one residual degree of freedom the design alone fixes the residuals' pattern.
    if df == 0 or fit.df_residual < 2 or size <= 1e-10 * np.linalg.norm(roots * squares):
        return ChiSquaredTest.of(np.nan, df)

    def products(rows: slice) -> Floats:
        basis = fit.unweighted_q(rows) * roots[rows, None]
        return np.vstack([excess[rows] @ basis / size, basis.T @ basis])

    if fit.sparse:
        scale = roots / fit.row_scale  # which takes the weights out of q
        inside = (excess * scale / size) @ (fit.sparse.weighted if fit.is_weighted else fit.q)
        coef = np.linalg.solve(fit.sparse.products(scale).toarray(), inside) if fit.is_weighted else inside
    else:
        totals = summed(products, fit.q.shape)
        inside, coef = totals[0], np.linalg.lstsq(totals[1:], totals[0])[0]
    return ChiSquaredTest.of(fit.n * float(inside @ coef), df)
