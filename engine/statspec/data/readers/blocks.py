"""A text file as a stream of UTF-8 blocks of whole rows, so that it is never in memory at once."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise

from statspec import limits
from statspec.data.source import Source
from statspec.decoding import ENCODINGS, decoded
from statspec.problems import InputError, Problem, listing

_PART_OF_A_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,3}\Z")


def find_encoding(source: Source, declared: str | None) -> str:
    """The encoding, judged from the first stretch that is not ASCII. Also holds the file to its limit."""
    telling = b""
    for chunk in source.check_size(source.chunks(), limits.DATA_BYTES):
        if len(telling) < 2**16 and (telling or not chunk.isascii()):
            telling += chunk
    if declared:
        with suppress(LookupError, ValueError):
            "".encode(declared).decode(declared)
            return declared
        message = f'"{declared}" is not a text encoding. Try utf-8, utf-16, cp1252 or shift_jis.'
        raise InputError(Problem(message, ("data", "encoding")))
    if not telling:
        return "UTF-8"

    if len(telling) >= 2**16:
        telling = telling[:-4] + _PART_OF_A_CHARACTER.sub(b"", telling[-4:])
    if (text := decoded(telling)) is None:
        raise wrong_encoding(source, listing(ENCODINGS.values(), "or"))
    return ENCODINGS[text.encoding]


def wrong_encoding(source: Source, encoding: str) -> InputError:
    return InputError(
        f'{source.name} is not {encoding} text. Save it as UTF-8, or name its "encoding" under "data".'
    )


def blocks(source: Source, encoding: str) -> Iterator[bytes]:
    pending = b""
    for chunk, following in pairwise(chain(_as_utf8(source, encoding), [b""])):
        chunk = chunk.replace(b"\0", b"").replace(b"\x1a", b"")  # padding, and the end mark of DOS
        cut = (chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1) if following else len(chunk)
        block = b"".join((pending, memoryview(chunk)[:cut]))
        in_quotes = b'"' in block and block.count(b'"') % 2 and len(block) < limits.DATA_LINE_BYTES
        if cut and not in_quotes:
            yield block
            pending = chunk[cut:]
        elif len(block) > limits.DATA_LINE_BYTES:
            raise InputError(
                f"{source.name} has a line past the limit of {limits.DATA_LINE_BYTES // 2**20} MB."
            )
        else:
            pending += chunk
    if pending:
        yield pending


def end_of_line(block: bytes, number: int) -> int:
    lines = re.match(rb"(?:[^\r\n]*+(?:\r\n?|\n|\Z)){0,%d}" % min(number, len(block)), block)
    return lines.end() if lines else 0


def _as_utf8(source: Source, encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name == "utf-8":
        return source.chunks()
    return (text.encode() for text in codecs.iterdecode(source.chunks(), encoding))
