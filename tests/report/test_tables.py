import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

import statspec
from statspec.cli.app import app
from statspec.report.tables import spreadsheet_csv

EXAMPLES = Path(__file__).resolve().parents[2] / "analyses/examples"
PENGUINS = pd.read_csv(EXAMPLES / "data/penguins.csv")
QUICK = {"resampling": {"reps": 200}}


def build(folder, spec, formats):
    (folder / "it.yaml").write_text(yaml.safe_dump(spec | QUICK))
    options = ["--format", formats, "--out", str(folder), "--root", folder.anchor, "--jobs", "1"]
    done = CliRunner().invoke(app, ["build", str(folder / "it.yaml"), *options])
    assert done.exit_code == 0, done.output
    return folder / "it"


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def assert_same_numbers(row, stored):
    expected = pd.json_normalize(stored, sep="_").iloc[0]
    shared = [name for name in expected.index if isinstance(expected[name], float) and name in row]
    assert len(shared) >= 5
    assert list(row[shared]) == pytest.approx(list(expected[shared]), rel=1e-9)


@pytest.mark.parametrize(
    ("example", "basis", "columns"),
    [
        ("doctor-visits-poisson", "overdispersed", {"robust_p_value", "robust_ci_95_low", "ratio_estimate"}),
        ("investment-clustered", "cluster", {"classical_std_error"}),
        ("food-weighted", "classical", {"robust_std_error"}),
        ("food-robust", "robust", {"robust_std_error", "classical_std_error"}),
        ("penguin-sex-logistic", "classical", {"robust_std_error", "ratio_ci_95_high"}),
    ],
)
def test_the_commands_tables_agree_with_its_results(tmp_path, example, basis, columns):
    spec = yaml.safe_load((EXAMPLES / f"{example}.yaml").read_bytes())
    data = spec["data"] if isinstance(spec["data"], dict) else {"path": spec["data"]}
    out = build(tmp_path, spec | {"data": data | {"path": str(EXAMPLES / data["path"])}}, "csv,json")
    tables = {path.stem: pd.read_csv(path) for path in out.glob("tables/*")}
    name, steps = json.loads((out / "results.json").read_bytes())["models"].popitem()
    coefficients, models, rows, replicates = (
        tables[table].query("model == @name", local_dict={"name": name})
        for table in ("coefficients", "models", "rows", "replicates")
    )

    assert list(coefficients.term) == list(steps["coefficients"]) and columns <= set(coefficients)
    for _, row in coefficients.iterrows():
        assert_same_numbers(row, steps["coefficients"][row.term])
    assert_same_numbers(models.iloc[0], steps["fit"])
    assert (models.basis.item(), len(rows)) == (basis, steps["fit"]["n"])
    for listed in steps["influence"]["first_rows"] + steps["influence"]["flagged"]:
        assert_same_numbers(rows.set_index("row").loc[listed["row"]], listed)
    values = replicates.groupby(["step", "term"]).value
    for term, found in steps["bootstrap"]["terms"].items():
        assert values.std()["bootstrap", term] == pytest.approx(found["std_error"])
    for term, found in steps["permutation"]["terms"].items():
        assert values.std()["permutation", term] == pytest.approx(found["null_sd"])


def test_every_model_has_tables_though_questions_name_no_step_for_it():
    models = {"mass": "body_mass_g ~ sex", "sex": {"formula": "sex ~ body_mass_g", "family": "logistic"}}
    questions = [{"id": "1a", "model": "mass", "bootstrap": True}]
    analysis = statspec.run(QUICK | {"models": models, "questions": questions}, PENGUINS)
    means = PENGUINS.groupby("sex").body_mass_g.mean()
    assert list(analysis.coefficients.model) == ["mass", "mass", "sex", "sex"]
    assert analysis.coefficients.estimate[1] == pytest.approx(means["male"] - means["female"])
    assert list(analysis.models.r_squared.isna()) == [False, True]
    assert analysis.replicates.value_counts(["model", "question"]).to_dict() == {("mass", "1a"): 200}


def test_a_perfect_fit_has_estimates_and_empty_tests():
    analysis = statspec.run({"model": "y ~ x"}, pd.DataFrame({"x": range(9), "y": range(1, 19, 2)}))
    assert list(analysis.coefficients.estimate) == pytest.approx([1, 2])
    assert analysis.coefficients.p_value.dtype == float and analysis.coefficients.p_value.isna().all()
    assert analysis.replicates.empty and "value" in analysis.replicates


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_no_text_is_a_formula_in_a_spreadsheet(dtype):
    risky, plain = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\r=1"], ["-2.5", "a=b", 'é,"\n']
    frame = pd.DataFrame({"=head": pd.Series([*risky, *plain, None], dtype=dtype), "x": -1e-20})
    expected = [*(f"'{text}" for text in risky), *plain, ""]
    assert cells(spreadsheet_csv(frame)) == [["'=head", "x"], *([text, "-1e-20"] for text in expected)]
    assert frame.iloc[0, 0] == "=1+1"


def test_only_text_beyond_ascii_gets_a_byte_order_mark():
    assert spreadsheet_csv(pd.DataFrame({"a": ["e"]})) == b"a\r\ne\r\n"
    assert spreadsheet_csv(pd.DataFrame({"a": ["é"]})) == "a\r\né\r\n".encode("utf-8-sig")


def test_odd_names_stay_text_in_tables_and_figures(tmp_path):
    random = np.random.default_rng(1)
    groups = ["<b>&", "a\x01b", "=c"] * 10
    frame = pd.DataFrame({"who": [f"=A{row}" for row in range(30)], "g": groups, "y": random.normal(size=30)})
    frame.to_csv(tmp_path / "odd.csv", index=False)
    out = build(tmp_path, {"data": {"path": "odd.csv", "id": "who"}, "model": "y ~ g"}, "csv,svg")
    assert cells((out / "tables/rows.csv").read_bytes())[1][:3] == ["main", "1", "'=A0"]
    drawings = [ElementTree.parse(path).getroot() for path in out.glob("figures/*.svg")]
    assert {root.tag for root in drawings} == {"{http://www.w3.org/2000/svg}svg"}
    assert "<b>&" in {text for root in drawings for text in root.itertext()}


def test_a_long_table_has_the_bytes_that_pandas_writes():
    random, rows = np.random.default_rng(1), 40_000
    edges = [0.0, -0.0, 1e-4, 9.9e-5, 1e15, 1e16, 5e-324, np.inf, -np.inf, np.nan]
    frame = pd.DataFrame(
        {
            "any": np.frombuffer(random.bytes(8 * rows)),
            "usual": random.normal(size=rows) * 10.0 ** random.integers(-6, 18, rows),
            "edge": random.choice(edges, rows),
            "whole": random.integers(-(2**62), 2**62, rows),
            "flag": pd.array(random.choice([True, False, None], rows), "boolean"),
            "a, b": random.choice(["NaN", "a,b", 'say "a"', "a\nb", "a\rb", "", None, 2.5], rows),
        }
    )
    for table in (frame, frame[:0]):
        assert spreadsheet_csv(table) == table.to_csv(index=False, lineterminator="\r\n").encode()
