"""The rows that a fit does not see: a split's test rows, and each fold of a cross-validation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from statspec import validation
from statspec.arrays import Flags, Floats, Integers
from statspec.data import Dataset, Split, relearned
from statspec.data.table import kind_of
from statspec.formula import Scope, evaluate, groupings_used, name_rows, parse_expression, parse_formula
from statspec.problems import InputError, at, counted
from statspec.resampling import Draws
from statspec.spec import Spec, datasets
from statspec.structs import struct


def training_rows(spec: Spec, data: Dataset) -> Dataset:
    """In the file's order, with the test rows under `split`."""
    if not (options := spec.data.split):
        return data
    units = _units(spec, data, np.arange(len(data)))
    with at("data", "split", *["test"] * bool(options.test)):
        if options.test:
            drawn = np.flatnonzero(~_test_rows(options.test, data))
        else:
            count = int(units.max()) + 1
            places = np.full(count, count)
            chosen = validation.draw_training(count, options.train or 0, _draws(spec))
            places[chosen] = np.arange(len(chosen))
            drawn = np.argsort(places[units], kind="stable")[: np.count_nonzero(places[units] < count)]
        if len(drawn) in (0, len(data)):
            side = "test" if len(drawn) else "training"
            raise InputError(f"this split of {counted(len(data), 'row')} leaves no {side} row.")
    held_out = np.ones(len(data), bool)
    held_out[drawn] = False
    training, test = divided(spec, data, held_out)
    shared = len(np.intersect1d(units[held_out], units[drawn])) if _clusters(spec, data) else 0
    return replace(training, split=Split(test, np.cumsum(~held_out)[drawn] - 1, shared))


@struct
class RowFolds:
    spec: Spec
    data: Dataset
    folds: Integers  # of each row

    def __len__(self) -> int:
        return int(self.folds.max()) + 1

    def held_out(self, fold: int) -> Flags:
        return np.asarray(self.folds == fold)

    def divided(self, fold: int) -> tuple[Dataset, Dataset]:
        return divided(self.spec, self.data, self.held_out(fold))


@struct
class ObservationFolds:
    """A count table's row has observations in several folds."""

    data: Dataset
    counts: Floats  # folds × rows

    def __len__(self) -> int:
        return len(self.counts)

    def held_out(self, fold: int) -> Flags:
        return np.asarray(self.counts[fold] > 0)

    def divided(self, fold: int) -> tuple[Dataset, Dataset]:
        data, held_out = replace(self.data, split=None), self.counts[fold]
        return replace(data, frequency=self.counts.sum(axis=0) - held_out), replace(data, frequency=held_out)


def folds_of(spec: Spec, data: Dataset, count: int) -> RowFolds | ObservationFolds:
    """Every model gets the same ones, which are fewer if the units are too few."""
    if data.frequency is not None and not _clusters(spec, data):
        return ObservationFolds(data, validation.share_among_folds(data.frequency, count, _draws(spec)))
    order = data.split.drawn if data.split and len(data.split.drawn) == len(data) else np.arange(len(data))
    units, folds = _units(spec, data, order), np.empty(len(data), np.intp)
    folds[order] = validation.assign_folds(int(units.max()) + 1, count, _draws(spec))[units]
    return RowFolds(spec, data, folds)


def divided(spec: Spec, data: Dataset, held_out: Flags) -> tuple[Dataset, Dataset]:
    """The rows to fit and those held out. A derived response defines what is predicted, so it stays."""
    responses = (parse_formula(model.formula).response for model in datasets.models_in(spec).values())
    fixed = {name for response in responses for name in Scope(data).sources(response)}
    data = relearned(replace(data, split=None), np.flatnonzero(~held_out), fixed)
    return data.take(np.flatnonzero(~held_out)), data.take(np.flatnonzero(held_out))


def _draws(spec: Spec) -> Draws:
    return Draws(1, spec.resampling.seed, spec.resampling.rng)


def _clusters(spec: Spec, data: Dataset) -> list[Integers]:
    """Each model's, as codes: those that it names, or the groups that its random terms leave unlinked."""
    found = []
    for model in datasets.models_in(spec).values():
        if model.cluster:
            found.append(pd.factorize(data.column(model.cluster))[0])
        elif groupings := groupings_used(parse_formula(model.formula), data):
            tables = (pd.DataFrame({name: data.column(name) for name in names}) for names in groupings)
            codes: list[Integers] = [
                table.groupby(list(table)).ngroup().fillna(-1).to_numpy().astype(np.intp) for table in tables
            ]
            if (linked := validation.linked(codes, len(data)))[np.min(codes, axis=0) >= 0].any():
                found.append(linked)
    return found


def _units(spec: Spec, data: Dataset, order: Integers) -> Integers:
    """For the rows in this order, a code by first appearance. Rows of any model's cluster share it."""
    return validation.linked([codes[order] for codes in _clusters(spec, data)], len(order))


def _test_rows(text: str, data: Dataset) -> Flags:
    column = evaluate(parse_expression(text), data)
    if kind_of(column) != "logical":
        raise InputError(
            f"the test rows need a condition, such as x > 0, but this gives a {kind_of(column)}."
        )
    if len(unknown := np.flatnonzero(column.isna())):
        raise InputError(
            f"this condition is missing in {name_rows(data, unknown)}, which then belongs to neither side. "
            "Filter such rows out, or place them with is.na()."
        )
    return column.to_numpy(bool)
