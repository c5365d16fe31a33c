"""From a spec's bytes to its tree, with YAML's own errors put in plain words."""

import re
import unicodedata
from itertools import islice

import yaml

from statspec import limits
from statspec.decoding import decoded
from statspec.spec.quoting import CONTROL, needs_quotes, quiet_damage, unquoted_on_line
from statspec.spec.tree import TOO_DEEP, Flaw, Node, Unreadable, compose

MOST_FLAWS = 50

_FENCE = re.compile(r"\A(\s*)```\w*[ \t]*(\n.*\n)```\s*\Z", re.DOTALL)
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u2060\ufeff]")
_ODD_SPACE = re.compile(r"[\x85\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]")


def decode(raw: bytes) -> str:
    """The text as its author sees it, without what editors and pasting add. No character changes line."""
    if (text := decoded(raw)) is None:
        raise Unreadable(Flaw(0, "this is not a text file. Save the spec as UTF-8 text."))
    lines = re.sub(r"\r\n?", "\n", _INVISIBLE.sub("", unicodedata.normalize("NFC", str(text))))
    return _FENCE.sub(r"\1\2", _ODD_SPACE.sub(" ", lines))


def parse(source: str) -> tuple[Node, list[Flaw]]:
    """The tree, and the values in it that lack quotes. Each is masked, so that the rest can be checked."""
    if control := CONTROL.search(source):
        message = f"remove the invisible control character U+{ord(control[0]):04X}."
        raise Unreadable(Flaw(control.start(), message))
    flaws: list[Flaw] = []
    while len(flaws) < MOST_FLAWS and len(flaws) * len(source) <= limits.SPEC_BYTES:  # each costs a pass
        try:
            root = compose(source)
        except yaml.MarkedYAMLError as error:
            if not (found := _unquoted_near(error, source)):
                raise Unreadable(*flaws, _in_plain_words(error, source)) from None
            index, text = found
            flaws.append(needs_quotes(index, text))
            source = source[:index] + "x" * len(text) + source[index + len(text) :]
        else:
            return root, [*flaws, *islice(quiet_damage(root, source), MOST_FLAWS)]
    raise Unreadable(*flaws)


def _places(error: yaml.MarkedYAMLError) -> tuple[int, int]:
    """Where the construct began, and where YAML gave up on it."""
    stop = error.problem_mark.index if error.problem_mark else 0
    return error.context_mark.index if error.context_mark else stop, stop


def line_at(source: str, index: int) -> tuple[int, str]:
    start = source.rfind("\n", 0, index) + 1
    return start, source[start:].partition("\n")[0]


def _unquoted_near(error: yaml.MarkedYAMLError, source: str) -> tuple[int, str] | None:
    began, stop = _places(error)
    above = len(source[: line_at(source, stop)[0]].rstrip())  # a stray quote may close a line later
    for index in (stop, began, above):
        start, line = line_at(source, index)
        if (found := unquoted_on_line(line)) and start + found[0] <= stop:
            return start + found[0], found[1]
    return None


def _in_plain_words(error: yaml.MarkedYAMLError, source: str) -> Flaw:
    began, stop = _places(error)
    start, line = line_at(source, stop)
    said = f"{error.context}: {error.problem}"
    if tab := re.match(r" *(\t)", line):
        return Flaw(start + tab.start(1), "YAML allows no tab in indentation. Indent with spaces.")
    if "nesting" in said:
        return Flaw(stop, TOO_DEEP)
    if source.startswith("`", stop):
        return Flaw(stop, "a name needs no backticks here. Remove them, or use single quotes.")
    if "escape" in said or "hexdecimal" in said:
        return Flaw(
            stop, "YAML reads a backslash between double quotes as a special character. Use single quotes."
        )
    if "quoted scalar" in said:
        return Flaw(began, f"this quote is never closed. End the text with {source[began]}")
    if "flow" in said and source[began : began + 1] in ("{", "["):
        closing = "}" if source[began] == "{" else "]"
        return Flaw(began, f"this {source[began]} lacks its {closing}, a comma, or quotes around some text.")
    if glued := re.search(r"^(?:- )?\w+(:)[^\s/]|^\w+ ?(=)", source[: start + len(line)], re.MULTILINE):
        return Flaw(glued.start(glued.lastindex or 0), 'write "key: value", with a colon and then a space.')
    if "simple key" in said:
        return Flaw(began, 'write "key: value", with a colon and then a space, or indent this line.')
    if "mapping values" in said:
        return Flaw(
            start + len(line) - len(line.lstrip()),
            "this line carries on the text above it, yet has a colon. If it is a key, align it with the keys "
            'beside it. If it is text, write "|" after the key above and start the text on the next line.',
        )
    if "block" in said:
        return Flaw(
            stop,
            "this line's indentation fits nothing above it. Line it up with its fellow keys or items.",
        )
    return Flaw(stop, f"this is not valid YAML ({error.problem}). If it is text, put it in single quotes.")
