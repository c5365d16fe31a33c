"""The algebra of a formula's right side: from `a * b - 1` to a list of terms, in R's order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import or_

from statspec import limits
from statspec.formula.parsing import Formula, has_dot, is_dot
from statspec.formula.spelling import quote_name
from statspec.formula.syntax import COMPARISONS, Call, Chain, Constant, Group, Name, Node, Prefix
from statspec.problems import NO_INSTRUMENTS, InputError, Notice
from statspec.structs import struct

# An ordered set of terms. A term is a set of variables, held as the bits of an integer.
_Terms = dict[int, None]
_RESPONSE = 1


@struct
class Expansion:
    terms: tuple[tuple[Node, ...], ...]
    intercept: bool
    offsets: tuple[Node, ...]
    notices: tuple[Notice, ...]
    random: tuple["RandomExpansion", ...] = ()

    @property
    def predictors(self) -> list[Node]:
        return sorted(dict.fromkeys(chain(*self.terms)), key=lambda node: node.start)

    @property
    def nodes(self) -> list[Node]:
        """Everything on the right side that needs a value in each row."""
        inner = (node for term in self.random for node in (*term.effects.predictors, *term.grouping))
        return list(dict.fromkeys([*self.predictors, *self.offsets, *inner]))


@struct
class RandomExpansion:
    """`(effects | grouping)`, where the groups are the combinations of the grouping's variables."""

    node: Node
    effects: Expansion
    grouping: tuple[Node, ...]


def expand(formula: Formula, dot: Sequence[str], resolve: Callable[[str], str]) -> Expansion:
    """`dot` holds the columns that "." stands for; `resolve` gives one spelling for each column."""
    expander = _Expander(dot, resolve)
    response = formula.response
    while isinstance(response, Group):
        response = response.children[0]
    expander.variable(response)
    terms = expander.terms(formula.predictors, adding=True)
    random = tuple(term for bar in expander.bars for term in _random_terms(bar, expander))
    inner = (node for term in random for node in (*term.effects.predictors, *term.grouping))
    if any(term & _RESPONSE for term in chain(terms, map(expander.variable, inner))):
        again = next((n for n in formula.predictors.walk() if n.label == response.label), formula.predictors)
        raise again.error(f"{response.label} is the response, so it cannot be a predictor too.")
    if not terms and not expander.intercept:
        raise formula.predictors.error("this model has nothing to estimate. Add a term or the intercept, 1.")
    notices = () if formula.has_dot else tuple(map(_removes_nothing, dict.fromkeys(expander.absent)))
    return Expansion(
        expander.members(terms), expander.intercept, tuple(expander.offsets.values()), notices, random
    )


def _random_terms(bar: Chain, outer: "_Expander") -> Iterator[RandomExpansion]:
    """As in lme4, `a/b` is `b:a` and `a`, and `||` makes a separate, uncorrelated term of each effect."""
    if len(bar.children) > 2 or has_dot(bar):
        raise bar.error(f"a random term names its effects and then its groups, as in (1 + x | g). {_or(bar)}")
    left, right = _Expander((), outer.resolve), _Expander((), outer.resolve)
    effects = left.members(left.terms(bar.children[0], adding=True))
    groupings = right.members(right.terms(bar.children[1], adding=True))
    if any(side.bars or side.offsets for side in (left, right)):
        raise bar.error("a random term cannot hold an offset or another random term.")
    if any(isinstance(node, Chain | Prefix) for node in chain(*groupings)):
        raise bar.error(f'what follows "|" must name the groups, as in (1 | g). {_or(bar)}')
    if not groupings or not (effects or left.intercept):
        raise bar.error(f"({bar.label}) needs an effect and a column that names the groups, as in (1 | g).")
    parts = [Expansion(effects, left.intercept, (), ())]
    if bar.operators == ("||",):
        parts = [Expansion((), True, (), ())] * left.intercept
        parts += [Expansion((term,), False, (), ()) for term in effects]
    nested = any(isinstance(node, Chain) and "/" in node.operators for node in bar.children[1].walk())
    for grouping in reversed(groupings):
        yield from (RandomExpansion(bar, part, grouping[::-1] if nested else grouping) for part in parts)


def _or(bar: Chain) -> str:
    return f'If you mean "or", write I({bar.label}).'


