"""Column names: made from a header, and found from the spec's spelling."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from statspec import limits
from statspec.data.cells import tidy
from statspec.problems import InputError, listing, quoted, suggestion

ROW_NAMES = "...1"
_NUMBERED = re.compile(r"(.*)\.\.\.(\d+)")


def folded(name: str) -> str:
    return tidy(name).casefold()


def is_among(name: str, names: Collection[str]) -> bool:
    return folded(name) in map(folded, names)


def column_names(header: Sequence[str], file: str) -> tuple[str, ...]:
    """Twins and columns without a name get their number, as in the tidyverse: `x...2`, `...1`."""
    check_width(len(header), file)
    names = ["" if name == "Unnamed: 0" else tidy(name) for name in header]
    taken = Counter(names)
    for place, name in enumerate(names):
        if not name or taken[name] > 1:
            while names[place] in taken:
                names[place] += f"...{place + 1}"
    return tuple(names)


def check_width(columns: int, file: str) -> None:
    if columns > limits.DATA_COLUMNS:
        raise InputError(f"{file} has {columns:,} columns, and the limit is {limits.DATA_COLUMNS:,}.")


def is_unnamed(name: str) -> bool:
    return name.startswith("...") and name[3:].isdigit()


def find_name(name: str, names: Collection[str], file: str) -> str:
    """The one of `names` that is meant: the same, or else the only one in another letter case."""
    if (name := tidy(name)) in names:
        return name
    alike = [other for other in names if folded(other) == folded(name)]
    if len(alike) == 1:
        return alike[0]
    twins = [found for found in map(_NUMBERED.fullmatch, names) if found and folded(found[1]) == folded(name)]
    if len(twins) > 1:
        raise InputError(
            f"the header of {file} has {quoted(name)} more than once, in columns "
            f"{listing(twin[2] for twin in twins)}. Rename the duplicate in the file, or choose by writing "
            f"{listing((f'`{twin[0]}`' for twin in twins), 'or')}."
        )
    if alike:
        raise InputError(
            f"no column {quoted(name)} in {file}. Did you mean {listing(map(quoted, alike), 'or')}?"
        )
    choices = [other for other in names if not is_unnamed(other)]
    raise InputError(f"no column {quoted(name)} in {file}.{suggestion(name, choices)}")
