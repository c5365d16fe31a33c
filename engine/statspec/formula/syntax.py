"""The one grammar behind formulas, expressions and hypotheses, and the tree that it gives."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import field
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from statspec import limits
from statspec.formula import model_columns
from statspec.formula.hints import explain_syntax
from statspec.formula.spelling import NAME, NUMBER, number_text, quote_name
from statspec.problems import InputError, Problem
from statspec.structs import struct

# R's precedence, loosest first. `!` may stand wherever an operand may, and takes a whole comparison.
_GRAMMAR = rf"""
?start:      either | either ((TILDE | EQUALS) either)+  -> chain
?either:     both | both (OR both)+                      -> chain
?both:       comparison | comparison (AND comparison)+   -> chain
?comparison: sum | sum (COMPARE sum)+                    -> chain
?sum:        product | product (SIGN product)+           -> chain
?product:    special | special (TIMES special)+          -> chain
?special:    range | range (SPECIAL range)+              -> chain
?range:      unary | unary (COLON unary)+                -> chain
?unary:      phrase | phrase POWER unary                 -> chain
           | (SIGN unary | NOT comparison)               -> prefix
?phrase:     atom+
?atom:       NUMBER                                      -> number
           | TEXT                                        -> text
           | NAME                                        -> name
           | OPEN either CLOSE                           -> group
           | NAME OPEN (argument ("," argument)*)? CLOSE -> call
argument:    either | NAME EQUALS either

TILDE: "~"
EQUALS: "="
OR: /\|\|?/
AND: /&&?/
COMPARE: /[<>]=?|[=!]=/
SIGN: /[-+]/
TIMES: /[*\/]/
SPECIAL: /%(in|\/)?%/
COLON: ":"
POWER: /\^|\*\*/
NOT: "!"
OPEN: "("
CLOSE: ")"
NUMBER: /{NUMBER}(L\b)?/
TEXT: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/
NAME: /{NAME}|`(\\.|[^`\\])+`/
%ignore /[ \t\r\n]+/
"""

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_UNSPACED = {"/", "^", ":", "%%", "%/%"}
_KEYWORDS = {"TRUE": True, "FALSE": False, "NA": None, "Inf": math.inf}


@struct
class Node:
    label: str  # as R would print it
    start: int
    end: int
    children: tuple["Node", ...]
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", max((child.depth + 1 for child in self.children), default=0))
        if self.depth > limits.FORMULA_DEPTH:
            raise self.error(f"this nests more than {limits.FORMULA_DEPTH} deep, the limit. Simplify it.")

    def walk(self) -> list["Node"]:
        """Every node, from left to right, children before their parent."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].children
        return found[::-1]

    def error(self, message: str) -> InputError:
        return InputError(Problem(message, offset=self.start))


@struct
class Constant(Node):
    value: float | bool | str | None


@struct
class Name(Node):
    name: str


class Group(Node):
    """Parentheses."""


class Phrase(Node):
    """Operands with no operator between: a coefficient such as `poly(x, 2)1`, and elsewhere a mistake."""


@struct
class Prefix(Node):
    operator: str


@struct
class Chain(Node):
    """Operands joined by operators of one precedence. It is flat, so a long sum is not a deep tree."""

    operators: tuple[str, ...]
    offsets: tuple[int, ...]


@struct
class Call(Node):
    function: str
    keywords: tuple[str | None, ...]


def parse(text: str, names: Sequence[slice] = ()) -> Node:
    """Each stretch of `names` is one name whatever its characters, as a path into results is."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise InputError(f"this has {len(text):,} characters; the limit is {limits.FORMULA_CHARACTERS:,}.")
    masked = list(text)
    for name in names:
        masked[name] = "_" * len(text[name])
    parser = _parser().parse_interactive("".join(masked))
    try:
        for token in parser.iter_parse():
            token.value = text[slice(*_span(token))]
        tree: Any = parser.feed_token(Token("$END", ""))
    except UnexpectedInput as error:
        raise InputError(explain_syntax(text, error)) from None
    assert isinstance(tree, Node)
    return tree


@cache
def _parser() -> Lark:
    """Lark keeps its tables beside this module's bytecode, if it can write there."""
    tables = str(Path(cache_from_source(__file__)).with_suffix(".lark"))
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder(), cache=tables)


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        value = float(token.removesuffix("L"))
        return Constant(str(token) if token.endswith("L") else number_text(value), *_span(token), (), value)

    def text(self, token: Token) -> Node:
        value = _unquote(token)
        return Constant(json.dumps(value, ensure_ascii=False), *_span(token), (), value)

    def name(self, token: Token) -> Node:
        if token.value != token:  # masked for the lexer
            return Name(token.value, *_span(token), (), token.value)
        if token in _KEYWORDS:
            return Constant(str(token), *_span(token), (), _KEYWORDS[token])
        name = _unquote(token)
        return Name(quote_name(name), *_span(token), (), name)

    def group(self, opening: Token, inner: Node, closing: Token) -> Node:
        return Group(f"({inner.label})", _span(opening)[0], _span(closing)[1], (inner,))

    def phrase(self, *words: Node) -> Node:
        return Phrase("".join(word.label for word in words), words[0].start, words[-1].end, words)

    def prefix(self, operator: Token, operand: Node) -> Node:
        return Prefix(operator + operand.label, _span(operator)[0], operand.end, (operand,), str(operator))

    def chain(self, *items: Any) -> Node:
        operands, tokens = items[::2], items[1::2]
        operators = tuple("^" if token == "**" else str(token) for token in tokens)
        label = operands[0].label + "".join(
            (operator if operator in _UNSPACED else f" {operator} ") + operand.label
            for operator, operand in zip(operators, operands[1:], strict=True)
        )
        offsets = tuple(token.start_pos for token in tokens)
        return Chain(label, operands[0].start, operands[-1].end, operands, operators, offsets)

    def argument(self, *items: Any) -> tuple[str | None, Node]:
        return _unquote(items[0]) if len(items) > 1 else None, items[-1]

    def call(self, name: Token, *items: Any) -> Node:
        _, *arguments, closing = items
        shown = (f"{quote_name(key)} = {value.label}" if key else value.label for key, value in arguments)
        keywords, values = zip(*arguments, strict=True) if arguments else ((), ())
        label = f"{name}({', '.join(shown)})"
        if name in model_columns.FUNCTIONS:
            return _of_model(name, arguments, _span(closing)[1])
        return Call(label, _span(name)[0], _span(closing)[1], values, _unquote(name), keywords)


def _of_model(function: Token, arguments: list[tuple[str | None, Node]], end: int) -> Name:
    """A column's name, since the argument is a model and no value."""
    match arguments:
        case [(None, Name(name=model) | Constant(value=str(model)) | Constant(label=model))]:
            return Name(name := f"{function}({model})", _span(function)[0], end, (), name)
    message = f"{function}() takes only a model's name, as in {function}(main) or {function}(`my model`)."
    raise InputError(Problem(message, offset=_span(function)[0]))


def _span(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


def _unquote(token: Token) -> str:
    if token[0] not in "`'\"":
        return str(token)
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), token[1:-1])
