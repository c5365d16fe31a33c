import io
import os
import re
import shutil
import subprocess
import sys
import time
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from statspec.report.assets import TEMPLATES, font_css
from statspec.report.figures.drawer import Drawer
from statspec.report.figures.plot import Axis, Band, Line, Plot, scatter
from statspec.report.pango import _pango_search_path
from statspec.report.paper import MOST_ROWS
from statspec.report.pdf import pdf_obstacle, to_pdf

needs_pango = pytest.mark.skipif(pdf_obstacle() is not None, reason="Pango is missing")


def page(body):
    return f"<style>{font_css()} body {{ font-family: Report Serif }}</style>{body}"


def report_page(body):
    return page(f"<style>{(TEMPLATES / 'report.css').read_text('utf-8')}</style>{body}")


def printed(html):
    return to_pdf(html).content


def layout_text(sheet):
    return sheet.extract_text(extraction_mode="layout")


@needs_pango
def test_text_and_figures_print_in_the_bundled_font():
    [figure] = Drawer().draw([Plot(Axis("Mass"), Axis(), (Line((0, 1), (0, 1)),))])
    pdf = printed(page(f"<p>χ² ≤ 3</p>{figure}"))
    [sheet] = PdfReader(io.BytesIO(pdf)).pages
    assert "χ² ≤ 3" in sheet.extract_text()
    assert {font["/BaseFont"][8:] for font in sheet["/Resources"]["/Font"].values()} == {"Report-Serif"}


@needs_pango
def test_the_bytes_do_not_depend_on_the_time_or_folder(monkeypatch, tmp_path):
    first = printed(page("<p>a <i>b</i></p>"))
    time.sleep(1.1)  # a PDF's date is in whole seconds
    monkeypatch.chdir(tmp_path)
    assert printed(page("<p>a <i>b</i></p>")) == first


@needs_pango
def test_no_file_is_read(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    embedded = f"data:image/png;base64,{b64encode((tmp_path / 'a.png').read_bytes()).decode()}"
    for source, images in ((tmp_path / "a.png").as_uri(), 0), (embedded, 1):
        assert len(PdfReader(io.BytesIO(printed(f'<img src="{source}">'))).pages[0].images) == images


@needs_pango
def test_the_contents_and_bookmarks_lead_to_their_pages(capfd):
    pdf = PdfReader(io.BytesIO(printed(report_page(
        '<h1>Title</h1><nav><a href="#one">One</a><a href="#two">Two</a></nav><h2 id="one">A &amp; B</h2>'
        '<h3 style="break-before: page">Inner</h3><h2 id="two" style="break-before: page">C</h2>'
    ))))  # fmt: skip
    assert re.findall(r"(One|Two)\s*(\d)", layout_text(pdf.pages[0])) == [("One", "1"), ("Two", "3")]
    assert {link.get_object()["/Dest"] for link in pdf.pages[0].annotations} == {"one", "two"}
    title, (first, [inner], second) = pdf.outline
    marks = [(mark.title, pdf.get_destination_page_number(mark)) for mark in (title, first, inner, second)]
    assert marks == [("Title", 0), ("A & B", 0), ("Inner", 1), ("C", 2)]
    assert capfd.readouterr() == ("", "")


@needs_pango
@pytest.mark.parametrize(
    "css", ["nav a { text-decoration: underline }", "nav { line-height: 3 }", "img { display: none }"]
)
def test_a_users_contents_have_their_page_numbers_on_their_lines(css):
    [sheet, _] = PdfReader(io.BytesIO(printed(report_page(
        f'<style>{css}</style><nav><a class="mine" href="#one" title="Go">One</a></nav>'
        '<h2 id="one" style="break-before: page">A</h2>'
    )))).pages  # fmt: skip
    assert re.search(r"One +2", layout_text(sheet))


@needs_pango
def test_the_pages_type_does_not_reach_a_figures_labels():
    [figure] = Drawer().draw([Plot(Axis("Mass"), Axis(), (Line((0, 1), (0, 1)),))])
    plain, styled = (
        PdfReader(io.BytesIO(printed(page(f'<div style="{css}">{figure}</div>')))).pages[0].get_contents()
        for css in ("", "text-decoration: underline; letter-spacing: 9px; font-style: italic")
    )
    assert plain.get_data() == styled.get_data()


@needs_pango
def test_a_users_own_svg_is_printed():
    icon = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="red">'
        '<circle cx="12" cy="12" r="10"/></svg>'
    )
    [sheet] = PdfReader(io.BytesIO(printed(page(icon)))).pages
    assert ([1, 0, 0], b"RG") in sheet.get_contents().operations


