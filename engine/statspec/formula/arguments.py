"""R's way of matching a call's arguments to a function's parameters."""

import inspect
from functools import cache

from statspec.formula.functions import FUNCTIONS
from statspec.formula.syntax import Call, Node
from statspec.problems import listing, method_suggestion


def match_arguments(call: Call) -> tuple[dict[str, Node], list[Node]]:
    """The arguments by parameter, and any further ones. Names are matched first, then positions."""
    if call.function not in FUNCTIONS:
        hint = (
            ' Did you mean "log"?' if call.function == "ln" else method_suggestion(call.function, FUNCTIONS)
        )
        raise call.error(f'no function "{call.function}".{hint}')
    if call.function == "cbind" and len(call.children) == 2:  # any names are only the columns' headings
        return dict(zip(("successes", "failures"), call.children, strict=True)), []
    parameters = _parameters(call.function)
    spelled = {_spelled(p): p.name for p in parameters if p.kind != p.VAR_POSITIONAL}
    matched: dict[str, Node] = {}
    unnamed = []
    for keyword, argument in zip(call.keywords, call.children, strict=True):
        if keyword is None:
            unnamed.append(argument)
            continue
        begun = [keyword] if keyword in spelled else [name for name in spelled if name.startswith(keyword)]
        if len(begun) != 1:
            raise argument.error(
                f'{call.function}() has no argument "{keyword}"; it takes {listing(spelled)}. '
                'To compare, write "==".'
            )
        if matched.setdefault(spelled[begun[0]], argument) is not argument:
            raise argument.error(f'{call.function}() is given "{begun[0]}" twice.')
    free = [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD and p.name not in matched]
    matched.update(zip(free, unnamed, strict=False))
    further = unnamed[len(free) :]
    if further and len(spelled) == len(parameters):
        raise further[0].error(f"{call.function}() has no place for {further[0].label}.{_usage(call)}")
    if any(p.default is p.empty and p.name in free and p.name not in matched for p in parameters):
        raise call.error(f"{call.label} lacks an argument.{_usage(call)}")
    return {p.name: matched[p.name] for p in parameters if p.name in matched}, further


@cache
def _parameters(function: str) -> list[inspect.Parameter]:
    return [
        p for p in inspect.signature(FUNCTIONS[function]).parameters.values() if p.kind != p.POSITIONAL_ONLY
    ]


def _usage(call: Call) -> str:
    shown = (
        "..." if p.kind == p.VAR_POSITIONAL else _spelled(p) + (" = ..." if p.kind == p.KEYWORD_ONLY else "")
        for p in _parameters(call.function)
    )
    return f" Its form is {call.function}({', '.join(shown)})."


def _spelled(parameter: inspect.Parameter) -> str:
    return parameter.name.strip("_").replace("_", ".")
