"""Checks of a multinomial or ordinal fit. Each test is Rao's score test of a larger model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from statspec.arrays import Floats, Integers
from statspec.diagnostics.shares import likeliest
from statspec.inference import ChiSquaredTest
from statspec.models.algebra import column_lengths
from statspec.models.outcomes import OutcomeFit
from statspec.models.outcomes.scores import by_rows, for_each_row, group_totals
from statspec.structs import struct

NEGLIGIBLE = 1e-9


@struct
class OutcomeInfluence:
    """For one observation in each row."""

    leverage: Floats
    cooks_distance: Floats  # NaN where the model cannot do without it
    chance: Floats  # of the outcome that it had


def outcome_influence(fit: OutcomeFit) -> OutcomeInfluence:
    leverage, distance = for_each_row(
        fit, lambda rows: np.column_stack([rows.leverage, np.sum(rows.deletion_moves**2, axis=1)])
    ).T
    return OutcomeInfluence(leverage, distance / fit.p, fit.fitted[np.arange(len(fit.y)), fit.y])


def confusion(y: Integers, chances: Floats, frequency: Floats) -> Floats:
    """How many observations of each outcome (the rows) have each outcome as their likeliest."""
    outcomes = chances.shape[1]
    counts = np.bincount(y * outcomes + likeliest(chances), frequency, outcomes**2)
    return counts.reshape(outcomes, outcomes).astype(float)


def coded_residuals(fit: OutcomeFit) -> Floats:
    """Pearson's, of the outcomes as the numbers 0, 1, 2 and so on. Any numbering gives them mean 0."""
    codes = np.arange(fit.outcomes)
    means = fit.fitted @ codes
    variances = np.vecdot(fit.fitted, (codes - means[:, None]) ** 2)
    residuals: Floats = (fit.y - means) / np.sqrt(np.maximum(variances, NEGLIGIBLE))
    return residuals


def proportional_odds(
    fit: OutcomeFit, terms: Sequence[Sequence[int]], groups: Integers | None = None
) -> list[ChiSquaredTest]:
    """Whether an ordinal model needs a slope for each threshold: for all columns, then each term's."""
    # The first threshold keeps the shared slopes. The others get the columns again, with slopes of their own.
    others, r = np.eye(fit.outcomes - 1)[:, 1:], fit.design_r[1:]
    chosen = [np.eye(len(r)), *(np.linalg.qr(r[:, list(term)]).Q for term in terms)]
    return _score_tests(fit, fit.likelihood.basis[:, 1:], [np.kron(others, each) for each in chosen], groups)


def outcome_curvature(
    fit: OutcomeFit, predictor: Floats | None, groups: Integers | None = None
) -> ChiSquaredTest:
    """Whether a predictor's square belongs in the model; by default, that of each linear predictor in itself.

    NaN if the model holds that square already.
    """
    m, shared = fit.outcomes - 1, any(each.role == "threshold" for each in fit.parameters)
    if predictor is not None:
        values, slopes = predictor[:, None], np.ones((m, 1)) if shared else np.eye(m)
    elif shared:
        values, slopes = fit.likelihood.predictors(fit.position[None])[0].T, np.ones((m, 1))
    else:
        values, slopes = fit.likelihood.predictors(fit.position[None])[:, 0].T, np.eye(m * m)[:, :: m + 1]
    centred = values - np.average(values, axis=0, weights=fit.frequency)
    if np.abs(centred).max() <= NEGLIGIBLE * np.abs(values).max():
        return ChiSquaredTest.of(np.nan, 1)
    squares = (centred / np.abs(centred).max()) ** 2
    return _score_tests(fit, squares / np.maximum(column_lengths(squares), NEGLIGIBLE), [slopes], groups)[0]


def _score_tests(
    fit: OutcomeFit, columns: Floats, tested: Sequence[Floats], groups: Integers | None
) -> list[ChiSquaredTest]:
    """Each linear predictor gets a slope on every one of the columns, which have length 1.

    The columns of each matrix in `tested` are directions among those new slopes.
    """
    old, p, added = fit.likelihood, fit.p, len(tested[0])
    places = np.hstack([old.places, p + np.arange(added).reshape(len(old.places), -1)])
    larger = replace(old, places=places, basis=np.hstack([old.basis, columns]))
    position = np.r_[fit.position, np.zeros(added)]
    information = larger.expected_information(position)
    # The new slopes, less what the model's own parameters can do in their place.
    directions = np.vstack([-np.linalg.solve(information[:p, :p], information[:p, p:]), np.eye(added)])
    if groups is None:
        score = larger.derivatives(position[None], information=False).score[0] @ directions
        variance = directions.T @ information @ directions
    else:
        scores = np.concatenate(list(by_rows(larger, position, directions, lambda rows: rows.scores)))
        by_group = group_totals(scores, fit.frequency, groups)
        score, variance = by_group.sum(axis=0), by_group.T @ by_group

    def test(chosen: Floats) -> ChiSquaredTest:
        variances, axes = np.linalg.eigh(chosen.T @ variance @ chosen)
        kept = variances > NEGLIGIBLE * information[p:, p:].max()
        df = int(kept.sum())
        # With as many directions as clusters, the statistic is their number whatever the data.
        if not df or (groups is not None and df > groups.max()):
            return ChiSquaredTest.of(np.nan, chosen.shape[1])
        return ChiSquaredTest.of(float(np.sum((score @ chosen @ axes[:, kept]) ** 2 / variances[kept])), df)

    return [test(chosen) for chosen in tested]
