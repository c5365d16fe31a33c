import json
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from nbclient import NotebookClient

import statspec

PENGUINS = Path(__file__).resolve().parents[1] / "analyses/examples/data/penguins.csv"
FORMULA = "body_mass_g ~ flipper_length_mm + species"
QUICK = {"model": FORMULA, "resampling": {"reps": 200}}


@pytest.fixture(autouse=True)
def penguins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return pd.read_csv(shutil.copy(PENGUINS, tmp_path))


def spec_file(more="", model=FORMULA):
    Path("mass.yaml").write_text(f"data: penguins.csv\nmodel: {model}\nresampling: {{reps: 200}}\n{more}")
    return "mass.yaml"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_importing_the_package_loads_no_engine():
    loaded = python("-c", "import sys, statspec; print(*sys.modules)").split()
    assert not {"numpy", "pandas", "pydantic", "statspec.api"}.intersection(loaded)


def test_the_exported_names_exist_and_no_others():
    assert all(getattr(statspec, name) for name in dir(statspec))
    assert not hasattr(statspec, "render")


def test_a_mapping_on_a_frame_agrees_with_statsmodels(penguins):
    before = penguins.copy()
    analysis, peer = statspec.run(QUICK, penguins), smf.ols(FORMULA, penguins).fit()
    assert sorted(analysis.coefficients.estimate) == pytest.approx(sorted(peer.params))
    assert analysis.models.r_squared.item() == pytest.approx(peer.rsquared)
    assert list(analysis.rows.row - 1) == list(peer.resid.index)
    np.testing.assert_allclose(analysis.rows.cooks_distance, peer.get_influence().cooks_distance[0])
    assert set(analysis.replicates.step) == {"bootstrap", "permutation"}
    pd.testing.assert_frame_equal(penguins, before)


def test_a_frame_takes_the_place_of_the_file(penguins):
    Path("penguins.csv").unlink()
    assert statspec.run(spec_file(), penguins.dropna().iloc[::2]).models.n.item() == 167


def test_a_later_change_to_the_frame_changes_no_result(penguins):
    frame = penguins.dropna().copy()
    analysis = statspec.run(QUICK, frame)
    frame.loc[0, "body_mass_g"] = 1
    assert analysis.rows.observed[0] == penguins.body_mass_g[0]


def test_a_mapping_may_name_a_file():
    analysis = statspec.run(QUICK | {"data": Path("penguins.csv")})
    assert analysis.results["models"] == statspec.run(Path(spec_file())).results["models"]


def test_notices_and_missed_expectations_are_returned():
    analysis = statspec.run(spec_file("expect:\n  fit.n: 344\n  fit.df_residual: 338\n"))
    assert "missing_values" in [notice.code for notice in analysis.notices]
    assert [(miss.file, miss.line) for miss in analysis.misses] == [("mass.yaml", 5)]
    assert "1 missed expectation" in repr(analysis)


def test_files_have_the_commands_bytes_whatever_the_plotting_style():
    spec, formats = spec_file(), "html,json,csv,svg"
    python("-m", "statspec", "build", spec, "--format", formats, "--out", "command")
    with matplotlib.rc_context({"lines.linewidth": 9, "font.size": 30, "axes.grid": True}):
        analysis = statspec.run(spec)
        written = analysis.write(formats=formats)
        assert matplotlib.rcParams["font.size"] == 30
    assert files("output") == files("command")
    assert set(written) == set(Path("output/mass").rglob("[!.]*.*"))
    assert analysis.results == json.loads(Path("output/mass/results.json").read_bytes())
    assert analysis.html.encode() == Path("output/mass/report.html").read_bytes()


@pytest.mark.parametrize("for_each", ["island", "{roster: class.csv, sample: 100}"])
def test_each_group_or_student_gets_the_commands_files(for_each):
    Path("class.csv").write_text("login\nada\nben\n")
    spec = spec_file(f"for_each: {for_each}\n", model="body_mass_g ~ sex")
    python("-m", "statspec", "build", spec, "--format", "json", "--out", "command")
    written = [path for each in statspec.run_each(spec).values() for path in each.write(formats=["json"])]
    expected = {name: content for name, content in files("command").items() if len(name.parts) == 3}
    assert {path.relative_to("output"): path.read_bytes() for path in written} == expected
    assert len(expected) >= 3


def test_a_stylesheet_is_used_and_a_strangers_file_is_kept(penguins):
    Path("mine.css").write_text("h1 { color: teal }")
    analysis = statspec.run(QUICK, penguins)
    [page] = analysis.write(formats="html", stylesheet="mine.css")
    assert "color: teal" in page.read_text("utf-8")
    page.write_text("my own notes")
    with pytest.raises(statspec.SpecError, match="in the way"):
        analysis.write(formats="html")
    assert page.read_text() == "my own notes"


def test_a_mistake_has_its_place():
    with pytest.raises(statspec.SpecError, match='Did you mean "species"') as caught:
        statspec.run(spec_file(model="body_mass_g ~ specis"))
    [mistake] = caught.value.mistakes
    assert (mistake.file, mistake.line, mistake.column) == ("mass.yaml", 2, 22)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("absent.yaml", 'no file "absent.yaml"'),
        (".", "this is a folder"),
        (QUICK, "pass a DataFrame"),
        (QUICK | {"data": "pengiuns.csv"}, 'Did you mean "penguins.csv"'),
        (QUICK | {"data": "penguins.csv", "alhpa": 0.1}, 'Did you mean "alpha"'),
        (QUICK | {"data": "penguins.csv", "for_each": "island"}, "run_each"),
        (QUICK | {"data": PENGUINS}, "leads outside"),
    ],
)
def test_bad_input_is_a_spec_error(spec, message):
    with pytest.raises(statspec.SpecError, match=message):
        statspec.run(spec)


def test_root_widens_what_a_spec_may_name():
    assert statspec.run(QUICK | {"data": PENGUINS}, root=PENGUINS.parent).models.n.item() == 342


def test_a_groups_mistake_names_the_group(penguins):
    with pytest.raises(statspec.SpecError, match="for Torgersen: "):
        statspec.run_each(QUICK | {"for_each": "island"}, penguins)


def test_wrong_arguments_are_named(penguins):
    with pytest.raises(TypeError, match="DataFrame, not str"):
        statspec.run(QUICK, "penguins.csv")
    with pytest.raises(ValueError, match='Did you mean "html"'):
        statspec.run(QUICK, penguins).write(formats=["htm"])


def test_a_notebook_shows_the_report_in_a_frame_of_its_own():
    cell = nbformat.v4.new_code_cell(f"import statspec\nstatspec.run({spec_file()!r})")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=120, kernel_name="python3").execute()
    [output] = cell.outputs
    frame = output.data["text/html"]
    assert frame.startswith("<iframe") and " sandbox " in frame and frame.count("<") == 2
    assert "<caption>" in unescape(frame) and FORMULA in output.data["text/plain"]
