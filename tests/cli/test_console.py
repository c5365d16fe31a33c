import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from statspec.cli.console import describe, refuse, say, visible
from statspec.spec import Mistake, SpecError


@given(st.text(st.characters()))
def test_no_control_character_is_left(text):
    assert not any(unicodedata.category(character) in ("Cc", "Cs") for character in visible(text))


def test_the_caret_is_under_the_place_whatever_comes_before():
    line = "model: 体重\x1b ~ age"
    _, shown, caret = describe(Mistake("a.yaml", 2, line.index("age") + 1, "no", line))
    assert shown == r"    model: 体重\x1b ~ age"
    assert caret.index("^") == shown.index("age") + 2  # each Chinese character is two cells wide


def test_a_long_line_is_cut_around_the_place():
    line = "x + " * 500 + "oops" + " + x" * 500
    _, shown, caret = describe(Mistake("a.yaml", 1, 2001, "no", line))
    assert len(shown) < 120
    assert caret.index("^") == shown.index("oops")


def test_annotations_are_escaped_and_users_text_is_no_command(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    error = SpecError(Mistake(str(tmp_path / "a,b.yaml"), 2, 3, "5%\n::stop-commands::x", "::add-mask::y"))
    assert refuse(error) == 2
    say("  ::warning::z ##[error]z")
    out, err = capsys.readouterr()
    annotation, *others = out.splitlines() + err.splitlines()
    assert annotation == "::error file=a%2Cb.yaml,line=2,col=3::5%25%0A::stop-commands::x"
    assert not any(line.lstrip().startswith("::") or "##[" in line for line in others)
