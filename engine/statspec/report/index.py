"""The page that lists a folder's reports."""

from collections.abc import Sequence

from statspec.report.templating import built_in


def render_index(entries: Sequence[tuple[str, str, Sequence[str], int]]) -> bytes:
    """Each entry is a report's title, its folder, its files and the number of its notices."""
    return built_in().get_template("index.html.j2").render(entries=entries).encode(errors="replace")
