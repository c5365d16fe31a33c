"""What the report calls things: the spec's labels and units, in the forms that sentences need."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from statspec.formula import Coefficient, Part, Term, Variable, model_column
from statspec.inference import ChiSquaredTest, FTest, Interval
from statspec.problems import InputError, listing, rows_named
from statspec.report import numbers
from statspec.spec import VariableSpec, datasets
from statspec.workflow.column_summary import Counts
from statspec.workflow.context import Context
from statspec.workflow.doubts import CLEAREST
from statspec.workflow.followers import sources
from statspec.workflow.interpretation.meaning import is_indicator, name_of, roots_of
from statspec.workflow.labels import level_key
from statspec.workflow.model import Model
from statspec.workflow.steps.predict import PredictionResult
from statspec.workflow.steps.tests import TestResult
from statspec.workflow.verdict import Test

MOST_NAMED, MOST_ROWS = 5, 8

_PERCENT = {"%", "percent", "per cent", "percentage", "percentage points", "pct"}
_IRREGULAR = {"feet": "foot", "people": "person", "children": "child", "calories": "calorie", "lbs": "lb"}
_OF_A_MODEL = {
    "fitted": "fitted value",
    "residuals": "residual",
    "resid": "residual",
    "rstandard": "standardized residual",
    "rstudent": "studentized residual",
    "hatvalues": "leverage",
    "cooks.distance": "Cook's distance",
}
_MULTIPLE = re.compile(r"(hundred|thousand|million|billion)s of (.+)")
_PLURAL = re.compile(r"\b(?:feet|people|children|lbs|[a-zà-ÿ]{2,}[a-hj-rtv-zà-ÿ]s)\b")


def singular(unit: str) -> str:
    """One of a unit given in the plural: "months" is "month", and "miles per hour" is "mile per hour"."""
    if multiple := _MULTIPLE.fullmatch(unit):
        return f"{multiple[1]} {multiple[2]}"
    head, *rest = re.split(r"( per |/| of )", unit, maxsplit=1)

    def one(plural: re.Match[str]) -> str:
        return _IRREGULAR.get(plural[0]) or re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub("ies$", "y", plural[0]))

    return "".join([_PLURAL.sub(one, head, count=1), *rest])


def symbol(test: Test) -> str:
    if isinstance(test, FTest):
        return "F"
    return "χ²" if isinstance(test, ChiSquaredTest) else "z" if math.isinf(test.df) else "t"


def degrees(test: Test) -> str:
    """Its degrees of freedom; nothing for a z test."""
    counts = (test.df1, test.df2) if isinstance(test, FTest) else () if math.isinf(test.df) else (test.df,)
    return " and ".join(numbers.fixed(df, 0 if df >= 100 or df % 1 == 0 else 1) for df in counts)


def few(names: Iterable[str], rest: str, last: str = "and") -> str:
    """A list in prose that stays short: "a, b, c, d and 12 other predictors"."""
    names = list(dict.fromkeys(names))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} other {rest}"]
    return listing(names, last)


def _short(value: str) -> str:
    """As written, unless it is a long decimal such as a mean gives."""
    return numbers.number(float(value), 6) if re.fullmatch(r"-?\d+\.\d{8,}", value) else value


class Words:
    def __init__(self, context: Context) -> None:
        self._context, self._digits = context, context.spec.report.digits
        self.observations = context.spec.observations or "observations"
        self._described: dict[str, VariableSpec] = {}
        for name, variable in datasets.variables_of(context.spec).items():
            with suppress(InputError):
                self._described[context.data.resolve(name)] = variable

    @property
    def model(self) -> Model:
        model = self._context.about
        assert model, "this step has no model"
        return model

    def label(self, name: str) -> str:
        return (name in self._described and self._described[name].label) or name

    def expression(self, text: str) -> str:
        """A column, or a function of one, by its label."""
        if (
            self.label(text) == text
            and text in self._context.data.from_models
            and (parts := model_column(text))
        ):
            is_own = [model.name for model in self._context.models] == [parts[1]]
            return _OF_A_MODEL[parts[0]] + ("" if is_own else f" of model {parts[1]}")
        call = re.fullmatch(r"([\w.]+)\(`?([^()`]+)`?\)", text)
        return f"{call[1]}({self.label(call[2])})" if call and self.label(text) == text else self.label(text)

    def unit(self, name: str) -> str:
        return (name in self._described and self._described[name].unit) or ""

    def axis(self, name: str) -> str:
        return f"{self.label(name)} ({unit})" if (unit := self.unit(name)) else self.label(name)

    def has_label(self, name: str, level: str | float) -> bool:
        return level_key(level) in self._labels(name)

    def level(self, name: str, level: str) -> str:
        return self._labels(name).get(level_key(level), level)

    def setting(self, name: str, value: float | str) -> str:
        """A value as it follows its variable's name. A label is a plural, so here it only explains a code."""
        if not self.has_label(name, value):
            return self.amount(name, value)
        own = value if isinstance(value, str) else numbers.datum(value)
        return own if any(map(str.isalpha, own)) else f"{own} ({self.amount(name, value)})"

    def _labels(self, name: str) -> dict[str, str]:
        labels = self._described[name].labels if name in self._described else {}
        return {level_key(level): label for level, label in labels.items()}

    def amount(self, name: str, value: float | str) -> str:
        """A level, a date, or a number with its unit."""
        if isinstance(value, str) or self.has_label(name, value):
            return self.level(name, str(value))
        if self._is_date(name):
            return self.value(True, value)
        unit = singular(self.unit(name)) if value == 1 else self.unit(name)
        return f"{numbers.datum(value)} {unit}".strip()

    def _is_date(self, name: str) -> bool:
        column = self.model.data.columns.get(name)
        return column is not None and column.dtype.kind == "M"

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

    def unit_of_change(self, name: str) -> str:
        unit = "days" if self._is_date(name) else self.unit(name)
        return "percentage points" if unit.casefold() in _PERCENT else unit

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

    @staticmethod
    def value(is_date: bool, value: float) -> str:
        if is_date and math.isfinite(value):
            return str(np.datetime64(round(value), "D"))
        return numbers.datum(value)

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

    def given(self, row: PredictionResult) -> str:
        values = (
            f"{self.label(name)} {self.setting(name, _short(text))} {self.unit(name)}".strip()
            for name, text in row.given.items()
        )
        return listing(values, most=12) or "no predictor"

    def tally(self, name: str, found: Counts) -> str:
        levels = listing(
            (f"{self.level(name, level)}: {count:,}" for level, count in found.counts.items()), most=12
        )
        return f"{levels}; {found.missing:,} missing" if found.missing else levels
