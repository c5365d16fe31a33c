"""The variance components, and each group's estimated departure from the average."""

from dataclasses import field
from itertools import combinations

import numpy as np

from statspec import inference
from statspec.arrays import Floats, Integers
from statspec.formula import RandomTerm
from statspec.frequencies import group_means
from statspec.inference import FitSummary
from statspec.inference.summary import quartiles
from statspec.models import mixed
from statspec.spec import FitOptions
from statspec.structs import struct
from statspec.ties import largest_first
from statspec.workflow.context import Task
from statspec.workflow.kinds.kind import slopes_test
from statspec.workflow.kinds.mixed.groups import fit_of, groupings, varies_within
from statspec.workflow.model import Model
from statspec.workflow.steps import fit as fit_step
from statspec.workflow.storage import UNSTORED
from statspec.workflow.values import Values, used_values

MOST_STORED, MOST_RANKED, MOST_TRACED = 1_000, 50, 6  # groups


@struct
class Spread:
    """How the groups of one random term differ."""

    group: str
    groups: int
    sd: dict[str, float]
    variance: dict[str, float]
    correlations: dict[str, dict[str, float]]  # each coefficient's with those after it
    share: float  # of the variance that the fixed terms leave
    singular: bool
    term: RandomTerm = field(metadata=UNSTORED)
    slopes: list[str] = field(metadata=UNSTORED)  # of any term on these groups


@struct
class MixedSummary(FitSummary):
    sigma: float
    residual_variance: float
    reml_criterion: float
    random: dict[str, Spread]
    icc: float  # the sum of the terms' shares
    marginal_r_squared: float  # of the fixed terms, and of those with the groups (Nakagawa and Schielzeth)
    conditional_r_squared: float


@struct
class Ranked:
    """Some groups' modes of one coefficient, from the lowest to the highest."""

    term: RandomTerm
    coefficient: str
    ranks: Integers
    levels: tuple[str, ...]
    modes: Floats
    margins: Floats


@struct
class Trace:
    """One group's rows, in the order of a predictor."""

    level: str
    x: Floats
    observed: Floats
    fitted: Floats
    average: Floats  # from the fixed terms alone


@struct
class MixedFitResult(fit_step.FitResult):
    modes: dict[str, dict[str, dict[str, float]] | None]  # by term, group and coefficient
    along: Values | None = field(metadata=UNSTORED)  # the one predictor that varies within groups
    task: Task = field(metadata=UNSTORED)

    @property
    def is_sampled(self) -> bool:
        return any(term.count > MOST_RANKED for term in self.task.model.design.random)

    def ranked(self) -> list[Ranked]:
        fit, found = fit_of(self.task.model), []
        critical = inference.critical_value(self.task.level, np.inf)
        for index, term in enumerate(self.task.model.design.random):
            for column, name in enumerate(term.effects.names) if fit.term_rank(index) else ():
                modes = fit.modes(index)[:, column]
                ranks, groups = _spaced(modes, MOST_RANKED)
                margins = critical * mixed.mode_std_errors(fit, index, groups)[:, column]
                levels = tuple(term.levels[group] for group in groups)
                found.append(Ranked(term, name, ranks + 1, levels, modes[groups], margins))
        return found

    def traces(self) -> list[Trace]:
        """Of groups from the lowest to the highest, among the half with the most rows."""
        if self.along is None:
            return []
        fit, term, x = fit_of(self.task.model), self.task.model.design.random[0], self.along.values
        sizes = np.bincount(term.groups)
        large = np.flatnonzero(sizes >= np.median(sizes))
        departures = group_means(term.groups, fit.fitted - fit.linear_predictor)
        found = []
        for group in large[_spaced(departures[large], MOST_TRACED)[1]]:
            rows = np.flatnonzero(term.groups == group)
            rows = rows[np.argsort(x[rows], kind="stable")]
            found.append(
                Trace(term.levels[group], x[rows], fit.y[rows], fit.fitted[rows], fit.linear_predictor[rows])
            )
        return found


def run(task: Task, options: FitOptions) -> MixedFitResult:
    model = task.model
    modes = {
        term.name: _stored_modes(term, fit_of(model).modes(index))
        for index, term in enumerate(model.design.random)
    }
    return MixedFitResult(**vars(fit_step.run(task, options)), modes=modes, along=_along(model), task=task)


def summarize(model: Model) -> MixedSummary:
    fit = fit_of(model)
    between = sum(map(fit.term_variance, range(len(fit.terms))))
    left = between + fit.dispersion * float(np.mean(1 / fit.prior_weights))
    fixed = float(np.var(fit.linear_predictor - (0 if fit.offset is None else fit.offset), ddof=1))
    return MixedSummary(
        n=fit.n,
        df_residual=fit.df_residual,
        log_likelihood=fit.log_likelihood,
        aic=fit.aic,
        bic=fit.bic,
        residuals=quartiles(fit.deviance_residuals),
        f=slopes_test(model),
        sigma=fit.sigma,
        residual_variance=fit.sigma**2,
        reml_criterion=-2 * fit.log_likelihood,
        random={term.name: _spread(model, index, left) for index, term in enumerate(model.design.random)},
        icc=between / left,
        marginal_r_squared=fixed / (fixed + left),
        conditional_r_squared=(fixed + between) / (fixed + left),
    )


def _spread(model: Model, index: int, left: float) -> Spread:
    fit, term = fit_of(model), model.design.random[index]
    alike = (each.effects for each in model.design.random if each.label == term.label)
    covariance, names = fit.term_covariance(index), term.effects.names
    sd = np.sqrt(np.diag(covariance))
    correlations: dict[str, dict[str, float]] = {}
    for i, j in combinations(range(len(names)), 2):
        correlation = np.clip(covariance[i, j] / (sd[i] * sd[j] or np.nan), -1, 1)
        correlations.setdefault(names[i], {})[names[j]] = float(correlation)
    return Spread(
        group=term.label,
        groups=term.count,
        sd=dict(zip(names, sd.tolist(), strict=True)),
        variance=dict(zip(names, np.diag(covariance).tolist(), strict=True)),
        correlations=correlations,
        share=fit.term_variance(index) / left,
        singular=fit.term_rank(index) < len(names),
        term=term,
        slopes=[each.name for effects in alike for each in effects.coefficients if each.term],
    )


def _stored_modes(term: RandomTerm, modes: Floats) -> dict[str, dict[str, float]] | None:
    if len(modes) > MOST_STORED:
        return None
    rows = (dict(zip(term.effects.names, row, strict=True)) for row in modes.tolist())
    return dict(zip(term.levels, rows, strict=True))


def _along(model: Model) -> Values | None:
    """Where there is one grouping, and one number that varies in it, each group's fit is a curve."""
    terms = model.design.random
    if len(groupings(model)) > 1:
        return None
    columns = (used_values(model, name) for name in model.design.effect_columns)
    varying = [each for each in columns if varies_within(each.values.astype(float), terms[0].groups)]
    return varying[0] if len(varying) == 1 and not varying[0].levels else None


def _spaced(values: Floats, most: int) -> tuple[Integers, Integers]:
    """Evenly spaced ranks from the lowest value to the highest, and the positions that have them."""
    ranks = np.linspace(0, len(values) - 1, min(len(values), most)).round().astype(np.intp)
    return ranks, largest_first(-values, unit=float(np.ptp(values)))[ranks]
