"""How rebuilt results differ from stored ones, beyond what another machine's rounding explains."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from statspec.problems import shortened
from statspec.structs import struct

RELATIVE = 1e-6
NOISE = 1e-9  # of its scale, for a number that is zero but for rounding
_UNITLESS = (
    *("statistic", "p_value", "r_squared", "aic", "bic", "log_likelihood", "critical_value"),
    *("skewness", "kurtosis", "vif", "leverage", "cooks_distance", "std_residual"),
)
ABSENT = object()


class _Node(NamedTuple):
    path: str
    key: str = ""
    value: Any = ABSENT
    scale: float = 0  # the size of the numbers around it
    in_null_test: bool = False  # one whose statistic is zero or withheld, where they may all be noise


@struct
class Difference:
    path: str  # as `expect` would name it
    stored: Any
    rebuilt: Any

    def __str__(self) -> str:
        return f"{self.path} was {_brief(self.stored)}, and is now {_brief(self.rebuilt)}"


def differences(stored: Any, rebuilt: Any) -> Iterator[Difference]:
    old, new = (
        {node.path: node for node in _nodes(_Node("", value=results))} for results in (stored, rebuilt)
    )
    largest: defaultdict[str, float] = defaultdict(float)
    for node in new.values():
        largest[node.key] = _largest([largest[node.key], node.value])
    for path in old | new:
        before, now = (nodes.get(path, _Node(path)) for nodes in (old, new))
        if all(node.value is ABSENT or _has_parts(node.value) for node in (before, now)):
            continue  # its parts are compared
        if not _agree(before.value, now, max(now.scale, largest[now.key] if now.in_null_test else 0)):
            yield Difference(path.removeprefix("."), before.value, now.value)


def _nodes(node: _Node) -> Iterator[_Node]:
    path, key, value, scale, in_null_test = node
    yield node
    if isinstance(value, dict):
        own = [item for name, item in value.items() if not name.endswith(_UNITLESS)]
        scale = _largest([scale, *own, *_ends(value.get("interval"))])
        in_null_test |= "statistic" in value and _largest([value["statistic"]]) < NOISE
        for name, item in value.items():
            step = f".{name}" if name.isidentifier() else f"[{json.dumps(name, ensure_ascii=False)}]"
            own_scale = 1.0 if name.endswith(_UNITLESS) else scale
            yield from _nodes(_Node(path + step, name, item, own_scale, in_null_test))
    elif _has_parts(value):
        scale = _largest([scale, *value])
        for index, item in enumerate(value):
            yield from _nodes(_Node(f"{path}[{index}]", key, item, scale, in_null_test))


def _has_parts(value: Any) -> bool:
    """A list of names or row numbers is compared whole."""
    if isinstance(value, list):
        return any(isinstance(item, dict | list | float) for item in value)
    return isinstance(value, dict)


def _ends(interval: Any) -> list[Any]:
    return list(interval.values()) if isinstance(interval, dict) else []


def _largest(values: list[Any]) -> float:
    return max((abs(value) for value in values if isinstance(value, float)), default=0.0)


def _agree(before: Any, now: _Node, scale: float) -> bool:
    if not (isinstance(before, float) and isinstance(now.value, float)):
        return bool(before == now.value)
    if now.key.endswith("p_value"):  # a tail magnifies its statistic's rounding, by about −log p
        return math.isclose(before, now.value, rel_tol=RELATIVE * (1 - math.log(now.value or 1)))
    return math.isclose(before, now.value, rel_tol=RELATIVE, abs_tol=NOISE * scale)


def _brief(value: Any) -> str:
    if value is ABSENT:
        return "absent"
    text = f"{value:.10g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    return shortened(text)
