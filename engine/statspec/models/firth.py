"""Firth's penalized likelihood for a logistic model, ℓ + ½ log det I, as in R's logistf.

The penalty is the whole model's under every restriction (Heinze and Schemper, 2002). With leverages h, the
score is Σ (w (y − μ) + h (½ − μ)) x, and steps use the information with each weight w raised by h.
Searches run side by side, one a row of `positions`.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import cached_property

import numpy as np

from statspec.arrays import Flags, Floats, Integers
from statspec.models.algebra import row_blocks, summed
from statspec.models.newton import Likelihood
from statspec.parallel import in_order, spans
from statspec.structs import struct

MOST_STEPS = 500
TOLERANCE = 1e-6  # on the last change of any linear predictor
# A ratio or an end is left with an error near the last step's squared length, in standard errors. Only large
# models stop on that: a small one's penalty can have a saddle, where steps shorten and then grow again.
SQUARED_TOLERANCE, LARGE = 1e-5, 2**16  # cells of the design
SHORT_STEP = 0.25  # in a linear predictor: after one, the information that guides the steps is kept
LONGEST_STEP = 2.0  # in a linear predictor near 0; one that is far out may move further
CELLS_AT_ONCE = 2**17
COLUMNS_AT_ONCE = 64


@struct
class _Local:
    """What is known at each search's position."""

    positions: Floats
    log_likelihood: Floats
    score: Floats
    information: Floats
    inverse: Floats

    @cached_property
    def newton_step(self) -> Floats:
        step: Floats = np.einsum("sij,sj->si", self.inverse, self.score)
        return step

    def rows(self, which: Integers | Flags) -> "_Local":
        return _Local(*(getattr(self, each.name)[which] for each in fields(self)))


Stepper = Callable[[_Local, Integers], Floats]  # the steps of the searches with these numbers


class PenalizedLikelihood:
    """Positions are those of `likelihood`. A search that does not settle gives NaN."""

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood = likelihood
        self.design = np.ascontiguousarray(likelihood.q / likelihood.scale[:, None])
        self._enough = SQUARED_TOLERANCE if self.design.size > LARGE else 0.0
        origin = self._local(np.zeros((1, self.design.shape[1])))
        positions, values = self._search(origin, 1, lambda local, _: local.newton_step, 0.0)
        self.best, self.highest = positions[0], float(values[0])

    @cached_property
    def _at_best(self) -> _Local:
        return self._local(self.best[None])

    def std_errors(self, directions: Floats) -> Floats:
        return np.asarray(np.sqrt(np.vecdot(directions @ self._at_best.inverse[0], directions)))

    def ratios(self, directions: Floats, values: Floats) -> Floats:
        """Twice the fall in log-likelihood under each `directions @ position = values`, of k rows each."""

        def step(local: _Local, which: Integers) -> Floats:
            fixed = directions[which]
            gap = values[which, :, None] - fixed @ (local.positions + local.newton_step)[..., None]
            pulls = local.inverse @ fixed.mT
            steps: Floats = local.newton_step + (pulls @ np.linalg.solve(fixed @ pulls, gap))[..., 0]
            return steps

        _, reached = self._search(self._at_best, len(values), step, self._enough)
        return np.maximum(2 * (self.highest - reached), 0)

    def furthest(self, directions: Floats, ratios: Floats) -> Floats:
        """The largest `direction @ position` at which the ratio is as given (Venzon and Moolgavkar, 1988)."""

        def step(local: _Local, which: Integers) -> Floats:
            pulls = np.einsum("sij,sj->si", local.inverse, directions[which])
            spare = ratios[which] - 2 * (self.highest - local.log_likelihood)
            spare += np.vecdot(local.score, local.newton_step)
            multipliers = np.sqrt(np.maximum(spare, 0) / np.vecdot(pulls, directions[which]))
            steps: Floats = local.newton_step + multipliers[:, None] * pulls
            return steps

        positions, _ = self._search(self._at_best, len(ratios), step, self._enough)
        return np.asarray(np.vecdot(positions, directions))

    def _search(self, start: _Local, count: int, step: Stepper, enough: float) -> tuple[Floats, Floats]:
        """Where each search ends, and the log-likelihood there. `enough` is a short step's squared length."""
        ends, reached = np.full((count, self.design.shape[1]), np.nan), np.full(count, np.nan)

        def follow(span: slice) -> None:
            active = np.arange(span.start, span.stop)
            local = start.rows(np.zeros_like(active))
            for _ in range(MOST_STEPS):
                steps = step(local, active)
                far_out = 1 + np.abs(self._predictors(local.positions)) / 4
                reach = (np.abs(steps @ self.design.T) / far_out).max(axis=1)
                positions = (
                    local.positions + steps * (LONGEST_STEP / np.maximum(reach, LONGEST_STEP))[:, None]
                )
                squared = np.vecdot(steps, (local.information @ steps[..., None])[..., 0])
                settled = (reach < TOLERANCE) | ((squared < enough) & (reach**2 < enough))
                ends[active[settled]] = positions[settled]
                predicted = local.log_likelihood + np.vecdot(local.score, steps) - squared / 2
                reached[active[settled]] = predicted[settled]
                going = ~settled & np.isfinite(positions).all(axis=1)
                if not len(active := active[going]):
                    break
                local = self._local(
                    positions[going], local.rows(going) if reach[going].max() < SHORT_STEP else None
                )

        list(in_order(follow, spans(count, CELLS_AT_ONCE // self.design.size + 1)))
        return np.where(np.isnan(reached)[:, None], np.nan, ends), reached

    def _predictors(self, positions: Floats) -> Floats:
        return self.likelihood.offset + positions @ self.design.T

    def _local(self, positions: Floats, near: _Local | None = None) -> _Local:
        """The log-likelihood and the score are exact. The information may be that of a point `near`."""
        family, y, weights = self.likelihood.family, self.likelihood.y, self.likelihood.weights
        eta = self._predictors(positions)
        mu = family.mean(eta)
        variance = family.expected_information(mu)
        plain = self._information(weights * variance)
        leverage = weights * variance * self._quadratic_forms(np.linalg.inv(plain).astype(float, copy=False))
        raised = near.information if near else self._information((weights + leverage) * variance)
        return _Local(
            positions=positions,
            log_likelihood=(np.linalg.slogdet(plain).logabsdet - family.unit_deviance(y, eta) @ weights) / 2,
            score=(weights * (y - mu) + leverage * (0.5 - mu)) @ self.design,
            information=raised,
            inverse=near.inverse if near else np.linalg.inv(raised).astype(float, copy=False),
        )

    def _information(self, weights: Floats) -> Floats:
        def part(rows: slice) -> Floats:
            scaled = np.sqrt(weights[:, rows, None]) * self.design[rows]
            return scaled.mT @ scaled

        return summed(part, self.design.shape)

    def _quadratic_forms(self, matrices: Floats) -> Floats:
        """xᵀAx, for each symmetric A and each row x of the design. A's upper triangle does half the work."""
        upper = np.triu(matrices) + np.triu(matrices, 1)
        forms = np.zeros((len(matrices), len(self.design)))
        for rows in row_blocks(*self.design.shape):
            for columns in spans(self.design.shape[1], COLUMNS_AT_ONCE):
                products = self.design[rows, : columns.stop] @ upper[:, : columns.stop, columns]
                forms[:, rows] += np.vecdot(products, self.design[rows, columns])
        return forms
