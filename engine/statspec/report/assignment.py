"""What an assignment's pages print: each part of a step once, and on the sheet only tables and plots."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from statspec.homework.numbering import Numbered, exercises, numbered, total
from statspec.spec import Spec
from statspec.structs import struct
from statspec.workflow import Run


@struct
class Repeat:
    """Parts of a step that stand earlier on the page."""

    parts: frozenset[str]
    under: tuple[Numbered | None, ...]  # None is ahead of the questions


class Assignment:
    """One page's questions, and what it has printed so far."""

    def __init__(self, spec: Spec) -> None:
        self.numbered, self.exercises = numbered(spec.questions), exercises(spec.questions)
        self.points = total(each.points for each in self.exercises)
        self._parts: dict[tuple[str, str], Numbered | None] = {}
        self._tables: dict[str, int] = {}
        self._named = ("", "")

    def turns_to(self, number: str, model: str) -> bool:
        """Whether this model needs naming: not if the part before, of the same question, has named it."""
        before, self._named = self._named, (number, model)
        return before != self._named

    def repeat_of(self, run: Run, step: str, parts: frozenset[str]) -> Repeat:
        """Notes too that the other parts are printed here."""
        context, options = run.context, run.options[step]
        settings = options.model_dump(exclude={"show"}) if hasattr(options, "show") else options
        models = [model.name for model in ([context.about] if context.about else context.models)]
        same = repr((step, settings, context.dataset, models, context.levels, context.alpha))
        earlier = {part: self._parts[same, part] for part in sorted(parts) if (same, part) in self._parts}
        here = self.numbered[int(context.key[1])] if context.key else None
        self._parts |= {(same, part): here for part in parts - earlier.keys()}
        places = {place.index if place else -1: place for place in earlier.values()}
        return Repeat(frozenset(earlier), tuple(places[index] for index in sorted(places)))

    def earlier_table(self, caption: str, columns: list[Any], number: int) -> int | None:
        """The number of the same table, if it is printed already. Else this one is noted under `number`."""
        first = self._tables.setdefault(repr((" ".join(caption.split()), columns)), number)
        return None if first == number else first


@dataclass
class Exhibits:
    """Stands in for `show`, and keeps the tables and figures that a template makes."""

    show: Any
    kept: list[Markup]

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        macro: Callable[..., Markup] = getattr(self.show, name)

        def keeping(*arguments: Any, **named: Any) -> Markup:
            self.kept.append(macro(*arguments, **named))
            return Markup()

        return keeping if name in ("table", "figure") else macro
