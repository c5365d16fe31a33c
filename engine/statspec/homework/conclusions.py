"""No answer may print a conclusion beside a p-value or an interval that contradicts it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from statspec.homework.paths import SKIPPED, is_interval, value_at
from statspec.homework.placeholders import CONCLUSIONS
from statspec.problems import InputError, Key, Problem
from statspec.spec import Spec
from statspec.structs import struct
from statspec.workflow.verdict import conclusion_at, matching_level

_SAME_CONTRAST = ("stated", "check", "robust", "classical", "wald", "ratio")


@struct
class Printed:
    """A result that an answer reads, and where."""

    keys: Key
    offset: int


@struct
class _Evidence:
    printed: Printed
    suggests: str  # as a conclusion

    @property
    def is_stated(self) -> bool:
        return not {"stated", "check"}.isdisjoint(self.printed.keys)


def check_conclusions(spec: Spec, results: dict[str, Any], printed: Sequence[Printed]) -> None:
    """A number that disagrees may stand beside one of its kind that agrees, for comparison."""
    for keys in dict.fromkeys(each.keys for each in printed if each.keys[-1] == "conclusion"):
        verdict, alpha = value_at(results, keys[:-1]), _alpha(spec, keys)
        if (conclusion := verdict["conclusion"]) is SKIPPED:
            continue
        for noun, found in {"p-value": _p_values, "interval": _intervals}.items():
            evidence = [e for each in printed for e in found(results, each, verdict, alpha)]
            if evidence and not _supports(evidence, conclusion):
                message = (
                    f'this {noun} says "{CONCLUSIONS[evidence[0].suggests]}" at the {alpha:g} level, but the '
                    f'answer concludes "{CONCLUSIONS[conclusion]}". {_fix(spec, conclusion, noun)}'
                )
                raise InputError(Problem(message, offset=evidence[0].printed.offset))


def _supports(evidence: list[_Evidence], conclusion: str) -> bool:
    suggested = {each.suggests for each in evidence}
    if conclusion == "split":
        return len(suggested) > 1 or any(each.is_stated for each in evidence)
    return conclusion in suggested


def _fix(spec: Spec, conclusion: str, noun: str) -> str:
    if spec.is_textbook:
        return f'The two come from different methods. Print the test\'s own "p_value", and not this {noun}.'
    if conclusion == "withheld":
        return f'The deciding test cannot be made. Leave out the {noun}, or write "inference: textbook".'
    own = "p_value" if noun == "p-value" else "ci"
    return (
        f'The conclusion rests on a check that assumes less. Write "stated.{own}" in place of "{own}", '
        'or conclude from the table with "inference: textbook".'
    )


def _alpha(spec: Spec, keys: Key) -> float:
    asked = (question.alpha for question in spec.questions if keys[:2] == ("questions", question.id))
    return next(asked, None) or spec.alpha


def _p_values(results: Any, printed: Printed, verdict: dict[str, Any], alpha: float) -> Iterator[_Evidence]:
    """A test is known by its table's p-value, whichever step holds it."""
    keys = printed.keys
    if str(keys[-1]).endswith("p_value") and isinstance(p_value := value_at(results, keys), float):
        holders = (value_at(results, keys[:end]) for end in (-1, -2))
        if any(holder is verdict or _shares(holder, verdict, "p_value") for holder in holders):
            yield _Evidence(printed, conclusion_at(p_value, alpha))


def _intervals(results: Any, printed: Printed, verdict: dict[str, Any], alpha: float) -> Iterator[_Evidence]:
    """A contrast is known by its estimate. At a level not the test's, an interval tells only one way."""
    keys = printed.keys[:-1] if printed.keys[-1] in ("low", "high") else printed.keys
    ends = value_at(results, keys)
    if not is_interval(ends) or None in ends.values() or keys[-2] not in ("ci", "matching"):
        return
    holder = keys[:-3] if keys[-3] in _SAME_CONTRAST else keys[:-2]
    if not _shares(value_at(results, holder), verdict, "estimate"):
        return
    alternative, null = verdict.get("alternative", "two-sided"), verdict.get("value", 0)
    low, high = (math.log(max(end, 1e-300)) if keys[-3] == "ratio" else end for end in ends.values())
    excludes = (low > null and alternative != "less") or (high < null and alternative != "greater")
    wanted = matching_level(alpha, alternative)
    level = float(keys[-1]) / 100 if keys[-2] == "ci" else value_at(results, keys[:-1])["level"]
    if math.isclose(level, wanted) or excludes == (level > wanted):
        yield _Evidence(printed, "reject" if excludes else "retain")


def _shares(holder: Any, verdict: dict[str, Any], field: str) -> bool:
    one, other = holder.get(field) if isinstance(holder, dict) else None, verdict.get(field)
    return isinstance(one, float) and isinstance(other, float) and math.isclose(one, other, rel_tol=1e-9)
