"""From results to the files of a report."""

import json
import traceback
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statspec.problems import InputError, Notice, listing
from statspec.report.synopsis import Synopsis
from statspec.workflow import Results

if TYPE_CHECKING:
    from statspec.report.figures.drawer import Drawer
    from statspec.report.pdf import Pdf

Printing = dict[str, Callable[[], "Pdf"]]  # by file, the call that waits for it


@dataclass
class Rendered:
    files: dict[str, bytes] = field(default_factory=dict)
    synopsis: Synopsis = field(default_factory=Synopsis)
    notices: tuple[Notice, ...] = ()  # about the files as this machine made them, and so in no results.json
    pdf_obstacle: str | None = None  # why a PDF that was asked for is not among the files


def render(
    results: Results,
    stored: dict[str, Any],
    formats: Collection[str],
    *,
    misses: Sequence[str] = (),
    templates: Path | None = None,
    stylesheet: Path | None = None,
    drawer: "Drawer | None" = None,
) -> Rendered:
    """Each format loads only the libraries that it needs.

    `stored` is the content of results.json, and `misses` are the spec's unmet expectations.
    """
    rendered, printing = Rendered(), Printing()
    if {"html", "pdf", "svg"}.intersection(formats):
        with _blaming(templates):
            rendered, printing = _documents(results, formats, misses, templates, stylesheet, drawer)
    if "json" in formats:
        text = json.dumps(stored, indent=1, ensure_ascii=False, allow_nan=False)
        rendered.files["results.json"] = f"{text}\n".encode(errors="backslashreplace")
    if results.shared.context.to_predict:
        from statspec.report.tables import predictions_file

        rendered.files.update(predictions_file(results))
    if "csv" in formats:
        from statspec.report.tables import csv_files

        rendered.files |= csv_files(results)
    if {"tex", "docx"}.intersection(formats):
        rendered.files |= _paper_files(results, formats)
    pdfs = {name: wait() for name, wait in printing.items()}
    rendered.files |= {name: pdf.content for name, pdf in pdfs.items()}
    if lost := {character for pdf in pdfs.values() for character in pdf.without_font}:
        rendered.notices = (_missing_font(lost),)
    return rendered


def _paper_files(results: Results, formats: Collection[str]) -> dict[str, bytes]:
    from statspec.report.exports.paper_tables import paper_tables

    tables, paper, files = paper_tables(results), results.spec_file.spec.report.paper, {}
    if not tables:
        raise InputError('there is no table to export. The formats tex and docx need a model or "explore".')
    if "tex" in formats:
        from statspec.report.exports.latex import to_latex

        files["tables.tex"] = to_latex(tables, paper)
    if "docx" in formats:
        from statspec.report.exports.word import to_word

        files["tables.docx"] = to_word(tables, paper)
    return files


def _documents(
    results: Results,
    formats: Collection[str],
    misses: Sequence[str],
    templates: Path | None,
    stylesheet: Path | None,
    drawer: "Drawer | None",
) -> tuple[Rendered, Printing]:
    from statspec.report.figures.drawer import Drawer
    from statspec.report.page import Page
    from statspec.report.pdf import pdf_obstacle, to_pdf

    rendered, printing, drawer = Rendered(), Printing(), drawer or Drawer()
    for name in ["report", "questions"] if results.questions else ["report"]:
        page = Page(results, drawer, templates, stylesheet)
        html = page.render(name, misses=misses)
        if name == "report":
            rendered.synopsis = page.synopsis()
        if "html" in formats:
            rendered.files[f"{name}.html"] = html.encode()
        if "pdf" in formats:
            # Asked only now, so that the page is made while the drawer still loads WeasyPrint.
            rendered.pdf_obstacle = drawer.start(pdf_obstacle)()
            if not rendered.pdf_obstacle:
                rendered.files[f"{name}.pdf"] = b""  # keeps its place among the files
                printing[f"{name}.pdf"] = drawer.start(to_pdf, html)
        if "svg" in formats and name == "report":
            rendered.files |= {f"figures/{stem}.svg": svg.encode() for stem, svg in page.figures.items()}
    return rendered, printing


def _missing_font(characters: set[str]) -> Notice:
    return Notice(
        "missing_font",
        f"No font on this computer has {listing(sorted(characters))}, so the PDF shows boxes there. "
        "Install a font for that script, such as one of the Noto family, and build again.",
    )


@contextmanager
def _blaming(templates: Path | None) -> Iterator[None]:
    """A failure whose innermost template is the user's is a mistake in that template."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")
        ]
        own = [frame for frame in frames if templates and Path(frame.filename).is_relative_to(templates)]
        if not (templates and own):
            raise
        name = Path(own[-1].filename).relative_to(templates).as_posix()
        raise InputError(f"the template {name} fails at its line {own[-1].lineno}: {error}") from None
