"""Charts of the residuals, for the conditions."""

import numpy as np

from statspec import diagnostics
from statspec.arrays import Floats
from statspec.parallel import in_order
from statspec.report.charts.panel import Panel, axis_of, bin_edges, histogram, panel, size_for
from statspec.report.figures.plot import Axis, Band, Layer, Line, Rule, boxes, scatter
from statspec.report.wording import Words
from statspec.workflow.predictors import Values
from statspec.workflow.steps.conditions import ConditionsResult

ZERO = Rule(y=0, tone="muted")


def against_fitted(words: Words) -> list[Panel]:
    fit = words.model.fit
    curve = diagnostics.smooth(fit.fitted, fit.residuals)
    return [
        panel(
            "Residuals against fitted values, with a smoother and a band for their spread",
            f"fitted {words.response_axis}",
            _residual_name(words),
            Band(curve.x, curve.y - 2 * curve.spread, curve.y + 2 * curve.spread, tone="fit"),
            ZERO,
            scatter(fit.fitted, fit.residuals),
            Line(curve.x, curve.y, tone="fit"),
            size="wide",
        )
    ]


def against_predictors(words: Words, result: ConditionsResult) -> list[Panel]:
    residuals = result.discrete.quantile_residuals if result.discrete else words.model.fit.residuals

    def chart(predictor: Values) -> Panel:
        x = predictor.values
        layers = [boxes(residuals, x, len(predictor.levels))] if predictor.levels else _smoothed(x, residuals)
        alt = f"Residuals against {words.label(predictor.name)}"
        size = size_for(len(result.predictors))
        return panel(alt, axis_of(words, predictor), _residual_name(words), ZERO, *layers, size=size)

    return list(in_order(chart, result.predictors))


def normality(words: Words) -> list[Panel]:
    residuals = words.model.fit.residuals
    edges = bin_edges(residuals.min(), residuals.max(), len(residuals))
    mean, spread = residuals.mean(), residuals.std(ddof=1) or 1.0
    x = np.linspace(min(edges[0], mean - 3 * spread), max(edges[-1], mean + 3 * spread), 120)
    density = np.exp(-(((x - mean) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
    bell = Line(x, density * len(residuals) * (edges[1] - edges[0]), tone="fit")
    alt = "Histogram of the residuals, with a normal curve"
    return [
        panel(alt, _residual_name(words), Axis("rows", whole=True), histogram(residuals, edges), bell),
        normal_quantiles(diagnostics.influence(words.model.fit).std_residual, "standardized residual"),
    ]


def normal_quantiles(values: Floats, name: str) -> Panel:
    qq = diagnostics.normal_qq(values)
    ends = qq.theoretical[[0, -1]]
    line = Line(ends, qq.intercept + qq.slope * ends, tone="fit")
    return panel(
        f"Normal Q-Q plot of each {name}", "normal quantile", name, line, scatter(qq.theoretical, qq.sample)
    )


def scale_location(words: Words) -> list[Panel]:
    fit = words.model.fit
    size = np.sqrt(np.abs(diagnostics.influence(fit).std_residual))
    alt = "Scale-location plot: the size of the residuals against the fitted values"
    up = Axis("root of |std. residual|", limits=(0, None))
    return [panel(alt, f"fitted {words.response_axis}", up, *_smoothed(fit.fitted, size), size="wide")]


def _smoothed(x: Floats, y: Floats) -> list[Layer]:
    curve = diagnostics.smooth(x, y)
    return [scatter(x, y), Line(curve.x, curve.y, tone="fit")]


def _residual_name(words: Words) -> str:
    fit = words.model.fit
    if fit.family.is_glm:
        return "quantile residual"
    if fit.weights is not None:
        return "weighted residual"
    return f"residual ({words.response_unit})" if words.response_unit else "residual"
