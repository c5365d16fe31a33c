"""Rows at the top that are not data: units, a survey's questions. And a top row that is data."""

import re
from collections.abc import Sequence
from itertools import pairwise

from statspec.data.cells import is_placeholder
from statspec.data.numbers import is_numeric, mostly_numeric
from statspec.data.request import Request

Cells = Sequence[str]

_LONGEST_SYMBOL = 3  # of a unit, such as "mm"
_NOTE = re.compile(r"[#*`].*|.*: .*|\S+ \S+ \S.*")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_KINDS_OF_ANSWER = ("Response", "Open-Ended Response")
_YEAR = re.compile(r"(1[89]|20)\d\d")


def is_note(cells: Cells) -> bool:
    first, *rest = (cell.strip() for cell in cells)
    return (
        not any(rest) and bool(_NOTE.fullmatch(first)) and not is_numeric(first) and not is_placeholder(first)
    )


def count_headings(header: Cells, rows: Sequence[Cells], request: Request) -> int:
    """How many of the rows below the header only describe the columns."""
    for place, cells in enumerate(rows[:2]):
        if any(map(_IMPORT_ID.match, cells)):  # Qualtrics puts these below its questions
            return place + 1
    return int(len(rows) > 1 and _describes_columns(header, rows[0], rows[1:], request))


def joined_header(header: Cells, second: Cells, below: Sequence[Cells], request: Request) -> list[str] | None:
    """SurveyMonkey's two rows as one. The first has the questions, and the second their parts."""
    if len(header) != len(second) or second[0] or not header[0]:
        return None
    has_ids = re.fullmatch(r"(?i)respondent.?id", header[0]) and all(cells[0] for cells in below)
    kinds = [place for place, cell in enumerate(second) if cell in _KINDS_OF_ANSWER]
    has_kinds = kinds and not any(second[place] in column_at(below, place) for place in kinds)
    has_answers = any(is_numeric(part) for question, part in zip(header, second, strict=True) if question)
    if not ((has_ids and kinds) or (not has_answers and (has_kinds or (has_ids and "" in header)))):
        return None
    names = []
    for question, following, part in zip(header, [*header[1:], None], second, strict=True):
        is_shared = not question or header.count(question) > 1
        is_part = is_shared or request.wants(part) or (following == "" and not request.wants(question))
        names.append(part if is_part and part not in ("", *_KINDS_OF_ANSWER) else question)
    return names


def is_data(cells: Cells, below: Sequence[Cells], request: Request) -> bool | None:
    """Whether a row that the spec does not name is like those below it; None if that is in doubt."""
    filled = {
        place: cell
        for place, cell in enumerate(cells)
        if cell not in ("", *request.spec.missing) and not is_placeholder(cell)
    }
    numbers = [cell for place, cell in filled.items() if mostly_numeric(column_at(below, place))]
    if not all(map(is_numeric, numbers)):
        return False
    recur = [cell in column_at(below, place) for place, cell in filled.items() if not is_numeric(cell)]
    if not numbers:
        return 2 * sum(recur) > len(recur)
    # Columns may be named for years, doses or their places.
    rise = all(map(str.isdecimal, numbers)) and all(float(a) < float(b) for a, b in pairwise(numbers))
    if any(recur) or not rise:
        return True
    return False if all(map(_YEAR.fullmatch, numbers)) and len(numbers) > 1 else None


def _describes_columns(header: Cells, first: Cells, below: Sequence[Cells], request: Request) -> bool:
    """Whether the row has words above numbers, and nothing above text that the text repeats."""
    names = dict(enumerate(header))
    filled = {
        place: cell
        for place, cell in enumerate(first)
        if cell not in ("", names.get(place), *request.spec.missing)  # a merged name fills both rows
    }
    if any(map(is_numeric, filled.values())) or is_note(first):
        return False
    above_numbers = [place for place in filled if mostly_numeric(column_at(below, place))]
    marked = [place for place, cell in filled.items() if cell[0] + cell[-1] in ("()", "[]")]
    above_text = {p: cell for p, cell in filled.items() if p not in above_numbers and p not in marked}
    if any(cell in column_at(below, place) for place, cell in above_text.items()):
        return False
    units = {filled[place] for place in above_numbers if not is_placeholder(filled[place])}
    asks = [cell.endswith("?") and not is_placeholder(cell) for cell in filled.values()]
    restates = [_letters(cell) == _letters(names.get(place, "")) != "" for place, cell in filled.items()]
    if len(units) > 1 or sum(asks) + sum(restates) > 1:
        return True
    # One word throughout, such as "lost" or "-", more likely stands for missing values than for a unit.
    is_symbol = len(above_numbers) > 1 and any(len(unit) <= _LONGEST_SYMBOL for unit in units)
    is_rule = len(filled) > 1 and all("---" in cell for cell in filled.values())  # of a Markdown table
    is_enough = is_symbol or is_rule or bool(set(marked) & set(above_numbers))
    return is_enough and all(cell.strip("-:") == "" for cell in above_text.values())


def column_at(rows: Sequence[Cells], place: int) -> list[str]:
    return [cells[place] for cells in rows if place < len(cells)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
