"""What the report calls the parts of a model: its response, terms, coefficients and tests."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from statspec.formula import Coefficient, Part, Term, Variable
from statspec.inference import Interval
from statspec.problems import listing, rows_named
from statspec.report import numbers
from statspec.report.column_words import ColumnWords
from statspec.report.phrases import singular
from statspec.workflow.doubts import CLEAREST
from statspec.workflow.followers import sources
from statspec.workflow.interpretation.meaning import is_indicator, name_of, roots_of
from statspec.workflow.steps.tests import TestResult

if TYPE_CHECKING:
    from statspec.workflow.steps.predict import PredictionResult

MOST_ROWS = 8


def _short(value: str) -> str:
    """As written, unless it is a long decimal such as a mean gives."""
    return numbers.number(float(value), 6) if re.fullmatch(r"-?\d+\.\d{8,}", value) else value


class Words(ColumnWords):
    def mean(self, value: float) -> str:
        """On the response's scale. A chance is never written as certain."""
        return self._near_bound(value) or numbers.number(value, self._digits)

    def means(self, interval: Interval) -> str:
        ends = interval.low, interval.high
        bounds, written = [self._near_bound(end) for end in ends], numbers.together(ends, self._digits)
        if bounds[0] and bounds[0] == bounds[1]:
            return bounds[0]
        return " to ".join(bound or text for bound, text in zip(bounds, written, strict=True))

    def _near_bound(self, value: float) -> str:
        margin = 10.0**-self._digits
        if not self.model.scale.bounds or not min(value, 1 - value) < margin:
            return ""
        return (
            f"under {numbers.plain(margin)}"
            if value < margin
            else f"over {numbers.fixed(1 - margin, self._digits)}"
        )

    def coefficient(self, coefficient: Coefficient, step: float = 1.0) -> str:
        """In labels, for a reader who has not seen the formula."""
        label = " × ".join(self._part(part, step) for part in coefficient.parts) or "Intercept"
        return self._with_outcome(coefficient, label) if coefficient.outcome else label

    def _with_outcome(self, coefficient: Coefficient, label: str) -> str:
        one, other = map(self._outcome, (coefficient.outcome, coefficient.against))
        return (
            f"{one} against {other}, {label}" if coefficient.is_by_outcome else f"Threshold {one} | {other}"
        )

    def _part(self, part: Part, step: float) -> str:
        name, label = self.name(part.variable), self.variable(part.variable)
        levels = (
            ("1", "0")
            if is_indicator(part.variable) and self.has_label(name, 1)
            else (part.level, part.against)
        )
        if shown := [self.level(name, level) for level in levels if level is not None]:
            return f"{label}: {' against '.join(shown)}"
        unit = self.step_unit(part.variable)
        if step != 1:
            return f"{label}, per {numbers.plain(step)} {unit}".strip()
        return f"{label}, per {singular(unit)}" if unit else part.name if part.degree else label

    def name(self, variable: Variable) -> str:
        return name_of(variable)

    def variable(self, variable: Variable) -> str:
        if (
            variable.form == "log"
            and len(variable.columns) == 1
            and self.label(variable.argument) != variable.argument
        ):
            return variable.label.replace(f"({variable.argument}", f"({self.label(variable.argument)}", 1)
        return self.label(self.name(variable))

    def source(self, variable: Variable) -> str:
        """What a logged, scaled or polynomial variable is made from."""
        argument = variable.argument.strip("`")
        is_column = [argument.casefold()] == [column.casefold() for column in variable.columns]
        return self.label(variable.columns[0]) if is_column else variable.argument or self.variable(variable)

    def term(self, term: Term) -> str:
        if len(term.variables) == 1:
            return self.variable(term.variables[0])
        return f"the {' × '.join(map(self.variable, term.variables))} interaction"

    def named(self, name: str) -> str:
        """What a notice calls a column, a term or a coefficient. Any other name stays as it is."""
        if name.startswith(CLEAREST):
            return CLEAREST + self.named(name.removeprefix(CLEAREST))
        if not self._context.about or name in self._described:
            return self.label(name)
        design = self.model.design
        if term := next((each for each in design.terms if each.label == name), None):
            return self.term(term)
        coefficient = next((each for each in design.coefficients if each.name == name), None)
        if not (coefficient and coefficient.parts):
            return "the intercept" if name == "(Intercept)" else name
        label = " × ".join(map(self._named_part, coefficient.parts))
        return f"{label} for {self._outcome(coefficient.outcome)}" if coefficient.outcome else label

    def _named_part(self, part: Part) -> str:
        label = part.name if part.degree else self.variable(part.variable)
        return (
            label if part.level is None else f"{label} ({self.level(self.name(part.variable), part.level)})"
        )

    def _outcome(self, level: object) -> str:
        return self.level(self.name(self.model.design.response), str(level))

    def rows(self, numbers: Sequence[int]) -> str:
        """Some of the model's rows, each with its `id` if it has one."""
        first = np.flatnonzero(np.isin(self.model.row_numbers, numbers[:MOST_ROWS]))
        ids = dict(zip(self.model.row_numbers[first].tolist(), self.model.ids(first) or (), strict=False))
        return rows_named([f"{row} ({ids[row]})" if ids.get(row) else row for row in numbers], MOST_ROWS)

    @property
    def absorbed(self) -> list[str]:
        """The columns whose groups have effects that the formula does not name."""
        return list(self.model.kind.fixed_groups(self.model))

    @property
    def fixed_effects(self) -> list[str]:
        return [f"the effects of {self.label(name)}" for name in self.absorbed]

    def step_unit(self, variable: Variable) -> str:
        """The unit of a change in the variable, in the plural."""
        return "days" if variable.is_date else self.unit_of_change(self.name(variable))

    def is_indicator(self, variable: Variable) -> bool:
        return is_indicator(variable)

    @property
    def response(self) -> str:
        """On the model's scale."""
        return self.variable(self.model.design.response)

    @property
    def response_axis(self) -> str:
        response = self.model.design.response
        return self.axis(self.name(response)) if response.form == "plain" else self.response

    @property
    def response_unit(self) -> str:
        return self.unit(self.name(self.model.design.response))

    @property
    def predicted_unit(self) -> str:
        return "" if self.model.scale.bounds else self.unit(self.model.scale.response)

    @property
    def successes(self) -> str:
        """What the first column of a response `cbind(successes, failures)` counts."""
        return self.label(self.model.design.response.argument.strip("`"))

    @property
    def event(self) -> str:
        """What a logistic model gives the chance of, as a clause."""
        design = self.model.design
        if design.is_grouped:
            return f"the outcome is {self.successes or 'a success'}"
        if design.event == "TRUE" and design.response.form != "plain":
            return (
                design.response.label[1:] if design.response.label.startswith("I(") else design.response.label
            )
        return f"{self.response} is {self.level(self.name(design.response), design.event or '')}"

    @property
    def of_event(self) -> str:
        """What follows "the odds": "of low birth weight" if the event has a name, else "that sex is male"."""
        design = self.model.design
        if design.is_grouped:
            return f"of {self.successes or 'a success'}"
        name, event = self.name(design.response), design.event or ""
        if self.has_label(name, event):
            return f"of {self.level(name, event)}"
        is_named = self.label(name) != name and event.casefold() in ("1", "true", "yes")
        return f"of {self.label(name)}" if is_named else f"that {self.event}"

    def origin(self, variable: Variable) -> str:
        """The file's columns that a variable comes from."""
        return listing(
            map(self.label, sorted(roots_of(self.model, sources(self.model.followers, variable.columns))))
        )

    def test(self, test: TestResult) -> str:
        """A short name, which shows the alternative unless that is the usual one."""
        relation = {"two-sided": "≠", "less": "<", "greater": ">"}[test.alternative]
        if test.topic.kind == "combination":
            return f" {'=' if test.alternative == 'two-sided' else relation} ".join(test.topic.sides)
        is_usual = test.alternative == "two-sided" and not test.value
        return test.label if is_usual else f"{test.label} {relation} {numbers.plain(test.value)}"

    def given(self, row: "PredictionResult") -> str:
        values = (
            f"{self.label(name)} {self.setting(name, _short(text))} {self.unit(name)}".strip()
            for name, text in row.given.items()
        )
        return listing(values, most=12) or "no predictor"
