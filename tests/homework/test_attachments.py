"""The question sheet's link to its data."""

import pytest

from tests.cli.conftest import PENGUINS, Project

HANDED = "{path: penguins.csv, hand_out: true}"
ASKED = "model: body_mass_g ~ sex\nquestions: [{id: 1, ask: Why?}]\n"


@pytest.fixture
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project(tmp_path)

    def build(data, rest=ASKED, options="--format html"):
        (tmp_path / "hw.yaml").write_text(f"data: {data}\n{rest}")
        assert project.call(f"build hw.yaml {options}").exit_code == 0
        folder = tmp_path / ("hw" if "--out ." in options else "output/hw")
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    return build


def test_the_sheet_links_to_a_copy_of_its_file(built):
    files = built(HANDED)
    assert b'<a href="penguins.csv">' in files["questions.html"]
    assert files["penguins.csv"] == PENGUINS.read_bytes()


def test_a_file_with_an_address_is_linked_to_there(built):
    files = built("{path: penguins.csv, url: 'https://example.org/p.csv'}")
    assert b'<a href="https://example.org/p.csv">' in files["questions.html"] and "penguins.csv" not in files


def test_made_data_are_linked_to(built):
    files = built("{rows: 8, derive: {sex: 'rep(0:1, 4)', body_mass_g: rnorm(8)}}")
    assert b'<a href="data.csv">' in files["questions.html"] and files["data.csv"].count(b"\n") == 9


def test_only_a_sheet_that_hands_out_its_data_gets_a_copy(built):
    assert "penguins.csv" not in built(HANDED, options="--format json")
    assert "penguins.csv" not in built(HANDED, "model: body_mass_g ~ 1\nresampling: {reps: 20}")
    assert "penguins.csv" in built(HANDED)
    files = built("penguins.csv")
    assert "penguins.csv" not in files and b"penguins.csv." in files["questions.html"]


def test_the_users_own_file_is_never_taken_for_a_copy(built, tmp_path):
    (tmp_path / "hw").mkdir()
    (tmp_path / "penguins.csv").rename(tmp_path / "hw/penguins.csv")
    built("{path: hw/penguins.csv, hand_out: true}", options="--format html --out .")
    assert "penguins.csv" in built(
        "{path: hw/penguins.csv, hand_out: false}", options="--format html --out ."
    )


@pytest.mark.parametrize(("second", "links"), [("penguins.csv", 1), ("other/penguins.csv", 0)])
def test_a_name_that_datasets_share_is_linked_only_if_it_is_one_file(tmp_path, monkeypatch, second, links):
    monkeypatch.chdir(tmp_path)
    project = Project(tmp_path)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/penguins.csv").write_text("body_mass_g\n1\n2\n")
    (tmp_path / "hw.yaml").write_text(
        f"datasets: {{a: {HANDED}, b: {{path: {second}, hand_out: true}}}}\n"
        "questions: [{id: 1, ask: Why, data: a}, {id: 2, ask: How, data: b}]\n"
    )
    assert project.call("build hw.yaml --format html").exit_code == 0
    assert (tmp_path / "output/hw/questions.html").read_bytes().count(b'<a href="penguins.csv">') == links
