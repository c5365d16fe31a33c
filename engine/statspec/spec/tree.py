"""YAML as a tree of text that remembers its places. No scalar is given a type here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from statspec import limits
from statspec.problems import Key
from statspec.structs import struct

TOO_DEEP = f"the spec is nested more than {limits.SPEC_DEPTH} levels deep."

# What stands for one visible character of a value, by the value's quoting.
_CHARACTER = {
    "'": re.compile(r"''|\S"),
    '"': re.compile(r"(?P<blank>\\[\sntr_])|\\(?:x..|u....|U........|.)|\S"),
}


@struct
class Flaw:
    """A mistake at an index into the spec's text."""

    index: int
    message: str


class Unreadable(Exception):
    def __init__(self, *flaws: Flaw) -> None:
        self.flaws = flaws


@dataclass(eq=False)
class Node:
    """A scalar (`text`), a list (`items`) or a mapping (`entries`); with none of them, an empty value."""

    start: int
    end: int
    style: str = ""  # the quote, block sign or bracket that opens it
    text: str | None = None
    items: list["Node"] | None = None
    entries: list[tuple["Node", "Node"]] | None = None
    signs: str = ""  # "!" for a tag, "&" for an anchor that nothing uses, "*" for an alias of nothing
    size: int = 1
    height: int = 1
    fields: dict[str, tuple["Node", "Node"]] = field(default_factory=dict)  # entries by key, after merging

    def plain(self) -> Any:
        if self.entries is not None:
            return {name: value.plain() for name, (_, value) in self.fields.items()}
        return self.text if self.items is None else [item.plain() for item in self.items]

    def follow(self, key: Key) -> tuple["Node", "Node"]:
        """The last key and value on this path that the YAML spells out."""
        label = node = self
        for step in key:
            if step in node.fields:
                label, node = node.fields[str(step)]
            elif isinstance(step, int) and node.items and step < len(node.items):
                label = node = node.items[step]
            elif step != 0:  # one item alone may stand for a list
                break
        return label, node

    def index_of(self, offset: int, source: str) -> int:
        """Where the character at `offset` in this scalar is written. Folding changes only white space."""
        start, end = self.start, self.end
        if anchor := re.compile(r"&\S+\s+").match(source, start):
            start = anchor.end()
        if self.style in ("|", ">"):
            start = source.find("\n", start)
        elif self.style:
            start, end = start + 1, end - 1
        found = _CHARACTER.get(self.style, re.compile(r"\S")).finditer(source, start, end)
        visible = [character for character in found if not character.lastgroup]
        before = len("".join((self.text or "")[:offset].split()))
        if before < len(visible):
            return visible[before].start()
        return visible[-1].end() if visible else self.start


def compose(source: str) -> Node:
    """Built from the parser's events, since PyYAML's own composer drops anchors and has no depth limit."""
    events = yaml.parse(source, Loader=yaml.CSafeLoader)
    composer = _Composer(events)
    documents = [
        composer.node(next(events), 1) for event in events if isinstance(event, yaml.DocumentStartEvent)
    ]
    first, *others = [node for node in documents if node.size > 1 or node.text] or [Node(0, 0)]
    if others:
        index = max(source.rfind("---", 0, others[0].start), 0)
        raise Unreadable(Flaw(index, '"---" starts a second spec. Remove it, or use a file for each spec.'))
    return first


class _Composer:
    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, Node] = {}

    def node(self, event: Any, depth: int) -> Node:
        node = Node(event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            node.signs = "*"
            node = self.anchors.get(str(event.anchor), node)
            node.signs = node.signs.replace("&", "")
        elif isinstance(event, yaml.ScalarEvent):
            node.style = event.style or ""
            node.text = event.value if event.value or event.style else None
            node.signs = "&" if event.anchor else ""
        if depth + node.height - 1 > limits.SPEC_DEPTH:
            raise Unreadable(Flaw(event.start_mark.index, TOO_DEEP))
        if isinstance(event, yaml.CollectionStartEvent):
            self._fill(node, event, depth)
        if not isinstance(event, yaml.AliasEvent):
            node.signs += "" if event.tag in (None, "tag:yaml.org,2002:str") else "!"
            if event.anchor:
                self.anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, opening: Any, depth: int) -> None:
        children = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(child := self.node(event, depth + 1))
            node.size, node.height = node.size + child.size, max(node.height, child.height + 1)
            if node.size > limits.SPEC_VALUES:
                message = f"the spec has more than {limits.SPEC_VALUES:,} values, with aliases expanded."
                raise Unreadable(Flaw(event.start_mark.index, message))
        node.end = event.end_mark.index  # type: ignore[union-attr]
        if isinstance(opening, yaml.SequenceStartEvent):
            node.items, node.style = children, "[" if opening.flow_style else ""
            return
        node.entries = list(zip(children[::2], children[1::2], strict=True))
        node.style = "{" if opening.flow_style else ""
        for key, value in node.entries:
            if key.text == "<<" and all(base.fields for base in value.items or [value]):
                for base in value.items or [value]:
                    node.fields = base.fields | node.fields
            else:
                node.fields[key.text or ""] = key, value
