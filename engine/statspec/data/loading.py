"""From a spec and its file to a Dataset: types, `derive`, `filter` and levels, in that order."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from statspec.data.cells import as_text, labels_of, quoted, tidy
from statspec.data.dataset import Dataset
from statspec.data.levels import arrange_levels, check_spellings
from statspec.data.names import ROW_NAMES
from statspec.data.new_rows import Recipe
from statspec.data.reading import read_table
from statspec.data.request import Request, folded
from statspec.data.source import Source
from statspec.data.stored import table_from_frame
from statspec.data.table import Table, kind_of
from statspec.data.totals import Total, find_totals
from statspec.data.uses import Uses, find_uses
from statspec.formula import Expression, Formula, evaluate, parse_expression, quote_name
from statspec.formula.evaluation import Scope
from statspec.problems import InputError, Notice, Problems, counted
from statspec.spec import Spec, VariableSpec

TOTALS_NOTICE = "totals_row"
_CONVERSIONS = {"category": "factor", "number": "as.numeric", "date": "as.Date"}


def load_dataset(spec: Spec, data: Source | pd.DataFrame) -> Dataset:
    problems = Problems()
    uses = find_uses(spec, problems)
    with problems.at("data", "path"):
        table, sha256 = _read(spec, uses, data)
        dataset = _Preparation(spec, uses, _spelled_as(uses.spellings, table), problems).run()
    problems.raise_any()
    return replace(dataset, sha256=sha256)


def _kind(variable: VariableSpec) -> str | None:
    return "category" if variable.levels or variable.baseline is not None else variable.type


def _read(spec: Spec, uses: Uses, data: Source | pd.DataFrame) -> tuple[Table, str]:
    categories = [name for name, variable in spec.variables.items() if _kind(variable) == "category"]
    categories += [spec.data.id] if spec.data.id else []
    numbers = [name for name, variable in spec.variables.items() if _kind(variable) == "number"]
    everything = uses.has_dot or bool(spec.for_each and spec.for_each.roster)
    if isinstance(data, pd.DataFrame):
        table = table_from_frame(
            data, spec.data.path, Request(spec.data, uses.wanted, categories, everything)
        )
        digest = hashlib.sha256()
        for name, column in table.cells.items():
            digest.update(name.encode() + pd.util.hash_pandas_object(column).to_numpy().tobytes())
        return table, digest.hexdigest()
    with ThreadPoolExecutor(1) as pool:
        sha256 = pool.submit(lambda: data.sha256)
        return read_table(data, spec.data, uses.wanted, categories, everything, numbers), sha256.result()


def _spelled_as(wanted: Sequence[str], table: Table) -> Table:
    """Give a column the spec's spelling, so that a header in another letter case changes nothing."""
    renamed: dict[str, str] = {}
    for name in set(wanted) - set(table.names) and wanted:
        with suppress(InputError):
            if (own := table.resolve(name)) not in wanted:
                renamed.setdefault(own, name)
    return replace(
        table,
        names=tuple(renamed.get(name, name) for name in table.names),
        cells={renamed.get(name, name): column for name, column in table.cells.items()},
    )


