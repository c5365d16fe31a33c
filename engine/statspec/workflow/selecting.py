"""A model's `select`: from the formula of all candidates to the formula chosen."""

import math
from collections.abc import Sequence
from itertools import chain

from statspec import selection
from statspec.formula import Design, Term, formula_text
from statspec.problems import InputError, Key, Problem, Problems
from statspec.selection import Candidate, Search
from statspec.spec import ModelSpec, SelectSpec
from statspec.workflow.context import term_of
from statspec.workflow.kinds.candidates import Candidates
from statspec.workflow.kinds.kind import Kind
from statspec.workflow.model import Selection


def select(kind: Kind, spec: ModelSpec, key: Key, candidates: Candidates) -> Selection:
    """Raises Aliased or NotConverged if the model that the search starts from has no fit."""
    assert spec.select
    options, design, key = spec.select, candidates.design, (*key, "select")
    needs = _needs(design)
    keep = _kept(design, options, key)
    keep = keep.union(*(needs[term] for term in keep))
    _require_possible(kind, options, len(design.terms) - len(keep), key)

    start = sorted(keep) if options.method == "forward" else list(range(len(design.terms)))
    common = (each.index for each in design.coefficients if each.term is None)
    columns = tuple(sorted(chain(common, *(design.terms[term].indices for term in start))))
    first, criterion = kind.submodel(candidates, columns, options.by)
    search = Search([term.indices for term in design.terms], needs, keep, criterion)
    declined: Sequence[Candidate] = ()
    if options.method == "best":
        visited: Sequence[Candidate] = selection.best_subsets(search, first)
        chosen = selection.lowest(visited)
    else:
        drop, add = options.method != "forward", options.method != "backward"
        path = selection.stepwise(search, first, start, drop=drop, add=add)
        visited, declined, chosen = path.visited, path.declined, path.visited[-1]
    if not chosen.columns:
        raise InputError(Problem("the selection leaves no term, and the model has no intercept.", key))

    # As in R, terms stand in their order of entry, unless that could change how a category is coded.
    every_level = any(part.level and not part.against for each in design.coefficients for part in each.parts)
    terms = [design.terms[term] for term in (sorted(chosen.terms) if every_level else chosen.terms)]
    return Selection(
        written=spec,
        formula=formula_text(design, terms),
        terms=tuple(term.label for term in design.terms),
        variables=tuple(_variables(term) for term in design.terms),
        kept=keep,
        visited=tuple(visited),
        declined=tuple(each for each in declined if not math.isnan(each.criterion)),
        chosen=chosen,
    )


def _variables(term: Term) -> frozenset[str]:
    return frozenset(variable.label for variable in term.variables)


def _require_possible(kind: Kind, options: SelectSpec, free: int, key: Key) -> None:
    if reason := kind.left_out.get("selection") or (not kind.likelihood and "it has no likelihood to go by"):
        raise InputError(Problem(f'"select" cannot apply to this {kind.name} model: {reason}.', key))
    if options.by not in kind.criteria:
        message = f'this {kind.name} model has no adjusted R². Select by "aic" or "bic".'
        raise InputError(Problem(message, (*key, "by")))
    if options.method == "best" and free > kind.most_subset_terms:
        message = (
            f'"best" can choose among {kind.most_subset_terms} terms in this kind of model, and there are '
            f'{free:,}. List some under "keep", take some out, or use "method: both".'
        )
        raise InputError(Problem(message, (*key, "method")))


def _kept(design: Design, options: SelectSpec, key: Key) -> frozenset[int]:
    problems, kept = Problems(), set()
    for index, name in enumerate(options.keep):
        with problems.at(*key, "keep", index):
            if term := term_of(design.find(name)):
                kept.add(design.terms.index(term))
    problems.raise_any()
    return frozenset(kept)


def _needs(design: Design) -> list[frozenset[int]]:
    """A term needs those within it, and any other that lets its categories do without their baselines."""
    members = [_variables(term) for term in design.terms]
    categorical = [place for place, term in enumerate(design.terms) if any(v.levels for v in term.variables)]
    needs: list[frozenset[int]] = []
    for place, term in enumerate(design.terms):
        direct = {
            other for other in range(place) if len(members[place]) > 1 and members[other] < members[place]
        }
        for part in design.coefficients[term.indices[0]].parts:
            rest = members[place] - {part.variable.label}
            if part.against and rest and rest not in members:
                direct.add(next(other for other in range(place) if rest <= members[other]))
            elif part.against and not rest and not design.intercept:
                direct.add(categorical[0])
        needs.append(frozenset(direct).union(*(needs[other] for other in direct)))
    return needs
