"""The bootstrap and simulated null distributions, as matrix products on seeded blocks of replicates."""

from statspec.resampling.bootstrapping import Bootstrap, BootstrapEstimate, Replicate, bootstrap, bootstrap_by
from statspec.resampling.null_methods import TestMethod
from statspec.resampling.repetition import TooManyObservations
from statspec.resampling.schemes import Resample
from statspec.resampling.shuffles import ShuffledColumns
from statspec.resampling.sizes import default_reps
from statspec.resampling.streams import Draws, generator
from statspec.resampling.testing import NullTest, null_tests

__all__ = [
    "Bootstrap",
    "BootstrapEstimate",
    "Draws",
    "NullTest",
    "Replicate",
    "Resample",
    "ShuffledColumns",
    "TestMethod",
    "TooManyObservations",
    "bootstrap",
    "bootstrap_by",
    "default_reps",
    "generator",
    "null_tests",
]
