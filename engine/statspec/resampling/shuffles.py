"""The textbooks' tests: shuffle a predictor or the response, and refit for the raw coefficient or F."""

from collections.abc import Callable

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.models import Fit, Restriction
from statspec.models.algebra import RANK_TOLERANCE, column_lengths
from statspec.models.batched import tiles
from statspec.resampling.statistic import ZERO_VARIANCE, Statistic, tested_directions
from statspec.structs import struct


@struct
class ShuffledColumns:
    """The design columns that change when a predictor is shuffled.

    Each is a column of `own`, which moves, times one of `partners`, which stays: 1, or the other variables
    of an interaction.
    """

    columns: tuple[int, ...]
    own: Floats
    partners: Floats | float = 1.0

    def taken(self, rows: Integers) -> "ShuffledColumns":
        return ShuffledColumns(
            self.columns, self.own[rows], np.broadcast_to(self.partners, self.own.shape)[rows]
        )


def shuffled_predictor(fit: Fit, restriction: Restriction, predictor: ShuffledColumns | None) -> Statistic:
    """The restriction sets coefficients to zero. Without a `predictor`, just their columns move."""
    tested = restriction.matrix.argmax(axis=1).tolist()
    predictor = predictor or ShuffledColumns(tuple(tested), fit.q @ fit.r[:, tested] / fit.row_scale[:, None])
    tested_last = np.argsort(np.isin(predictor.columns, tested), kind="stable")
    own = predictor.own.T[tested_last]
    partners = (np.broadcast_to(predictor.partners, predictor.own.shape).T * fit.row_scale)[tested_last, None]
    others = fit.q @ np.linalg.qr(np.delete(fit.r, predictor.columns, axis=1)).Q
    response = fit.residuals + fit.q @ (fit.r[:, predictor.columns] @ fit.coef[list(predictor.columns)])
    response -= others @ (response @ others)
    floor = 10 * RANK_TOLERANCE * column_lengths(fit.r)[list(predictor.columns)][tested_last]

    def under(orders: Integers) -> Floats:
        moved = own.take(orders, axis=1)
        moved *= partners
        overlaps = moved @ others

        def triangles(rows: slice) -> Floats:
            columns = np.empty((len(own) + 1, *orders[:, rows].shape))
            np.subtract(moved[..., rows], overlaps @ others[rows].T, out=columns[:-1])
            columns[-1] = response[rows]
            return np.asarray(np.linalg.qr(columns.transpose(1, 2, 0), mode="r"))

        # Stacked, the tiles' triangles have the same r as all the rows.
        r = np.asarray(np.linalg.qr(np.hstack([triangles(rows) for rows in tiles(moved[0])]), mode="r"))
        pivots = np.diagonal(r, axis1=1, axis2=2)
        effects = r[:, -1 - restriction.df : -1, -1]
        effects[(np.abs(pivots[:, :-1]) <= floor).any(axis=1)] = np.nan
        if restriction.df == 1:
            coefficients: Floats = effects[:, 0] / pivots[:, -2]
            return coefficients
        return _f(fit, effects, pivots[:, -1] ** 2)

    return _statistic(fit, restriction, under, own[-1])


def shuffled_response(fit: Fit, restriction: Restriction) -> Statistic:
    """The restriction sets coefficients to zero. Weights and offsets stay with the predictors."""
    directions, _ = tested_directions(fit, restriction)

    def under(orders: Integers) -> Floats:
        responses = (fit.y.take(orders) - (0.0 if fit.offset is None else fit.offset)) * fit.row_scale
        moves = responses @ fit.q
        if restriction.df == 1:
            return moves @ (restriction.matrix @ fit.r_inverse).ravel()
        responses -= moves @ fit.q.T
        return _f(fit, moves @ directions, np.vecdot(responses, responses))

    return _statistic(fit, restriction, under, fit.y)


def _statistic(
    fit: Fit, restriction: Restriction, under: Callable[[Integers], Floats], values: Floats
) -> Statistic:
    if restriction.df > 1:
        _, distance = tested_directions(fit, restriction)
        return Statistic("F", float(distance @ distance) / restriction.df / fit.dispersion, under, values)
    std_error = float(column_lengths((restriction.matrix @ fit.r_inverse).T).item() * fit.dispersion**0.5)
    return Statistic("coefficient", (restriction.matrix @ fit.coef).item(), under, values, unit=std_error)


def _f(fit: Fit, effects: Floats, deviances: Floats) -> Floats:
    dispersions = np.where(deviances > ZERO_VARIANCE * fit.deviance, deviances, np.nan) / fit.df_residual
    ratios: Floats = np.square(effects).mean(axis=1) / dispersions
    return ratios
