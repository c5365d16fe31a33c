"""Many new rows at once, where a row that the model cannot take is set aside and does not fail the rest."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from statspec.arrays import Flags, Floats, Integers
from statspec.formula.columns import Columns
from statspec.formula.design import Design
from statspec.formula.evaluation import Scope
from statspec.formula.variables import Variable
from statspec.formula.vectors import as_category, recode
from statspec.parallel import spans
from statspec.structs import struct

BLOCK_CELLS = 2**20


class Obstacle(NamedTuple):
    """Why a row has no prediction."""

    cause: Literal["missing", "new_level", "out_of_range", "no_fit"]
    name: str  # of the column or variable; or why the model has no fit


@struct
class Encoded:
    design: Design
    rows: Integers  # the positions that the model can take
    values: dict[Variable, NDArray[Any]]  # at those
    obstacles: dict[Obstacle, Integers]  # each other position stands under its first
    groups: tuple[Integers, ...]  # in each random term, at the rows taken

    def matrix(self, part: slice = slice(None)) -> tuple[Floats, Floats | None]:
        """The design matrix and offset of some of the rows."""
        values = {variable: column[part] for variable, column in self.values.items()}
        return self.design.matrix_of(values, len(self.rows[part]))

    def parts(self) -> list[slice]:
        """Small enough that no matrix of all the rows is held."""
        return spans(len(self.rows), max(1, BLOCK_CELLS // len(self.design.coefficients)))

    def linear_predictor(self, coef: Floats) -> Floats:
        found = np.empty(len(self.rows))
        for part in self.parts():
            matrix, offset = self.matrix(part)
            found[part] = matrix @ coef + (0.0 if offset is None else offset)
        return found


def encode_rows(
    design: Design,
    new: Columns,
    *,
    with_response: bool = False,
    new_levels: Mapping[str, Flags] | None = None,
) -> Encoded:
    """`new_levels` has, by column, the rows that are only missing because their level is unknown."""
    scope, usable = Scope(new, design.memory, lenient=True), np.ones(len(new), bool)
    values, obstacles = {}, dict[Obstacle, Integers]()

    def set_aside(obstacle: Obstacle, flags: Flags) -> None:
        if (flags := flags & usable).any():
            obstacles[obstacle] = np.union1d(obstacles.get(obstacle, np.arange(0)), np.flatnonzero(flags))
            usable[flags] = False

    for name, flags in (new_levels or {}).items():
        set_aside(Obstacle("new_level", name), flags)
    varying = (variable for term in design.random for variable in term.effects.variables)
    for variable in (*design.variables, *varying, *design.offsets, *[design.response] * with_response):
        vector = scope.value(variable.node)
        values[variable] = (recode(as_category(vector), variable.levels) if variable.levels else vector).data
        unknown = np.asarray(~np.isfinite(values[variable]).all(axis=tuple(range(1, vector.data.ndim))))
        for name in variable.columns if unknown.any() else ():
            set_aside(Obstacle("missing", name), unknown & new.column(name).isna().to_numpy())
        if variable.levels:  # cut() gives no level at all to a number beyond its breaks
            has_level = np.isfinite(vector.data) | (variable.form == "plain")
            set_aside(Obstacle("new_level", variable.label), unknown & has_level)
        set_aside(Obstacle("out_of_range", variable.label), unknown)
    rows = np.flatnonzero(usable)
    taken = {variable: column[rows] for variable, column in values.items()}
    return Encoded(design, rows, taken, obstacles, tuple(term.groups_of(new)[rows] for term in design.random))
