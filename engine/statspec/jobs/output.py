"""What a call asks of every report."""

import hashlib
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from statspec.problems import InputError, suggestion
from statspec.structs import struct

FORMATS = ("html", "pdf", "json", "csv", "svg", "tex", "docx")
_DEFAULT_FORMATS = frozenset({"html", "pdf", "json"})
TEMPLATES, STYLESHEET = "templates", "stylesheet.css"


@struct
class Output:
    """Output with no formats is a check, which resamples nothing."""

    formats: frozenset[str] = frozenset()
    pdf_is_optional: bool = False
    templates: Path | None = None
    stylesheet: Path | None = None

    @classmethod
    def of(cls, lists: Iterable[str] | None, templates: Path | None, stylesheet: Path | None) -> "Output":
        """From lists of formats with commas, or None for the default ones. Raises ValueError."""
        if lists is None:
            return cls(_DEFAULT_FORMATS, True, templates, stylesheet)
        formats = [name.strip().lower() for name in ",".join(lists).split(",")]
        for name in formats:
            if name not in FORMATS:
                raise ValueError(f"no format {name!r}.{suggestion(name, FORMATS)}")
        if "docx" in formats and find_spec("docx") is None:
            raise ValueError(
                'docx needs the "word" extra. Run pip install ".[word]" in statspec\'s checkout, or pip '
                "install python-docx."
            )
        return cls(frozenset(formats), False, templates, stylesheet)

    def warning_about(self, pdf_obstacle: str | None) -> str | None:
        """A PDF that cannot be made is an error only if it was asked for by name."""
        if pdf_obstacle and not self.pdf_is_optional:
            raise InputError(pdf_obstacle)
        return pdf_obstacle and f"No PDF was made: {pdf_obstacle}"

    @property
    def needs_figures(self) -> bool:
        return not self.formats <= {"json", "csv", "tex", "docx"}

    def overrides(self) -> dict[str, Path]:
        """The user's templates and stylesheet, under names that are the same on any machine."""
        found = {STYLESHEET: self.stylesheet} if self.stylesheet else {}
        if self.templates:
            for path in sorted(self.templates.rglob("*")):
                if path.suffix in (".j2", ".css") and path.is_file():
                    found[f"{TEMPLATES}/{path.relative_to(self.templates).as_posix()}"] = path
        return found

    def inputs(self, provenance: Mapping[str, Any]) -> dict[str, str]:
        """Whatever could make two builds of a report differ."""
        hashes = {name: hashlib.sha256(p.read_bytes()).hexdigest() for name, p in self.overrides().items()}
        named = [source for source in ("spec", "data", "predict") if f"{source}_sha256" in provenance]
        sources = {source: provenance[f"{source}_sha256"] for source in named}
        return sources | dict(provenance["versions"]) | hashes
