"""The templates and the font that ship with statspec."""

from base64 import b64encode
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the templates inside the package; a checkout keeps them at its top.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"

FONT_FAMILY = "Report Serif"
_FACES = {"regular": "", "italic": "font-style:italic;", "bold": "font-weight:bold;"}


def font_file(face: str) -> Path:
    return TEMPLATES / "fonts" / f"report-serif-{face}.woff"


@cache
def font_css() -> str:
    """`@font-face` rules that carry the font within them."""
    return "\n".join(
        f'@font-face{{font-family:"{FONT_FAMILY}";{descriptors}'
        f"src:url(data:font/woff;base64,{b64encode(font_file(face).read_bytes()).decode()})}}"
        for face, descriptors in _FACES.items()
    )