class _Expander:
    def __init__(self, dot: Sequence[str], resolve: Callable[[str], str]) -> None:
        self.dot, self.resolve = dot, resolve
        self.variables: dict[str, tuple[int, Node]] = {}
        self.offsets: dict[str, Node] = {}
        self.bars: list[Chain] = []  # the random terms
        self.absent: list[str] = []  # what "-" was to remove, and did not find
        self.intercept = True
        self.work = 0

    def variable(self, node: Node) -> int:
        key = quote_name(self.resolve(node.name)) if isinstance(node, Name) else node.label
        return self.variables.setdefault(key, (1 << len(self.variables), node))[0]

    def members(self, terms: _Terms) -> tuple[tuple[Node, ...], ...]:
        """Each term's variables, with the terms of fewer variables first."""
        ordered = sorted(terms, key=int.bit_count)
        return tuple(tuple(node for bit, node in self.variables.values() if term & bit) for term in ordered)

    def terms(self, node: Node, adding: bool) -> _Terms:
        """The terms of a node. `adding` is false to the right of a minus sign."""
        match node:
            case Name() if is_dot(node):
                columns = (Name(quote_name(name), node.start, node.end, (), name) for name in self.dot)
                return self._gather(node, map(self.variable, columns))
            case Constant(value=float(value)) if value in (0, 1):
                self.intercept = (value == 1) == adding
                return {}
            case Constant(value=str(name)):
                raise node.error(f"{node.label} is text. Name a column without quotes: {quote_name(name)}.")
            case Constant():
                raise node.error(f"{node.label} is not a term. Arithmetic goes inside I(), as in I(x + 2).")
            case Group(children=(Chain(operators=("|" | "||", *_)) as bar,)):
                if not adding:
                    raise node.error("a random term cannot be removed. Leave it out of the formula.")
                self.bars.append(bar)
                return {}
            case Group() | Prefix(operator="+") | Prefix(operator="-", children=(Constant(),)):
                negated = isinstance(node, Prefix) and node.operator == "-"
                return self.terms(node.children[0], adding != negated)
            case Call(function="offset"):
                if not adding:
                    raise node.error("an offset cannot be removed. To subtract it, write offset(-x).")
                self.offsets[node.label] = node
                return {}
            case Chain(operators=("+" | "-", *_)):
                return self._sum(node, adding)
            case Chain(operators=operators) if {*operators} <= {"*", "/", ":", "%in%"}:
                return self._product(node, adding)
            case Chain(operators=("^",)):
                return self._power(node, adding)
            case Chain(operators=("|" | "||", *_)):
                raise node.error(
                    "a random term needs parentheses, as in y ~ x + (1 | g). "
                    f'Fixed effects go under "absorb". {NO_INSTRUMENTS} {_or(node)}'
                )
            case Chain() | Prefix() if not _is_plain_condition(node):
                raise _needs_protection(node)
        return {self.variable(node): None}

    def _sum(self, node: Chain, adding: bool) -> _Terms:
        terms: _Terms = {}
        for operator, child in zip(("+", *node.operators), node.children, strict=True):
            if operator == "+":
                self._gather(node, self.terms(child, adding), into=terms)
            elif removed := self.terms(child, not adding):
                if terms.keys().isdisjoint(removed):
                    self.absent.append(child.label)
                for term in removed:
                    terms.pop(term, None)
        return terms

    def _product(self, node: Chain, adding: bool) -> _Terms:
        left = self._factor(node, node.children[0], adding)
        for operator, child in zip(node.operators, node.children[1:], strict=True):
            right = self._factor(node, child, adding)
            match operator:
                case ":":
                    terms = _pairs(left, right)
                case "*":
                    terms = chain(left, right, _pairs(left, right))
                case "/":
                    terms = chain(left, _pairs([_union(left)], right))
                case _:
                    terms = _pairs(left, [_union(right)])
            left = self._gather(node, terms)
        return left

    def _factor(self, product: Chain, node: Node, adding: bool) -> _Terms:
        if any(isinstance(part, Call) and part.function == "offset" for part in node.walk()):
            raise node.error("an offset cannot be part of an interaction. Add it on its own: + offset(...).")
        if _holds_values(node):
            raise _needs_protection(product)
        bars = len(self.bars)
        terms = self.terms(node, adding)
        if len(self.bars) > bars:
            bar = self.bars[-1]
            raise node.error(f"a random term is added on its own, as in y ~ x + (x | g). {_or(bar)}")
        if not terms and not has_dot(node):
            raise _needs_protection(product)
        return terms

    def _power(self, node: Chain, adding: bool) -> _Terms:
        base, exponent = node.children
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, float) or not order.is_integer() or order < 1:
            raise _needs_protection(node)
        terms = crossed = self._factor(node, base, adding)
        if len(terms) == 1 and not has_dot(base):
            raise _needs_protection(node)
        for _ in range(min(int(order), len(terms)) - 1):
            crossed = self._gather(node, _pairs(terms, crossed))
        return crossed

    def _gather(self, node: Node, terms: Iterable[int], into: _Terms | None = None) -> _Terms:
        """Collect terms, stopping as soon as there are too many, or too many repeats of them."""
        gathered = {} if into is None else into
        for term in terms:
            gathered[term] = None
            self.work += 1
            if len(gathered) > limits.FORMULA_TERMS or self.work > limits.FORMULA_TERMS**2:
                raise node.error(f"this expands to more than {limits.FORMULA_TERMS:,} terms, the limit.")
        return gathered


def _pairs(left: Iterable[int], right: Iterable[int]) -> Iterable[int]:
    return (a | b for a in left for b in right)


def _union(terms: Iterable[int]) -> int:
    return reduce(or_, terms, 0)


def _holds_values(node: Node) -> bool:
    """Whether an operand is arithmetic, as `(x - 3)` is in `(x - 3)^2`, or a list."""
    match node:
        case Constant(value=float(value)):
            return value not in (0, 1)
        case Group() | Prefix(operator="+" | "-") | Chain(operators=("+" | "-", *_)):
            return any(map(_holds_values, node.children))
    return isinstance(node, Call) and node.function == "c"


def _is_plain_condition(node: Chain | Prefix) -> bool:
    """`x > 3` can only mean one thing, but R reads `a + x > 3` as one comparison too."""
    operator = node.operator if isinstance(node, Prefix) else node.operators[0]
    return operator in (*COMPARISONS, "!") and not any(isinstance(child, Chain) for child in node.children)


def _needs_protection(node: Node) -> InputError:
    return node.error(
        f"operators combine terms in a formula, so {node.label} is not computed as it reads. "
        f"To compute it, write I({node.label})."
    )


def _removes_nothing(label: str) -> Notice:
    return Notice(
        "nothing_removed",
        f'"- {label}" in the formula has no effect: a minus sign takes a term out of the model, and this one '
        "is not in it. To subtract, put the difference inside I().",
    )
