"""HTML to PDF through WeasyPrint, which is slow to import and needs the system's Pango."""

import gc
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from statspec.problems import InputError
from statspec.report.assets import FONT_FACES, font_css, font_file
from statspec.report.pango import environment_with, pdf_obstacle
from statspec.report.paper import Paper
from statspec.structs import struct

__all__ = ["Pdf", "pdf_obstacle", "to_pdf"]


@struct
class Pdf:
    content: bytes
    without_font: frozenset[str]  # the characters that it shows as boxes


def to_pdf(html: str) -> Pdf:
    """The same bytes for the same page. Nothing is fetched but `data:` URLs."""
    if obstacle := pdf_obstacle():
        raise InputError(obstacle)
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    from statspec.report.pdf_images import Figure, PageNumber

    # Parsing embedded fonts would add a tenth to the time.
    fonts = font_css(_font_url)
    files = {_font_url(face): font_file(face).read_bytes() for face in FONT_FACES}
    if 'class="math-text"' in html:
        fonts += f"@font-face{{font-family:Report Symbols;src:url({_font_url('symbols')})}}"
        files[_font_url("symbols")] = _symbol_font()
    paper, pages = Paper(html.replace(font_css(), fonts)), dict[str, int]()
    images: dict[str, object] = {address: Figure(svg) for address, svg in paper.figures.items()}
    images |= {address: PageNumber(anchor, pages) for address, anchor in paper.anchors.items()}

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            return URLFetcherResponse(url, files[url]) if url in files else super().fetch(url, headers)

    for library in ("weasyprint", "fontTools"):  # they remark on rules that they do not know
        logging.getLogger(library).propagate = False
    with _printing():
        document = HTML(string=paper.html, url_fetcher=Fetcher(allowed_protocols={"data"})).render(
            cache=images
        )
        for number, page in enumerate(document.pages, 1):
            pages |= {anchor: number for anchor in page.anchors if anchor not in pages}
        content = bytes(document.write_pdf())
    return Pdf(content, frozenset(chr(code) for font in document.fonts.values() for code in font.missing))


# Python maps and unmaps memory whenever a call crosses the end of a chunk of its stack (CPython issue
# 142183), which takes a sixth of a deep layout's time. A frame this large gets a chunk with room for it all.
to_pdf.__code__ = to_pdf.__code__.replace(co_stacksize=2**16)


def _font_url(face: str) -> str:
    return f"data:,{face}"


def _symbol_font() -> bytes:
    """The font that formulas are drawn in, for the signs in their text that the report's own font lacks."""
    ziamath = find_spec("ziamath")  # found but not imported, which is slow
    assert ziamath and ziamath.origin
    return (Path(ziamath.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf").read_bytes()


@contextmanager
def _printing() -> Iterator[None]:
    with ExitStack() as undo:
        if "SOURCE_DATE_EPOCH" not in os.environ:  # else fontTools stamps each font with the time
            undo.enter_context(environment_with({"SOURCE_DATE_EPOCH": "0"}))
        if gc.isenabled():  # the layout lives to the end, so looking for garbage only costs time
            gc.disable()
            undo.callback(gc.enable)
        yield
