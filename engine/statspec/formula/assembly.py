"""From a formula and columns to a design: evaluate the variables, choose the rows, code the terms."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from statspec import frequencies
from statspec.arrays import Flags, Integers
from statspec.formula.coding import check_size, code_terms
from statspec.formula.columns import Columns, name_rows
from statspec.formula.design import Design
from statspec.formula.evaluation import Scope
from statspec.formula.expansion import Expansion, expand
from statspec.formula.parsing import Formula
from statspec.formula.random_terms import make_groups, random_terms
from statspec.formula.spelling import number_text
from statspec.formula.syntax import Node
from statspec.formula.variables import Outcomes, Variable, make_response, make_shares, make_variable
from statspec.formula.vectors import Vector
from statspec.problems import InputError, Problems, counted, listing


def build_design(
    formula: Formula,
    columns: Columns,
    dot: Sequence[str],
    keep: Flags | None = None,
    binary_response: bool = False,
    shares: bool = False,
    outcomes: Outcomes | None = None,
    proviso: str = "",
) -> Design:
    """`dot` holds the columns that "." may stand for; a row is left out where `keep` is false.

    As in R, variables are evaluated on all rows, and incomplete rows are dropped afterwards.
    `proviso` follows any advice to choose another family.
    """
    scope = Scope(columns)
    expansion = _expand(formula, scope, dot)
    vectors = _evaluate([formula.response, *expansion.nodes], scope)
    rows, missing = _complete_rows(vectors, scope, np.ones(len(columns), bool) if keep is None else keep)

    problems = Problems()
    variables: dict[Node, Variable] = {}
    groupings = {node for term in expansion.random for node in term.grouping}
    for node in list(vectors):
        with problems.at(offset=node.start):
            vector = _finite_rows(node, vectors.pop(node), scope, rows)
            if node is formula.response and (shares or formula.outcome_counts):
                variables[node] = make_shares(formula, vector, scope, shares, proviso)
            elif node is formula.response:
                variables[node] = make_response(node, vector, scope, rows, binary_response, outcomes, proviso)
            elif node in groupings:
                variables[node] = make_groups(node, vector, scope)
            else:
                variables[node] = make_variable(node, vector, scope, rows)
    problems.raise_any()

    members = [tuple(variables[node] for node in term) for term in expansion.terms]
    terms, coefficients = code_terms(members, expansion.intercept, len(rows))
    response = variables[formula.response]
    design = Design(
        rows=rows,
        missing=missing,
        intercept=expansion.intercept,
        response=response,
        y=np.asarray(response.values, dtype=float),
        event=response.levels[1] if binary_response else None,
        offsets=tuple(variables[node] for node in expansion.offsets),
        variables=tuple(variables[node] for node in expansion.predictors),
        terms=terms,
        coefficients=coefficients,
        notices=expansion.notices,
        memory=scope.memory,
        frequency=frequencies.among(columns.frequency, rows),
    )
    return replace(design, random=random_terms(expansion.random, variables, design))


def columns_used(formula: Formula, columns: Columns, dot: Sequence[str]) -> list[str]:
    """The columns that the model reads, found from their names alone. One that "-" removes is not read."""
    scope = Scope(columns)
    expansion = _expand(formula, scope, dot)
    nodes = [formula.response, *expansion.nodes]
    return list(dict.fromkeys(chain(*map(scope.sources, nodes))))


def groupings_used(formula: Formula, columns: Columns) -> list[list[str]]:
    """For each random term, the columns that name its groups."""
    scope = Scope(columns)
    terms = _expand(formula, scope, columns.names).random if formula.has_random_terms else ()
    return [[name for node in term.grouping for name in scope.sources(node)] for term in terms]


def _expand(formula: Formula, scope: Scope, dot: Sequence[str]) -> Expansion:
    try:
        scope.check_names(formula)
    except InputError as unknown:
        problems = Problems()
        with problems.at():  # a misused operator can be reported with the unknown names
            expand(formula, ["other columns"], str)
        raise InputError(*unknown.problems, *problems.found) from None
    explained = scope.sources(formula.response)
    dot = [name for name in dot if name not in explained]
    expansion = expand(formula, dot, scope.resolve)
    # A column that names groups cannot be a fixed term too, so "." does not stand for it.
    grouping = {name for term in expansion.random for node in term.grouping for name in scope.sources(node)}
    if grouping and formula.has_dot:
        return expand(formula, [name for name in dot if name not in grouping], scope.resolve)
    return expansion


def _evaluate(nodes: Sequence[Node], scope: Scope) -> dict[Node, Vector]:
    problems, vectors = Problems(), {}
    width = len(nodes) - 1  # the design has at least this many columns
    for node in nodes:
        check_size(len(scope.columns), width)
        with problems.at():
            vectors[node] = vector = scope.value(node)
            if not vector.per_row:
                raise node.error(f"{node.label} does not give a value for each row. Use a column in it.")
            width += vector.data.shape[1] - 1 if vector.data.ndim > 1 else 0
    problems.raise_any()
    return vectors


def _complete_rows(
    vectors: dict[Node, Vector], scope: Scope, keep: Flags
) -> tuple[Integers, dict[str, Integers]]:
    """The rows to use, and those that each column cost. A gap that no column explains is its variable's."""
    costs: dict[str, Flags] = {}
    for node, vector in vectors.items():
        if not (gaps := _any_column(vector.missing) & keep).any():
            continue
        blamed = {name: gaps & scope.columns.column(name).isna().to_numpy() for name in scope.sources(node)}
        blamed.setdefault(node.label, gaps & ~_any_of(blamed.values()))
        costs |= {name: lost | costs.get(name, False) for name, lost in blamed.items() if lost.any()}
    missing = {name: np.flatnonzero(lost) for name, lost in costs.items()}
    if len(rows := np.flatnonzero(keep & ~_any_of(costs.values()))) == 0:
        causes = listing(
            f"{name} is missing in {counted(len(lost), 'row')}" for name, lost in missing.items()
        )
        raise InputError(f"no rows are left for this model: {causes or 'all were filtered out or excluded'}.")
    return rows, missing


def _finite_rows(node: Node, vector: Vector, scope: Scope, rows: Integers) -> Vector:
    data = vector.data if len(rows) == len(vector.data) else vector.data[rows]
    if not (finite := np.isfinite(data)).all():
        faulty = name_rows(scope.columns, rows[_any_column(~finite)])
        raise node.error(
            f"{node.label} is not a finite number in {faulty}: it comes to {number_text(data[~finite][0])}. "
            "Filter such rows out, or change how it is computed."
        )
    return replace(vector, data=data)


def _any_column(flags: Flags) -> Flags:
    return np.asarray(flags.any(axis=1)) if flags.ndim > 1 else flags


def _any_of(masks: Iterable[Flags]) -> Flags:
    return np.asarray(np.any(list(masks), axis=0))
