"""Regression inference from a short YAML file, as a worked report."""

from typing import TYPE_CHECKING

from statspec.version import __version__

__all__ = ["Analysis", "Mistake", "Notice", "SpecError", "__version__", "run", "run_each"]

if TYPE_CHECKING:
    from statspec.api import Analysis, run, run_each
    from statspec.problems import Notice
    from statspec.spec import Mistake, SpecError
else:

    def __getattr__(name: str) -> object:
        """The engine loads on first use, since the command starts through this package."""
        if name not in __all__:
            raise AttributeError(f"module 'statspec' has no attribute {name!r}")
        from statspec import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
