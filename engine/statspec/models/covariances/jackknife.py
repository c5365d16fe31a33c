"""Jackknife standard errors, each rescaled and with its own degrees of freedom.

See Hansen, "Jackknife standard errors for clustered regression"; a power k of 1 is Bell and McCaffrey's.
A unit is a row or a cluster. Once a cluster's rows are rotated to be orthogonal to each other, both cases
are one. With z a row of q, h = |z|², e its residual, and g = z·d / (1 − h)^(k/2) for a unit direction d:

    score = Σ g e      m = Σ g² (1 − h)      b = Σ g z          (each summed within a unit)
    se² = Σ score² / Σ m                     df = (Σ m)² / (Σ m² + Σ (b·b')² over pairs of distinct units)

A row of frequency f is f like units. Its z holds √f, and so do g and the score; m and b hold f.
"""

from functools import cached_property

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models.algebra import gram, squared_lengths
from statspec.models.covariances.covariance import NEGLIGIBLE, ContrastErrors
from statspec.models.fit import UNIT_LEVERAGE, Fit
from statspec.parallel import in_order
from statspec.structs import struct

QUICK_WORK = 3_000_000_000  # multiplications


@struct
class _Rows:
    """Those of one unit are adjacent and orthogonal. `starts` is None where each row is a unit."""

    z: Floats
    leverage: Floats
    residuals: Floats
    starts: Integers | None = None
    repeats: Floats | float = 1.0  # of each unit

    def totals(self, by_row: Floats) -> Floats:
        return by_row if self.starts is None else np.add.reduceat(by_row, self.starts)


class Jackknife(ContrastErrors):
    name = "jackknife"
    fit: Fit

    def __init__(self, fit: Fit, power: int, groups: Integers | None = None) -> None:
        super().__init__(fit)
        self.power, self.groups = power, groups

    def affords(self, contrasts: int) -> bool:
        fit = self.fit
        units = fit.row_count if self.groups is None else int(self.groups.max()) + 1
        return contrasts * (10 * fit.row_count * fit.p + units * fit.p**2) <= QUICK_WORK

    def errors_and_degrees(self, contrasts: Floats) -> tuple[Floats, Floats]:
        directions, lengths = self._directions(contrasts)
        usable = (np.linalg.norm(directions @ self.determined.T, axis=1) < NEGLIGIBLE) & (lengths > 0)
        spread, degrees = np.full((2, len(contrasts)), np.nan)
        if usable.any():
            self._inflation, self._heavy  # noqa: B018  # computed once, before the threads ask
            spread[usable], degrees[usable] = np.array(
                list(in_order(self._along, list(directions[usable])))
            ).T
        return np.where(spread > NEGLIGIBLE * self.fit.typical_residual, spread * lengths, np.nan), degrees

    def scores(self, directions: Floats) -> Floats:
        """How far leaving out each unit moves the estimate along each column, given in the q basis."""
        rows = self._rows
        return rows.totals(rows.z @ directions * (self._inflation * rows.residuals)[:, None])

    @property
    def determined(self) -> Floats:
        """The directions, as rows, that one unit determines alone. No residual shows the variance there."""
        directions: Floats = self._rows.z[self._rows.leverage > UNIT_LEVERAGE]
        return directions

    def _along(self, direction: Floats) -> tuple[float, float]:
        rows, heavy = self._rows, self._heavy
        g = (rows.z @ direction) * self._inflation
        scores, m = rows.totals(g * rows.residuals), rows.totals(g**2 * (1 - rows.leverage))
        # Over all pairs, Σ (b·b')² is ‖Σ bbᵀ‖². Taking each unit's own |b|⁴ from that would cancel as h nears
        # 1, so the few heavy units are paired directly.
        b, scale = (rows.z, g) if rows.starts is None else (rows.totals(rows.z * g[:, None]), np.ones(len(m)))
        root = np.sqrt(rows.repeats)
        scale, own = scale / root, rows.totals(g**2 * rows.leverage) / root
        b_heavy = b[heavy] * scale[heavy, None]
        scale[heavy] = own[heavy] = 0
        among_heavy = b_heavy @ b_heavy.T
        np.fill_diagonal(among_heavy, 0)
        if self.groups is None and (sparse := self.fit.sparse):
            among_light, across = (
                sparse.squared_gram(scale),
                float(squared_lengths(sparse.times(b_heavy.T)) @ scale**2),
            )
        else:
            light = gram(b, scale)
            among_light, across = np.sum(light**2), float(np.sum(b_heavy @ light * b_heavy))
        pairs = among_light - own @ own + 2 * across + np.sum(among_heavy**2)
        return float(np.sqrt(scores @ scores / m.sum())), float(
            m.sum() ** 2 / (m @ (m / rows.repeats) + pairs)
        )

    @cached_property
    def _rows(self) -> _Rows:
        fit = self.fit
        if self.groups is not None:
            return _rotated(fit, self.groups)
        repeats = 1.0 if fit.frequency is None else fit.frequency
        return _Rows(fit.q, fit.leverage, fit.single_residuals, repeats=repeats)

    @cached_property
    def _inflation(self) -> Floats:
        """(1 − h)^(−k/2), as a pseudo-inverse: 0 where h is 1."""
        leverage = self._rows.leverage
        return np.where(leverage > UNIT_LEVERAGE, np.inf, 1 - leverage) ** (-self.power / 2)

    @cached_property
    def _heavy(self) -> Integers:
        """The units with a leverage above ½. There are at most 2p."""
        leverage = self._rows.leverage
        return np.flatnonzero(self._rows.totals(np.where(leverage > UNIT_LEVERAGE, 0.0, leverage > 0.5)))


def _rotated(fit: Fit, groups: Integers) -> _Rows:
    """Each cluster's rows, turned onto its singular vectors. Clusters of one size are done together."""
    sizes = np.bincount(groups)
    order = np.argsort(
        groups.astype(np.min_scalar_type(len(sizes))), kind="stable"
    )  # small, for a radix sort
    firsts = np.cumsum(sizes) - sizes

    def of_size(size: int) -> tuple[Floats, Floats]:
        members = order[firsts[sizes == size, None] + np.arange(size)]
        q, residuals = fit.q[members], fit.residuals[members][..., None]
        if size <= fit.p:
            turn = np.linalg.eigh(q @ q.mT).eigenvectors.mT
            return turn @ q, turn @ residuals
        leverage, axes = np.linalg.eigh(q.mT @ q)
        length = np.sqrt(np.maximum(leverage, 1e-30))[..., None]
        return axes.mT * length, axes.mT @ (q.mT @ residuals) / length

    parts = list(in_order(of_size, np.unique(sizes[sizes > 0]).tolist()))
    z = np.vstack([rows.reshape(-1, fit.p) for rows, _ in parts])
    counts = np.concatenate([np.full(*rows.shape[:2]) for rows, _ in parts])
    residuals = np.concatenate([each.ravel() for _, each in parts])
    return _Rows(z, squared_lengths(z), residuals, np.cumsum(counts) - counts)
