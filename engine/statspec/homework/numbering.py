"""Questions as they are numbered on the page, with their parts and points."""

import math
import re
from collections.abc import Iterable, Sequence

from statspec.spec import Question
from statspec.structs import struct

_ID = re.compile(
    r"(?P<number>\d+(?:\.\d+)*)? [-_.\s]?"
    r"(?: \(?(?P<part>[ivx]{2,4}|[a-z])\)? (?: [-_.\s]? \(?(?P<item>[ivx]{1,4})\)? )? )?",
    re.VERBOSE,
)


@struct
class Numbered:
    question: Question
    index: int
    number: str  # of the whole question; empty for a part of none
    part: str  # such as "(a)"; empty for a whole question

    @property
    def label(self) -> str:
        return self.number + self.part

    @property
    def anchor(self) -> str:
        return f"question-{self.index + 1}"


@struct
class Exercise:
    """A question with its parts. Its `stem` is the entry with the number alone."""

    number: str
    stem: Numbered | None
    parts: list[Numbered]

    @property
    def points(self) -> float | None:
        """A stem whose points equal those of its parts is stating their total."""
        own, parts = self.stem.question.points if self.stem else None, self._points_of_parts
        return parts if self.stem_states_total else total([own, parts])

    @property
    def stem_states_total(self) -> bool:
        own, parts = self.stem.question.points if self.stem else None, self._points_of_parts
        return own is not None and parts is not None and math.isclose(own, parts)

    @property
    def _points_of_parts(self) -> float | None:
        return total(each.question.points for each in self.parts)


def numbered(questions: Sequence[Question]) -> list[Numbered]:
    """The id 2a is 2(a), and so is the id a after question 2."""
    found, number = [], ""
    for index, question in enumerate(questions):
        read = _ID.fullmatch(question.id)
        # Alone, only one letter is a part: "mix" and "vi" may be names.
        if read and read["part"] and (read["number"] or len(question.id.strip("().")) == 1):
            number = read["number"] or number
            part = "".join(f"({read[level]})" for level in ("part", "item") if read[level])
        else:
            number, part = question.id, ""
        found.append(Numbered(question, index, number, part))
    return found


def exercises(questions: Sequence[Question]) -> list[Exercise]:
    found: list[Exercise] = []
    for each in numbered(questions):
        if not (each.part and found and found[-1].number == each.number):
            found.append(Exercise(each.number, None if each.part else each, []))
        if each.part:
            found[-1].parts.append(each)
    return found


def total(points: Iterable[float | None]) -> float | None:
    given = [each for each in points if each is not None]
    return round(sum(given), 9) if given else None
