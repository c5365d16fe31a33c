"""Coefficients named in text, and linear hypotheses about them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from statspec.arrays import Floats
from statspec.formula.hints import missing_backticks
from statspec.formula.syntax import Chain, Constant, Group, Node, Prefix, parse
from statspec.problems import InputError, Problem, Problems, suggestion


class NameIndex:
    """Finds the one name that a text means, whatever its spacing, backticks and order in an interaction."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[int, str], list[str]] = {}
        for name in names:
            for key in _keys(name):
                self._names.setdefault(key, []).append(name)

    def find(self, text: str) -> str | None:
        keys = _keys(text)
        with suppress(InputError):
            keys += _keys(parse(text).label)
        return next((self._names[key][0] for key in keys if len(self._names.get(key, ())) == 1), None)


def _keys(name: str) -> list[tuple[int, str]]:
    """Ever looser spellings of a name."""
    squeezed = re.sub(r"[\s`]", "", name).replace("'", '"')
    return list(enumerate([name, name.replace("`", ""), squeezed, ":".join(sorted(squeezed.split(":")))]))


def parse_hypothesis(text: str, coefficient_names: Sequence[str]) -> tuple[Floats, float]:
    """An equation such as "a = 2 * b + 1" as (weights, value), where weights @ coefficients = value."""
    tree = parse(text)
    if not (isinstance(tree, Chain) and tree.operators in (("=",), ("==",))):
        raise tree.error(
            'a hypothesis is one equation, such as "a = 2 * b". For a one-sided test add "alternative", '
            'and to test several coefficients together use "terms".'
        )
    reader = _LinearReader(text, coefficient_names)
    with np.errstate(all="ignore"):
        difference = reader.read(tree.children[0]) - reader.read(tree.children[1])
    reader.problems.raise_any()
    if not np.isfinite(difference).all():
        raise tree.error("this hypothesis divides by zero, or has a number that is not finite.")
    if not difference[:-1].any():
        raise tree.error("this hypothesis says nothing about any coefficient.")
    return difference[:-1], 0.0 - float(difference[-1])


def equation_sides(text: str) -> tuple[str, str]:
    """The two sides of a valid hypothesis, as they were written."""
    start = parse(text).children[1].start
    return text[:start].rstrip().rstrip("=").strip(), text[start:].strip()


class _LinearReader:
    """Reads a node as a weight for each coefficient, followed by a constant."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text, self.names, self.index = text, list(names), NameIndex(names)
        self.problems = Problems()

    def read(self, node: Node) -> Floats:
        match node:
            case Constant(value=float(value)):
                return self._only(-1, value)
            case Prefix(operator="+" | "-"):
                return self.read(node.children[0]) * (-1 if node.operator == "-" else 1)
            case Group() if node.label != "(Intercept)":
                return self.read(node.children[0])
            case Chain(operators=("+" | "-" | "*" | "/" | "^", *_)):
                return self._chain(node)
            case Chain(operators=(":", *_), children=(Prefix(operator="-") as signed, *_)):
                return -self._coefficient(signed.children[0].start, node.end)  # R binds the sign first
        return self._coefficient(node.start, node.end)

    def _chain(self, node: Chain) -> Floats:
        left = self.read(node.children[0])
        for operator, child in zip(node.operators, node.children[1:], strict=True):
            right = self.read(child)
            match operator, bool(left[:-1].any()), bool(right[:-1].any()):
                case "+", _, _:
                    left = left + right
                case "-", _, _:
                    left = left - right
                case "*", False, _:
                    left = left[-1] * right
                case "*", _, False:
                    left = left * right[-1]
                case "/", _, False:
                    left = left / right[-1]
                case "^", False, False:
                    left = self._only(-1, left[-1] ** right[-1])
                case _:
                    raise node.error(
                        f"{node.label} is not linear: coefficients can only be added, and multiplied by "
                        'numbers. Name an interaction with ":".'
                    )
        return left

    def _coefficient(self, start: int, end: int) -> Floats:
        written = self.text[start:end]
        if (name := self.index.find(written)) is not None:
            return self._only(self.names.index(name), 1.0)
        message = f'no coefficient "{written.strip("`")}" in the model.{suggestion(written, self.names)}'
        unquoted = missing_backticks(self.text, start, end, self.names)
        self.problems.found.append(unquoted or Problem(message, offset=start))
        if len(self.problems.found) == 20:
            self.problems.raise_any()
        return self._only(-1, 1.0)

    def _only(self, index: int, value: float) -> Floats:
        weights = np.zeros(len(self.names) + 1)
        weights[index] = value
        return weights
