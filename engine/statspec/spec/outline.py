"""Which keys may stand where, read off the spec's classes."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from statspec.problems import Key
from statspec.spec.language import Spec
from statspec.spec.options import Options


def options_in(annotation: Any) -> type[Options] | None:
    """The class of mapping that a value of this type is, or holds."""
    if isinstance(annotation, type) and issubclass(annotation, Options):
        return annotation
    return next(filter(None, map(options_in, get_args(annotation))), None)


def sections() -> Iterator[tuple[tuple[str, ...], type[Options]]]:
    """Every mapping with fixed keys, and the top-level key that it stands under."""
    yield (), Spec
    for name, field in Spec.model_fields.items():
        if options := options_in(field.annotation):
            yield (name,), options


def holder(key: Key) -> type[Options]:
    """The class whose key the last step of this path is."""
    options: type[Options] = Spec
    steps = iter(key[:-1])
    for step in steps:
        if field := options.model_fields.get(str(step)):
            options = options_in(field.annotation) or options
            if get_origin(field.annotation) is dict:
                next(steps, None)  # a name of the user's choosing
    return options
