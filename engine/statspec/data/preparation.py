"""A table prepared as the spec says: types, `derive`, `filter` and levels, in that order."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from statspec.data.cells import as_text, labels_of, tidy
from statspec.data.column import Column
from statspec.data.dataset import Dataset
from statspec.data.filtering import where
from statspec.data.identifiers import is_identifier
from statspec.data.kinds import typed
from statspec.data.kinds.durations import duration_notices
from statspec.data.levels import arrange_levels, check_spellings, in_listed_order
from statspec.data.missing_codes import settle_missing_codes
from statspec.data.names import ROW_NAMES, find_name, folded, is_among, is_unnamed
from statspec.data.recipe import Recipe
from statspec.data.summaries.settling import drop_summaries, settle_summaries
from statspec.data.table import Table, kind_of
from statspec.data.uses import Uses
from statspec.formula import (
    Expression,
    Formula,
    Scope,
    columns_used,
    model_column,
    parse_expression,
    quote_name,
)
from statspec.problems import InputError, Key, Problem, Problems, counted, quoted, suggestion
from statspec.spec import Spec, VariableSpec

_CONVERSIONS = {"category": "factor", "number": "as.numeric", "date": "as.Date"}


class Preparation:
    """Carries on past a problem, so that all are found. What depends on a failed column fails silently."""

    def __init__(self, spec: Spec, uses: Uses, table: Table, problems: Problems) -> None:
        self.spec, self.uses, self.table, self.problems = spec, uses, table, problems
        self.names = (*table.names, *(name for name in uses.derive if name not in table.names))
        self.from_models = tuple(
            name for name in uses.wanted if model_column(name) and name not in self.names
        )
        self.names += self.from_models
        self.variables: dict[str, VariableSpec] = {}
        for name, variable in spec.variables.items():
            with problems.at("variables", name):
                self.variables[self._resolve(name)] = variable
        self.kinds = {name: variable.kind for name, variable in self.variables.items()}
        self.id_name = ROW_NAMES
        if spec.data.id:
            with problems.at("data", "id"):
                self.id_name = self._resolve(spec.data.id)
        columns = {key: name for key, name in uses.columns.items() if name not in self.from_models}
        columns |= {("data", name): name for name in self._dot_columns() if uses.describes_all}
        self.uses = replace(uses, columns=columns)
        self.model_columns = self._model_columns()
        self.dataset = self._typed()

    def run(self) -> Dataset:
        used = [name for name in self.table.cells if self.uses.has_dot or name in self.uses.wanted]
        self.dataset, totals = drop_summaries(self.dataset, self.table, used, self.spec.data.totals == "drop")
        for name, expression in self.uses.derive.items():
            self._derive(name, expression)
        self._label_rows()
        with self.problems.at("data", "filter"):
            if self.uses.filter:
                self._filter(self.uses.filter)
            self._arrange_levels()
            self.dataset = settle_summaries(self.dataset, totals, self.spec)
        self._check_uses()
        self._note_identifiers()
        if not self.problems.found:
            self._settle_missing_codes()
        return self.dataset

    def _resolve(self, name: str) -> str:
        return name if name in self.names else find_name(name, self.names, self.table.name)

    def _dot_columns(self) -> list[str]:
        own = (name for name in self.names if name not in self.from_models)
        return [name for name in own if name != self.id_name and not is_unnamed(name)]

    def _not_yet_known(self, name: str) -> Problem:
        _, model = model_column(name) or ("", "")
        if model in self.spec.named_models:
            return Problem(
                f'{name} is known once "{model}" is fitted, so only a later model or a plot can use it.'
            )
        return Problem(f'no model "{model}" of {self.table.name}.{suggestion(model, self.spec.named_models)}')

    def _model_columns(self) -> list[tuple[Key, str]]:
        """The columns that each formula and weight reads. This needs only the names."""
        heading = Dataset(self.table.name, np.arange(0), self.table.cells, self.names)
        dot = self._dot_columns()
        spelled = {folded(name): name for name in self.names}
        found: list[tuple[Key, str]] = []
        for key, expression in self.uses.expressions.items():
            if not expression:
                continue
            used = [spelled[name] for name in map(folded, expression.columns) if name in spelled]
            with self.problems.at(*key):
                if isinstance(expression, Formula):
                    used = columns_used(expression, heading, dot)
                else:
                    Scope(heading).check_names(expression)
            found += [(key, name) for name in used if name not in self.from_models]
        return found

    def _needs_no_type(self, name: str) -> bool:
        """Such a column often holds names, perhaps millions of them."""
        if self.uses.prepares_with(name) or any(name == used for _, used in self.model_columns):
            return False
        return name == self.id_name or (
            self.uses.has_dot and not (self.kinds.get(name) or self.spec.for_each)
        )

    def _typed(self) -> Dataset:
        table, columns = self.table, dict(self.table.cells)
        faults: dict[str, tuple[Problem, ...]] = {
            name: (self._not_yet_known(name),) for name in self.from_models
        }
        notices = table.notices
        row_numbers = table.row_numbers
        for name, cells in table.cells.items():
            if self._needs_no_type(name):
                continue
            try:
                untyped = table.untyped(name, self.variables.get(name))
                columns[name] = typed(untyped, self.kinds.get(name))
                if name not in self.uses.derive:  # else the levels are those of the result
                    columns[name] = in_listed_order(columns[name], untyped.variable)
                if kind_of(columns[name]) == "number":
                    notices += duration_notices(untyped)
                if (
                    not self.kinds.get(name)
                    and kind_of(columns[name]) == "category"
                    and not (untyped.stored.labels or cells.cat.ordered)
                ):
                    check_spellings(columns[name], name, row_numbers)
            except InputError as error:
                faults[name] = error.problems
        return Dataset(
            name=table.name,
            row_numbers=row_numbers,
            columns=columns,
            names=(*table.names, *self.from_models),
            from_models=self.from_models,
            faults=faults,
            rows_read=len(table),
            reading=table.reading,
            notices=notices,
        )

    def _in_current_rows(self, column: pd.Series) -> pd.Series:
        return column.iloc[self.dataset.row_numbers - 1].reset_index(drop=True)

    def _evaluate(self, expression: Expression, replaced: str = "") -> tuple[pd.Series, Recipe, Dataset]:
        """Also gives the columns that served: as declared, or failing that as the file has them."""
        try:
            return *Recipe.learn(expression, self.dataset), self.dataset
        except InputError:
            with suppress(InputError):
                inputs = self._undeclared(expression, replaced)
                return *Recipe.learn(expression, inputs), inputs
            raise

    def _undeclared(self, expression: Expression, replaced: str) -> Dataset:
        """So a category of years can be compared with 2000, and an expression can mend a column."""
        inputs = self.dataset
        for name in Scope(inputs).sources(expression.tree):
            is_date_text = f"as.Date({quote_name(name)}," in expression.tree.label
            if name not in inputs.originals and (is_date_text or name == replaced or self.kinds.get(name)):
                with suppress(InputError):
                    gaps = VariableSpec(missing=self.variables.get(name, VariableSpec()).missing)
                    column = self.table.column(name, "category" if is_date_text else None, gaps)
                    inputs = inputs.with_column(name, self._in_current_rows(column))
        return inputs

    def _derive(self, name: str, expression: Expression | None) -> None:
        before = self.dataset
        recipes = {other: r for other, r in before.recipes.items() if name not in (other, *r.inputs)}
        derivations = dict(before.derivations)
        after = before.with_column(name, pd.Series(np.zeros(len(before))), InputError())
        with self.problems.at("data", "derive", name):
            if expression:
                column, recipe, inputs = self._evaluate(expression, name)
                if (kind := self.kinds.get(name)) and kind != kind_of(column):
                    column, recipe = _converted(name, kind, expression, inputs)
                derivations[name] = recipe
                if name not in recipe.inputs:
                    recipes[name] = recipe
                elif not kind and kind_of(column) == "category" and name in before.faults:
                    check_spellings(column, name, before.row_numbers)
                variable = self.variables.get(name, VariableSpec())
                if name not in self.table.cells:
                    column = Column(name, self.table.name, column, variable=variable).without_missing().cells
                after = before.with_column(name, in_listed_order(column, variable))
        self.dataset = replace(
            after,
            originals={name: before.columns.get(name), **before.originals},
            recipes=recipes,
            derivations=derivations,
        )

    def _label_rows(self) -> None:
        """By the `id` column as it is written, or else by row names that are more than numbers."""
        name = self.id_name
        if name in self.dataset.originals:
            labels = self.dataset.columns[name]
        elif name in self.table.cells:
            labels = self._in_current_rows(self.table.cells[name])
        else:
            return
        if name != ROW_NAMES or (
            kind_of(labels) == "category" and not all(map(str.isdecimal, labels_of(labels)))
        ):
            labels = labels if kind_of(labels) == "category" else as_text(labels)
            self.dataset = replace(self.dataset, id_name=name, labels=labels)

    def _filter(self, expression: Expression) -> None:
        keep, *_ = self._evaluate(expression)
        self.dataset, removed = where(keep, self.dataset)
        if removed.rows:
            message = f"The filter {tidy(expression.text)} removed {counted(removed.rows, 'row')}"
            if removed.unknown:
                message += f", {removed.unknown:,} of them because a value that it needs is missing"
            self.dataset = self.dataset.with_notice("filtered", f"{message}.")

    def _arrange_levels(self) -> None:
        for key, variable in self.spec.variables.items():
            if variable.levels or variable.baseline is not None:
                with self.problems.at("variables", key):
                    name = self._resolve(key)
                    column = arrange_levels(
                        self.dataset.column(name), key, variable, self.dataset.row_numbers
                    )
                    self.dataset = self.dataset.with_column(name, column)

    def _check_uses(self) -> None:
        for key, name in (*self.uses.columns.items(), *self.model_columns):
            reported = {problem.message for problem in self.problems.found}
            if not any(problem.message in reported for problem in self.dataset.faults.get(name, ())):
                with self.problems.at(*key):
                    self.dataset.column(name)

    def _note_identifiers(self) -> None:
        """`.` takes every column, also one that the spec's author never thought of as a predictor."""
        named = {key: model.columns for key, model in self.uses.expressions.items() if model}
        by_dot = (
            name
            for key, name in self.model_columns
            if not (self.kinds.get(name) or is_among(name, named[key]))
        )
        for name in dict.fromkeys(by_dot) if self.uses.has_dot else ():
            if name not in self.dataset.faults and is_identifier(name, self.dataset.columns[name]):
                message = (
                    f'"." makes {quoted(name)} a predictor, but it looks like an identifier. '
                    f'To leave it out, end the formula with "- {quote_name(name)}". If it marks groups, '
                    'give it "type: category" under "variables".'
                )
                self.dataset = self.dataset.with_notice("identifier", message)

    def _settle_missing_codes(self) -> None:
        dataset, counts = self.dataset, self.uses.counts
        sources = {
            name: replace(
                self.table.untyped(name, self.variables.get(name)),
                cells=cells,
                is_count=is_among(name, counts),
            )
            for name in self.table.cells
            if not self._needs_no_type(name)
            and (cells := dataset.originals.get(name, dataset.columns[name])) is not None
        }
        with self.problems.at():
            self.dataset = settle_missing_codes(dataset, sources, self.spec, self.uses, self.model_columns)


def _converted(name: str, kind: str, expression: Expression, inputs: Dataset) -> tuple[pd.Series, Recipe]:
    try:
        return Recipe.learn(parse_expression(f"{_CONVERSIONS[kind]}(({expression.tree.label}))"), inputs)
    except InputError as error:
        raise InputError(f"{quoted(name)} is declared a {kind}, but {error}") from None
