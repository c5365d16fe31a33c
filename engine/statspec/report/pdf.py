"""HTML to PDF through WeasyPrint, which is slow to import and needs the system's Pango."""

import io
import os
import shutil
import sys
import warnings
from contextlib import redirect_stdout
from functools import cache

_INSTALL_PANGO = {
    "apt-get": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "apk": "sudo apk add pango harfbuzz-subset",
    "zypper": "sudo zypper install libpango-1_0-0 libharfbuzz-subset0",
}


class PdfUnavailable(Exception):
    """Pango is missing. The message says how to install it."""


def to_pdf(html: str) -> bytes:
    """The same bytes for the same page. Nothing is fetched but `data:` URLs."""
    if obstacle := pdf_obstacle():
        raise PdfUnavailable(obstacle)
    from weasyprint import HTML, URLFetcher

    # fontTools stamps a font with this time whenever WeasyPrint unpacks or subsets one.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    pdf: bytes = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols={"data"})).write_pdf()
    return pdf


@cache
def pdf_obstacle() -> str | None:
    """Why no PDF can be made here, and the line that mends it."""
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint  # noqa: F401
    except OSError:
        return f"a PDF needs the Pango library, which is missing. Install it with: {_install_line()}"
    return None


def _install_line() -> str:
    system = sys.platform
    if system == "darwin":
        return "brew install pango"
    if system == "win32":
        return "pacman -S mingw-w64-ucrt-x86_64-pango (in an MSYS2 shell)"
    return _INSTALL_PANGO[next(filter(shutil.which, _INSTALL_PANGO), "apt-get")]
