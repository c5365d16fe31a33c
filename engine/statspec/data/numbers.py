"""Numbers as people write them, and the choice of one decimal mark for a file."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

MARKS = {".": "point", ",": "comma"}
_GROUPING = {".": ",'’ ", ",": ".'’ "}
_LAKHS = {".": r"|[1-9]\d?(?:,\d\d)+,\d{3}", ",": ""}
_PATTERNS = {
    mark: re.compile(
        rf"[-+−]?(?:(?:\d+|[1-9]\d?\d?(?:[{grouping}]\d{{3}})+{_LAKHS[mark]})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, grouping in _GROUPING.items()
}
_TO_PLAIN = {
    mark: str.maketrans({"−": "-", mark: "."} | dict.fromkeys(grouping))
    for mark, grouping in _GROUPING.items()
}
_SIGNS = re.compile(r" ?([$€£¥₹%]) ?")
_NEGATIVE = re.compile(r"\( ?([\d.,].*?) ?\)|([\d.,]+[.,]\d+)-")  # (2.50) or 2.50-
_CELLS_TO_JUDGE = 9
# Full-width forms, and dashes typed for a minus. Unicode's NFKC would also turn 36² into 362.
_TO_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | str.maketrans("￥￡‐‑‒–", "¥£----")


def _narrowed(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_NARROW)


def parse_number(text: str, mark: str | None) -> float:
    """The number in `text`, or NaN. While the mark is unknown, both readings must agree."""
    if mark is None:
        number = parse_number(text, ".")
        return number if number == parse_number(text, ",") else math.nan
    text = _narrowed(text)
    return float(text.translate(_TO_PLAIN[mark])) if _PATTERNS[mark].fullmatch(text) else math.nan


def marks_fitting(text: str) -> list[str]:
    return [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_narrowed(text))]


def without_signs(text: str) -> str:
    """Text without its currency or percent sign, and with an accountant's minus put in front."""
    text = _SIGNS.sub("", _narrowed(text), count=1)
    return f"-{found[1] or found[2]}" if (found := _NEGATIVE.fullmatch(text)) else text


def sign_of(text: str) -> str:
    return found[1] if (found := _SIGNS.search(_narrowed(text))) else ""


def is_numeric(text: str) -> bool:
    return not text[:1].isalpha() and bool(marks_fitting(without_signs(text)))


def mostly_numeric(cells: Iterable[str]) -> bool:
    first = [is_numeric(cell) for cell in islice(filter(None, cells), _CELLS_TO_JUDGE)]
    return 2 * sum(first) > len(first)


def decimal_mark(
    used: Sequence[Sequence[str]], others: Sequence[Sequence[str]], delimiter: str
) -> str | None:
    """The mark that most columns show, the spec's columns first; None if that leaves doubt."""
    if votes := _votes(used):
        return _winner(votes)
    if votes := _votes(others):
        # Between commas, a quoted "1,2" in an unused column is as likely a list as a number.
        return None if _winner(votes) == delimiter else _winner(votes)
    # 1.234 is a fraction, except where semicolons suggest a language that groups thousands so.
    cells = (_narrowed(cell) for column in used for cell in column)
    marks = {mark for cell in cells for mark in MARKS if mark in cell and is_numeric(cell)}
    return "." if marks == {"."} and delimiter != ";" else None


def _votes(columns: Iterable[Sequence[str]]) -> list[str]:
    return [mark for column in columns if mostly_numeric(column) and (mark := _shown_by(column))]


def _shown_by(column: Sequence[str]) -> str | None:
    cells = map(_narrowed, column)
    fitting = (marks_fitting(without_signs(cell)) for cell in cells if "." in cell or "," in cell)
    return _winner(islice((marks[0] for marks in fitting if len(marks) == 1), _CELLS_TO_JUDGE))


def _winner(votes: Iterable[str]) -> str | None:
    counts = Counter(votes)
    return None if counts["."] == counts[","] else max(MARKS, key=counts.__getitem__)
