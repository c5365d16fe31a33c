import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statspec.problems import InputError
from statspec.report.markdown import block, escape


def test_prose_and_tables():
    assert (
        block("*a* and [b](https://example.org)")
        == '<p><em>a</em> and <a href="https://example.org">b</a></p>\n'
    )
    assert "<th>x</th>" in block("| x |\n|---|\n| 1 |")


@pytest.mark.parametrize(
    "text",
    [
        "<script>a</script>",
        "![a](b.png)",
        "[a](javascript:b)",
        "[a](file:///b)",
        "[a](b.txt)",
        "# a",
        "a\n===",
    ],
)
def test_nothing_runs_fetches_or_joins_the_outline(text):
    assert set(re.findall(r"<(\w+)", block(text))) <= {"p", "strong"}


@pytest.mark.parametrize("text", ["from $5 to $10", "$5-$10", "5$ or 6$", "(c) costs $3"])
def test_prices_stay_text(text):
    assert block(text) == f"<p>{text}</p>\n"


@given(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=1))
def test_an_escaped_value_stays_text(value):
    for source, tags in ("{}", ["p"]), ("**{}**", ["p", "strong"]), ("`{}`", ["p", "code"]):
        page = str(block(source.format(escape(value))))
        assert re.findall(r"<(\w+)", page) == tags
        assert unescape(re.sub("<.*?>", "", page)).strip() == value


def test_an_escaped_value_can_stand_in_mathematics():
    assert block(f"$b = {escape('1,234.5%')}$") == block(r"$b = 1{,}234.5\%$")


def test_mathematics_is_svg_with_a_text_alternative():
    page = block(r"$\hat\beta_1 < 0$")
    assert r'aria-label="\hat\beta_1 &lt; 0"' in page
    assert "vertical-align:-0." in page
    assert " id=" not in page
    assert "display:block" in block(r"$$\frac{1}{\text{a < b & c}}$$")
    assert block(r"$\hat\beta_1 < 0$") == page


def test_a_colour_cannot_be_a_url():
    assert 'fill="url' not in block(r"$\color{url(a.svg)}{x}$")


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\frac{1", "braces"),
        ("x^", "not valid LaTeX"),
        (r"\betta", r"\betta is not a known command"),
        ("95% CI", "percent sign"),
        (r"\def\a{x}\a", "not supported"),
        (r"\left(\rule{1em}{9999999em}\right)", "too large"),
        (r"\left(" * 20 + "x" + r"\right)" * 20, "nested too deeply"),
        ("{" * 1400 + "x" + "}" * 1400, "cannot typeset"),
        ("x" * 5000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_latex_is_refused(latex, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        block(f"${latex}$")
