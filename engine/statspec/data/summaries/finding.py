"""Finds summary rows. A label alone never decides: the row's numbers must bear it out."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from statspec.arrays import Floats, Integers
from statspec.data.cells import cell_text, labels_of, per_row
from statspec.data.summaries.arithmetic import NAMES, STATISTICS, chance_of_a_match, is_statistic, is_sum
from statspec.data.summaries.labels import FIRST_ROWS, statistic_named
from statspec.data.table import LAST_ROWS, Table
from statspec.problems import quoted
from statspec.structs import struct

Numbers = Mapping[str, Floats]
Pairs = Mapping[str, tuple[float, Floats]]  # by column: a row's value, and those that it may sum up

_ROWS_TO_RULE_OUT_CHANCE = 5
_LABELLED_ROWS_TO_JUDGE = 50
_LONGEST_GROUP = 5_000  # of rows under one subtotal that has no label
_MOST_ROWS_FOR_A_BARE_MEAN = 100_000  # past this the search is slow, and one such row changes nothing
_LABELLED_SLACK = 0.02  # in standard deviations: the statistic may be of unrounded data
_UNLIKELY, _UNHEARD_OF = 2e-4, 1e-7


@struct
class Summary:
    row: int
    column: str
    cell: str
    reason: str = ""

    def __str__(self) -> str:
        return f"a summary of other rows: it has {self.cell} in column {quoted(self.column)}{self.reason}."


def find_summaries(table: Table, numbers: Numbers) -> list[Summary]:
    """`numbers` are the numeric columns that the spec uses."""
    with np.errstate(all="ignore"):
        found = {summary.row: summary for summary in _unlabelled_subtotals(numbers)}
        found |= {summary.row: summary for summary in _labelled_subtotals(table, numbers)}
        if found:
            is_found = np.isin(table.row_numbers, list(found))
            numbers = {name: np.where(is_found, np.nan, x) for name, x in numbers.items()}
        others = list(_below_the_data(table, numbers)) or list(_among_the_data(numbers))
    return sorted([*found.values(), *others], key=lambda summary: summary.row)


def _labelled_subtotals(table: Table, numbers: Numbers) -> Iterator[Summary]:
    """Rows with one kind of label, if most of them sum up the group of rows just above, or just below."""
    kinds = dict(_labelled_rows(table))
    if not kinds:
        return
    data = np.setdiff1d(np.arange(len(table)), np.concatenate(list(kinds.values())))
    groups = np.split(data, np.flatnonzero(np.diff(data) > 1) + 1)
    starts = [group[0] for group in groups if len(group)]

    def groups_summed(statistic: str, positions: Integers, side: int) -> dict[int, int]:
        places = (np.searchsorted(starts, positions) + side).tolist()
        return {
            position: place
            for position, place in zip(positions.tolist(), places, strict=True)
            if 0 <= place < len(starts)
            and _sums_up_a_group(statistic, _pairs(numbers, position, groups[place]))
        }

    for (name, statistic), positions in kinds.items():
        labels = dict(zip(positions.tolist(), table.cells[name].iloc[positions].tolist(), strict=True))
        judged = positions[:_LABELLED_ROWS_TO_JUDGE]
        for side in (-1, 0):
            summed = groups_summed(statistic, judged, side)
            # An exact sum is seldom chance, but a level called "average" is often near the mean.
            are_most = len(summed) >= (0.5 if statistic == "sum" else 0.75) * len(judged)
            if are_most and (
                len(set(summed.values())) > 1 or any(_is_plainly_a_total(labels[p]) for p in summed)
            ):
                proven = {labels[position] for position in groups_summed(statistic, positions, side)}
                for position, label in labels.items():
                    if label in proven or _is_plainly_a_total(label):
                        yield Summary(position + 1, name, quoted(label))
                break


def _labelled_rows(table: Table) -> Iterator[tuple[tuple[str, str], Integers]]:
    """The positions of the rows, by the column of their label and the statistic that it names."""
    for name, column in table.cells.items():
        if column.dtype != "category":
            continue
        ends = {*column.iloc[:FIRST_ROWS].dropna(), *column.iloc[-LAST_ROWS:].dropna()}
        if any(map(statistic_named, ends)):  # the column may hold millions of names
            named = [statistic_named(label) for label in labels_of(column)]
            for statistic in dict.fromkeys(filter(None, named)):
                has_it = np.array([other == statistic for other in named])
                yield (name, statistic), np.flatnonzero(per_row(column, has_it, False))


def _sums_up_a_group(statistic: str, pairs: Pairs) -> bool:
    if statistic == "sum" and any(is_sum(*pair) for pair in pairs.values()):
        return True
    return any(len(parts) > 2 for _, parts in pairs.values()) and _bears_out(statistic, pairs)


def _bears_out(statistic: str, pairs: Pairs) -> bool:
    statistic = "mean" if statistic == "sum" else statistic  # as a total of rates is
    slack = 0 if statistic == "count" else _LABELLED_SLACK
    varies = any(np.fmin.reduce(parts) < np.fmax.reduce(parts) for _, parts in pairs.values())
    return varies and all(is_statistic(statistic, *pair, slack) for pair in pairs.values())


def _is_plainly_a_total(label: str) -> bool:
    return label.casefold().endswith(("total", "totals"))


def _unlabelled_subtotals(numbers: Numbers) -> Iterator[Summary]:
    """Rows that each equal the sum of the rows since the last such, down to the end of the table."""
    chains = {name: chain for name, x in numbers.items() if len(chain := _chain_of_sums(x)) > 1}
    columns = Counter(chains.values())
    for name, chain in chains.items():
        x = numbers[name]
        if columns[chain] > 1 or chain[-1] > _ROWS_TO_RULE_OUT_CHANCE * len(chain):
            yield from (_by_value(p, name, x[p], "sum of the group of rows above") for p in chain)
            return


def _chain_of_sums(x: Floats) -> tuple[int, ...]:
    chain, start = [], 0
    while start < len(x) - 1:  # a grand total may follow
        length = _group_length(x[start : start + 64]) or _group_length(x[start : start + _LONGEST_GROUP])
        if not length:
            return ()
        chain.append(start + length)
        start += length + 1
    return tuple(chain)


def _group_length(x: Floats) -> int:
    sums, largest = np.nancumsum(x)[:-1], np.fmax.accumulate(np.abs(x))[:-1]
    is_total = (np.abs(x[1:] - sums) <= 1e-3 * np.abs(sums)) & (np.abs(x[1:]) > largest)
    is_total[:1] = False
    return int(is_total.argmax()) + 1 if is_total.any() else 0


def _below_the_data(table: Table, numbers: Numbers) -> Iterator[Summary]:
    data_rows = len(table)
    for position, cells in enumerate(table.last_rows, len(table) - len(table.last_rows)):
        above = min(data_rows, position)
        pairs = _pairs(numbers, position, slice(above))
        if above < 2 or not pairs:
            continue
        summary = next(_by_label(table, position, cells, pairs), None)
        if not summary and above >= _ROWS_TO_RULE_OUT_CHANCE:
            summary = (
                _by_sums(position, pairs, len(table))
                or _by_statistic(table, numbers, position, above)
                or _by_extremes(numbers, position, pairs, len(table))
            )
        if summary:
            data_rows = above
            yield summary


def _by_label(table: Table, position: int, cells: Sequence[str], pairs: Pairs) -> Iterator[Summary]:
    for name, cell in zip(table.names, cells, strict=False):
        if not (statistic := statistic_named(cell)):
            continue
        # Some of its parts may not be in the file, so a plain "Total" need only be the largest.
        is_total = statistic == "sum" and any(
            is_sum(value, parts) or (_is_plainly_a_total(cell) and not (parts >= value).any())
            for value, parts in pairs.values()
        )
        may_be_a_title = " " in cell and len(pairs) == 1 and position < len(table) - 1  # as "Mean Girls" is
        if is_total or (
            not may_be_a_title and _bears_out(statistic, pairs) and not _is_a_level(table, name, cell)
        ):
            yield Summary(position + 1, name, quoted(cell))


def _is_a_level(table: Table, name: str, cell: str) -> bool:
    """As "average" is, between "poor" and "good"."""
    cells = table.cells.get(name, pd.Series([row[table.names.index(name)] for row in table.last_rows]))
    return bool((cells == cell).sum() > 1)


def _by_sums(position: int, pairs: Pairs, rows: int) -> Summary | None:
    sums = [name for name, pair in pairs.items() if is_sum(*pair)]
    rest_are_means = (is_statistic("mean", *pairs[n], _LABELLED_SLACK) for n in pairs if n not in sums)
    if len(sums) > 1 or (sums and position == rows - 1 and all(rest_are_means)):
        return _by_value(position, sums[0], pairs[sums[0]][0], "sum of the rows above")
    return None


def _by_statistic(table: Table, numbers: Numbers, position: int, above: int) -> Summary | None:
    """A row without a label, whose numbers are all one statistic more exactly than chance explains."""
    if above > _MOST_ROWS_FOR_A_BARE_MEAN:
        return None
    pairs = _pairs(numbers, position, slice(above))
    follows_another, lacks_a_name = above < position, _lacks_a_name(table, numbers, position)
    statistic = _statistic_of(pairs, list(STATISTICS) if follows_another or lacks_a_name else ["mean", "std"])
    if not statistic:
        return None
    if not follows_another:
        rows = (_pairs(numbers, other, slice(above)) for other in range(position + 1, len(table)))
        later = (_statistic_of(row, list(STATISTICS)) for row in rows if row)
        if _chance_of_row(pairs) / (100 if lacks_a_name else 1) > (_UNLIKELY if all(later) else _UNHEARD_OF):
            return None
    name = next(iter(pairs))
    return _by_value(position, name, pairs[name][0], f"{NAMES.get(statistic, statistic)} of the rows above")


def _by_extremes(numbers: Numbers, position: int, pairs: Pairs, rows: int) -> Summary | None:
    """The first of a row of minima and one of maxima. One alone may be the last row of sorted data."""
    if position > _MOST_ROWS_FOR_A_BARE_MEAN or not (statistic := _extreme_of(pairs)):
        return None
    later = (_pairs(numbers, other, slice(position)) for other in range(position + 1, rows))
    foot = [pairs, *filter(None, later)]
    if not all(_statistic_of(row, list(STATISTICS)) for row in foot):
        return None
    alike = (row for row in foot if row.keys() == pairs.keys())
    chances = {extreme: _chance_of_row(row) for row in alike if (extreme := _extreme_of(row))}
    if len(chances) < 2 or math.prod(chances.values()) > _UNLIKELY:
        return None
    name = next(iter(pairs))
    return _by_value(position, name, pairs[name][0], f"{NAMES[statistic]} of the rows above")


def _extreme_of(pairs: Pairs) -> str | None:
    ends = {"min": np.fmin.reduce, "max": np.fmax.reduce}
    return next((s for s, end in ends.items() if all(value == end(x) for value, x in pairs.values())), None)


def _chance_of_row(pairs: Pairs) -> float:
    """Of a match in every column, which is no less than the share of rows that are just like this one."""
    twins = np.logical_and.reduce([parts == value for value, parts in pairs.values()]).mean()
    return max(math.prod(chance_of_a_match(*pair) for pair in pairs.values()), float(twins))


def _statistic_of(pairs: Pairs, statistics: Sequence[str]) -> str | None:
    return next((s for s in statistics if all(is_statistic(s, *pair) for pair in pairs.values())), None)


def _lacks_a_name(table: Table, numbers: Numbers, position: int) -> bool:
    """Whether the first column is filled in the rows just above this one, and empty from here on."""
    filled = [cells[0] not in ("", "nan", "None", "<NA>") for cells in table.last_rows]
    place = position - len(table)
    return (
        table.names[0] not in numbers
        and bool(filled[:place])
        and all(filled[:place])
        and not any(filled[place:])
    )


def _among_the_data(numbers: Numbers) -> Iterator[Summary]:
    """Official tables put the whole first, or in its alphabetical place. Two columns must show it."""
    sums = defaultdict(list)
    for name, x in numbers.items():
        position = int((x == np.fmax.reduce(x)).argmax())
        if len(x) > 2 * _ROWS_TO_RULE_OUT_CHANCE and is_sum(x[position], np.delete(x, position)):
            sums[position].append(name)
    for position, (name, *others) in sums.items():
        if others:
            yield _by_value(position, name, numbers[name][position], "sum of the other rows")


def _pairs(numbers: Numbers, position: int, parts: slice | Integers) -> Pairs:
    return {name: (x[position], x[parts]) for name, x in numbers.items() if np.isfinite(x[position])}


def _by_value(position: int, column: str, value: float, what: str) -> Summary:
    return Summary(position + 1, column, cell_text(float(value)), f", the {what}")
