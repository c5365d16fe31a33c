"""Text that YAML would damage, quietly or with a cryptic error, and the quoted form that keeps it whole."""

import re
from collections.abc import Iterator

import yaml

from statspec.spec.tree import Flaw, Node

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")

_LONGEST = 10_000  # characters of a value that are shown in quotes
_PROSE_KEYS = {
    "title",
    "author",
    "description",
    "observations",
    "ask",
    "answer",
    "independence",
    "label",
    "id",
}
_KEY = r"""(?:"[^"]*"|'[^']*'|[^\s"'{}\[\],:#][^{},:]{0,200}):(?:[ \t]+|$)"""
_BLOCK_OPENING = re.compile(rf" *(?:- +)*(?:{_KEY})?")
_FLOW_OPENING = re.compile(rf"(?:[\s\[\]{{}},]|(?P<key>{_KEY}))*")
_NEXT_ENTRY = re.compile(rf",\s*(?:{_KEY}|\}}|$)")
_PIECE = re.compile(r""""[^"\n]*"|(?<!\w)'[^'\n]*'|`[^`\n]*`|[ \t]#|.""")
_COLON = re.compile(r"\s*:")
_NUMBER_SIGN = re.compile(r" +#\d| # \d| # ?of\b| +#.*\{\{", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:t[a-zA-Z]|.)|\$+", re.DOTALL)


def single_quoted(text: str) -> str:
    """Single quotes, inside which YAML gives no character a meaning."""
    return "'" + text.replace("'", "''") + "'"


def _is_read_whole(text: str, bracket: str = "") -> bool:
    """Whether YAML reads this as one scalar and loses nothing, after a key or inside brackets."""
    try:
        events = list(yaml.parse(f"[{text}]" if bracket else f"a: {text}", Loader=yaml.CSafeLoader))
    except yaml.YAMLError:
        return False
    last = events[-4]
    if len(events) != (7 if bracket else 8) or not isinstance(last, yaml.ScalarEvent):
        return False
    return not (last.tag or last.anchor) and (bool(last.style) or last.value == text)


def as_yaml(text: str) -> str:
    """A line of text as the value of a key, in quotes only if it needs them."""
    return text if _is_read_whole(text) and text[0] not in "'\"|>" else single_quoted(text)


def _as_meant(source: str, start: int, bracket: str) -> str:
    """The value that starts here, as its author sees it: parentheses and quotes hold it together."""
    depth, end = 0, start
    while piece := _PIECE.match(source, end, start + _LONGEST):
        sign = piece[0].strip()
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        parts = sign == "," and depth == 0 and (bracket == "[" or _NEXT_ENTRY.match(source, end))
        if (bracket and (depth < 0 or parts)) or (sign == "#" and source.startswith(" ", piece.end())):
            break
        end = piece.end()
    return source[start:end].rstrip()


def needs_quotes(index: int, text: str) -> Flaw:
    if re.fullmatch(r"[-+]?\d[\d,.]*", text):
        return Flaw(index, f"YAML splits {text} at the comma. Write a number without commas, as 1234.5.")
    if re.fullmatch(r'".*\\.*"', text, re.DOTALL):
        inside = re.sub(r'\\(["\\])', r"\1", " ".join(text[1:-1].split()))
        cause = "YAML reads a backslash between double quotes as a special character"
        return Flaw(index, f"{cause}. Use single quotes: {single_quoted(inside)}")
    if text[:1] in ("'", '"') and text.count(text[0]) == 1:
        return Flaw(index, f"this quote is never closed. End the text with {text[0]}")
    if re.fullmatch("'.*'", text):
        return Flaw(
            index, f"an apostrophe between single quotes is written twice: {single_quoted(text[1:-1])}"
        )
    as_list = f" (or, for a list, write [{text}])" if re.fullmatch(r"[\w.:]+(, ?[\w.:]+)+", text) else ""
    return Flaw(index, f"{_cause(text)}. Put the text in quotes: {single_quoted(text)}{as_list}")


