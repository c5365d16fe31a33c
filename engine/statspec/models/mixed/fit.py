"""A fitted mixed model, which at its estimate of θ is least squares on decorrelated rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from statspec import limits
from statspec.arrays import Floats, Integers
from statspec.models.algebra import orthogonalize
from statspec.models.fit import Fit
from statspec.models.mixed.criterion import Criterion, Solution
from statspec.models.mixed.errors import NoResidualVariance, TooManyCrossed
from statspec.models.mixed.search import STEP, Curvature, search
from statspec.models.mixed.structure import RandomColumns, Structure
from statspec.structs import struct


@struct
class MixedFit(Fit):
    """Here √W also decorrelates: it is a square root of V⁻¹ that mixes rows only within linked groups.

    So q, r, `residuals` and `deviance` are those of generalized least squares, and serve any method that
    treats whole `clusters` alike. `linear_predictor` has the fixed terms alone; `fitted` adds the groups'.
    """

    ordinary: Fit  # without the random terms; the criterion takes its q and residuals as X and y
    criterion: Criterion
    curvature: Curvature
    solution: Solution

    @property
    def structure(self) -> Structure:
        return self.criterion.structure

    @property
    def terms(self) -> tuple[RandomColumns, ...]:
        return self.structure.terms

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.solution.variance))

    @cached_property
    def outermost(self) -> int | None:
        """The term whose groups hold all others', and so are independent. Crossed groupings have none."""
        index = int(np.argmin([term.count for term in self.terms]))
        return index if all(term.is_nested_in(self.terms[index]) for term in self.terms) else None

    @property
    def clusters(self) -> Integers | None:
        return None if self.outermost is None else self.terms[self.outermost].groups

    def weighted(self, column: Floats) -> Floats:
        return self.solution.decorrelated(self.structure.Z, self.row_scale * column)

    def unweighted_q(self, rows: slice) -> Floats:
        return self.ordinary.unweighted_q(rows) @ self.ordinary.r @ self.r_inverse

    @cached_property
    def response_residuals(self) -> Floats:
        return self.y - self.fitted

    @cached_property
    def deviance_residuals(self) -> Floats:
        """What the fixed terms and the groups leave, times √w."""
        return self.row_scale * self.response_residuals

    def term_covariance(self, index: int) -> Floats:
        """Of one group's coefficients in a random term."""
        root = self.structure.root(self.solution.theta, index)
        return self.solution.variance * root @ root.T

    def term_rank(self, index: int) -> int:
        """Below the term's width, a variance is zero or a correlation is perfect: lme4's singular fit."""
        triangle = self.structure.triangle(self.solution.theta, index)
        return int(np.linalg.matrix_rank(triangle, tol=STEP * np.sqrt(self.terms[index].count / self.n)))

    def term_variance(self, index: int) -> float:
        """What a random term adds to the variance of a row, on average over the rows (Johnson, 2014)."""
        root = self.structure.root(self.solution.theta, index)
        return self.solution.variance * float(np.sum((self.terms[index].columns @ root) ** 2)) / self.n

    def modes(self, index: int) -> Floats:
        """Each group's estimated departure from the fixed coefficients, as groups × coefficients."""
        return self.solution.effects[self.structure.positions(index)] @ self.structure.bases[index].T

    @property
    def parameter_count(self) -> int:
        return self.p + len(self.solution.theta) + 1

    @cached_property
    def log_likelihood(self) -> float:
        """The restricted one. The criterion lacks what the weights and X = qr took out of it."""
        determinant = np.log(np.abs(np.diag(self.ordinary.r))).sum()
        return self._from_criterion(self.criterion(self.solution.theta)) - float(determinant)

    @cached_property
    def maximum_log_likelihood(self) -> float:
        """By a second search. Unlike the restricted one, it compares models whose fixed terms differ."""
        criterion, curvature = search(Criterion(self.structure, self.criterion.data, reml=False))
        return self._from_criterion(criterion(curvature.theta))

    def _from_criterion(self, value: float) -> float:
        return float(np.log(self.prior_weights).sum() - value) / 2


def fit_mixed(ordinary: Fit, terms: Sequence[RandomColumns]) -> MixedFit:
    """Add random terms to a least-squares fit, by REML, with its weights and offset.

    Raises Confounded, NoResidualVariance, TooManyCrossed or NotConverged.
    """
    structure = Structure(terms, ordinary.row_scale)
    if structure.crossed_effects() > limits.CROSSED_EFFECTS:
        raise TooManyCrossed
    structure.require_identified(ordinary.q)
    if ordinary.perfect:
        raise NoResidualVariance
    data = np.empty((ordinary.n, ordinary.p + 1))
    data[:, :-1], data[:, -1] = ordinary.q, ordinary.residuals
    criterion, curvature = search(Criterion(structure, data, reml=True))
    solution = criterion.solve(curvature.theta)

    move = ordinary.q @ solution.coef
    residuals = solution.decorrelated(structure.Z, ordinary.residuals - move)
    q = np.asfortranarray(solution.decorrelated(structure.Z, ordinary.q))
    r = orthogonalize(q) @ ordinary.r
    population = ordinary.fitted + move / ordinary.row_scale
    return MixedFit(
        family=ordinary.family,
        intercept=ordinary.intercept,
        y=ordinary.y,
        weights=ordinary.weights,
        offset=ordinary.offset,
        coef=ordinary.coef + ordinary.r_inverse @ solution.coef,
        q=q,
        r=r,
        root_weights=ordinary.root_weights,
        linear_predictor=population,
        fitted=population + structure.Z @ solution.effects / ordinary.row_scale,
        residuals=residuals,
        deviance=float(residuals @ residuals),
        frequency=None,
        ordinary=ordinary,
        criterion=criterion,
        curvature=curvature,
        solution=solution,
    )
