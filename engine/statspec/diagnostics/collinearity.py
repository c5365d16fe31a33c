"""How far the predictors overlap. Both measures weigh the rows as the fit does."""

from collections.abc import Sequence

import numpy as np

from statspec.arrays import Floats
from statspec.models import Fit
from statspec.models.algebra import column_lengths
from statspec.structs import struct


@struct
class Inflation:
    vif: float  # generalized, for a term of several columns
    df: int
    adjusted: float  # vif^(1/df), which compares with a threshold for one column


def variance_inflation(fit: Fit, terms: Sequence[Sequence[int]]) -> list[Inflation]:
    """NaN for a lone term. Without an intercept the columns are not centred, as in car::vif."""
    if len(terms) < 2:
        return [Inflation(np.nan, len(term), np.nan) for term in terms]
    inflations = []
    for term in terms:
        # A term inflates the others just as they inflate it, and the fewer columns are the quicker.
        columns = min(list(term), sorted(set(fit.slopes) - set(term)), key=len)
        log_vif = _log_volume(fit.r[fit.intercept :, columns]) + _log_volume(fit.r_inverse[columns].T)
        vif = np.exp(log_vif) if log_vif < np.log(np.finfo(float).max) else np.inf
        inflations.append(Inflation(float(vif), len(term), float(np.exp(log_vif / len(term)))))
    return inflations


def inflation_beyond_means(fit: Fit, terms: Sequence[Sequence[int]]) -> list[float]:
    """For a fit without an intercept, a floor for each term's adjusted VIF among centred columns.

    It is the term's variance in this fit, over its variance alone with an intercept.
    """
    centred = _centred(fit)
    with np.errstate(divide="ignore", over="ignore"):  # columns that add up to a constant have no volume
        logs = [_log_volume(centred[:, [*term]]) + _log_volume(fit.r_inverse[[*term]].T) for term in terms]
        return [float(np.exp(log / len(term))) for log, term in zip(logs, terms, strict=True)]


def column_correlations(fit: Fit) -> Floats:
    """p × p, with NaN for a constant column such as the intercept."""
    centred = _centred(fit)
    lengths = column_lengths(centred)
    unit = centred / np.where(lengths > 1e-12 * column_lengths(fit.r), lengths, np.nan)
    correlations: Floats = np.clip(unit.T @ unit, -1.0, 1.0)
    return correlations


def _centred(fit: Fit) -> Floats:
    """The centred columns, in the q basis extended by what it lacks of the constant."""
    constant = fit.weighted(np.ones(fit.row_count))
    constant /= np.linalg.norm(constant)
    inside = constant @ fit.q
    outside = np.linalg.norm(constant - fit.q @ inside)
    means = inside @ fit.r
    return np.vstack([fit.r - np.outer(inside, means), outside * means])


def _log_volume(columns: Floats) -> float:
    """log det(AᵀA)"""
    return 2 * float(np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())


def condition_number(fit: Fit, *, scaled: bool) -> float:
    """The design's greatest singular value over its least. Belsley's scales each column to length 1 first."""
    return float(np.linalg.cond(fit.r / column_lengths(fit.r) if scaled else fit.r))
