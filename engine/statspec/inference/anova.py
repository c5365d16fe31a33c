"""Analysis of variance and of deviance. A term is given as the positions of its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from statspec.inference.joint import joint_test
from statspec.inference.profile import dropping_rises
from statspec.models import (
    Classical,
    Covariance,
    Fit,
    Fitted,
    Restriction,
    deviance_increase,
    restricted_directions,
)
from statspec.models.algebra import column_lengths
from statspec.parallel import in_order
from statspec.structs import struct

Columns = tuple[int, ...]


@dataclass(frozen=True)
class AnovaRow:
    df: int
    sum_sq: float  # in a GLM, the deviance
    mean_sq: float
    statistic: float  # F, or the likelihood ratio under a GLM's own covariance
    p_value: float


@struct
class Anova:
    terms: tuple[AnovaRow, ...]
    residuals: AnovaRow


def sequential_anova(fit: Fitted, covariance: Covariance, terms: Sequence[Columns]) -> Anova:
    """Type 1: each term after those before it. Under a robust covariance it has no tests."""
    if _is_least_squares(fit):
        squares = (fit.r @ fit.coef) ** 2
        sums = [float(squares[list(term)].sum()) for term in terms]
    else:
        sums = _deviances(fit, terms, [tuple(chain(*terms[index + 1 :])) for index in range(len(terms))])
    rows = [_row(covariance, len(term), total, np.nan) for term, total in zip(terms, sums, strict=True)]
    return _table(fit, rows)


def marginal_anova(
    fit: Fitted, covariance: Covariance, terms: Sequence[Columns], containing: Sequence[Columns]
) -> Anova:
    """Type 2: each term after all that do not contain it. `containing` has the columns of those that do."""
    deviances = None if _is_least_squares(fit) else _deviances(fit, terms, containing)
    rows = []
    for index, (term, above) in enumerate(zip(terms, containing, strict=True)):
        both = restricted_directions(fit, Restriction.on(above + term, fit.p))
        rest = restricted_directions(fit, Restriction.on(above, fit.p))
        move = both[0] @ both[1] - rest[0] @ rest[1]
        total = deviances[index] if deviances else float(move @ move)
        wald = covariance.squared_distance(*both) - covariance.squared_distance(*rest)
        rows.append(_row(covariance, len(term), total, max(wald, 0.0)))
    return _table(fit, rows)


def partial_anova(fit: Fitted, covariance: Covariance, terms: Sequence[Restriction]) -> Anova:
    """Type 3: each term after all others. A term is given as the hypothesis that it is absent."""

    def row(term: Restriction) -> AnovaRow:
        wald = covariance.squared_distance(*restricted_directions(fit, term))
        return _row(covariance, term.df, deviance_increase(fit, term), wald)

    return _table(fit, list(in_order(row, terms)))


def _deviances(fit: Fitted, terms: Sequence[Columns], absent: Sequence[Columns]) -> list[float]:
    """In a GLM, what each term explains in the model that lacks its `absent` columns."""
    pairs = [(term + rest, rest) for term, rest in zip(terms, absent, strict=True)]
    refits = list(dict.fromkeys(filter(None, chain.from_iterable(pairs))))
    costs = {(): 0.0, **dict(zip(refits, dropping_rises(fit, refits).tolist(), strict=True))}
    return [max(costs[smaller] - costs[larger], 0.0) for smaller, larger in pairs]


def _row(covariance: Covariance, df: int, total: float, robust_wald: float) -> AnovaRow:
    distance = (
        total / (covariance.fit.dispersion or np.nan) if isinstance(covariance, Classical) else robust_wald
    )
    test = joint_test(distance, df, covariance.df, covariance.name)
    return AnovaRow(df, total, total / df, test.statistic, test.p_value)


def _table(fit: Fitted, rows: Sequence[AnovaRow]) -> Anova:
    mean = fit.deviance / fit.df_residual if fit.df_residual else np.nan
    return Anova(tuple(rows), AnovaRow(fit.df_residual, fit.deviance, mean, np.nan, np.nan))


def is_balanced(fit: Fitted, terms: Sequence[Columns]) -> bool:
    """Whether the order of these terms leaves their sums of squares as they are: R is then block-diagonal."""
    if len(terms) < 2:
        return True
    if not _is_least_squares(fit):
        return False
    columns = list(chain(*terms))
    owner = np.repeat(np.arange(len(terms)), [len(term) for term in terms])
    block = fit.r[np.ix_(columns, columns)]
    overlaps = np.abs(block / column_lengths(block))[owner[:, None] != owner]
    return bool(overlaps.max() < 1e-9)


def _is_least_squares(fit: Fitted) -> bool:
    return isinstance(fit, Fit) and fit.family.is_linear
