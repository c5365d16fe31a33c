"""Every place where a spec names a column."""

from collections.abc import Callable
from dataclasses import dataclass

from statspec.data.request import is_among
from statspec.formula import Expression, Formula, parse_expression, parse_formula
from statspec.formula.syntax import Chain, Group, Name, Node
from statspec.problems import Key, Problems
from statspec.spec import Spec

_CONSTANTS = {"T", "F", "pi"}


@dataclass(frozen=True)
class Uses:
    """An expression that does not parse is None, and its problem is already known."""

    derive: dict[str, Expression | None]
    filter: Expression | None
    models: dict[
        Key, Expression | None
    ]  # formulas, weights, their filters, a split's condition and what plots show
    columns: dict[Key, str]  # whose cells are used
    labels: tuple[str, ...]  # which need only exist
    describes_all: bool = False

    @property
    def has_dot(self) -> bool:
        return any(isinstance(model, Formula) and model.has_dot for model in self.models.values())

    @property
    def wanted(self) -> list[str]:
        """The names that must come from the file, since nothing derives them before they are used."""
        names: list[str] = []
        derived: set[str] = set()
        for name, expression in self.derive.items():
            names += [source for source in _names(expression) if source not in derived]
            derived.add(name)
        later = [name for expression in (*self.models.values(), self.filter) for name in _names(expression)]
        later += [*self.columns.values(), *self.labels]
        return list(dict.fromkeys(names + [name for name in later if name not in derived]))

    @property
    def frequencies(self) -> list[str]:
        """The columns that hold counts: those that a `frequency` is, adds or multiplies."""
        names = [n for key, e in self.models.items() if e and key[-1] == "frequency" for n in _summed(e.tree)]
        for name, expression in reversed(self.derive.items()):
            if expression and is_among(name, names):
                names += _summed(expression.tree)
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
    models: dict[Key, Expression | None] = {}
    columns: dict[Key, str | None] = {("for_each", "column"): spec.for_each.column if spec.for_each else None}
    for name, model in spec.named_models.items():
        key = spec.model_key(name)
        models[*key, "formula"] = parsed(parse_formula, model.formula, *key, "formula")
        models[*key, "weights"] = parsed(parse_expression, model.weights, *key, "weights")
        models[*key, "filter"] = parsed(parse_expression, model.filter, *key, "filter")
        models[*key, "frequency"] = parsed(parse_expression, model.frequency, *key, "frequency")
        columns[*key, "cluster"] = model.cluster
        columns[*key, "time"] = model.time
        columns |= {(*key, "absorb", n): column for n, column in enumerate(model.absorb)}
    if split := spec.data.split:
        models["data", "split", "test"] = parsed(parse_expression, split.test, "data", "split", "test")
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
                    models[own] = parsed(parse_expression, text, *own)
    return Uses(
        derive=derive,
        filter=parsed(parse_expression, spec.data.filter, "data", "filter"),
        models=models,
        columns={key: name for key, name in columns.items() if name},
        labels=(*spec.variables, *filter(None, [spec.data.id])),
        describes_all=spec.describes_every_column,
    )


def _names(expression: Expression | None) -> tuple[str, ...]:
    return expression.columns if expression else ()


def _summed(node: Node) -> list[str]:
    if isinstance(node, Group) or (isinstance(node, Chain) and {*node.operators} <= {"+", "*"}):
        return [name for child in node.children for name in _summed(child)]
    return [node.name] if isinstance(node, Name) else []
