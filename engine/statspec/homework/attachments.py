"""The data files that a question sheet links to, and the copies of them that go beside it."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from statspec import limits
from statspec.data import Given, Source
from statspec.data.made import is_made
from statspec.homework.folder_names import flaw_in, folded
from statspec.spec import Spec, datasets

_OWN_FILES = ("report.*", "questions.*", "results.json", "predictions*.csv", "figures", "tables")
_MADE_FILES = ("data.csv", "data-*.csv")


def addresses(spec: Spec) -> dict[str, str]:
    """Of the datasets that can be downloaded."""
    found = {name: data.url or "" for name, data in datasets.named(spec).items()}
    return {name: url for name, url in found.items() if url.lower().startswith(("https://", "http://"))}


def attached(spec: Spec, given: Mapping[str, Given]) -> dict[str, Source]:
    """By dataset, and only on request: a file may hold columns and rows that are not for students."""
    named, found = datasets.named(spec), dict[str, Source]()
    taken = _OWN_FILES + _MADE_FILES * any(map(is_made, named.values()))
    for name, data in named.items() if spec.questions and not spec.for_each else ():
        source = given[name]
        if isinstance(source, Source) and data.hand_out and not is_made(data):
            file = folded(source.name)
            namesakes = [each for each in found.values() if folded(each.name) == file]
            clashes = any((each.name, each.content) != (source.name, source.content) for each in namesakes)
            is_free = not (clashes or flaw_in(file) or any(fnmatchcase(file, own) for own in taken))
            if is_free and source.size <= limits.ATTACHED_BYTES:
                found[name] = source
    return found


def copies(
    spec: Spec, given: Mapping[str, Given], formats: Collection[str], folder: Path
) -> dict[str, bytes]:
    """A file that already lies in the folder is the user's own, and must not be recorded as statspec's."""
    found = {}
    for source in attached(spec, given).values() if {"html", "pdf"}.intersection(formats) else ():
        target = folder / source.name
        if not (isinstance(source.content, Path) and target.exists() and target.samefile(source.content)):
            with source.open() as file:
                found[source.name] = file.read()
    return found
