"""What a call asks of every report."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

FORMATS = ("html", "pdf", "json", "csv", "svg")
DEFAULT_FORMATS = frozenset({"html", "pdf", "json"})
TEMPLATES, STYLESHEET = "templates", "stylesheet.css"


@dataclass(frozen=True)
class Order:
    """An order with no formats is a check, which resamples nothing."""

    formats: frozenset[str] = frozenset()
    pdf_is_optional: bool = False
    templates: Path | None = None
    stylesheet: Path | None = None

    @property
    def needs_figures(self) -> bool:
        return not self.formats <= {"json", "csv"}

    def overrides(self) -> dict[str, Path]:
        """The user's templates and stylesheet, under names that are the same on any machine."""
        found = {STYLESHEET: self.stylesheet} if self.stylesheet else {}
        if self.templates:
            for path in sorted(self.templates.rglob("*")):
                if path.suffix in (".j2", ".css") and path.is_file():
                    found[f"{TEMPLATES}/{path.relative_to(self.templates).as_posix()}"] = path
        return found

    def override_hashes(self) -> dict[str, str]:
        return {
            name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in self.overrides().items()
        }
