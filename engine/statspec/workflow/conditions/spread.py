"""How much larger the residuals are in some rows than in others."""

import numpy as np

from statspec import frequencies
from statspec.arrays import Flags, Floats, Integers
from statspec.models import Fit
from statspec.structs import struct
from statspec.ties import TIE, just_above, largest_first
from statspec.workflow.interpretation.predictors import Predictor
from statspec.workflow.model import Model

FEWEST_FOR_THIRDS, FEWEST_IN_A_GROUP = 60, 5
NOTABLE = 1.15  # a ratio that reads as 1.2


@struct
class Spread:
    """The residuals are `ratio` times as large in one of a predictor's groups, or thirds, as in another."""

    predictor: str
    ratio: float
    groups: tuple[str, str] | None  # unless its highest third is set against its lowest


def is_notable(ratio: float) -> bool:
    return ratio > just_above(NOTABLE) or just_above(ratio) < 1 / NOTABLE


def ratio_of_thirds(fit: Fit, values: Floats, scale: float) -> float:
    """The residuals' size in the highest third of the values, over that in the lowest third."""
    low, high = frequencies.quantiles(values, [1 / 3, 2 / 3], fit.frequency)
    tie = TIE * scale  # rows of one category share a fitted value, and stay together
    if fit.n < FEWEST_FOR_THIRDS or not high - low > 2 * tie:
        return np.nan
    return _ratio(fit, values >= high - tie, values <= low + tie)


def spread_by_predictor(model: Model, fit: Fit) -> Spread | None:
    """Along the predictor that best explains the squared residuals, if the difference is notable there."""
    predictors = [each for each in model.predictors.values() if _is_usable(each)]
    if not predictors:
        return None
    squares = fit.single_residuals**2
    excess = squares - frequencies.mean(squares, fit.frequency)
    excess *= fit.counts / np.sqrt(frequencies.variance(squares, fit.frequency, ddof=0) or 1)
    best = predictors[largest_first([_evidence(each, excess, fit) for each in predictors])[0]]
    if not best.groups:
        ratio, groups = ratio_of_thirds(fit, best.values.values, np.ptp(best.range)), None
    else:
        codes, names = _codes(best), list(best.groups)
        sizes = np.bincount(codes, fit.counts)
        if len(large := np.flatnonzero(sizes >= FEWEST_IN_A_GROUP)) < 2:
            return None
        wide, *_, narrow = large[largest_first(np.bincount(codes, fit.residuals**2)[large] / sizes[large])]
        ratio, groups = _ratio(fit, codes == wide, codes == narrow), (names[wide], names[narrow])
    return Spread(best.name, ratio, groups) if is_notable(ratio) else None


def _is_usable(predictor: Predictor) -> bool:
    """A formula may fill a column's gaps, or use a constant one."""
    values = predictor.values
    return bool(values.values.min() >= 0 if values.levels else np.ptp(values.values) > 0)


def _evidence(predictor: Predictor, excess: Floats, fit: Fit) -> float:
    """Koenker's χ² for this predictor alone, less its mean, in standard deviations."""
    if predictor.groups:
        codes, df = _codes(predictor), len(predictor.groups) - 1
        statistic = np.sum(np.bincount(codes, excess) ** 2 / np.bincount(codes, fit.counts))
    else:
        statistic, df = (
            (excess @ (predictor.values.values - predictor.mean) / predictor.spread) ** 2 / fit.n,
            1,
        )
    return float((statistic - df) / np.sqrt(2 * max(df, 1)))


def _codes(predictor: Predictor) -> Integers:
    """Each row's place among the predictor's groups."""
    return np.searchsorted(list(predictor.groups.values()), predictor.values.values)


def _ratio(fit: Fit, these: Flags, those: Flags) -> float:
    top, bottom = (np.sum(fit.residuals[rows] ** 2) / fit.counts[rows].sum() for rows in (these, those))
    return float(np.sqrt(top / bottom)) if bottom > TIE**2 * fit.deviance / fit.n else np.nan
