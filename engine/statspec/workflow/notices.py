"""What a reader must know about a model before any step runs."""

from collections.abc import Iterator

import numpy as np

from statspec.problems import Notice, counted, listing, rows_named
from statspec.workflow.model import Model

FEW_CLUSTERS = 50
MISSING_CODES = {sign * (10**digits - 1) for digits in range(2, 9) for sign in (-1, 1)}  # such as -999


def model_notices(model: Model) -> Iterator[Notice]:
    yield from model.design.notices
    yield from _rows_left_out(model)
    yield from _missing_codes(model)
    fit = model.fit
    if fit.perfect:
        yield Notice(
            "perfect_fit",
            "The model is a perfect fit: nothing but rounding error is left, so there is no variation to "
            "judge the estimates by. Tests, intervals and resampling are withheld.",
        )
    elif fit.unit_leverage.any():
        yield _unit_leverage(model)
    if model.basis == "cluster" and (count := model.independent_units) <= FEW_CLUSTERS:
        yield Notice(
            "few_clusters",
            f"There are only {count} clusters of {model.spec.cluster}. With so few clusters, clustered "
            "standard errors tend to be too small and the intervals too narrow, so every conclusion also "
            "needs a test that flips whole clusters."
            + (" With five or fewer, that test can hardly ever reject." if count <= 5 else ""),
        )
    if model.basis == "overdispersed":
        yield Notice(
            "overdispersion",
            f"The counts are overdispersed: their variance is {model.overdispersion:,.1f} times what a "
            "Poisson model allows, so its own standard errors are too small. Conclusions come from robust "
            "(HC3) errors.",
        )


def _rows_left_out(model: Model) -> Iterator[Notice]:
    missing = {name: model.data.row_numbers[rows] for name, rows in model.design.missing.items()}
    if "cluster" in model.set_aside:
        missing[str(model.spec.cluster)] = model.set_aside["cluster"]
    if missing:
        rows = np.unique(np.concatenate(list(missing.values())))
        causes = listing(f"{name} in {len(lost):,}" for name, lost in missing.items())
        yield Notice(
            "missing_values",
            f"Missing values cost {counted(len(rows), 'row')} ({rows_named(rows)}): {causes}. "
            "The results describe the complete rows, which may differ from those dropped.",
        )
    if excluded := sorted(set(model.spec.exclude)):
        yield Notice("excluded_rows", f"The spec excludes {rows_named(excluded, most=20)}.")
    if "weight" in model.set_aside:
        yield Notice("zero_weights", f"A weight of 0 drops {rows_named(model.set_aside['weight'])}.")


def _missing_codes(model: Model) -> Iterator[Notice]:
    """A run of nines that lies further from the other values than they do from each other."""
    for variable in (model.design.response, *model.design.variables):
        if variable.form != "plain" or variable.levels:
            continue
        values = variable.values
        for code in sorted(MISSING_CODES & {values.min(), values.max()}):
            rest = values[values != code]
            if len(rest) and 0 < np.ptp(rest) < np.abs(rest - code).min():
                yield Notice(
                    "missing_code",
                    f"{variable.label} is {code:.0f} in {rows_named(model.row_numbers[values == code])}, far "
                    "from its other values, and that was fitted as a real value. If it stands for a missing "
                    f'one, put "missing: [NA, {code:.0f}]" under "data".',
                )


def _unit_leverage(model: Model) -> Notice:
    rows = model.row_numbers[model.fit.unit_leverage]
    robust = model.hc3 or model.covariance
    errors = robust.std_errors(np.eye(model.fit.p))
    lost = [name for name, error in zip(model.design.names, errors, strict=True) if np.isnan(error)]
    return Notice(
        "unit_leverage",
        f"Leverage is 1 in {rows_named(rows)}: the model passes through such a row whatever its response. "
        f"Without it {listing(lost)} cannot be estimated, so there is no robust or permutation result for "
        f"{'that coefficient or its term' if len(lost) == 1 else 'those coefficients or their terms'}.",
    )
