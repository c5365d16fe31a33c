"""A data file as bytes: hashed, unpacked, and held to the limits on size."""

import bz2
import gzip
import hashlib
import io
import lzma
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from statspec import limits
from statspec.problems import InputError

CHUNK_BYTES = 2 * 2**20
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


@dataclass(frozen=True)
class Source:
    name: str
    content: Path | bytes

    @cached_property
    def sha256(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> io.BytesIO | io.BufferedReader:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            if self.size > limits.DATA_BYTES:  # before any time goes on hashing it
                raise self.too_large(limits.DATA_BYTES)
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}.") from None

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
        for _ in self.check_size(self.chunks(), limits.PACKED_DATA_BYTES):
            pass
        return b"".join(self.chunks())

    def check_size(self, chunks: Iterable[bytes], limit: int) -> Iterator[bytes]:
        limit = min(limit, max(limits.UNPACKED_BYTES, limits.UNPACKING_RATIO * self.size))
        total = 0
        for chunk in chunks:
            total += len(chunk)
            if max(total, self.size) > limit:
                raise self.too_large(limit)
            yield chunk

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
