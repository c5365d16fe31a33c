"""From lme4's `(effects | grouping)` to each row's group, and the design of the effects."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from statspec import limits
from statspec.arrays import Integers
from statspec.formula.coding import code_terms
from statspec.formula.design import Design, RandomTerm
from statspec.formula.evaluation import Scope
from statspec.formula.expansion import RandomExpansion
from statspec.formula.syntax import Node
from statspec.formula.variables import Variable, category_variable
from statspec.formula.vectors import Vector, as_category
from statspec.problems import at, counted


def make_groups(node: Node, vector: Vector, scope: Scope) -> Variable:
    """A variable that names groups. Numbers are labels here, and there may be any number of them."""
    if vector.data.ndim > 1:
        raise node.error(f"{node.label} gives a column for each degree, so it cannot name groups.")
    return category_variable(node, as_category(vector, most=math.inf), scope)


def random_terms(
    expansions: Sequence[RandomExpansion], variables: Mapping[Node, Variable], fixed: Design
) -> tuple[RandomTerm, ...]:
    terms: list[RandomTerm] = []
    labels: Counter[str] = Counter()
    parameters = 0
    for expansion in expansions:
        with at(offset=expansion.node.start):
            effects = _effects(expansion, variables, fixed)
        parameters += math.comb(len(effects.coefficients) + 1, 2)
        if parameters > limits.RANDOM_PARAMETERS:
            raise expansion.node.error(
                f"the random terms have more than {limits.RANDOM_PARAMETERS} variances and correlations, "
                'the limit. Let fewer effects vary, or drop their correlations with "||".'
            )
        grouping = tuple(variables[node] for node in expansion.grouping)
        term = RandomTerm("", expansion.node, effects, grouping, *_combinations(grouping))
        _check_counts(term)
        earlier = labels[term.label]
        labels[term.label] += 1
        terms.append(replace(term, name=f"{term.label}.{earlier}" if earlier else term.label))
    return tuple(terms)


def _effects(expansion: RandomExpansion, variables: Mapping[Node, Variable], fixed: Design) -> Design:
    effects = expansion.effects
    members = [tuple(variables[node] for node in term) for term in effects.terms]
    terms, coefficients = code_terms(members, effects.intercept, len(fixed.rows))
    return replace(
        fixed,
        intercept=effects.intercept,
        offsets=(),
        variables=tuple(variables[node] for node in effects.predictors),
        terms=terms,
        coefficients=coefficients,
    )


def _combinations(grouping: Sequence[Variable]) -> tuple[tuple[str, ...], Integers]:
    levels, groups = grouping[0].levels, grouping[0].values
    for variable in grouping[1:]:
        count = len(variable.levels)
        held, groups = np.unique(groups * count + variable.values, return_inverse=True)
        levels = tuple(f"{levels[cell // count]}:{variable.levels[cell % count]}" for cell in held)
    return levels, groups


def _check_counts(term: RandomTerm) -> None:
    """lme4's rules."""
    rows, count, width = len(term.groups), len(term.levels), len(term.effects.coefficients)
    if count == 1:
        raise term.node.error(
            f'{term.label} has only one group, "{term.levels[0]}", in the {counted(rows, "row")} used, so '
            "nothing shows how groups vary. Take the random term out, or use more rows."
        )
    if count == rows:
        raise term.node.error(
            f"every row is its own group of {term.label}, so differences between groups cannot be told from "
            "differences between rows. Name a column that several rows share, or take the random term out."
        )
    if count * width >= rows:
        raise term.node.error(
            f"({term.node.label}) gives each of {count:,} groups {width} coefficients of its own, which "
            f"{counted(rows, 'row')} cannot tell from the residuals. Let fewer effects vary."
        )
