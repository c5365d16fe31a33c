"""The page that lists a folder's specs, those that need attention first, and a report's link to it."""

from collections.abc import Iterable, Sequence
from typing import Literal

from markupsafe import Markup

from statspec.problems import Notice
from statspec.report.synopsis import Synopsis
from statspec.structs import struct

State = Literal["broken", "missed", "noticed", "sound"]
STATES: tuple[State, ...] = ("broken", "missed", "noticed", "sound")


@struct
class Entry:
    """A report, or a spec that gave none."""

    title: str
    folder: str
    errors: Sequence[str] = ()
    files: Sequence[str] = ()
    misses: Sequence[str] = ()
    notices: Sequence[Notice] = ()
    accepted: Sequence[Notice] = ()
    synopsis: Synopsis = Synopsis()

    @property
    def state(self) -> State:
        return (
            "broken" if self.errors else "missed" if self.misses else "noticed" if self.notices else "sound"
        )


def render_index(entries: Iterable[Entry]) -> bytes:
    from statspec.report.assets import font_css
    from statspec.report.templating import built_in
    from statspec.report.typography import with_names_isolated, without_controls

    ordered = sorted(entries, key=lambda entry: STATES.index(entry.state))
    page = built_in().get_template("index.html.j2").render(entries=ordered, fonts=Markup(font_css()))
    return without_controls(with_names_isolated(page)).encode()


def with_link_to_index(page: bytes, folders_up: int) -> bytes:
    link = f'<a class="to-index" href="{"../" * folders_up}index.html">← All reports</a>\n'
    return page.replace(b"<header>\n", f"<header>\n{link}".encode(), 1)