@needs_pango
def test_every_character_without_a_font_is_named():
    lost = {chr(code) for code in range(0x10AB00, 0x10AB20)}  # from an area of Unicode that no font fills
    assert to_pdf(report_page(f"<p>é χ {' '.join(sorted(lost))}</p>")).without_font == lost


@needs_pango
@pytest.mark.parametrize(("count", "shown"), [(MOST_ROWS, MOST_ROWS), (MOST_ROWS + 1, 30)])
def test_only_a_very_long_table_loses_its_middle_on_paper_and_says_so(count, shown):
    rows = "".join(f"<tr><th>level{number}</th><td>1</td></tr>" for number in range(count))
    sheets = PdfReader(io.BytesIO(printed(report_page(f"<table><tbody>{rows}</tbody></table>")))).pages
    text = "\n".join(sheet.extract_text() for sheet in sheets)
    levels = re.findall(r"level(\d+)", text)
    assert (len(levels), levels[0], levels[-1]) == (shown, "0", str(count - 1))
    assert (f"{count - 30} rows are left out" in text) == (shown < count)


@needs_pango
def test_a_right_to_left_label_runs_from_the_right():
    [figure] = Drawer().draw([Plot(Axis("אבג"), Axis(ticks=False), (Line((0, 1), (0, 1)),))])
    [sheet] = PdfReader(io.BytesIO(printed(page(figure)))).pages
    steps = sheet.get_contents().operations
    last_font = [values[0] for values, name in steps if name == b"Tf"][-1]
    glyphs = [values[0] for values, name in steps if name == b"TJ"][-1]
    codes = b"".join(part.original_bytes for part in glyphs if hasattr(part, "original_bytes")).hex()
    table = sheet["/Resources"]["/Font"][last_font]["/ToUnicode"].get_data().decode()
    letters = dict(re.findall(r"<(\w{4})> <(\w{4})>", table))
    assert [chr(int(letters[code], 16)) for code in re.findall("....", codes)] == ["ג", "ב", "א"]


@needs_pango
def test_a_figure_looks_as_weasyprints_own_svg_reader_would_draw_it():
    from weasyprint import HTML

    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not installed")

    def pixels(pdf):
        png = subprocess.run(["pdftoppm", "-png", "-r", "100"], input=pdf, capture_output=True, check=True)
        return np.array(Image.open(io.BytesIO(png.stdout)), float)

    x = np.linspace(0, 9, 300)
    layers = (scatter(x, np.sin(x * x)), Line(x, np.cos(x), tone=1), Band(x, np.cos(x) - 1, np.cos(x) + 1))
    [figure] = Drawer().draw([Plot(Axis("111"), Axis("000"), layers)])
    html = page(f"<style>img, svg {{ width: 12cm; display: block }}</style>{figure}")
    expected, found = pixels(HTML(string=html).write_pdf()), pixels(printed(html))
    assert np.abs(found - expected).sum() < 0.02 * (255 - expected).sum()


def test_homebrews_pango_is_sought_after_the_users_own_folders(monkeypatch):
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "mine")
    folders = _pango_search_path("darwin")["DYLD_FALLBACK_LIBRARY_PATH"].split(os.pathsep)
    assert folders[0] == "mine" and "/opt/homebrew/lib" in folders
    assert _pango_search_path("linux") == {}


def test_without_pango_the_error_is_one_line_that_installs_it(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('a banner'); raise OSError")
    script = "from statspec.report.pdf import *\ntry: to_pdf('')\nexcept Exception as error: print(error)"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    [line] = run.stdout.splitlines()
    assert "pango" in line.partition("Install it with: ")[2]


def test_on_windows_condas_pango_is_sought_only_if_it_is_there(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.delenv("WEASYPRINT_DLL_DIRECTORIES", raising=False)
    (folder := tmp_path / "Library/bin").mkdir(parents=True)
    assert _pango_search_path("win32") == {}
    (folder / "pango-1.0-0.dll").touch()
    assert _pango_search_path("win32") == {"WEASYPRINT_DLL_DIRECTORIES": str(folder)}
