"""Downloading a spec's data. Nothing else in statspec opens a connection."""

import hashlib
import os
import string
import threading
import urllib.request
from concurrent.futures import Future
from http.client import HTTPException
from pathlib import Path
from typing import Any, BinaryIO
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from statspec import limits
from statspec.jobs.spec_paths import SpecPath, readable
from statspec.problems import InputError, Problem, at, counted, listing
from statspec.spec import DataSpec
from statspec.structs import struct
from statspec.version import __version__

# A spec from a stranger must not plant a file that some other tool would run.
DATA_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".xlsx", ".rdata", ".dat", ".data", ".tab", ".psv", ".gz", ".bz2", ".xz"),
    *(".xls", ".xlsm", ".xlsb", ".ods", ".rda", ".rds", ".dta", ".sav", ".zsav", ".parquet"),
    *(".sas7bdat", ".xpt", ".zip"),
)


@struct
class Fetched:
    sha256: str
    is_new: bool


def fetch_data(spec_path: SpecPath, data: DataSpec, url: str, seconds: int) -> Fetched:
    """Put the file at `data.path`, whole or not at all. One that is there already is never replaced."""
    with at("data", "path"):
        path = _destination(spec_path, data.path)
        if os.path.lexists(path):
            return Fetched(_existing(path, data), is_new=False)
        folder = next(parent for parent in path.parents if os.path.lexists(parent))
        partial = folder / f".statspec-{os.urandom(8).hex()}.part"
        try:
            with partial.open("xb") as file, at("data", "url"):
                sha256 = _within(seconds, url, file)
            _refuse_unless_table(partial, path.name)
            if data.sha256 not in (None, sha256):
                message = f"the download has the SHA-256 hash {sha256}, not this one, so it was not kept."
                raise InputError(Problem(message, ("data", "sha256")))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)  # fails if a file has appeared meanwhile
            partial.replace(path)
        except OSError as error:
            raise InputError(f'cannot write "{data.path}": {error.strerror}.') from None
        finally:
            if os.path.lexists(partial):
                partial.unlink()
    return Fetched(sha256, is_new=True)


def _destination(spec_path: SpecPath, name: str) -> Path:
    path = spec_path.file(name)
    if any(part.startswith(".") for part in path.relative_to(spec_path.root).parts):
        raise InputError(f'"{name}" leads to a hidden file or folder, where fetch never writes.')
    if path.suffix.lower() not in DATA_SUFFIXES:
        endings = listing(DATA_SUFFIXES, "or", most=6)
        raise InputError(f'fetch writes only data files, and "{name}" does not end in {endings}.')
    return path


def _refuse_unless_table(download: Path, name: str) -> None:
    """A sharing link or a sign-in page answers with a web page, which would then pass for the data."""
    from statspec.data import Source
    from statspec.data.readers import reader_for

    try:
        reader_for(Source(name, download))
    except InputError as error:
        advice = "Nothing was kept. The address must give the file itself, as a Raw or Download link does."
        raise InputError(Problem(f"the downloaded {error} {advice}", ("data", "url"))) from None


def _existing(path: Path, data: DataSpec) -> str:
    with readable(path, data.path).open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    if data.sha256 not in (None, sha256):
        raise InputError(
            f'"{data.path}" is already there, but its SHA-256 hash is {sha256}, not the spec\'s. '
            "fetch replaces no file: move or delete it first."
        )
    return sha256


def _within(seconds: int, url: str, file: BinaryIO) -> str:
    """On a thread, since a socket's own timeout bounds neither a name look-up nor a server that drips."""
    result: Future[str] = Future()

    def work() -> None:
        try:
            result.set_result(_download(url, file, 2 * seconds))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return result.result(seconds)
    except TimeoutError:
        raise InputError(
            f"the download took over {counted(seconds, 'second')}. Allow more with --timeout."
        ) from None
    except HTTPError as error:
        error.close()
        raise InputError(f"the server answered {error.code}: {' '.join(error.reason.split())}.") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise InputError(
            f"cannot download this address: {getattr(cause, 'strerror', '') or cause}."
        ) from None


def _download(url: str, file: BinaryIO, patience: float) -> str:
    request = urllib.request.Request(
        quote(_web_address(url), safe=string.punctuation), headers={"User-Agent": f"statspec/{__version__}"}
    )
    digest = hashlib.sha256()
    with urllib.request.build_opener(_WebRedirects).open(request, timeout=patience) as response:
        while chunk := response.read1(2**20):
            if file.tell() + len(chunk) + (response.length or 0) > limits.DOWNLOAD_BYTES:
                raise InputError(f"the file is larger than the limit of {limits.DOWNLOAD_BYTES:,} bytes.")
            digest.update(chunk)
            file.write(chunk)
        if response.length or not file.tell():
            raise InputError("the server did not send the whole file. Try again.")
    return digest.hexdigest()


def _web_address(url: str) -> str:
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f'fetch follows only http:// and https:// addresses, not "{url}".')
    return url


class _WebRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        _, response, *_, address = arguments
        response.close()  # its body would otherwise be read into memory, however large
        _web_address(address)
        return super().redirect_request(*arguments)
