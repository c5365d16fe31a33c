"""A model's variables: each expression of a formula, with its values in the rows used."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from statspec import limits
from statspec.arrays import Integers
from statspec.formula.arguments import match_arguments
from statspec.formula.columns import name_rows
from statspec.formula.evaluation import Scope
from statspec.formula.parsing import Formula, operand_text
from statspec.formula.spelling import number_text
from statspec.formula.syntax import Call, Group, Name, Node
from statspec.formula.transforms import Scale
from statspec.formula.vectors import Vector, as_category, held_levels, recode
from statspec.problems import at, counted, listing
from statspec.structs import struct

Outcomes = Literal["multinomial", "ordinal"]

_LOG_BASES = {"log": math.e, "log1p": math.e, "log2": 2.0, "log10": 10.0}
_RELABELLING = {"factor", "as.factor", "as.character", "relevel"}


@struct
class Variable:
    label: str
    columns: tuple[str, ...]
    levels: tuple[str, ...]  # empty unless it is a category
    values: NDArray[Any]  # floats, rows × degrees for poly(), or positions in `levels`
    node: Node
    is_date: bool = False  # then the values are days since 1970
    form: Literal["plain", "log", "scale", "poly", "spline", "other"] = "other"
    argument: str = ""  # the label of what is logged, scaled or raised to powers
    base: float = math.e
    center: float = 0.0
    spread: float = 1.0


def make_variable(node: Node, vector: Vector, scope: Scope, rows: Integers) -> Variable:
    """A predictor, from its values in the rows used."""
    if vector.kind in ("number", "date"):
        variable = Variable(node.label, scope.sources(node), (), vector.data, node, vector.kind == "date")
        return _with_form(variable, node, scope)
    variable = category_variable(node, as_category(vector), scope)
    levels = variable.levels
    if len(levels) == 1:
        raise node.error(
            f'{node.label} has only one level, "{levels[0]}", in the {counted(len(rows), "row")} used, so '
            "there is nothing to compare it with. Take it out of the model, or use more rows."
        )
    if len(levels) > limits.LEVELS:
        raise node.error(
            f"{node.label} has {len(levels):,} levels; the limit is {limits.LEVELS:,}. "
            "If it only identifies rows, take it out of the model."
        )
    return _with_form(variable, node, scope)


def category_variable(node: Node, category: Vector, scope: Scope) -> Variable:
    """With only the levels that some row has."""
    levels = tuple(held_levels(category))
    codes = recode(category, levels).data.astype(np.intp)
    return Variable(node.label, scope.sources(node), levels, codes, node)


def make_response(
    node: Node,
    vector: Vector,
    scope: Scope,
    rows: Integers,
    binary: bool,
    outcomes: Outcomes | None,
    proviso: str,
) -> Variable:
    if vector.data.ndim > 1:
        raise node.error(f"the response must be one column, and {node.label} gives several.")
    if vector.data.min() == vector.data.max():
        value = as_category(replace(vector, data=vector.data[:1], per_row=False)).texts()[0]
        raise node.error(
            f"the response {node.label} is constant, {value} in every row used: there is nothing to explain."
        )
    if binary:
        return make_variable(node, _two_outcomes(node, vector, scope, rows), scope, rows)
    if outcomes:
        return make_variable(node, _several_outcomes(node, vector, outcomes), scope, rows)
    if vector.kind == "category":
        quoted = listing(f'"{level}"' for level in held_levels(vector))
        advice = _suitable_family(vector) + proviso
        raise node.error(f"the response {node.label} is a category ({quoted}), not a number. {advice}")
    return make_variable(
        node, replace(vector, kind="number") if vector.kind == "logical" else vector, scope, rows
    )


def make_shares(formula: Formula, vector: Vector, scope: Scope, allowed: bool, proviso: str) -> Variable:
    """A response that is each row's share of successes."""
    node, counts = formula.response, formula.outcome_counts
    if not allowed:
        raise node.error(f'cbind() gives successes and failures. Give the model "family: logistic".{proviso}')
    if not vector.data.any() or (vector.data == 1).all():
        lacking = "failure" if vector.data.any() else "success"
        raise node.error(
            f"the response {node.label} has no {lacking} in the rows used: there is nothing to explain."
        )
    label = f"{operand_text(counts[0])}/({formula.trials})" if counts else node.label
    form: Literal["plain", "other"] = "plain" if isinstance(node, Name) else "other"
    return Variable(
        label,
        scope.sources(node),
        (),
        vector.data,
        node,
        form=form,
        argument=counts[0].label if counts else "",
    )


