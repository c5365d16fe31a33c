"""A page as WeasyPrint is given it: without what paper cannot show, or what statspec draws itself."""

import re
from html import unescape

from statspec.problems import counted
from statspec.report.assets import FONT_FAMILY
from statspec.report.typography import SCROLL_CUE

MOST_ROWS, ROWS_AT_EACH_END = 300, 15  # layout takes half a millisecond a cell

_FOR_SCREENS = re.compile(
    rf'^@media screen[^{{}}]*\{{\n(?:(?:  .*)?\n)*\}}$|<div class="for-phones">.*?</svg></div>|{SCROLL_CUE}',
    re.MULTILINE,
)
_TABLE_BODY = re.compile(r"(?<=<tbody>).*?(?=</tbody>)", re.DOTALL)
_FIGURE = re.compile(rf'<svg [^>]* font-family="{FONT_FAMILY},serif">.*?</svg>')  # a Canvas's, not a user's
_CONTENTS = re.compile(r"<nav[ >].*?</nav>", re.DOTALL)
_LINK = re.compile(r'(<a [^>]*href="#([^"]*)".*?)</a>', re.DOTALL)


class Paper:
    """Images stand for its figures, and for the page numbers of the anchors that the contents lead to."""

    def __init__(self, html: str) -> None:
        self.figures: dict[str, str] = {}  # by their images' addresses, as are the anchors
        self.anchors: dict[str, str] = {}
        html = _FIGURE.sub(self._figure, _TABLE_BODY.sub(_abridged, _FOR_SCREENS.sub("", html)))
        self.html = _CONTENTS.sub(lambda contents: _LINK.sub(self._numbered, contents[0]), html)

    def _figure(self, svg: re.Match[str]) -> str:
        address = f"data:,figure-{len(self.figures)}"
        self.figures[address] = svg[0]
        return f'<img src="{address}">'

    def _numbered(self, link: re.Match[str]) -> str:
        address = f"data:,page-{len(self.anchors)}"
        self.anchors[address] = unescape(link[2])
        return f'{link[1]}<embed class="page-number" src="{address}"></a>'  # which no rule for img reaches


def _abridged(body: re.Match[str]) -> str:
    rows = re.findall(r"<tr>.*?</tr>", body[0], re.DOTALL)
    if len(rows) <= MOST_ROWS:
        return body[0]
    note = (
        f"{counted(len(rows) - 2 * ROWS_AT_EACH_END, 'row')} are left out here. The HTML report has them all."
    )
    columns = len(re.findall("<t[hd]", rows[0]))
    gap = f'<tr><td class="aside" colspan="{columns}">{note}</td></tr>'
    return "".join([*rows[:ROWS_AT_EACH_END], gap, *rows[-ROWS_AT_EACH_END:]])
