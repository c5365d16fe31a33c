"""What the report calls columns and their values: the spec's labels and units, as sentences need them."""

import math
import re
from contextlib import suppress

import numpy as np

from statspec.formula import model_column
from statspec.problems import InputError, listing
from statspec.report import numbers
from statspec.report.phrases import singular
from statspec.spec import VariableSpec, datasets
from statspec.workflow.column_summary import Counts
from statspec.workflow.context import Context
from statspec.workflow.labels import level_key
from statspec.workflow.model import Model

_PERCENT = {"%", "percent", "per cent", "percentage", "percentage points", "pct"}
_OF_A_MODEL = {
    "fitted": "fitted value",
    "residuals": "residual",
    "resid": "residual",
    "rstandard": "standardized residual",
    "rstudent": "studentized residual",
    "hatvalues": "leverage",
    "cooks.distance": "Cook's distance",
}


class ColumnWords:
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

    def unit_of_change(self, name: str) -> str:
        unit = "days" if self._is_date(name) else self.unit(name)
        return "percentage points" if unit.casefold() in _PERCENT else unit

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

    def amount(self, name: str, value: float | str) -> str:
        """A level, a date, or a number with its unit."""
        if isinstance(value, str) or self.has_label(name, value):
            return self.level(name, str(value))
        if self._is_date(name):
            return self.value(True, value)
        unit = singular(self.unit(name)) if value == 1 else self.unit(name)
        return f"{numbers.datum(value)} {unit}".strip()

    @staticmethod
    def value(is_date: bool, value: float) -> str:
        if is_date and math.isfinite(value):
            return str(np.datetime64(round(value), "D"))
        return numbers.datum(value)

    def tally(self, name: str, found: Counts) -> str:
        levels = listing(
            (f"{self.level(name, level)}: {count:,}" for level, count in found.counts.items()), most=12
        )
        return f"{levels}; {found.missing:,} missing" if found.missing else levels

    def _labels(self, name: str) -> dict[str, str]:
        labels = self._described[name].labels if name in self._described else {}
        return {level_key(level): label for level, label in labels.items()}

    def _is_date(self, name: str) -> bool:
        column = self.model.data.columns.get(name)
        return column is not None and column.dtype.kind == "M"
