"""How rebuilt results differ from stored ones, beyond what another machine's rounding explains."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from statspec.build.targets import readable
from statspec.problems import InputError

RELATIVE = 1e-6
NOISE = 1e-9  # of the numbers beside it, for a number that is zero but for rounding
_UNITLESS = ("statistic", "p_value", "r_squared", "vif", "leverage", "cooks_distance", "std_residual")
_ABSENT = object()


@dataclass(frozen=True)
class Drift:
    path: Path
    changed_inputs: list[str]
    moved: list[str]


def drift_from(path: Path, rebuilt: dict[str, Any]) -> Drift:
    content = readable(path, str(path), " Build the spec and commit that file, or change --out.").read_bytes()
    try:
        stored = json.loads(content)
        changed = list(_changed_inputs(stored.pop("provenance"), rebuilt["provenance"]))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a results.json that statspec wrote. Build it again.") from None
    results = {key: value for key, value in rebuilt.items() if key != "provenance"}
    return Drift(path, changed, list(moved(stored, results)))


def _changed_inputs(stored: dict[str, Any], rebuilt: dict[str, Any]) -> Iterator[str]:
    for source in ("spec", "data"):
        if stored[f"{source}_sha256"] != rebuilt[f"{source}_sha256"]:
            yield f"the {source} changed"
    for library, version in rebuilt["versions"].items():
        if (before := stored["versions"].get(library)) != version:
            yield f"the library {library} changed from {before} to {version}"


def moved(old: Any, new: Any, path: str = "", scale: float = 0) -> Iterator[str]:
    """A line for each value that differs, named by the path that `expect` would use."""
    if isinstance(old, dict) and isinstance(new, dict):
        beside = _largest(value for key, value in new.items() if not key.endswith(_UNITLESS))
        for key in old | new:
            if key != "message":  # a notice's wording repeats numbers that are compared here, rounded
                step = f".{key}" if key.isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]"
                own_scale = 0 if key == "p_value" else 1 if key.endswith(_UNITLESS) else beside or scale
                yield from moved(old.get(key, _ABSENT), new.get(key, _ABSENT), path + step, own_scale)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from moved(*pair, f"{path}[{index}]", _largest(new) or scale)
    elif old != new and not _is_close(old, new, scale):
        yield f"{path.removeprefix('.')} was {_brief(old)}, and is now {_brief(new)}"


def _largest(values: Any) -> float:
    return max((abs(value) for value in values if isinstance(value, float)), default=0)


def _is_close(old: Any, new: Any, scale: float) -> bool:
    if not isinstance(new, float) or not isinstance(old, int | float):
        return False
    return math.isclose(old, new, rel_tol=RELATIVE, abs_tol=NOISE * scale)


def _brief(value: Any) -> str:
    if value is _ABSENT:
        return "absent"
    text = f"{value:.10g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."
