"""Bytes to text, for specs and data files alike."""

from charset_normalizer import CharsetMatch, from_bytes

# In order of preference: nearly any bytes fit Windows-1252, but only UTF-8 text fits UTF-8.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}


def decoded(raw: bytes) -> CharsetMatch | None:
    fitting = from_bytes(raw, cp_isolation=list(ENCODINGS), threshold=1.0)
    return min(fitting, key=lambda match: list(ENCODINGS).index(match.encoding), default=None)
