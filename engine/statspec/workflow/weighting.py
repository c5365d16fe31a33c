"""A model's `weights` and `frequency`: from their expressions to a number for each row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from statspec import limits
from statspec.arrays import Floats, Integers
from statspec.data import Dataset
from statspec.formula import Memory, Scope, name_rows, parse_expression, to_series
from statspec.frequencies import is_fraction
from statspec.problems import InputError, Key, at
from statspec.spec import ModelSpec, Spec
from statspec.workflow.model import Model
from statspec.workflow.row_structure import require_no_order


def row_weights(text: str, data: Dataset, memory: Memory | None = None) -> tuple[Floats, Memory]:
    return _numbers("weights", text, data, memory)


def positive_weights(text: str, weights: Floats, data: Dataset, rows: Integers) -> Floats:
    _require_valid(f"the weight {text}", weights[rows], data, rows)
    return weights[rows]


def read_frequency(
    whole: Spec, key: Key, written: ModelSpec, data: Dataset, whole_weights: bool
) -> tuple[ModelSpec, Dataset]:
    """The spec and the data with their frequency, which `whole_weights` may give."""
    with at(*key, "weights"):
        spec = _weights_as_frequency(written, data) if whole_weights else written
    if not spec.frequency:
        return spec, data
    with at(*frequency_key(key, written)):
        require_no_order(spec)
        if data.split and whole.data.split and not (whole.data.split.test or spec.cluster):
            raise InputError(
                'a random "split" would keep all the observations that a row counts on one side. Choose '
                'the test rows by a condition, or cross-validate with "validate" alone.'
            )
        return spec, with_frequency(spec.frequency, data)


def frequency_key(key: Key, written: ModelSpec) -> Key:
    return (*key, "frequency" if written.frequency else "weights")


def _weights_as_frequency(spec: ModelSpec, data: Dataset) -> ModelSpec:
    """The same spec, unless its weights are whole numbers that can be read as counts."""
    if not spec.weights:
        return spec
    weights, _ = row_weights(spec.weights, data)
    known = weights[np.isfinite(weights)]
    if is_fraction(known).any() or not (known > 1).any():
        return spec
    frequency = f"({spec.frequency}) * ({spec.weights})" if spec.frequency else spec.weights
    return spec.model_copy(update={"weights": None, "frequency": frequency})


def with_frequency(text: str, data: Dataset, may_be_empty: bool = False) -> Dataset:
    """Without the rows of frequency 0. A faulty frequency counts as 0 unless its row is used.

    A fold's rows come with their part of the frequency.
    """
    given = _numbers("frequencies", text, data)[0] if data.frequency is None else data.frequency
    valid = (given > 0) & (given < np.inf)
    counts = np.where(valid, given.round(), 0.0)
    if counts.sum() > limits.OBSERVATIONS:
        raise InputError(f"{text} adds up to more than {limits.OBSERVATIONS:,} observations, the limit.")
    if not (given.any() or may_be_empty):
        raise InputError(f"{text} is 0 in every row, which leaves no observations.")
    if (fractions := np.flatnonzero(valid & is_fraction(given))).size:
        raise InputError(
            f"a frequency counts observations, but {text} is not a whole number in "
            f'{name_rows(data, fractions)}. For how precise each row is, use "weights".'
        )
    if not (valid.any() or may_be_empty):
        require_frequencies(text, data, np.flatnonzero(given))
    sources = Scope(data).sources(parse_expression(text).tree)
    data = replace(data, frequency=counts, frequency_columns=sources)
    return data if given.all() else data.take(np.flatnonzero(given))


def require_frequencies(text: str, data: Dataset, rows: Integers) -> None:
    _require_valid(f"the frequency {text}", _numbers("frequencies", text, data)[0][rows], data, rows)


def as_observed(data: Dataset, models: Sequence[Model]) -> Dataset:
    """The data with their frequency, if these models all have the same one."""
    text, *others = {model.spec.frequency for model in models} or {None}
    return with_frequency(text, data) if text and not others else data


def _numbers(what: str, text: str, data: Dataset, memory: Memory | None = None) -> tuple[Floats, Memory]:
    expression, scope = parse_expression(text), Scope(data, memory)
    scope.check_names(expression)
    column = to_series(scope.operand(expression.tree))
    if column.dtype not in ("float64", "boolean"):
        raise InputError(f"{what} must be numbers, and {text} is not.")
    return np.broadcast_to(column.to_numpy(float, na_value=np.nan), len(data)), scope.memory


def _require_valid(what: str, values: Floats, data: Dataset, rows: Integers) -> None:
    for fault, flags in {
        "missing": np.isnan(values),
        "negative": values < 0,
        "infinite": np.isinf(values),
    }.items():
        if flags.any():
            raise InputError(
                f"{what} is {fault} in {name_rows(data, rows[flags])}. Mend those rows, or filter them out."
            )
