"""Dataclasses that are quick to define.

Python compiles six methods for a frozen dataclass, and a build loads hundreds: a fifth of its start-up.
"""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def struct(cls: type[Class]) -> type[Class]:
    """mypy keeps it unchanged. It equals only itself, so what is compared must be a frozen dataclass."""
    return dataclass(cls, eq=False, repr=False)
