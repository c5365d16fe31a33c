"""Which method suits which design."""

from statspec.models import Fit

_NEED_LEAST_SQUARES = {"residuals", "wild", "shuffle", "shuffle-response"}
_MIX_ROWS = {"residuals", "shuffle", "shuffle-response"}


class Unsuitable(Exception):
    """The method that was asked for is not valid for this design, which `obstacle` says: glm or clusters."""

    def __init__(self, method: str, obstacle: str) -> None:
        super().__init__(method, obstacle)
        self.method, self.obstacle = method, obstacle


def check_method(method: str, fit: Fit, clustered: bool) -> None:
    if fit.family.is_glm and method in _NEED_LEAST_SQUARES:
        raise Unsuitable(method, "glm")
    if clustered and method in _MIX_ROWS:
        raise Unsuitable(method, "clusters")
