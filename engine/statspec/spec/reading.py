"""Reading a spec, and placing each problem at its line and column."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import yaml
from pydantic import ValidationError

from statspec import limits
from statspec.problems import InputError, Problem
from statspec.spec.cross_references import broken_references
from statspec.spec.language import Spec
from statspec.spec.messages import problems_in
from statspec.spec.remainder import remainder_of
from statspec.spec.syntax import MOST_FLAWS, decode, line_at, parse
from statspec.spec.tree import Flaw, Node, Unreadable, compose
from statspec.structs import struct


@dataclass(frozen=True, order=True)
class Mistake:
    """A problem at its place. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str
    source_line: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class SpecError(Exception):
    """`remainder` is the spec without its faulty keys, where that can still be checked against its data."""

    def __init__(self, *mistakes: Mistake, remainder: "SpecFile | None" = None) -> None:
        super().__init__(*mistakes)
        self.remainder = remainder
        self.mistakes = tuple(sorted(set(mistakes)))

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


@struct
class SpecFile:
    name: str
    text: str
    sha256: str
    spec: Spec
    root: Node = field(repr=False, compare=False)

    def locate(self, problem: Problem) -> Mistake:
        return _mistake(self.name, self.text, _placed(problem, self.root, self.text))

    def error(self, error: InputError) -> SpecError:
        return SpecError(*map(self.locate, error.problems))


def read_spec(raw: bytes, name: str) -> SpecFile:
    text = ""
    try:
        if len(raw) > limits.SPEC_BYTES:
            raise Unreadable(
                Flaw(0, f"a spec may have at most {limits.SPEC_BYTES:,} bytes. Is this the data?")
            )
        text = decode(raw)
        root, flaws = parse(text)
    except Unreadable as error:
        raise _spec_error(name, text, error.flaws) from None
    return _spec_file(name, text, raw, root, flaws)


def spec_from_mapping(mapping: Mapping[str, Any], name: str = "spec") -> SpecFile:
    """The spec that this mapping would be in YAML. `data` needs no path, and None means left out."""
    plain = json.loads(json.dumps(mapping, default=_jsonable), object_pairs_hook=_without_nones)
    if isinstance(several := plain.get("datasets"), dict):
        plain["datasets"] = {key: _with_a_path(each, key) for key, each in several.items()}
    else:
        plain["data"] = _with_a_path(plain.get("data", {}), "DataFrame")
    text = yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, width=limits.SPEC_BYTES)
    try:
        root = compose(text)
    except Unreadable as error:
        raise _spec_error(name, text, error.flaws) from None
    return _spec_file(name, text, text.encode(), root, [])


def _with_a_path(data: Any, path: str) -> Any:
    return {"path": path} | data if isinstance(data, dict) and "rows" not in data else data


def _spec_file(name: str, text: str, raw: bytes, root: Node, damage: list[Flaw]) -> SpecFile:
    sha256 = hashlib.sha256(raw).hexdigest()
    try:
        return SpecFile(name, text, sha256, _validate(root, text, damage), root)
    except Unreadable as error:
        spec = remainder_of(root, error.flaws)
        remainder = SpecFile(name, text, sha256, spec, root) if spec else None
        raise _spec_error(name, text, error.flaws, remainder) from None


def _jsonable(value: Any) -> Any:
    if isinstance(value, Mapping | range):
        return dict(value) if isinstance(value, Mapping) else list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _without_nones(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if value is not None}


def _validate(root: Node, text: str, damage: list[Flaw]) -> Spec:
    if root.entries is None:
        example = 'a spec starts with two lines such as "data: mine.csv" and "model: y ~ x"'
        raise Unreadable(*damage or [Flaw(root.start, f"{example}, with a space after each colon.")])
    plain = root.plain()
    problems = list(islice(broken_references(plain), MOST_FLAWS))
    try:
        spec = Spec.model_validate(plain)
    except ValidationError as error:
        problems += problems_in(error, MOST_FLAWS)
    if not problems and not damage:
        return spec
    # What follows from damaged text or a misspelt key would only distract from the cause.
    damaged = {line_at(text, flaw.index)[0] for flaw in damage}
    flaws = (_placed(problem, root, text) for problem in problems if not _only_misspelt(problem, problems))
    raise Unreadable(*damage, *(flaw for flaw in flaws if line_at(text, flaw.index)[0] not in damaged))


def _only_misspelt(missing: Problem, problems: list[Problem]) -> bool:
    return " is missing" in missing.message and any(
        other.key[:-1] == missing.key[:-1] and f'Did you mean "{missing.key[-1]}' in other.message
        for other in problems
    )


def _placed(problem: Problem, root: Node, text: str) -> Flaw:
    label, node = root.follow(problem.key)
    if node.text is None or problem.message.startswith("unknown key"):
        return Flaw(label.start, problem.message)
    return Flaw(
        node.start if problem.offset is None else node.index_of(problem.offset, text), problem.message
    )


def _mistake(name: str, text: str, flaw: Flaw) -> Mistake:
    index = min(flaw.index, len(text.rstrip("\n")))
    start, line = line_at(text, index)
    return Mistake(name, text.count("\n", 0, index) + 1, index - start + 1, flaw.message, line)


def _spec_error(name: str, text: str, flaws: Iterable[Flaw], remainder: SpecFile | None = None) -> SpecError:
    return SpecError(*(_mistake(name, text, flaw) for flaw in flaws), remainder=remainder)
