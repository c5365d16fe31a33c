"""Least squares and GLMs behind one interface, with their covariances and restricted refits."""

from statspec.models.covariance import Covariance, classical, clustered, sandwich
from statspec.models.errors import Aliased, NotConverged, Separated
from statspec.models.families import FAMILIES, Family
from statspec.models.fit import Fit
from statspec.models.fitting import fit_model, submodel
from statspec.models.restriction import RestrictedFit, Restriction, departure, deviance_increase, restricted

__all__ = [
    "FAMILIES",
    "Aliased",
    "Covariance",
    "Family",
    "Fit",
    "NotConverged",
    "RestrictedFit",
    "Restriction",
    "Separated",
    "classical",
    "clustered",
    "departure",
    "deviance_increase",
    "fit_model",
    "restricted",
    "sandwich",
    "submodel",
]
