"""Names that can be folders on Linux, macOS and Windows alike."""

import re
import unicodedata

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = '<>:"/\\|?*'
_LONGEST = 255  # bytes


def folded(name: str) -> str:
    """A name as Windows and macOS compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def flaw_in(name: str) -> str | None:
    """Why this cannot be a folder's name, as a clause."""
    for character in name:
        if character in _FORBIDDEN:
            return f"it has the character {character}"
        if unicodedata.category(character) in ("Cc", "Cs") or "\u202a" <= character <= "\u202e":
            return "it has a control character"
    if not name or name[0] in ". " or name[-1] in ". ":
        return "it starts or ends with a dot or a space"
    if _DEVICE.fullmatch(name):
        return "Windows keeps that name for a device"
    if len(name.encode()) > _LONGEST:
        return "it is too long"
    return None
