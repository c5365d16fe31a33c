"""The conditions of a multinomial or ordinal model: its fit along each predictor, and proportional odds."""

from collections.abc import Iterator
from dataclasses import field

import numpy as np

from statspec.arrays import Floats
from statspec.diagnostics import outcomes as checks
from statspec.diagnostics.shares import Shares, shares
from statspec.formula import Term
from statspec.inference import ChiSquaredTest
from statspec.models import NotConverged, Separated
from statspec.models.outcomes import fit_ordinal
from statspec.parallel import in_order
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.conditions.normal_errors import DOUBT
from statspec.workflow.context import MOST_PANELS, Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.outcomes.parts import by_column, outcome_fit
from statspec.workflow.model import Model
from statspec.workflow.storage import UNSTORED
from statspec.workflow.values import Values, predictor_values

MOST_CHECKED = 600  # slopes in the model that has them for each threshold


@struct
class Confusion:
    n: int
    counts: dict[str, dict[str, int]]  # by the observed outcome, then by the likeliest
    accuracy: float
    commonest: str
    commonest_share: float
    never_likeliest: list[str]

    @property
    def beats_commonest(self) -> bool:
        return self.accuracy > self.commonest_share


@struct
class ProportionalOdds:
    """Score tests against a slope for each threshold."""

    test: ChiSquaredTest
    terms: dict[str, ChiSquaredTest]
    doubtful: bool
    unequal: list[str]  # the terms that stand out, allowing for how many were tried; the clearest first
    # The clearest one's odds ratios, in a logistic model of passing each threshold.
    by_threshold: dict[str, dict[str, float]]


@struct
class OutcomeConditions:
    confusion: Confusion
    bins: int
    bins_outside: int
    shares: list[tuple[Values, Shares]] = field(metadata=UNSTORED)
    proportional_odds: ProportionalOdds | None = None

    @property
    def residuals(self) -> None:
        return None

    def doubts(self, model: Model) -> Iterator[Doubt]:
        if self.proportional_odds and self.proportional_odds.doubtful:
            yield Doubt("not_proportional", names=tuple(self.proportional_odds.unequal))


def outcome_conditions(model: Model) -> OutcomeConditions:
    fit, predictors = outcome_fit(model), predictor_values(model)[:MOST_PANELS]

    def along(each: Values) -> Shares:
        return shares(each.values, bool(each.levels), fit.y, fit.frequency, fit.fitted)

    pairs = list(zip(predictors, in_order(along, predictors), strict=True))
    binned = [found for each, found in pairs if not each.levels]
    return OutcomeConditions(
        confusion=confusion_of(
            model.design.response.levels, checks.confusion(fit.y, fit.fitted, fit.frequency)
        ),
        bins=sum(found.observed.size for found in binned),
        bins_outside=sum(found.outside for found in binned),
        shares=pairs,
    )


def confusion_of(levels: tuple[str, ...], counts: Floats) -> Confusion:
    rows, totals = counts.astype(np.int64).tolist(), counts.sum(axis=1)
    return Confusion(
        n=int(totals.sum()),
        counts={level: dict(zip(levels, row, strict=True)) for level, row in zip(levels, rows, strict=True)},
        accuracy=float(np.trace(counts) / totals.sum()),
        commonest=levels[totals.argmax()],
        commonest_share=float(totals.max() / totals.sum()),
        never_likeliest=[level for level, column in zip(levels, counts.T, strict=True) if not column.any()],
    )


def proportional_odds(task: Task) -> ProportionalOdds | None:
    """None without a slope, or with too many."""
    model, fit = task.model, outcome_fit(task.model)
    terms = by_column(model.design).terms
    if not 0 < len(fit.slopes) * (fit.outcomes - 1) <= MOST_CHECKED:
        return None
    overall, *each = checks.proportional_odds(fit, [term.indices for term in terms], model.clusters)
    clear = [at for at, test in enumerate(each) if test.p_value < DOUBT / len(terms)]
    ranked = [terms[clear[at]] for at in largest_first([each[at].statistic / each[at].df for at in clear])]
    unequal = ranked if overall.p_value < DOUBT else []
    return ProportionalOdds(
        test=overall,
        terms={term.label: test for term, test in zip(terms, each, strict=True)},
        doubtful=overall.p_value < DOUBT,
        unequal=[term.label for term in unequal],
        by_threshold=_by_threshold(model, unequal[0]) if unequal else {},
    )


def _by_threshold(model: Model, term: Term) -> dict[str, dict[str, float]]:
    fit, design = outcome_fit(model), by_column(model.design)
    slopes = [index - 1 for index in term.indices]

    def passing(threshold: int) -> list[float]:
        passed = (fit.y > threshold).astype(np.intp)
        try:
            found = fit_ordinal(design.matrix(), passed, frequency=fit.frequency, offset=design.offset)
        except (Separated, NotConverged):
            return [np.nan] * len(slopes)
        return [model.scale.ratio(found.coef[index]) for index in slopes]

    names, thresholds = model.design.names, model.design.names[len(fit.slopes) :]
    columns = zip(*in_order(passing, range(len(thresholds))), strict=True)
    return {
        names[index]: dict(zip(thresholds, column, strict=True))
        for index, column in zip(slopes, columns, strict=True)
    }
