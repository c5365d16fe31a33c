"""Submodels of a likelihood that must be maximized afresh, each starting from the fit next to it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import lru_cache
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from statspec.arrays import Floats
from statspec.models import Aliased, Family, NotConverged, Separated
from statspec.models.algebra import column_lengths, dependent_columns
from statspec.models.fit import or_constant
from statspec.models.newton import Likelihood
from statspec.parallel import in_order
from statspec.selection.search import Columns
from statspec.structs import struct


class Maximum(Protocol):
    @property
    def deviance(self) -> float: ...


Found = TypeVar("Found", bound=Maximum)
# The fit on these columns, given a neighbour to start from. It raises what a fit does.
Refit = Callable[[Columns, Found], Found]


@struct
class Refitted(Generic[Found]):
    """The submodel of any kind of model that has a `Refit`."""

    refit: Refit[Found]
    columns: frozenset[int]
    maximum: Found
    _tried: dict[Columns, Found] = field(default_factory=dict, init=False)

    @property
    def deviance(self) -> float:
        return self.maximum.deviance

    def deviances(self, blocks: Sequence[Columns]) -> list[float]:
        return list(in_order(self._deviance_after, blocks))

    def _deviance_after(self, block: Columns) -> float:
        with suppress(Aliased, NotConverged, Separated):
            columns = tuple(sorted(self.columns.symmetric_difference(block)))
            self._tried[block] = self.refit(columns, self.maximum)
            return self._tried[block].deviance
        return np.nan

    def changed(self, block: Columns) -> Self:
        columns = self.columns.symmetric_difference(block)
        return replace(self, columns=columns, maximum=self._tried.get(block, self.maximum))


@struct
class GlmMaximum:
    position: Floats  # in the q basis of the whole design
    deviance: float


def glm_submodel(
    X: Floats,
    y: Floats,
    columns: Columns,
    family: Family,
    *,
    weights: Floats | None = None,
    offset: Floats | None = None,
    most_columns: int | None = None,
) -> Refitted[GlmMaximum]:
    """The fit on `columns`. A separated candidate has the deviance that its fit tends to, as in R.

    By default a model must leave one row to spare.
    """
    weights, offset = or_constant(weights, 1.0, len(y)), or_constant(offset, 0.0, len(y))
    scale = np.sqrt(weights)
    q, r = np.linalg.qr(X * scale[:, None])
    whole = Likelihood(family, y, weights, offset, np.asfortranarray(q), scale)
    plain = (scale * (family.start(y) - offset)) @ q

    @lru_cache(maxsize=1)
    def derivatives(neighbour: GlmMaximum) -> tuple[Floats, Floats]:
        return whole.derivatives(whole.at(neighbour.position).eta)

    def refit(chosen: Columns, neighbour: GlmMaximum) -> GlmMaximum:
        axes, triangle = np.linalg.qr(r[:, chosen])
        if len(chosen) > min(len(y), most_columns or len(y) - 1):
            raise Aliased(chosen)
        if aliased := dependent_columns(triangle, column_lengths(triangle)):
            raise Aliased(tuple(chosen[place] for place in aliased))
        model = replace(whole, q=(axes.T @ whole.q.T).T)
        # The neighbour's quadratic approximation gives Newton's first step without a pass over the rows.
        score, information = derivatives(neighbour)
        target = (score + information @ neighbour.position) @ axes
        starts = model.at(np.linalg.lstsq(axes.T @ information @ axes, target)[0]), model.at(plain @ axes)
        best = min(starts, key=lambda start: start.deviance)
        if chosen:
            best = model.maximum(best, np.eye(len(chosen)))
        return GlmMaximum(axes @ best.position, best.deviance)

    return Refitted(refit, frozenset(columns), refit(columns, GlmMaximum(plain, np.nan)))
