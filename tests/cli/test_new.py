import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from statspec.cli.app import app
from statspec.spec import read_spec

PENGUINS = Path(__file__).resolve().parents[2] / "analyses/examples/data/penguins.csv"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def started(columns, *options, name="mine.csv"):
    pd.DataFrame(columns).to_csv(name, index=False)
    result = run("new", name, *options)
    assert result.exit_code == 0, result.output
    (path,) = Path().glob("*.yaml")
    return read_spec(path.read_bytes(), path.name).spec


def noise(seed, rows=60):
    return np.random.default_rng(seed).normal(size=rows).round(3)


def test_the_starter_builds_as_it_stands_and_with_its_comments_enabled():
    shutil.copy(PENGUINS, ".")
    assert run("new", "penguins.csv").exit_code == 0
    text = Path("penguins.yaml").read_text()
    assert "model: body_mass_g ~ species + " in text
    assert run("build", "penguins.yaml", "--format", "json", "--jobs", "1").exit_code == 0
    schema = re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]
    assert json.loads(Path(schema).read_text()) == json.loads(run("schema").output)
    enabled = read_spec(re.sub(r"(?m)^# (?=[ov ])", "", text).encode(), "s.yaml").spec
    described = enabled.variables["body_mass_g"]
    assert (enabled.observations, described.label, described.unit) == ("observations", "body mass g", "units")


def test_no_unit_is_suggested_for_a_category():
    started({"x": noise(1), "outcome": ["won", "lost", "lost"] * 20})
    text = next(Path().glob("*.yaml")).read_text()
    assert "family: logistic" in text and "label: outcome" in text and "unit:" not in text


def test_unusable_columns_are_left_out():
    spec = started(
        {
            "n": range(1, 61),
            "customer_id": np.arange(60) * 7 % 61,
            "name": [f"person {letter}{number}" for letter in "abcdef" for number in range(10)],
            "when": pd.date_range("2020-01-01", periods=60),
            "same": 1,
            "sparse": [*noise(1, 10), *[None] * 50],
            "stray": [*noise(2, 59), "oops"],
            "x": noise(3),
            "twice": 2 * noise(3),
            "g": ["a", "b", "c"] * 20,
            "copy": noise(4) + 1,
            "mass": noise(4),
        }
    )
    assert (spec.model.formula, spec.data.id) == ("mass ~ x + g", "n")


def test_few_rows_get_few_predictors():
    spec = started({name: noise(seed, 11) for seed, name in enumerate("yabcde")})
    assert spec.model.formula == "y ~ a + b"


def test_awkward_names_are_quoted():
    columns = {"Item #1": noise(1), "it's: so": noise(2), "mass (kg)": noise(3)}
    spec = started(columns, name="#1 it's.csv.gz")
    assert (spec.model.formula, spec.data.path) == ("`mass (kg)` ~ `Item #1` + `it's: so`", "#1 it's.csv.gz")


def test_a_given_model_is_kept_and_two_outcomes_make_it_logistic():
    spec = started({"won": np.where(noise(1) > 0, "yes", "no"), "x": noise(2)}, "--model", "won ~ poly(x, 2)")
    assert (spec.model.formula, spec.model.family) == ("won ~ poly(x, 2)", "logistic")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["penguins.csv", "--model", "body_mass_g ~ specis"], 'Did you mean "species"?'),
        (["penguins.csv", "--model", "body_mass_g"], "~"),
        (["pengins.csv"], 'Did you mean "penguins.csv"?'),
        (["."], "not a plain file"),
    ],
)
def test_a_refusal_writes_nothing(arguments, words):
    shutil.copy(PENGUINS, ".")
    result = run("new", *arguments)
    assert (result.exit_code, words in result.output) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["penguins.csv"]


def test_nothing_is_overwritten():
    shutil.copy(PENGUINS, ".")
    for name in ("penguins.yaml", "statspec.schema.json"):
        Path(name).write_text("mine")
    assert run("new", "penguins.csv").exit_code == 2
    Path("penguins.yaml").rename("kept.yaml")
    assert run("new", "penguins.csv").exit_code == 0
    assert Path("kept.yaml").read_text() == Path("statspec.schema.json").read_text() == "mine"


def test_a_totals_row_is_dropped():
    x, y = abs(noise(1)), abs(noise(2))
    spec = started(
        {"shop": [*(f"s{row}" for row in range(60)), "Total"], "x": [*x, x.sum()], "y": [*y, y.sum()]}
    )
    assert (spec.model.formula, spec.data.totals) == ("y ~ x", "drop")


def test_columns_that_cannot_be_read_are_left_out_with_the_reason():
    columns = {
        "sex": ["Male", "male", "Female"] * 20,
        "x": noise(1),
        "z": noise(2),
        "y": [*noise(3, 59), "?"],
    }
    pd.DataFrame(columns).to_csv("mine.csv", index=False)
    result = run("new", "mine.csv")
    assert "z ~ x\n" in result.stdout and '"?" in row 60' in result.stderr and '"male"' in result.stderr


@pytest.mark.parametrize("first", ["0.5,a,1.25", "NA,a,1.25", "1,a,2"])
def test_a_file_without_a_header_keeps_its_first_row(first):
    rows = [f"{x},{g},{y}" for x, g, y in zip(noise(1), "ab" * 30, noise(2), strict=True)]
    Path("mine.csv").write_text("\n".join([first, *rows]))
    assert "V3 ~ V1 + V2" in run("new", "mine.csv").stdout
    assert run("build", "mine.yaml", "--format", "json", "--jobs", "1").exit_code == 0
    assert json.loads(Path("output/mine/results.json").read_text())["data"]["rows_read"] == 61


def test_a_first_row_that_may_be_data_or_names_is_left_to_the_user():
    np.savetxt("mine.csv", [(10, 20), *zip(noise(1), noise(2), strict=True)], "%g", ",")
    result = run("new", "mine.csv")
    assert result.exit_code == 2 and "header row" in result.stderr
    assert run("new", "mine.csv", "--model", "V2 ~ V1").exit_code == 0


def test_years_are_names():
    assert started({"1990": noise(1), "2000": noise(2)}).model.formula == "`2000` ~ `1990`"


@pytest.mark.parametrize(
    ("names", "response"),
    [
        ("a b c", "c"),
        ("a SalePrice c", "SalePrice"),
        ("a b Age", "a"),
        ("a b latitude year", "a"),
        ("a mine c", "mine"),
        ("post_score pre_score", "post_score"),
    ],
)
def test_the_response_is_judged_by_name_and_place(names, response):
    spec = started({name: noise(seed) for seed, name in enumerate(names.split())})
    assert spec.model.formula.startswith(f"{response} ~")


def test_neither_a_setting_nor_an_identifier_is_the_response():
    spec = started({"len": noise(1), "conc": [*range(12)] * 5, "Subject": np.arange(60) // 4 + 308})
    assert spec.model.formula == "len ~ conc"


def test_the_starter_lists_a_code_for_missing_values():
    spec = started({"x": [-999, *noise(1)[1:]], "y": noise(2)})
    assert spec.data.missing == ("NA", "-999")
    assert run("check", "mine.yaml").exit_code == 0


def test_a_code_that_is_real_elsewhere_is_left_to_the_user():
    spec = started({"x": [99, *[1, 2, 3] * 20][:60], "y": np.arange(60) * 7 % 60 + 40}, "--model", "y ~ x")
    assert spec.data.missing == ("NA",)
    assert "x: {missing: [99]}" in " ".join(run("check", "mine.yaml").output.split())
