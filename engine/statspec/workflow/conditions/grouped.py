"""Checks on groups of rows, for a yes/no response or a count, whose single residuals show little."""

from collections.abc import Iterable
from dataclasses import field

from statspec import diagnostics, resampling
from statspec.arrays import Floats
from statspec.diagnostics import Frequencies, Groups, Roc
from statspec.inference import ChiSquaredTest
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.model import Model
from statspec.workflow.plotted import Sample
from statspec.workflow.storage import UNSTORED


@struct
class GroupedResiduals:
    bins: int
    bins_outside: int
    binned: Groups = field(metadata=UNSTORED)
    calibration: Groups = field(metadata=UNSTORED)
    sample: Sample = field(metadata=UNSTORED)
    dispersion: float | None = None
    dispersion_test: ChiSquaredTest | None = None
    roc: Roc | None = None
    frequencies: Frequencies | None = field(default=None, metadata=UNSTORED)

    @property
    def residuals(self) -> Floats:
        return self.sample.values

    def doubts(self, model: Model) -> Iterable[Doubt]:
        return ()


def grouped_residuals(task: Task, residuals: Floats | None = None) -> GroupedResiduals:
    """The residuals to plot are by default Dunn and Smyth's."""
    fit, (rows, frequency) = task.model.qr, task.model.points
    if residuals is None:
        uniforms = resampling.generator(task.spec.resampling.seed, "conditions").random(len(fit.y[rows]))
        sample = Sample(diagnostics.quantile_residuals(fit, uniforms, rows), frequency)
    else:
        sample = Sample(residuals[rows], frequency)
    dispersion = task.model.methods.overdispersion or fit.dispersion
    binned = diagnostics.binned_residuals(fit, dispersion)
    calibration = diagnostics.calibration(fit, dispersion)
    return GroupedResiduals(len(binned.count), binned.outside, binned, calibration, sample)
