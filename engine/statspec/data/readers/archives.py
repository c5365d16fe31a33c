"""Zip archives: those that hold one table, and those that are workbooks."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

from statspec.data.cells import tidy
from statspec.data.readers.other_formats import refuse_other_formats
from statspec.data.source import CHUNK_BYTES, Source
from statspec.problems import InputError, listing, quoted

ZIP = b"PK\x03\x04"
_NO_TABLE = re.compile(
    r"(?i)^__MACOSX/|/$|(^|/)(\.|~\$|read.?me|licen[cs]e|citation|codebook|thumbs\.db|desktop\.ini)"
    r"|\.(pdf|md|html?|docx?|rtf|png|jpe?g|names|r|rmd|do|py|sps|sas)$"
)


def table_in_zip(source: Source) -> Source | None:
    """The one table that a zip archive holds. None for any other file, workbooks included."""
    start = next(source.chunks(512), b"")
    if not start.startswith(ZIP):
        return None
    with (
        source.read_as("a zip archive or workbook"),
        zipfile.ZipFile(io.BytesIO(source.unpacked())) as zipped,
    ):
        members = zipped.namelist()
        refuse_other_formats(source.name, start, members)
        if is_workbook(zipped):
            return None
        tables = [member for member in members if not _NO_TABLE.search(member)]
        if len(tables) != 1:
            holds = listing((quoted(tidy(member)) for member in tables), most=4) or "no table"
            raise InputError(f"{source.name} is a zip archive of {holds}. Unpack it, and give one data file.")
        source.check_unpacked(member_chunks(zipped, tables))
        table = Source(f"{tidy(tables[0])} in {source.name}", b"".join(member_chunks(zipped, tables)))
    source.check_unpacked(table.chunks())  # it may be packed in its turn
    return table


def is_workbook(zipped: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(zipped.namelist())


def member_chunks(zipped: zipfile.ZipFile, members: Iterable[str]) -> Iterator[bytes]:
    for member in members:
        with zipped.open(member) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                yield chunk
