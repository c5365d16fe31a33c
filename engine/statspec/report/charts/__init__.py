"""What each figure shows: from results to plots, with their text alternatives."""

from importlib import import_module
from typing import Any

_BY_MODULE = {
    "choosing": ("observed_against_predicted", "observed_shares", "roc_with_thresholds", "selection_path"),
    "data": ("distributions", "effects", "means", "relationships"),
    "discrete": ("binned_residuals", "calibration", "count_frequencies", "roc_curve"),
    "forest": ("forest",),
    "groups": ("group_influence", "group_quantiles", "group_traces", "ranked_groups"),
    "inference": ("bootstrap", "null_distribution", "simulation", "test_curve"),
    "influence": ("influence",),
    "outcomes": ("chance_curves", "chance_means", "fitted_shares"),
    "requested": ("requested",),
    "residuals": (
        "against_fitted",
        "against_predictors",
        "box_cox",
        "normal_quantiles",
        "normality",
        "scale_location",
    ),
}


class Charts:
    """The charts that templates call. A module loads when one of its charts is first drawn."""

    def __getattr__(self, name: str) -> Any:
        for module, names in _BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(name)