class _Preparation:
    """Carries on past a problem, so that all are found; a column that failed then fails silently."""

    def __init__(self, spec: Spec, uses: Uses, table: Table, problems: Problems) -> None:
        self.spec, self.uses, self.table, self.problems = spec, uses, table, problems
        self.kinds = {folded(name): _kind(variable) for name, variable in spec.variables.items()}
        self.dataset = Dataset(
            name=table.name,
            row_numbers=np.arange(1, len(table) + 1),
            columns={},
            names=table.names,
            rows_read=len(table),
            reading=table.reading,
            notices=table.notices,
        )

    def run(self) -> Dataset:
        self._type_columns()
        totals = self._drop_partial_totals()
        for name, expression in self.uses.derive.items():
            self._derive(name, expression)
        for key, name in self.uses.labels.items():
            with self.problems.at(*key):
                self.dataset.resolve(name)
        self._label_rows()
        problems_before = len(self.problems.found)
        if self.uses.filter:
            with self.problems.at("data", "filter"):
                self._filter(self.uses.filter)
        if len(self.problems.found) == problems_before:
            self._settle_totals(totals)
            self._arrange_levels()
        self._check_uses()
        return self.dataset

    def _kind_for(self, name: str) -> str | None:
        """A declaration is for the column of that very name, if there are several in different case."""
        if name in self.spec.variables:
            return _kind(self.spec.variables[name])
        twins = (other for other in self.spec.variables if folded(other) == folded(name))
        return self.kinds.get(folded(name)) and next(
            (self.kinds[folded(o)] for o in twins if o not in (*self.table.names, *self.uses.derive)), None
        )

    def _type_columns(self) -> None:
        columns, faults = {}, {}
        for name, cells in self.table.cells.items():
            kind = self._kind_for(name)
            try:
                columns[name] = self.table.column(name, kind)
                if kind is None and kind_of(columns[name]) == "category" and not cells.cat.ordered:
                    check_spellings(columns[name], name, self.dataset.row_numbers)
            except InputError as error:
                columns[name], faults[name] = self.table.column(name, "category"), error.problems
        self.dataset = replace(self.dataset, columns=columns, faults=faults)

    def _notice(self, code: str, message: str) -> None:
        self.dataset = replace(self.dataset, notices=(*self.dataset.notices, Notice(code, message)))

    def _drop_partial_totals(self) -> list[Total]:
        """A totals row with gaps is no observation either way. The spec must settle the others."""
        used = {
            name: c
            for name, c in self.dataset.columns.items()
            if name in self.uses.wanted or self.uses.has_dot
        }
        numbers = {name: column.to_numpy() for name, column in used.items() if kind_of(column) == "number"}
        totals = list(find_totals(self.table, numbers))
        partial = [t for t in totals if any(pd.isna(column.iloc[t.position]) for column in used.values())]
        for total in partial:
            self._notice(
                TOTALS_NOTICE, f"Row {total.position + 1} was left out as a totals row: {total.evidence}."
            )
        if partial:
            self.dataset = self.dataset.take(
                np.delete(np.arange(len(self.table)), [t.position for t in partial])
            )
        return [total for total in totals if total not in partial]

    def _settle_totals(self, totals: list[Total]) -> None:
        for total in totals:
            row = total.position + 1
            finding = f"looks like a totals row: {total.evidence}."
            if row not in self.dataset.row_numbers:
                continue
            if TOTALS_NOTICE in self.spec.accept or all(
                row in m.exclude for m in self.spec.named_models.values()
            ):
                self._notice(TOTALS_NOTICE, f"Row {row} {finding}")
                continue
            with self.problems.at("data", "path"):
                raise InputError(
                    f"row {row} of {self.table.name} {finding} To leave it out, write filter: {total.filter} "
                    f'under "data". If it is an observation, write "accept: [{TOTALS_NOTICE}]".'
                )

    def _from_file(self, name: str, kind: str | None) -> pd.Series:
        column = self.table.column(name, kind)
        return column.iloc[self.dataset.row_numbers - 1].reset_index(drop=True)

    def _evaluate(self, expression: Expression, replaced: str = "") -> tuple[pd.Series, Dataset]:
        """The values, and the columns that gave them.

        Declared types come first. Failing that, the file's own serve: a category of years can still be
        compared with 2000, and an expression can mend the very column that it replaces.
        """
        try:
            return evaluate(expression, self.dataset), self.dataset
        except InputError:
            with suppress(InputError):
                plain = self.dataset
                for name in Scope(plain).sources(expression.tree):
                    if name not in plain.originals and (name == replaced or self._kind_for(name)):
                        with suppress(InputError):
                            plain = plain.with_column(name, self._from_file(name, None))
                    if (
                        name not in plain.originals
                        and f"as.Date({quote_name(name)}," in expression.tree.label
                    ):
                        plain = plain.with_column(name, self._from_file(name, "category"))
                return evaluate(expression, plain), plain
            raise

    def _derive(self, name: str, expression: Expression | None) -> None:
        column, fault = pd.Series(np.zeros(len(self.dataset))), InputError()
        recipes = {other: r for other, r in self.dataset.recipes.items() if name not in r.inputs}
        with self.problems.at("data", "derive", name):
            if expression:
                column, inputs = self._evaluate(expression, name)
                column, fault = self._as_declared(name, column), None
                scope = Scope(inputs)
                sources = {
                    source: inputs.column(source).iloc[:0].copy() for source in scope.sources(expression.tree)
                }
                if name not in sources:
                    scope.operand(expression.tree)
                    recipes[name] = Recipe(expression, sources, scope.memory)
        originals = {name: self.dataset.columns.get(name), **self.dataset.originals}
        self.dataset = replace(
            self.dataset.with_column(name, column, fault), originals=originals, recipes=recipes
        )

    def _as_declared(self, name: str, column: pd.Series) -> pd.Series:
        kind = self._kind_for(name)
        if kind is None or kind == kind_of(column):
            return column
        conversion = parse_expression(f"{_CONVERSIONS[kind]}({quote_name(name)})")
        try:
            return evaluate(conversion, self.dataset.with_column(name, column))
        except InputError as error:
            raise InputError(f"{quoted(name)} is declared a {kind}, but {error}") from None

    def _label_rows(self) -> None:
        with suppress(InputError):  # an unknown id is among the problems already
            name = self.dataset.resolve(self.spec.data.id or ROW_NAMES)
            is_derived = name in self.dataset.originals
            labels = as_text(self.dataset.columns[name]) if is_derived else self._from_file(name, "category")
            if self.spec.data.id or not all(map(str.isdecimal, labels_of(labels))):
                self.dataset = replace(self.dataset, id_name=name, labels=labels)

    def _filter(self, expression: Expression) -> None:
        keep, _ = self._evaluate(expression)
        if kind_of(keep) != "logical":
            raise InputError(
                f"a filter must be true or false in each row, as x > 0 is; this gives a {kind_of(keep)}."
            )
        kept = np.flatnonzero(keep.to_numpy(bool, na_value=False))
        if not len(kept):
            raise InputError(
                f"the filter keeps none of the {counted(len(keep), 'row')} of {self.table.name}."
            )
        if removed := len(keep) - len(kept):
            unknown = int(keep.isna().sum())
            why = f", {unknown:,} of them because a value that it needs is missing" if unknown else ""
            self.dataset = self.dataset.take(kept)
            self._notice(
                "filtered", f"The filter {tidy(expression.text)} removed {counted(removed, 'row')}{why}."
            )

    def _arrange_levels(self) -> None:
        for key, variable in self.spec.variables.items():
            if (variable.levels or variable.baseline is not None) and self._is_sound(key):
                name = self.dataset.resolve(key)
                with self.problems.at("variables", key, "baseline"):
                    column = arrange_levels(
                        self.dataset.column(name), key, variable, self.dataset.row_numbers
                    )
                    self.dataset = self.dataset.with_column(name, column)

    def _is_sound(self, name: str) -> bool:
        with suppress(InputError):
            return kind_of(self.dataset.column(name)) == "category"
        return False

    def _check_uses(self) -> None:
        columns = list(self.uses.columns.items())
        for key, expression in self.uses.models.items():
            if expression:
                with self.problems.at(*key):
                    Scope(self.dataset).check_names(expression)
                # A term that a formula removes is not used; which those are shows when it is expanded.
                if not (isinstance(expression, Formula) and "-" in expression.text):
                    columns += [(key, name) for name in expression.columns if name in self.dataset.faults]
        reported = {problem.message for problem in self.problems.found}
        for key, name in columns:
            if not any(problem.message in reported for problem in self.dataset.faults.get(name, ())):
                with self.problems.at(*key):
                    reported |= {problem.message for problem in self.dataset.faults.get(name, ())}
                    self.dataset.column(name)
