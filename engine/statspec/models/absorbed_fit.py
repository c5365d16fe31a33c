"""Least squares with absorbed fixed effects."""

from collections.abc import Callable

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models.absorption import Absorption
from statspec.models.errors import Absorbed
from statspec.models.families import GAUSSIAN
from statspec.models.fit import Fit, or_constant
from statspec.models.fitting import fit_model
from statspec.parallel import in_order
from statspec.structs import struct

LEFT_OVER = 1e-9  # of a column's spread: less is what the iterations and rounding leave


@struct
class AbsorbedFit(Fit):
    """q, r and the leverages are those of the columns without the effects. The fitted values include them."""

    absorption: Absorption
    remove: Callable[[Floats], Floats]

    @property
    def parameters(self) -> int:
        return self.p + self.absorption.parameters()

    def df_within(self, clusters: Integers) -> int:
        return self.n - self.p - self.absorption.parameters(clusters)

    @property
    def has_constant(self) -> bool:
        return True

    def without_effects(self, column: Floats) -> Floats:
        return self.remove(column)

    def unexplained(self, column: Floats) -> Floats:
        return super().unexplained(self.row_scale * self.remove(column / self.row_scale))


def fit_absorbed(X: Floats, y: Floats, absorption: Absorption, offset: Floats | None) -> AbsorbedFit:
    """X has no intercept, and is overwritten. Raises Absorbed, Aliased or NotConverged."""
    remove, target = absorption.remover(), y - or_constant(offset, 0.0, len(y))

    def reduce(column: Floats) -> float:
        """Gives what may be left of it by rounding alone."""
        floor = LEFT_OVER * np.ptp(column) + 1e-14 * np.abs(column).max()
        column[:] = remove(column)
        return float(floor)

    *floors, response_floor = in_order(reduce, [*X.T, target])
    if lost := tuple(np.flatnonzero(np.abs(X).max(axis=0) <= floors).tolist()):
        raise Absorbed(lost)
    within = fit_model(
        X, target, GAUSSIAN, intercept=False, weights=absorption.weights, frequency=absorption.frequency
    )
    fields = {name: getattr(within, name) for name in Fit.__dataclass_fields__}
    if np.abs(within.response_residuals).max() <= response_floor:
        fields |= {"residuals": np.zeros(len(y)), "deviance": 0.0}
    fitted = y - fields["residuals"] / within.row_scale
    fields |= {"y": y, "offset": offset, "fitted": fitted, "linear_predictor": fitted}
    return AbsorbedFit(**fields, absorption=absorption, remove=remove)
