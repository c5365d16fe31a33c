"""The table in docs/error-rates.md: `python -m tests.counts.rates`."""

from types import SimpleNamespace

import numpy as np
from scipy.special import expit

from statspec.models.separated_fit import SeparatedFit
from statspec.spec import ModelSpec
from statspec.workflow.judging import judge_contrast
from statspec.workflow.kinds import kind_named


def grouped(rows, trials, related):
    """Within a group, two trials have the correlation `related`."""

    def study(rng, slope):
        x, size = np.linspace(-1, 1, rows), (1 - related) / (related or np.nan)
        chance = expit(slope * x)
        chance = rng.beta(size * chance, size * (1 - chance)) if related else chance
        return kind_named("grouped"), x, rng.binomial(trials, chance) / trials, np.full(rows, float(trials))

    return study


def small_level(rows, few):
    def study(rng, slope):
        x = 1.0 * (np.arange(rows) < few)
        return kind_named("logistic"), x, 1.0 * rng.binomial(1, expit(0.85 + slope * x)), None

    return study


STUDIES = {
    "8 groups of 20 independent trials": grouped(8, 20, 0),
    "40 groups of 5 independent trials": grouped(40, 5, 0),
    "8 groups of 20 trials that correlate by 0.1": grouped(8, 20, 0.1),
    "40 groups of 20 trials that correlate by 0.1": grouped(40, 20, 0.1),
    "a level of 6 rows among 40": small_level(40, 6),
}


def verdict(kind, x, y, weights):
    X = np.column_stack([np.ones(len(x)), x])
    design = SimpleNamespace(matrix=X.copy, y=y, offset=None, frequency=None, intercept=True)
    fit = kind.fit(design, weights)
    methods = kind.methods(fit, ModelSpec(formula="y ~ x"), None, None, False)
    model = SimpleNamespace(fit=fit, methods=methods, verdicts={}, selection=None, selected_columns=[])
    task = SimpleNamespace(model=model, levels=(0.95,), alpha=0.05, level=0.95, level_key="95")
    return judge_contrast(task, np.array([0.0, 1.0])), isinstance(fit, SeparatedFit)


def rates(study, runs, slope=1.0):
    """The shares of false findings, of stated intervals that cover a slope, and of those runs separated."""
    rng, false, covered, separated = np.random.default_rng(1), [], [], []
    for _ in range(runs):
        absent, (present, is_separated) = verdict(*study(rng, 0.0))[0], verdict(*study(rng, slope))
        interval = present.stated.ci["95"]
        false.append(absent.conclusion == "reject")
        covered.append(interval.low <= slope <= interval.high)
        separated.append(is_separated)
    return np.mean(false), np.mean(covered), np.mean(separated)


if __name__ == "__main__":
    for name, study in STUDIES.items():
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in rates(study, 2000)) + " |")