def _cause(text: str) -> str:
    if text[0] in "!&*`@%|>{[\"'#,?-":
        return f"YAML gives a special meaning to {text[0]} at the start of a value"
    if re.search(r":(\s|$)", text):
        return "YAML takes what comes before a colon for a key"
    if " #" in text:
        return "YAML takes # for the start of a comment, and would drop the rest"
    return "inside { } or [ ], YAML splits text at a comma or bracket"


def unquoted_on_line(line: str) -> tuple[int, str] | None:
    """The column and text of the first value on a line that YAML cannot read as it stands."""
    start = opening.end() if (opening := _BLOCK_OPENING.match(line)) else 0
    value = _as_meant(line, start, "")
    if not re.fullmatch(r"\{(?!\{)[^{}]*:.*|\[.*[\],]|\[[^\]]*", value):
        has_opening = line[:start].strip() and not re.fullmatch(r"[|>][-+\d]*|&\w+|", value)
        return (start, value) if has_opening and not _is_read_whole(value) else None
    while (opening := _FLOW_OPENING.match(line, start)) and opening.end() < len(line):
        bracket = "{" if opening.end("key") == opening.end() else "["
        value = _as_meant(line, opening.end(), bracket)
        if value and not re.search(r"^#|\s\w+: ", value) and not _is_read_whole(value, bracket):
            return opening.end(), value
        start = opening.end() + max(len(value), 1)
    return None


def quiet_damage(node: Node, source: str, name: str = "", bracket: str = "") -> Iterator[Flaw]:
    """Values that YAML has read without complaint, but not as they were meant."""
    if node.signs or any(key.entries for key, _ in node.entries or ()):
        yield needs_quotes(node.start, _as_meant(source, node.start, bracket))
    elif node.items is not None:
        for item in node.items:
            yield from quiet_damage(item, source, "", node.style)
    elif node.entries is not None:
        yield from _in_mapping(node, source)
    elif node.style == '"':
        written = source[node.start : node.end]
        if CONTROL.search(node.text or "") or _eats_backslash(written):
            yield needs_quotes(node.start, written)
    elif not node.style:
        yield from _cut_short(node, source, name, bracket)


def _in_mapping(node: Node, source: str) -> Iterator[Flaw]:
    seen: dict[str | None, Node] = {}
    before = None
    for key, value in node.entries or ():
        if before and before.text and not before.style and not _COLON.match(source, key.end):
            yield needs_quotes(before.start, _as_meant(source, before.start, "{"))
        elif (first := seen.setdefault(key.text, key)) is not key:
            line = source.count("\n", 0, first.start) + 1
            yield Flaw(key.start, f'the key "{key.text}" is repeated; it is first given on line {line}.')
        if key.signs:
            yield needs_quotes(key.start, source[key.start : key.end])
        yield from quiet_damage(value, source, key.text or "", node.style)
        before = value if node.style else None


def _cut_short(node: Node, source: str, name: str, bracket: str) -> Iterator[Flaw]:
    text = node.text or ""
    left_open = text.count("(") > text.count(")") or text.count("`") % 2 or text.count('"') % 2
    if name in _PROSE_KEYS and _NUMBER_SIGN.match(source, node.end):
        rest = source[node.end :].partition("\n")[0]
        yield needs_quotes(node.start, (text + rest).strip())
    elif left_open and len(whole := _as_meant(source, node.start, bracket)) > node.end - node.start:
        yield needs_quotes(node.start, whole)


def _eats_backslash(written: str) -> bool:
    """Outside mathematics, a newline, a lone tab and a character's code are taken to be meant."""
    in_mathematics, last_dollar = False, written.rfind("$")
    for found in _ESCAPE.finditer(written):
        if found[0][0] == "$":
            in_mathematics = not in_mathematics and found.end() <= last_dollar
        elif found[0][1:] not in tuple('"\\/\nuU' + ("" if in_mathematics else "ntx ")):
            return True
    return False
