"""Codes for a missing value, such as -999, that would be fitted as real: refused, unless accepted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from statspec.arrays import Flags
from statspec.data.cells import cell_text, labels_of, per_row
from statspec.data.code_rules import number_codes, word_codes
from statspec.data.column import Column, cell_place, data_setting, missing_key
from statspec.data.dataset import Dataset
from statspec.data.numbers import parse_number
from statspec.data.uses import Uses
from statspec.formula import Expression
from statspec.formula.syntax import Chain, Constant
from statspec.problems import InputError, Key, Problem, listing, quoted, rows_named
from statspec.spec import Spec
from statspec.structs import struct

_CODE = "missing_code"
_Found = dict[str, dict[str, Flags]]  # the rows, by column and code


@struct
class _UsedTogether:
    """Columns of which a row must have all, to count."""

    columns: Sequence[str]
    expressions: Sequence[Expression | None]
    excluded: Sequence[int]


def accepted_in(spec: Spec) -> Spec:
    return spec.model_copy(update={"accept": (*spec.accept, _CODE)})


def settle_missing_codes(
    dataset: Dataset,
    sources: Mapping[str, Column],
    spec: Spec,
    uses: Uses,
    model_columns: Sequence[tuple[Key, str]],
) -> Dataset:
    """`sources` are the file's own columns, typed, in the dataset's rows."""
    codes = {name: _codes_in(column) for name, column in sources.items()}
    if not any(codes.values()):
        return dataset
    found: _Found = {}
    for use in _used_together(dataset, spec, uses, model_columns):
        rows = ~np.isin(dataset.row_numbers, use.excluded)
        for name in use.columns:
            rows &= dataset.columns[name].notna().to_numpy()
        for name, expressions in _traced(use, uses.derive, dataset):
            for code in codes.get(name, ()):
                used = rows & _holds(sources[name].cells, code)
                if used.any() and not any(_deals_with(expression, code) for expression in expressions):
                    by_code = found.setdefault(name, {})
                    by_code[code] = by_code.get(code, used) | used
    if found and _CODE not in spec.accept:
        raise InputError(
            *(Problem(message, ("data", "path")) for message in _refusals(found, sources, dataset))
        )
    for name, by_code in found.items():
        places = listing(
            f"{_shown(sources[name], code)} in {rows_named(dataset.row_numbers[rows])}"
            for code, rows in by_code.items()
        )
        message = f"{name} is {places}. That looks like a code for a missing value, but was taken as real."
        dataset = dataset.with_notice(_CODE, message)
    return dataset


def codes_throughout(columns: Iterable[Column]) -> list[str]:
    """The codes that are no real value in any of these typed columns, so that one list can name them."""
    found = [(column.cells, _codes_in(column)) for column in columns]
    codes = dict.fromkeys(code for _, own in found for code in own)
    return [
        code for code in codes if all(code in own or not _holds(cells, code).any() for cells, own in found)
    ]


def _codes_in(column: Column) -> list[str]:
    if column.cells.dtype == float:
        labels = column.stored.labels
        found = number_codes(column.cells.to_numpy(), labels)
        # Among counts, a 9 or 99 far from the others is ordinary. Survey weights are no counts.
        are_counts = found and column.is_count and not (column.cells.dropna() % 1).any()
        return [cell_text(code) for code in found if not are_counts or code < 0 or code in labels]
    if not column.is_text or column.variable.levels:
        return []
    levels = column.texts
    codes = word_codes(levels)
    if any(column.missing) and "NA" not in column.missing and "NA" in levels:
        codes.append("NA")  # the spec's list has replaced the default
    if not column.stored.labels and all(level[0] in "-0123456789" for level in levels):
        numbers = np.array([parse_number(level, ".") for level in levels], float)
        is_code = np.isin(numbers, number_codes(per_row(column.cells, numbers, np.nan), {}))
        codes += [levels[place] for place in np.flatnonzero(is_code)]
    return codes


def _holds(cells: pd.Series, code: str) -> Flags:
    number = parse_number(code, ".")
    if cells.dtype != "category":
        return np.asarray(cells == number) if cells.dtype == float else np.zeros(len(cells), bool)
    matches = [level == code or parse_number(level, ".") == number for level in labels_of(cells)]
    return per_row(cells, np.array(matches, bool), False)


def _used_together(
    dataset: Dataset, spec: Spec, uses: Uses, model_columns: Sequence[tuple[Key, str]]
) -> Iterator[_UsedTogether]:
    excluded = {spec.model_key(name): model.exclude for name, model in spec.named_models.items()}
    never_fitted = sorted(set.intersection(*map(set, excluded.values()))) if excluded else []
    yield _UsedTogether(_columns_of(uses.filter, dataset), [uses.filter], never_fitted)
    yield from (_UsedTogether([dataset.resolve(name)], (), never_fitted) for name in uses.columns.values())
    for owner in dict.fromkeys(key[:-1] for key in uses.expressions):
        own = {key: expression for key, expression in uses.expressions.items() if key[:-1] == owner}
        columns = [column for key, column in model_columns if key in own]
        yield _UsedTogether(columns, list(own.values()), excluded.get(owner, never_fitted))


def _traced(
    use: _UsedTogether, derive: Mapping[str, Expression | None], dataset: Dataset
) -> Iterator[tuple[str, list[Expression]]]:
    """Each column of the file that the use depends on, and the expressions that read it on the way."""
    readers = {
        name: [e for e in use.expressions if e and name in _columns_of(e, dataset)] for name in use.columns
    }
    for name, expression in reversed(list(derive.items())):
        if expression and name in readers:
            later = readers.pop(name)
            for source in _columns_of(expression, dataset):
                readers[source] = list(dict.fromkeys([*readers.get(source, ()), *later, expression]))
    yield from readers.items()


def _columns_of(expression: Expression | None, dataset: Dataset) -> list[str]:
    names = []
    for name in expression.columns if expression else ():
        with suppress(InputError):  # a constant such as pi
            names.append(dataset.resolve(name))
    return names


def _deals_with(expression: Expression, code: str) -> bool:
    """Whether the spec tests for this very code, as in ifelse(x == 99, 0, x)."""
    tests = (node for node in expression.tree.walk() if isinstance(node, Chain))
    return any(
        isinstance(part, Constant) and cell_text(part.value) == code.removeprefix("-")
        for test in tests
        if {"==", "!=", "%in%"} & set(test.operators)
        for part in test.walk()
    )


def _shown(column: Column, code: str) -> str:
    label = column.stored.labels.get(parse_number(code, "."))
    return quoted(code) if column.is_text else f"{code} ({label})" if label else code


def _refusals(found: _Found, sources: Mapping[str, Column], dataset: Dataset) -> Iterator[str]:
    codes = list(dict.fromkeys(code for by_code in found.values() for code in by_code))
    # A list under "data" holds for every column, and would take a real 99 from another.
    is_safe = set(codes) <= set(codes_throughout(sources.values()))
    for name, by_code in found.items():
        column, (code, *others) = sources[name], by_code
        label = column.stored.labels.get(parse_number(code, "."))
        place = cell_place(name, dataset.name, code, by_code[code], dataset.row_numbers)
        also = f" So {'do' if others[1:] else 'does'} {listing(map(quoted, others))}." if others else ""
        own = column.setting(missing_key(*column.variable.missing, *by_code))
        fix = data_setting(*column.missing, *codes) if is_safe else own
        yield (
            f"{place}{f', labelled {quoted(label)}' if label else ''}, which looks like a code for a missing "
            f'value.{also} If it is one, write {fix}. If it is a real value, write "accept: [{_CODE}]".'
        )