def _two_outcomes(node: Node, vector: Vector, scope: Scope, rows: Integers) -> Vector:
    if vector.kind in ("category", "logical"):
        outcomes = np.argsort(-np.bincount(vector.data.astype(np.intp)), kind="stable")[:2]
    else:
        outcomes = np.arange(2)
    if len(others := np.flatnonzero(~np.isin(vector.data, outcomes))) == 0:
        with at(offset=node.start):
            return as_category(vector)
    if vector.kind == "number" and vector.data.min() >= 0 and vector.data.max() <= 1:
        raise node.error(
            f"{node.label} is a proportion, so the model needs each row's number of trials. Give them as "
            '"weights", or write the response as cbind(successes, failures).'
        )
    first = vector.data[others[0]]
    value = f'"{vector.levels[int(first)]}"' if vector.levels else number_text(first)
    raise node.error(
        f"a logistic response has two outcomes (0 and 1, true and false, or two labels), but {node.label} "
        f"has another, such as {value}, in {name_rows(scope.columns, rows[others])}. Filter such rows out, "
        f"or make the response a comparison, such as {node.label} == {value}. {_suitable_family(vector)}"
    )


def _several_outcomes(node: Node, vector: Vector, family: Outcomes) -> Vector:
    count = len(np.unique(vector.data))
    if not 2 < count <= limits.OUTCOMES:
        raise node.error(
            f"{family} regression takes a response with 3 to {limits.OUTCOMES} outcomes, and {node.label} "
            f"has {count:,} in the rows used. {_suitable_family(vector)}"
        )
    category = as_category(vector)
    levels = held_levels(category)
    if family == "ordinal" and not (category.ordered or _show_their_order(levels)):
        raise node.error(
            f"an ordinal response needs its outcomes in order, and those of {node.label} are only "
            f'alphabetical: {listing(levels)}. List them from lowest to highest, as "levels" under '
            '"variables". If they have no order, give the model "family: multinomial".'
        )
    return category


def _show_their_order(levels: Sequence[str]) -> bool:
    """Whether the labels are single letters, or differ first in a number that rises, as "grade 1" does."""
    found = [re.match(r"(\D*)(\d+(?:\.\d+)?)", level) for level in levels]
    starts = [(each[1], float(each[2])) for each in found if each]
    numbered = len(starts) == len(levels) and all(a[0] == b[0] and a[1] < b[1] for a, b in pairwise(starts))
    return (numbered and not starts[0][0].endswith(("-", "−"))) or all(
        len(x) == 1 and x.isalpha() for x in levels
    )


def _suitable_family(vector: Vector) -> str:
    values = np.unique(vector.data)
    if len(values) == 2:
        recoding = "" if vector.kind != "number" or values.tolist() == [0, 1] else ", coded as 0 and 1"
        return f'For a response with two outcomes{recoding}, give the model "family: logistic".'
    if vector.kind == "category":
        if len(values) > limits.OUTCOMES:
            return f"To model it, merge its {len(values):,} levels into a few."
        if vector.ordered:
            return 'For outcomes in order, give the model "family: ordinal".'
        return 'For several outcomes, write "family: multinomial", or "family: ordinal" if they are ordered.'
    if values[0] < 0 or np.any(values % 1):
        return 'For a measurement, give the model "family: gaussian".'
    scale = ', for a rating "family: ordinal",' if len(values) <= limits.OUTCOMES else ""
    return f'For a count give the model "family: poisson"{scale} and for a measurement "family: gaussian".'


def _with_form(variable: Variable, node: Node, scope: Scope) -> Variable:
    """Recognize the transforms that a report can put into words."""
    if isinstance(node, Group) or (isinstance(node, Call) and node.function == "I"):
        return _with_form(variable, node.children[0], scope)
    if _is_column(node):
        return replace(variable, form="plain")
    if not isinstance(node, Call) or variable.levels:
        return variable
    arguments, _ = match_arguments(node)
    argument = next(iter(arguments.values())).label
    if node.function in _LOG_BASES:
        base = scope.value(arguments["base"]).number() if "base" in arguments else _LOG_BASES[node.function]
        logged = f"{argument} + 1" if node.function == "log1p" else argument
        return replace(variable, form="log", argument=logged, base=base)
    if isinstance(scale := scope.memory.transforms.get(node.label), Scale):
        return replace(variable, form="scale", argument=argument, center=scale.center, spread=scale.spread)
    if node.function in ("ns", "bs"):
        return replace(variable, form="spline", argument=argument)
    return replace(variable, form="poly", argument=argument) if node.function == "poly" else variable


def _is_column(node: Node) -> bool:
    if isinstance(node, Call) and node.function in _RELABELLING:
        return _is_column(match_arguments(node)[0]["x"])
    return isinstance(node, Name)
