"""Every place where a spec names a column."""

from collections.abc import Callable, Iterator, Mapping

from statspec.data.names import is_among
from statspec.formula import Expression, Formula, parse_expression, parse_formula
from statspec.formula.syntax import Chain, Group, Name, Node
from statspec.problems import Key, Problems
from statspec.spec import ModelSpec, Spec
from statspec.structs import struct

_CONSTANTS = {"T", "F", "pi"}


@struct
class Uses:
    """An expression that does not parse is None, and its problem is already known."""

    derive: dict[str, Expression | None]
    filter: Expression | None
    expressions: dict[Key, Expression | None]  # of the models, the plots and a split
    columns: dict[Key, str]  # whose cells are used
    mentioned: tuple[str, ...]  # columns that need only exist
    describes_all: bool = False
    counting: tuple[Node, ...] = ()  # the parts of the models that are counts

    @property
    def has_dot(self) -> bool:
        return any(isinstance(each, Formula) and each.has_dot for each in self.expressions.values())

    @property
    def wanted(self) -> list[str]:
        """The names that must come from the file, since nothing derives them before they are used."""
        names: list[str] = []
        derived: set[str] = set()
        for name, expression in self.derive.items():
            names += [source for source in _names(expression) if source not in derived]
            derived.add(name)
        later = [
            name for expression in (*self.expressions.values(), self.filter) for name in _names(expression)
        ]
        later += [*self.columns.values(), *self.mentioned]
        return list(dict.fromkeys(names + [name for name in later if name not in derived]))

    @property
    def counts(self) -> list[str]:
        """The columns that hold counts: those that a model's counts are, add, subtract or multiply."""
        names = [name for tree in self.counting for name in _operands(tree)]
        for name, expression in reversed(self.derive.items()):
            if expression and is_among(name, names):
                names += _operands(expression.tree)
        return names

    def prepares_with(self, name: str) -> bool:
        """Whether anything but a model needs this column's values, and not only that it exists."""
        expressions = (*self.derive.values(), self.filter)
        return is_among(name, [*self.columns.values(), *(n for e in expressions for n in _names(e))])

    @property
    def spellings(self) -> list[str]:
        """The wanted names that can only mean columns."""
        return [name for name in self.wanted if name not in _CONSTANTS]


def find_uses(spec: Spec, problems: Problems) -> Uses:
    def parsed(parse: Callable[[str], Expression], text: str | None, *key: str | int) -> Expression | None:
        with problems.at(*key):
            return parse(text) if text else None
        return None

    derive = {
        name: parsed(parse_expression, text, "data", "derive", name)
        for name, text in spec.data.derive.items()
    }
    expressions: dict[Key, Expression | None] = {}
    columns: dict[Key, str | None] = {("for_each", "column"): spec.for_each.column if spec.for_each else None}
    counting: list[Node] = []
    for name, model in spec.named_models.items():
        key = spec.model_key(name)
        expressions[*key, "formula"] = parsed(parse_formula, model.formula, *key, "formula")
        for option in ("weights", "filter", "frequency"):
            expressions[*key, option] = parsed(parse_expression, getattr(model, option), *key, option)
        counting += _counts_of(model, key, expressions, derive)
        columns[*key, "cluster"] = model.cluster
        columns[*key, "time"] = model.time
        columns |= {(*key, "absorb", n): column for n, column in enumerate(model.absorb)}
    if split := spec.data.split:
        expressions["data", "split", "test"] = parsed(parse_expression, split.test, "data", "split", "test")
    for key, steps in spec.steps_by_key.items():
        if steps.explore:
            columns[*key, "explore", "by"] = steps.explore.by
            columns |= {(*key, "explore", "columns", n): name for n, name in enumerate(steps.explore.columns)}
        for index, plot in enumerate(steps.plots or ()):
            # There, "x" names a term or a coefficient.
            is_of_terms = plot.kind in ("partial-residual", "added-variable")
            for place, text in plot.expressions.items():
                if not (is_of_terms and place == ("x",)):
                    own = (*key, "plots", index, *place)
                    expressions[own] = parsed(parse_expression, text, *own)
    return Uses(
        derive=derive,
        filter=parsed(parse_expression, spec.data.filter, "data", "filter"),
        expressions=expressions,
        columns={key: name for key, name in columns.items() if name},
        mentioned=(*spec.variables, *filter(None, [spec.data.id])),
        describes_all=spec.describes_every_column,
        counting=tuple(counting),
    )


def _names(expression: Expression | None) -> tuple[str, ...]:
    return expression.columns if expression else ()


def _counts_of(
    model: ModelSpec,
    key: Key,
    expressions: Mapping[Key, Expression | None],
    derive: Mapping[str, Expression | None],
) -> Iterator[Node]:
    """Its frequency, its successes and failures, and a proportion's two parts with its trials."""
    formula, weights, frequency = (expressions[*key, each] for each in ("formula", "weights", "frequency"))
    if frequency:
        yield frequency.tree
    if isinstance(formula, Formula):
        yield from formula.outcome_counts
        if weights and model.weights_count:
            yield weights.tree
            made = derive.get(formula.response.label)
            for node in (made.tree if made else formula.response).walk():
                if isinstance(node, Chain) and "/" in node.operators:
                    yield from node.children


def _operands(node: Node) -> list[str]:
    if isinstance(node, Group) or (isinstance(node, Chain) and {*node.operators} <= {"+", "-", "*"}):
        return [name for child in node.children for name in _operands(child)]
    return [node.name] if isinstance(node, Name) else []
