"""Choosing a model's terms: the searches, their criteria, and the fits that they move between."""

from statspec.selection.best_subsets import best_subsets
from statspec.selection.criteria import Criterion, adjusted_r_squared, information_criterion
from statspec.selection.least_squares import least_squares_submodel
from statspec.selection.refitting import Refitted, glm_submodel
from statspec.selection.search import Candidate, Columns, Search, Submodel, lowest
from statspec.selection.stepwise import Path, stepwise

__all__ = [
    "Candidate",
    "Columns",
    "Criterion",
    "Path",
    "Refitted",
    "Search",
    "Submodel",
    "adjusted_r_squared",
    "best_subsets",
    "glm_submodel",
    "information_criterion",
    "least_squares_submodel",
    "lowest",
    "stepwise",
]
