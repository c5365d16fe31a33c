import re

import pytest

from statspec import SpecError
from tests.workflow.helpers import ROOT, run

SENTENCE, SECTION = re.findall(r"(?s)```jinja\n(.*?)```", (ROOT / "docs/templates.md").read_text("utf-8"))


@pytest.fixture
def page_with(tmp_path):
    def build(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        own = tmp_path / "own.css" if "own.css" in files else None
        (path,) = run("households", "food ~ income").write(
            tmp_path / "out", "html", templates=tmp_path, stylesheet=own
        )
        return path.read_text("utf-8")

    return build


def test_the_manuals_sentence_replaces_only_itself(page_with):
    page = page_with({"sentences.html.j2": SENTENCE})
    assert "we reject the null hypothesis, in the model" in page
    assert "The data give evidence that" not in page
    assert "With 95% confidence" in page


def test_the_manuals_section(page_with):
    page = page_with({"steps/anova.html.j2": SECTION})
    assert "Sums of squares" in page
    assert "Sequential" not in page


def test_a_stylesheet_comes_last_and_cannot_close_its_element(page_with):
    page = page_with({"own.css": "h1 { color: red } /* </style> */"})
    assert page.index("h1 { color: red }") > page.index("@media print")
    assert page.count("</style>") == 1


@pytest.mark.parametrize("text", ["\n{{ no_such_name }}", "\n{% if %}"])
def test_a_broken_template_is_named_with_its_line(page_with, text):
    with pytest.raises(SpecError, match=r"steps/fit\.html\.j2 fails at its line 2"):
        page_with({"steps/fit.html.j2": text})
