"""Charts for the conditions of logistic and Poisson models."""

import numpy as np

from statspec.report.charts.panel import Panel, panel
from statspec.report.charts.residuals import ZERO, normal_quantiles
from statspec.report.figures.plot import Axis, Band, Bars, Line, Points, Ranges
from statspec.report.wording import Words
from statspec.workflow.steps.conditions import DiscreteResponse


def binned_residuals(words: Words, found: DiscreteResponse) -> list[Panel]:
    bins = found.binned
    return [
        panel(
            "Mean residuals in bins of the fitted values, with the band that most should fall in",
            "fitted probability" if found.roc else f"fitted {words.response}",
            "mean residual",
            Band(bins.expected, -bins.band, bins.band, tone="fit"),
            ZERO,
            Points(bins.expected, bins.residual),
            size="wide",
        )
    ]


def glm_checks(words: Words, found: DiscreteResponse) -> list[Panel]:
    groups, what = found.calibration, "probability" if found.roc else "count"
    ends = [0, 1 if found.roc else max(groups.expected.max(), groups.observed.max())]
    diagonal = Line(ends, ends, dashed=True, tone="muted")
    low, high = (
        np.clip(groups.observed + side * groups.band, 0, 1 if found.roc else None) for side in (-1, 1)
    )
    panels = [
        panel(
            f"Calibration: observed against fitted {what}, in groups of rows",
            f"mean fitted {what}",
            "observed share" if found.roc else "observed mean",
            diagonal,
            Ranges(groups.expected, groups.observed, low, high),
        )
    ]
    if roc := found.roc:
        curve = Line(roc.false_positive_rate, roc.true_positive_rate, tone="fit")
        panels.append(panel("ROC curve", "false positive rate", "true positive rate", diagonal, curve))
    if counts := found.frequencies:
        middles = (counts.edges[1:] + counts.edges[:-1]) / 2
        panels.append(
            panel(
                "How often each count was observed, and how often the model expects it",
                Axis(words.response_axis, whole=True),
                Axis("rows", whole=True),
                Bars(counts.edges, counts.observed, label="observed"),
                Line(middles, counts.expected, tone="alert", label="expected"),
            )
        )
    return [*panels, normal_quantiles(found.quantile_residuals, "quantile residual")]
