"""A logistic model of successes out of trials: `cbind(successes, failures)`, or a proportion with weights."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from statspec import inference, resampling
from statspec.arrays import Flags, Floats
from statspec.data import Dataset
from statspec.formula import Design, Formula, Scope, build_design, name_rows
from statspec.frequencies import is_fraction
from statspec.inference import ChiSquaredTest, Restriction, SingleWald
from statspec.models import Fit, Jackknife, Separated
from statspec.models.binomial import BINOMIAL, by_trial
from statspec.models.separated_fit import SeparatedFit
from statspec.problems import InputError
from statspec.resampling import Bootstrap, Draws, NullTest, ShuffledColumns
from statspec.spec import BootstrapOptions, PermutationOptions
from statspec.workflow.conditions.grouped import GroupedResiduals
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.kinds.glm import OVERDISPERSION_LEVEL
from statspec.workflow.kinds.logistic import Logistic
from statspec.workflow.methods import Tests
from statspec.workflow.model import Model

FRACTION = 1e-3  # of a success, past which R warns


class Binomial(Logistic):
    wording, family, likelihood = ("binomial", "logistic", "glm"), BINOMIAL, "binomial"
    weights_are_frequencies = False
    spare_rows = 0

    def design(self, formula: Formula, data: Dataset, keep: Flags) -> Design:
        design = build_design(formula, data, data.dot_columns, keep, shares=True)
        faults = {f"{design.response.label} is not between 0 and 1": (design.y < 0) | (design.y > 1)}
        if formula.outcome_counts:
            faults = {}
            for node in formula.outcome_counts:
                counts = Scope(data).value(node).data
                counts = np.broadcast_to(counts, len(data))[design.rows]
                faults[f"{node.label} is negative"] = counts < 0
                faults[f"{node.label} is not a whole number"] = is_fraction(counts)
        for fault, flags in faults.items():
            if flags.any():
                raise InputError(
                    f"the response counts successes out of trials, but {fault} in "
                    f"{name_rows(data, design.rows[flags])}. cbind() takes the successes and then the "
                    "failures; a proportion takes its trials as weights."
                )
        return replace(design, event="success")

    def fit(self, design: Design, weights: Floats | None) -> Fit:
        assert weights is not None
        if is_fraction(weights).any():
            raise InputError(
                f"the weights of the proportion {design.response.label} are its trials, so they must be "
                "whole numbers."
            )
        fit = super().fit(design, weights.round())
        if isinstance(fit, SeparatedFit) and fit.limit.rest and self._is_overdispersed(fit.limit.rest):
            raise Separated(fit.columns, fit.limit.exact)
        return fit

    def tests(self, fit: Fit) -> Tests:
        tests = super().tests(fit)
        if not self._is_overdispersed(fit):
            return tests
        check = SingleWald(Jackknife(fit, power=1))
        return replace(tests, check=check, joint_check=None, overdispersion=fit.pearson_dispersion)

    def dispersion_test(self, fit: Fit) -> ChiSquaredTest | None:
        """Single outcomes cannot be overdispersed, nor can a model with a coefficient for every row."""
        rows = fit.limit.rest if isinstance(fit, SeparatedFit) else fit
        if rows is None or rows.weights is None or rows.weights.max() == 1 or not rows.df_residual:
            return None
        return inference.pearson_test(rows)

    def _is_overdispersed(self, fit: Fit) -> bool:
        test = self.dispersion_test(fit)
        return test is not None and test.p_value < OVERDISPERSION_LEVEL

    def conditions(self, task: Task) -> GroupedResiduals:
        test = self.dispersion_test(task.model.qr)
        dispersion = test.statistic / test.df if test else None
        if test and not task.model.methods.assumes_independence:
            test = replace(test, p_value=np.nan)
        return replace(super().conditions(task), dispersion=dispersion, dispersion_test=test)

    def indispensable_rows(self, model: Model) -> Flags:
        """Where the trials are independent, they show a row's variance however it is fitted."""
        return super().indispensable_rows(model) & (not model.methods.trusts_variance)

    def bootstrap(
        self, task: Task, indices: Sequence[int], draws: Draws, options: BootstrapOptions
    ) -> Bootstrap:
        """It draws the trials if they are independent, and else whole rows."""
        if not task.model.methods.trusts_variance:
            return super().bootstrap(task, indices, draws, options)
        table, rows = by_trial(task.model.qr)
        return resampling.bootstrap(
            table, indices, draws, options.method, options.interval, task.levels
        ).in_rows(rows)

    def null_tests(
        self,
        model: Model,
        restrictions: Sequence[Restriction],
        draws: Draws,
        options: PermutationOptions,
        moved: Sequence[ShuffledColumns | None] | None,
    ) -> list[NullTest | None]:
        if not model.methods.trusts_variance:
            return super().null_tests(model, restrictions, draws, options, moved)
        table, rows = by_trial(model.qr)
        tests = resampling.null_tests(table, restrictions, draws, options.method, options.alternative)
        return [test and test.in_rows(rows) for test in tests]

    def doubts(self, model: Model) -> Iterator[Doubt]:
        yield from super().doubts(model)
        fit = model.qr
        successes = fit.y * fit.prior_weights / fit.counts
        if (fractional := np.abs(successes - successes.round()) > FRACTION).any():
            yield Doubt("fractional_successes", {"rows": model.row_numbers[fractional].tolist()})
