"""A data file as bytes: hashed, unpacked, and held to the limits on size."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import field
from pathlib import Path
from typing import Any

from statspec import limits
from statspec.problems import InputError
from statspec.structs import struct

CHUNK_BYTES = 2 * 2**20
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


@struct
class Source:
    """A file is read in several passes, to spare memory, and must be the same file in all of them."""

    name: str
    content: Path | bytes
    _first_seen: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def sha256(self) -> str:
        """Of the bytes that every read so far has given. Ask after parsing: a changed file is refused."""
        with self.open() as file:
            if "sha256" not in self._first_seen:
                self._first_seen["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
        return str(self._first_seen["sha256"])

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> io.BytesIO | io.BufferedReader:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            if self.size > limits.DATA_BYTES:  # before any time goes on hashing it
                raise self.too_large(limits.DATA_BYTES)
            file = self.content.open("rb")
            version = _version(file)
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}.") from None
        if self._first_seen.setdefault("version", version) != version:
            file.close()
            raise InputError(f"{self.name} changed while it was being read. Build again once it is saved.")
        return file

    def chunks(self, size: int | None = None) -> Iterator[bytes]:
        """The content, unpacked. Pass it through `check_size` before keeping much of it."""
        with self.open() as file, self.read_as("a data file"):
            start = file.read(8)
            file.seek(0)
            unpack = next((opener for magic, opener in _UNPACKERS.items() if start.startswith(magic)), None)
            stream = unpack(file, "rb") if unpack else file
            while chunk := stream.read(size or CHUNK_BYTES):
                yield chunk

    def unpacked(self) -> bytes:
        """The whole content, for formats that cannot be read in pieces."""
        self.check_unpacked(self.chunks())
        return b"".join(self.chunks())

    def check_unpacked(self, chunks: Iterable[bytes]) -> None:
        for _ in self.check_size(chunks, limits.PACKED_DATA_BYTES):
            pass

    def check_size(self, chunks: Iterable[bytes], limit: int) -> Iterator[bytes]:
        total = 0
        for chunk in chunks:
            total += len(chunk)
            self.check_bytes(total, limit)
            yield chunk

    def check_bytes(self, unpacked: int, limit: int) -> None:
        limit = min(limit, max(limits.UNPACKED_BYTES, limits.UNPACKING_RATIO * self.size))
        if max(unpacked, self.size) > limit:
            raise self.too_large(limit)

    def too_large(self, limit: int) -> InputError:
        return InputError(
            f"{self.name} is too large: it holds more than the limit of {limit // 2**20:,} MB "
            "for a file of its kind and packed size. Save the columns that you need as plain CSV."
        )

    @contextmanager
    def read_as(
        self, kind: str, advice: str = "It may be damaged or cut short; save it again."
    ) -> Iterator[None]:
        """Libraries raise all sorts of errors on a damaged file; each is the user's to mend."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            cause = repr(str(error)[:150] or type(error).__name__)
            raise InputError(f"cannot read {self.name} as {kind} ({cause}). {advice}") from None


def _version(file: io.BufferedReader) -> tuple[int, ...]:
    """What any write or swap changes. The first chunk counts too, since some disks keep coarse times."""
    status, start = os.fstat(file.fileno()), zlib.crc32(file.read(CHUNK_BYTES))
    file.seek(0)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, start
