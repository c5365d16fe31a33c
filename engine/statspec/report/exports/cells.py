"""The cells of the sample's table and of the models', as (header, cells) pairs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import floor, isnan, log10

from statspec.report import numbers
from statspec.report.table_layout import Numeric
from statspec.report.wording import Words
from statspec.workflow.model_table import Entry, ModelColumn
from statspec.workflow.sample_table import Described, SampleTable

Columns = list[tuple[str, Sequence[str]]]


def sample(words: Words, found: SampleTable, digits: int) -> Columns:
    headers = ["All"]
    if by := found.by:
        headers += [
            words.level(by.name, group)
            if words.has_label(by.name, group)
            else f"{words.label(by.name)}: {group}"
            for group in found.groups
        ]
    rows = [("n", [*map(numbers.count, found.sizes)])]
    rows += [row for each in found.variables for row in _described(words, each, digits)]
    cells = zip(*(own for _, own in rows), strict=True)
    return [("Variable", [label for label, _ in rows]), *zip(headers, map(Numeric, cells), strict=True)]


def _described(words: Words, found: Described, digits: int) -> Iterator[tuple[str, list[str]]]:
    name, label = found.column.name, words.label(found.column.name)
    if found.lists_levels:
        for level in found.counts[0].counts:
            shares = [_with_share(each.counts.get(level, 0), each.n) for each in found.counts]
            yield f"{label}: {words.level(name, level)}", shares
    elif found.counts:
        yield f"{label}, number of values", [numbers.count(len(each.counts)) for each in found.counts]
    elif found.column.is_date:
        yield f"{label}, median", [words.value(True, each.quartiles.median) for each in found.numbers]
    else:
        write = _writer(found.numbers[0].sd, digits)
        yield words.axis(name), [f"{write(each.mean)} ({write(each.sd)})" for each in found.numbers]
    if any(missing := [each.missing for each in found.counts or found.numbers]):
        yield f"{label}: missing", [*map(numbers.count, missing)]


def _writer(spread: float, digits: int) -> Callable[[float], str]:
    """A variable's figures share their decimals, which give its spread one digit fewer than the report's."""
    if not 1e-5 < spread < 1e9:
        return partial(numbers.number, digits=digits)
    return partial(numbers.fixed, decimals=max(max(digits - 1, 2) - 1 - floor(log10(spread)), 0))


def _with_share(count: int, total: int) -> str:
    if not total:
        return numbers.UNDEFINED
    share = 100 * count / total
    text = "< 0.1" if 0 < share < 0.05 else "> 99.9" if 99.95 <= share < 100 else numbers.fixed(share, 1)
    return f"{numbers.count(count)} ({text}%)"


def aligned(columns: Sequence[ModelColumn]) -> list[tuple[str, list[Entry | None]]]:
    """Each coefficient's label, with its entry in each model. A line has one name and meaning."""
    lines: dict[tuple[str, str], list[Entry | None]] = {}
    for place, column in enumerate(columns):
        words = Words(column.task)
        for entry in column.entries:
            key = entry.coefficient.name, words.coefficient(entry.coefficient)
            lines.setdefault(key, [None] * len(columns))[place] = entry
    labels = [label for _, label in lines]
    return [(label if labels.count(label) == 1 else name, own) for (name, label), own in lines.items()]


def models(columns: Sequence[ModelColumn], intervals: bool, digits: int) -> Columns:
    lines, explains = aligned(columns), any(column.r_squared is not None for column in columns)
    found: Columns = [("Term", [*(label for label, _ in lines), "n", *["R²"] * explains])]
    for place, column in enumerate(columns):
        cells = [_entry(entries[place], column.as_ratios, intervals, digits) for _, entries in lines]
        r_squared = "" if column.r_squared is None else numbers.fixed(column.r_squared, 3)
        found.append(
            (column.model.name, Numeric([*cells, numbers.count(column.model.n), *[r_squared] * explains]))
        )
    return found


def _entry(entry: Entry | None, is_ratio: bool, intervals: bool, digits: int) -> str:
    if entry is None:
        return ""
    if not intervals:
        return f"{numbers.number(entry.estimate, digits)} ({numbers.number(entry.std_error, digits)})"
    low, high = entry.interval.low, entry.interval.high
    # With 1 among them, no end of a ratio's interval is rounded onto it.
    texts = numbers.together([entry.estimate, low, high, *[1.0] * is_ratio], digits)
    if is_ratio and high >= 10:  # shared decimals would leave the low end too few
        texts = [numbers.together([each, 1.0], digits)[0] for each in (entry.estimate, low, high)]
    return f"{texts[0]} ({numbers.UNDEFINED if isnan(low) and isnan(high) else ' to '.join(texts[1:3])})"
