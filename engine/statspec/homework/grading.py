"""Results set against their spec: values, missed expectations, and the answers for the grader."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from statspec.data import Dataset
from statspec.homework.conclusions import Printed, check_conclusions
from statspec.homework.expectations import misses
from statspec.homework.paths import SKIPPED, is_group, parse_path
from statspec.homework.placeholders import fill, placeholders
from statspec.homework.scopes import Scope, question_scopes, top_scope
from statspec.problems import InputError, Key, Problem, Problems
from statspec.spec import REPLICATED_STEPS, Question, Spec
from statspec.structs import struct
from statspec.workflow.methods import ClusterFlips

Rows = Mapping[str, Dataset]  # by question


@struct
class Grading:
    values: dict[str, dict[str, Any]]  # by question, for those that have any
    texts: dict[Key, str]  # the title, description, questions and answers, filled in
    misses: list[Problem]
    answers: dict[str, Any]  # the columns of answers.csv


def grade(
    spec: Spec, results: dict[str, Any], escape: Callable[[str], str] = str, rows: Rows | None = None
) -> Grading:
    """Raises for every path that leads nowhere. `escape` guards text from the results in Markdown."""
    problems, texts = Problems(), dict[Key, str]()
    scopes = question_scopes(spec, results, rows or {})
    top, digits = top_scope(spec, results, scopes), spec.report.digits

    def fill_in(text: str | None, scope: Scope, *key: str | int) -> None:
        if text:
            with problems.at(*key):
                guard = str if key == ("title",) else escape
                texts[key] = fill(text, scope, digits, guard, in_answer=key[-1] == "answer")

    fill_in(spec.title, top, "title")
    fill_in(spec.description, top, "description")
    for index, question in enumerate(spec.questions):
        scope = scopes[question.id]
        fill_in(question.ask, scope, "questions", index, "ask")
        fill_in(question.answer or _listed(scope, escape), scope, "questions", index, "answer")
        with problems.at(*(key := ("questions", index, "answer"))):
            if key in texts:
                check_conclusions(spec, results, _printed(question.answer or "", scope))
    with problems.at():
        missed = misses(spec, top, scopes)
    problems.raise_any()
    values = {name: scope.names["values"] for name, scope in scopes.items() if scope.names["values"]}
    answers = dict(pair for each in spec.questions for pair in _answer(each, scopes[each.id], digits))
    return Grading(values, texts, missed, answers or dict(_estimates(results)))


def check(spec: Spec, results: dict[str, Any], escape: Callable[[str], str], rows: Rows) -> Grading:
    """`grade` for results that were resampled a few times at most: their paths count, but no number."""

    def part(runs: dict[str, Any]) -> dict[str, Any]:
        return {name: _without_resampling(steps) for name, steps in runs.items()}

    runs = {"models": part(results["models"]), "questions": part(results["questions"])}
    return grade(spec, _without_resampling(results) | runs, escape, rows)


def _without_resampling(steps: dict[str, Any]) -> dict[str, Any]:
    def skipped(value: Any) -> Any:
        by_name = isinstance(value, dict) and is_group(value)
        return {key: skipped(item) for key, item in value.items()} if by_name else SKIPPED

    def known(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(known, value))
        if not isinstance(value, dict):
            return value
        drawn = isinstance(check := value.get("check"), dict) and check.get("method") == ClusterFlips.name
        return {key: known(item) for key, item in value.items()} | ({"conclusion": SKIPPED} if drawn else {})

    return {
        name: dict.fromkeys(found, SKIPPED) | {"terms": skipped(found["terms"])}
        if name in REPLICATED_STEPS
        else known(found)
        for name, found in steps.items()
    }


def _listed(scope: Scope, escape: Callable[[str], str]) -> str:
    """The values stand in for an answer in words."""
    known = [name for name, value in scope.names["values"].items() if value is not None and '"' not in name]
    return "; ".join(f'{escape(name)}: {{{{ values["{name}"] }}}}' for name in known)


def _printed(answer: str, scope: Scope) -> list[Printed]:
    return [
        Printed(keys, each.offset) for each in placeholders(answer) for keys in each.work_out(scope).sources
    ]


def _answer(question: Question, scope: Scope, digits: int) -> Iterator[tuple[str, Any]]:
    """The answer as written, then its numbers and the question's values in full."""
    if question.answer:
        yield question.id, fill(question.answer, scope, digits).strip()
    found = {
        _heading(each.expression): each.work_out(scope).value for each in placeholders(question.answer or "")
    }
    for name, value in (found | {f"values.{name}": v for name, v in scope.names["values"].items()}).items():
        heading = f"{question.id}: {name}"
        if isinstance(value, dict):
            yield from ((f"{heading}.{end}", value[end]) for end in value)
        else:
            yield heading, " ".join(map(str, value)) if isinstance(value, list) else value


def _heading(expression: str) -> str:
    with suppress(InputError):
        return ".".join(segment.name for segment in parse_path(expression))
    return " ".join(expression.split())


def _estimates(results: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, steps in [*results["models"].items(), *results["questions"].items()]:
        for coefficient, inference in steps.get("coefficients", {}).items():
            yield f"{name}: coefficients.{coefficient}.estimate", inference["estimate"]
