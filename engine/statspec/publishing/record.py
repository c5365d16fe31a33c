"""Telling the files that statspec wrote in a folder from everyone else's, and what they were built from."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from statspec.structs import struct

RECORD = ".statspec.json"
REPORT_FILES = ("results.json", "report.html", "report.pdf", "questions.html", "questions.pdf")

_SIGNATURES = {
    ".json": b'"spec_sha256":',
    ".html": b'<meta name="generator" content="statspec',
    ".pdf": b"/Creator (statspec",
}
_PDF_OBJECTS = re.compile(rb"/Type /ObjStm[^>]*>>\nstream\n")
_BYTES_AT_ONCE = 2**20  # so that a long table is not copied whole


@struct
class Record:
    """The hashes of what a folder was built from, and of each file written there."""

    inputs: dict[str, str]
    files: dict[str, str]

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1, sort_keys=True).encode() + b"\n"


@struct
class Earlier:
    """statspec's files in a folder: hashes of those that the same inputs gave, and names of the others."""

    current: dict[str, str]
    stale: set[str]


def digest(content: bytes) -> str:
    """Carriage returns do not count, since git adds and removes them."""
    found = hashlib.sha256()
    for start in range(0, len(content), _BYTES_AT_ONCE):
        found.update(content[start : start + _BYTES_AT_ONCE].replace(b"\r", b""))
    return found.hexdigest()


def is_signed(name: str, content: bytes) -> bool:
    """Whether a file names statspec as its maker. In a fresh clone there may be no record to say so."""
    suffix = PurePosixPath(name).suffix
    if suffix == ".pdf" and (objects := _PDF_OBJECTS.search(content)):
        with suppress(zlib.error):
            content = zlib.decompressobj().decompress(content[objects.end() :], 10 * len(content))
    return suffix in _SIGNATURES and _SIGNATURES[suffix] in content


def earlier_files(folder: Path, new: Record) -> Earlier:
    """A record may have been edited, so it is believed only about plain files that lie in the folder."""
    present = _plain_files(folder)
    old = _read_record(folder / RECORD) if RECORD in present else Record({}, {})
    earlier = Earlier({}, set())
    for name in present & {*old.files, *new.files, *_report_files_beside(new.files)}:
        content = (folder / name).read_bytes()
        found = digest(content)
        if found == new.files.get(name):
            is_current = True
        elif found == old.files.get(name):
            is_current = old.inputs == new.inputs
        elif is_signed(name, content):
            is_current = all(new.inputs[source].encode() in content for source in ("spec", "data"))
        else:
            continue
        if is_current:
            earlier.current[name] = found
        else:
            earlier.stale.add(name)
    return earlier


def _report_files_beside(names: Collection[str]) -> set[str]:
    folders = {PurePosixPath(), *(PurePosixPath(name).parent for name in names)}
    return {str(folder / name) for folder in folders for name in REPORT_FILES}


def _plain_files(folder: Path) -> set[str]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file() and not path.is_symlink()}


def _read_record(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        return Record(dict(stored["inputs"]), dict(stored["files"]))
    except (ValueError, TypeError, KeyError):
        return Record({}, {})
