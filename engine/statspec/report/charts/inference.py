"""Charts of sampling and null distributions."""

from typing import TYPE_CHECKING

import numpy as np

from statspec.arrays import Floats
from statspec.inference import Alternative, Estimate
from statspec.report import numbers
from statspec.report.charts.panel import Panel, bin_edges, histogram, panel, size_for
from statspec.report.figures.plot import Axis, Band, Layer, Line, Rule, Size
from statspec.report.phrases import symbol
from statspec.resampling import NullTest
from statspec.workflow.context import MOST_PANELS
from statspec.workflow.steps.bootstrap import BootstrapResult
from statspec.workflow.steps.permutation import PermutationResult
from statspec.workflow.verdict import Test

if TYPE_CHECKING:
    from statspec.workflow.steps.simulation import SimulationResult

FAR = 10  # an observed value beyond this many times the null distribution's reach is left off the axis


def test_curve(test: Test, alternative: Alternative) -> list[Panel]:
    curve, observed, name = test.curve(), test.statistic, symbol(test)
    low, high = curve.x[0], curve.x[-1]
    side = alternative if isinstance(test, Estimate) else "greater"
    tails = {
        "less": [(low, observed)],
        "greater": [(observed, high)],
        "two-sided": [(low, -abs(observed)), (abs(observed), high)],
    }[side]
    layers: list[Layer] = [Line(curve.x, curve.density)]
    for start, stop in tails:
        if (start := max(start, low)) < (stop := min(stop, high)):
            x = np.linspace(start, stop, 80)
            layers.append(Band(x, 0 * x, np.interp(x, curve.x, curve.density), tone="alert"))
    label = f"{name} = {numbers.fixed(observed, 2)}"
    if observed <= high and (observed >= low or (side == "greater" and low > 0)):
        layers.append(Rule(x=observed, tone="alert", label=f"observed {label}"))
    else:
        name = f"{name} (the observed {label} lies off the scale)"
    density = Axis(ticks=False, limits=(0, min(curve.density.max(), 1.2) * 1.05))
    return [panel(f"Null distribution, with the area as extreme as {label} shaded", name, density, *layers)]


def bootstrap(result: BootstrapResult, level: str) -> list[Panel]:
    defined = [(name, term) for name, term in result.terms.items() if np.isfinite(term.summary.mean)]
    terms = defined[:MOST_PANELS]
    panels = []
    for name, term in terms:
        interval = term.summary.ci[level]
        layers = [
            histogram(term.replicates, _edges(term.replicates)),
            Rule(x=term.estimate, dashed=False, tone="fit"),
            *(Rule(x=end, tone="alert") for end in (interval.low, interval.high)),
        ]
        alt = f"Bootstrap distribution of {name}, with its {level}% interval marked"
        panels.append(panel(alt, name, Axis("resamples", whole=True), *layers, size=size_for(len(terms))))
    return panels


def simulation(result: "SimulationResult") -> list[Panel]:
    terms = [(name, term) for name, term in result.terms.items() if np.isfinite(term.mean)][:MOST_PANELS]
    panels = []
    for name, term in terms:
        edges, spread = _edges(term.replicates), term.model_std_error
        layers: list[Layer] = [histogram(term.replicates, edges)]
        if spread > 0:
            z = np.linspace(-3.5, 3.5, 141)
            in_a_bar = len(term.replicates) * (edges[1] - edges[0]) / spread
            layers.append(Line(term.centre + spread * z, in_a_bar * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)))
        if term.truth is not None:
            layers.append(Rule(x=term.truth, tone="alert"))
        alt = f"Simulated sampling distribution of {name}, with theory's normal curve"
        panels.append(panel(alt, name, Axis("replicates", whole=True), *layers, size=size_for(len(terms))))
    return panels


def null_distribution(result: PermutationResult) -> list[Panel]:
    terms = [(name, term.test) for name, term in result.terms.items() if len(term.test.null)][:MOST_PANELS]
    return [_null_panel(name, test, size_for(len(terms))) for name, test in terms]


def _null_panel(name: str, test: NullTest, size: Size) -> Panel:
    null, observed, edges = test.null, test.observed, _edges(test.null)
    reach = abs(observed) * (1 - 1e-9)
    tails = {"less": null <= observed, "greater": null >= observed, "two-sided": np.abs(null) >= reach}
    layers: list[Layer] = [histogram(null, edges), histogram(null[tails[test.alternative]], edges, "alert")]
    label = f"{test.statistic} for {name}"
    if abs(observed) > FAR * np.abs(edges).max():
        label += f" (observed {numbers.number(observed, 3)}, off the scale)"
    else:
        layers.append(Rule(x=observed, dashed=False, tone="alert"))
        if test.alternative == "two-sided" and edges[0] < 0 and edges[0] < -observed < edges[-1]:
            layers.append(Rule(x=-observed, tone="alert"))
    alt = f"Null distribution for {name}, with the observed value and the tails marked"
    return panel(alt, label, Axis("replicates", whole=True), *layers, size=size)


def _edges(replicates: Floats) -> Floats:
    """A few wild replicates must not squeeze the rest into one bar."""
    least, low, high, most = np.quantile(replicates, [0, 0.01, 0.99, 1])
    return bin_edges(max(least, 2 * low - high), min(most, 2 * high - low), len(replicates))
