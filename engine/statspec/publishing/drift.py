"""Which differences from a stored results.json fail `verify`, and which only come of an upgrade."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from statspec.jobs.spec_paths import readable
from statspec.problems import InputError
from statspec.publishing.differences import ABSENT, Difference, differences
from statspec.structs import struct

Version = tuple[int, ...]

# Paths whose numbers were wrong before a version, as the changelog says.
_CORRECTED_IN: dict[Version, str] = {
    (0, 2, 0): r"\.conditions\.(spread_ratio|bins|linearity\.curvature)|\.influence\.flagged\[",
}


class _NoticeCount(Difference):
    def __str__(self) -> str:
        change = "new" if self.rebuilt > self.stored else "gone"
        return f"a notice [{self.path}] is {change}"


@struct
class Drift:
    path: Path
    changed_inputs: list[str]
    moved: list[Difference]  # these fail
    revised: list[Difference]  # what another version of statspec words, judges or corrects
    unshared: int  # values that only the newer of two versions has


@struct
class _Builds:
    """How the stored build and this one were made."""

    stored_by: Version
    rebuilt_by: Version
    same_inputs: bool

    def is_unshared(self, difference: Difference) -> bool:
        if self.stored_by > self.rebuilt_by:
            return difference.rebuilt is ABSENT
        # From the same spec and data only statspec can add a key, though its version may not say so.
        return difference.stored is ABSENT and (self.stored_by < self.rebuilt_by or self.same_inputs)

    def is_revised(self, difference: Difference) -> bool:
        if self.stored_by == self.rebuilt_by:
            return False
        older, newer = sorted([self.stored_by, self.rebuilt_by])
        before, after = difference.stored, difference.rebuilt
        if self.stored_by == newer:
            before, after = after, before
        if isinstance(difference, _NoticeCount):
            return after > before or self.same_inputs
        corrected = (paths for version, paths in _CORRECTED_IN.items() if older < version <= newer)
        if any(re.search(paths, difference.path) for paths in corrected):
            return True
        return self.same_inputs and (before is None or not (_has_number(before) or _has_number(after)))


def drift_from(path: Path, rebuilt: dict[str, Any]) -> Drift:
    content = readable(path, str(path), " Build the spec and commit that file, or change --out.").read_bytes()
    try:
        stored = json.loads(content)
        then, now = stored["provenance"], rebuilt["provenance"]
        sources = [name for name in ("spec", "data") if then[f"{name}_sha256"] != now[f"{name}_sha256"]]
        sources += ["file to predict"] * (then.get("predict_sha256") != now.get("predict_sha256"))
        changed = [*_changed_sources(sources, then, now), *_changed_libraries(then, now)]
        builds = _Builds(_version(then), _version(now), same_inputs=not sources)
        found = [*differences(_values(stored), _values(rebuilt)), *_changed_notices(stored, rebuilt)]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a results.json that statspec wrote. Build it again.") from None
    shared = [difference for difference in found if not builds.is_unshared(difference)]
    return Drift(
        path,
        changed,
        moved=[difference for difference in shared if not builds.is_revised(difference)],
        revised=[difference for difference in shared if builds.is_revised(difference)],
        unshared=len(found) - len(shared),
    )


def _values(results: dict[str, Any]) -> dict[str, Any]:
    if not (results["models"] or results["questions"] or results.keys() & {"explore", "plots", "datasets"}):
        raise ValueError("nothing to compare")
    return {key: value for key, value in results.items() if key not in ("provenance", "notices")}


def _changed_notices(stored: dict[str, Any], rebuilt: dict[str, Any]) -> Iterator[Difference]:
    """How many have each code. A notice's wording only repeats numbers, rounded."""
    before, now = (Counter(notice["code"] for notice in results["notices"]) for results in (stored, rebuilt))
    for code in before | now:
        if before[code] != now[code]:
            yield _NoticeCount(code, before[code], now[code])


def _changed_sources(sources: list[str], stored: dict[str, Any], rebuilt: dict[str, Any]) -> list[str]:
    before, now = (each.get("datasets_sha256", {}) for each in (stored, rebuilt))
    files = [f'dataset "{name}"' for name in now if before.get(name, now[name]) != now[name]]
    named = [*(name for name in sources if name != "data" or not files), *files]
    return [f"the {name} changed" for name in named]


def _changed_libraries(stored: dict[str, Any], rebuilt: dict[str, Any]) -> Iterator[str]:
    for library, version in rebuilt["versions"].items():
        if (before := stored["versions"].get(library, version)) != version:
            yield f"the library {library} changed from {before} to {version}"


def _version(provenance: dict[str, Any]) -> Version:
    return tuple(map(int, re.findall(r"\d+", provenance["versions"]["statspec"])[:3]))


def _has_number(value: Any) -> bool:
    return any(map(_has_number, value)) if isinstance(value, list) else type(value) in (int, float)
