"""Where the paths of a question start, and those of the title, the description and the top's `expect`."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from typing import Any

from statspec.data import Dataset
from statspec.homework.arithmetic import Calculated, work_out
from statspec.homework.paths import SKIPPED, is_group, unfinished
from statspec.problems import InputError, Key, Problems
from statspec.spec import Question, Spec
from statspec.structs import struct

_SHARED = ("models", "data", "datasets", "provenance")


@struct
class Scope:
    """A path starts at one of `names`. `homes` has the keys of those that are not at the results' root."""

    names: dict[str, Any]
    homes: dict[str, Key] = field(default_factory=dict)
    values: dict[Key, Calculated] = field(default_factory=dict)  # of all the questions so far
    alpha: float = 0.05
    rows: Dataset | None = None  # whose columns may be summarized

    def work_out(self, expression: str) -> Calculated:
        """Its sources are keys from the root of results.json, and a value gives way to its own sources."""
        found = work_out(expression, self.names, self.rows)
        read = [(*self.homes.get(str(first), (first,)), *rest) for first, *rest in found.sources]
        sources = tuple(dict.fromkeys(source for keys in read for source in self._sources(keys)))
        value = self.values.get(read[0][:4]) if found.is_look_up else None
        return replace(found, sources=sources, is_look_up=value.is_look_up if value else found.is_look_up)

    def _sources(self, keys: Key) -> Iterator[Key]:
        if not (value := self.values.get(keys[:4])):
            yield keys
        else:
            yield from [value.sources[0] + keys[4:]] if value.is_look_up else value.sources


def top_scope(spec: Spec, results: dict[str, Any], questions: dict[str, Scope]) -> Scope:
    """The root of the results and, with one model, that model's steps."""
    worked = {
        name: results["questions"][name] | {"values": own.names["values"]} for name, own in questions.items()
    }
    results = results | {"questions": worked}
    if len(spec.named_models) != 1:
        return Scope(results, alpha=spec.alpha)
    ((name, steps),) = results["models"].items()
    return Scope(
        steps | results,
        {step: ("models", name, step) for step in steps if step not in results},
        alpha=spec.alpha,
    )


def question_scopes(spec: Spec, results: dict[str, Any], rows: Mapping[str, Dataset]) -> dict[str, Scope]:
    """Each question's scope, with its `values` worked out. Raises for each value that cannot be."""
    problems, values = Problems(), dict[Key, Calculated]()
    scopes, earlier = dict[str, Scope](), dict[str, Any]()
    for index, question in enumerate(spec.questions):
        own = dict(results["questions"][question.id])
        shared = {name: results[name] for name in _SHARED if name in results} | {"questions": earlier}
        own["values"] = {}
        blank = Scope({}, {}, values, question.alpha or spec.alpha, rows.get(question.id))
        for name, expression in question.values.items():
            with problems.at("questions", index, "values", name):
                found = _scope(blank, question, own, shared).work_out(expression)
                values["questions", question.id, "values", name] = found
                own["values"][name] = _single(found.value)
            own["values"].setdefault(name, SKIPPED)  # so that one mistake is reported once
        scopes[question.id] = _scope(blank, question, own, shared)
        earlier = earlier | {question.id: own}
    problems.raise_any()
    return scopes


def _single(value: Any) -> Any:
    if is_group(value):
        raise InputError(unfinished(value))
    return value


def _scope(blank: Scope, question: Question, own: dict[str, Any], shared: dict[str, Any]) -> Scope:
    """A value goes by its name alone too."""
    home = ("questions", question.id)
    bare = {name: value for name, value in own["values"].items() if name not in own and name not in shared}
    homes: dict[str, Key] = {name: (*home, name) for name in own}
    homes |= {name: (*home, "values", name) for name in bare}
    return replace(blank, names=own | shared | bare, homes=homes)
