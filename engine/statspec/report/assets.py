"""The templates and the font that ship with statspec.

The font has Latin, Greek, Cyrillic, − × ± ≤ ≥ ≠ ≈ √ ∞ ½ ′ ·, raised and lowered digits, ⁻ ᵢ ⱼ, and a
combining hat and bar. It has no ∼ or ⁺, and no precomposed ȳ: write y and U+0304.
"""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the templates inside the package; a checkout keeps them at its top.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"

FONT_FAMILY = "Report Serif"
FONT_FACES = {"regular": "", "italic": "font-style:italic;", "bold": "font-weight:bold;"}


def font_file(face: str) -> Path:
    return TEMPLATES / "fonts" / f"report-serif-{face}.woff"


def _embedded(face: str) -> str:
    return f"data:font/woff;base64,{b64encode(font_file(face).read_bytes()).decode()}"


@cache
def font_css(url_of: Callable[[str], str] = _embedded) -> str:
    """`@font-face` rules, which by default carry the font within them."""
    return "\n".join(
        f"@font-face{{font-family:{FONT_FAMILY};{descriptors}src:url({url_of(face)})}}"
        for face, descriptors in FONT_FACES.items()
    )
