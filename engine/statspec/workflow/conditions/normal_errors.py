"""Whether least squares' errors are normal, with one variance."""

from collections.abc import Iterator
from dataclasses import field, replace

import numpy as np

from statspec import diagnostics
from statspec.arrays import Floats
from statspec.diagnostics import Shape, ShapiroWilk
from statspec.inference import ChiSquaredTest
from statspec.models import Fit
from statspec.structs import struct
from statspec.ties import just_above, largest_first
from statspec.workflow.conditions.spread import Spread, is_notable, ratio_of_thirds, spread_by_predictor
from statspec.workflow.doubts import Doubt
from statspec.workflow.model import Model
from statspec.workflow.plotted import Sample, Scatter
from statspec.workflow.storage import UNSTORED
from statspec.workflow.verdict import wider_under_hc3

DOUBT = 0.05  # the p-value below which a pattern is worth a reader's attention
WIDE_SPREAD = 2.0  # between the highest and lowest third of the fitted values
FEWEST_FOR_SHAPE = 50
HIGH_LEVERAGE = 3  # times the mean
SKEWED, HEAVY_TAILED = 0.5, 1.0


@struct
class NormalErrors:
    breusch_pagan: ChiSquaredTest
    spread_ratio: float
    wider_under_hc3: list[str]
    unequal_variance: bool
    spread_rests_on: int | None  # a row of high leverage, without which the spread looks equal
    shapiro_wilk: ShapiroWilk
    shape: Shape
    not_normal: bool
    residuals: Floats
    spread_by: Spread | None = field(metadata=UNSTORED)  # if it is unequal, but not along the fitted values
    spread_is_slight: bool = field(metadata=UNSTORED)  # unequal by the test, but by no ratio
    few_rows: bool = field(metadata=UNSTORED)  # too few to show the errors' shape
    independent: bool = field(metadata=UNSTORED)  # the residuals are, nearly
    can_log: bool = field(metadata=UNSTORED)
    log_cures_skew: bool = field(metadata=UNSTORED)
    log_cures_spread: bool = field(metadata=UNSTORED)
    sample: Sample = field(metadata=UNSTORED)
    standardized: Sample = field(metadata=UNSTORED)
    against_fitted: Scatter = field(metadata=UNSTORED)
    scale_location: Scatter = field(metadata=UNSTORED)

    def doubts(self, model: Model) -> Iterator[Doubt]:
        if self.unequal_variance and model.methods.trusts_variance:
            yield Doubt("unequal_spread")
        if self.not_normal:
            yield Doubt("not_normal")


def normal_errors(model: Model, independent: bool = True, shown: Fit | None = None) -> NormalErrors:
    """`shown` has the residuals to plot and describe, if they are not those that the tests need."""
    fit, response = model.qr, model.design.response
    variance, normality = (
        diagnostics.breusch_pagan(fit),
        diagnostics.shapiro_wilk(fit.single_residuals, fit.frequency),
    )
    if not (independent := independent and model.methods.assumes_independence):  # as both tests assume
        variance, normality = replace(variance, p_value=np.nan), replace(normality, p_value=np.nan)
    notable = wider_under_hc3(model, np.eye(fit.p)[fit.intercept :])
    fit = shown or fit
    residuals, points = fit.single_residuals, model.points
    ratio, shape = _spread_ratio(fit), diagnostics.shape(residuals, fit.frequency)
    unequal = _is_unequal(variance.p_value, ratio)
    lone = _lone_cause(fit, independent) if unequal and not shown else None
    unexplained = unequal and lone is None and not is_notable(ratio)
    spread_by = spread_by_predictor(model, fit) if unexplained else None
    misshapen = abs(shape.skewness) > just_above(SKEWED) or abs(shape.excess_kurtosis) > just_above(
        HEAVY_TAILED
    )
    can_log = response.form == "plain" and not response.is_date and bool(fit.y.min() > 0)
    standardized = diagnostics.standardized_residuals(fit)
    return NormalErrors(
        breusch_pagan=variance,
        spread_ratio=ratio,
        wider_under_hc3=[model.design.names[fit.intercept + index] for index in np.flatnonzero(notable)],
        unequal_variance=unequal and lone is None,
        spread_rests_on=None if lone is None else int(model.row_numbers[lone]),
        independent=independent,
        shapiro_wilk=normality,
        shape=shape,
        not_normal=misshapen if np.isnan(normality.p_value) else normality.p_value < DOUBT,
        residuals=residuals[points.rows],
        spread_by=spread_by,
        spread_is_slight=unexplained and not (spread_by or np.isnan(ratio)),
        few_rows=fit.n < FEWEST_FOR_SHAPE,
        can_log=can_log,
        log_cures_skew=can_log and shape.skewness > 0,
        log_cures_spread=can_log and not (ratio < 1 or (unexplained and not np.isnan(ratio))),
        sample=Sample(residuals[points.rows], points.frequency),
        standardized=Sample(standardized[points.rows], points.frequency),
        against_fitted=Scatter.of(points, fit.fitted, residuals),
        scale_location=Scatter.of(points, fit.fitted, np.sqrt(np.abs(standardized))),
    )


def _is_unequal(p_value: float, ratio: float) -> bool:
    wide = just_above(WIDE_SPREAD)
    return p_value < DOUBT or ratio > wide or ratio < 1 / wide


def _lone_cause(fit: Fit, tested: bool) -> int | None:
    """The row of high leverage that weighs most in the test, if the fit without it has an equal spread."""
    squares = fit.single_residuals**2
    high = (fit.leverage > just_above(HIGH_LEVERAGE * fit.p / fit.n)) & ~fit.unit_leverage
    if not high.any():
        return None
    pulls = fit.leverage[high] * np.abs(squares[high] - fit.deviance / fit.n)
    row = int(np.flatnonzero(high)[largest_first(pulls)[0]])
    move = fit.q @ fit.q[row] * fit.residuals[row] / fit.counts[row] / (1 - fit.leverage[row])
    counts = fit.counts - (np.arange(fit.row_count) == row)  # one of its observations goes
    kept, scale = counts > 0, np.sqrt(counts / fit.counts)
    others = replace(
        fit,
        y=fit.y[kept],
        q=fit.q[kept] * scale[kept, None],
        root_weights=(fit.row_scale * scale)[kept],
        fitted=(fit.fitted - move / fit.row_scale)[kept],
        residuals=((fit.residuals + move) * scale)[kept],
        frequency=counts[kept],
    )
    p_value = diagnostics.breusch_pagan(others).p_value if tested else np.nan
    return None if _is_unequal(p_value, _spread_ratio(others)) else row


def _spread_ratio(fit: Fit) -> float:
    return ratio_of_thirds(fit, fit.fitted, np.abs(fit.y).max())
