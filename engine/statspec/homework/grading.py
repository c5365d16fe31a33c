"""A report's answers as one row for the grader, and a check of their paths before anything is resampled."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from statspec.homework.expectations import misses
from statspec.homework.paths import look_up, parse_path
from statspec.homework.placeholders import fill, placeholders
from statspec.problems import InputError, Problems, at
from statspec.spec import Expectation, Spec

_RESAMPLED = ("bootstrap", "permutation")


def answer_row(spec: Spec, results: dict[str, Any], name: str) -> dict[str, Any]:
    """Each answer as written, then its numbers in full. A spec with no answers gives its estimates."""
    row = dict(_answers(spec, results)) or dict(_estimates(results))
    heading = spec.for_each.column if spec.for_each and spec.for_each.column else "student"
    return {heading: name} | {f"{key} (answer)" if key == heading else key: row[key] for key in row}


def _answers(spec: Spec, results: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for index, question in enumerate(spec.questions):
        if question.answer:
            own = results["questions"][question.id]
            with at("questions", index, "answer"):
                yield question.id, fill(question.answer, own, spec.report.digits).strip()
            for placeholder in placeholders(question.answer):
                heading = f"{question.id}: {'.'.join(segment.name for segment in placeholder.path)}"
                value = look_up(own, placeholder.path)
                if isinstance(value, dict):
                    yield from ((f"{heading}.{end}", value[end]) for end in value)
                else:
                    yield heading, " ".join(map(str, value)) if isinstance(value, list) else value


def _estimates(results: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, steps in [*results["models"].items(), *results.get("questions", {}).items()]:
        for coefficient, inference in (steps.get("coefficients") or {}).items():
            yield f"{name}: coefficients.{coefficient}.estimate", inference["estimate"]


def check_paths(spec: Spec, results: dict[str, Any]) -> None:
    """Raise for each placeholder or expectation that leads nowhere. `results` lack the resampled steps."""
    problems = Problems()
    for index, question in enumerate(spec.questions):
        with problems.at("questions", index, "answer"):
            answer = question.answer or ""
            for each in placeholders(answer):
                if each.path[0].name in _RESAMPLED and getattr(question, each.path[0].name):
                    answer = answer[: each.start].ljust(each.end, "0") + answer[each.end :]
            fill(answer, results["questions"][question.id], spec.report.digits)
    questions = tuple(
        each.model_copy(update={"expect": _unresampled(each.expect)}) for each in spec.questions
    )
    with problems.at():
        misses(spec.model_copy(update={"expect": _unresampled(spec.expect), "questions": questions}), results)
    problems.raise_any()


def _unresampled(expect: dict[str, Expectation]) -> dict[str, Expectation]:
    def is_resampled(path: str) -> bool:
        with suppress(InputError):  # a malformed path stays, to be reported in its place
            return any(segment.name in _RESAMPLED for segment in parse_path(path))
        return False

    return {path: expected for path, expected in expect.items() if not is_resampled(path)}
