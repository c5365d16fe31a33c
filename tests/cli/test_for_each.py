import hashlib
import io
import json

import pandas as pd
import pytest

ROSTER = """for_each: {roster: students.csv, sample: 40}
questions:
  - id: 1a
    coefficients: true
    influence: true
    answer: "={{ coefficients.flipper_length_mm.estimate | round(1) }} grams"
"""


def build_for(project, *students, spec=ROSTER):
    (project.folder / "students.csv").write_text("\n".join(["login", *students]), "utf-8")
    project.spec("hw.yaml", spec)
    return project.call("build hw.yaml --format json")


def test_a_students_file_gives_the_key_and_depends_on_no_other_student(project):
    assert build_for(project, "007", "NA", "Zoë").exit_code == 0
    before = project.files("output/hw")
    assert before["007/data.csv"] != before["NA/data.csv"]
    assert build_for(project, "new", "Zoë", "007").exit_code == 0
    after = project.files("output/hw")
    assert {name.split("/")[0] for name in after} == {".statspec.json", "answers.csv", "new", "Zoë", "007"}
    assert not (project.folder / "output/hw/NA").exists()
    assert (after["007/data.csv"], after["007/results.json"]) == (
        before["007/data.csv"],
        before["007/results.json"],
    )

    rows = pd.read_csv(io.BytesIO(after["007/data.csv"]))
    assert len(rows) == 40 and list(rows) == list(pd.read_csv("penguins.csv"))
    assert rows["year"].dtype == int
    x, y = rows["flipper_length_mm"], rows["body_mass_g"]
    slope = x.cov(y) / x.var()
    answers = pd.read_csv(io.BytesIO(after["answers.csv"]), dtype={"student": str}).set_index("student")
    assert list(answers.index) == ["new", "Zoë", "007"]
    assert list(answers.loc["007"]) == [f"'={slope:.1f} grams", pytest.approx(slope)]

    own = project.spec("own.yaml", ROSTER.partition("\n")[2])
    own.write_text(own.read_text().replace("penguins.csv", "output/hw/007/data.csv"))
    project.call("build own.yaml --format json")
    key, worked = json.loads(after["007/results.json"]), json.loads(project.files()["own/results.json"])
    assert worked["questions"] == key["questions"]
    assert project.call("verify hw.yaml").exit_code == 0


@pytest.mark.parametrize(
    ("students", "words"),
    [
        (["ann", "../up"], "cannot be a file name"),
        (["ann", "nul.txt"], "Windows"),
        (["ann", "bo."], "ends with a dot"),
        (["ann", "bo", "ann"], "twice"),
        (["ann", "Ann"], "one file name"),
        (["ann", "Answers.csv"], "one file name"),
    ],
)
def test_a_name_that_cannot_be_a_folder_is_refused_at_the_roster(project, students, words):
    result = build_for(project, *students)
    assert result.exit_code == 2 and "hw.yaml:4:20: " in result.stderr and words in result.stderr
    assert not project.files()


@pytest.mark.parametrize(
    "first", ["ann", "student1", "1001", "Sid", "id007", "ann@example.org", "ann,Student"]
)
def test_a_first_line_that_may_be_a_student_is_refused_until_it_is_named(project, first):
    (project.folder / "students.csv").write_text(f"{first}\nbo{',x' * first.count(',')}\n")
    project.spec("hw.yaml", ROSTER)
    result = project.call("check hw.yaml")
    assert result.exit_code == 2 and "add a header row" in result.stderr
    project.spec("hw.yaml", ROSTER.replace("sample", f"id: {first.partition(',')[0]}, sample"))
    assert project.call("check hw.yaml").exit_code == 0


@pytest.mark.parametrize(
    "heading", ["ID", "student_id", "Student Name", "NetID", "E-mail address", "username"]
)
def test_a_usual_heading_needs_no_id(project, heading):
    (project.folder / "students.csv").write_text(f"{heading}\nAnn Lee\nBo Ng\n")
    project.spec("hw.yaml", ROSTER)
    assert project.call("build hw.yaml --format json").exit_code == 0
    assert list(pd.read_csv("output/hw/answers.csv")["student"]) == ["Ann Lee", "Bo Ng"]


def test_a_students_file_keeps_its_levels_and_disarms_only_formulas(project):
    levels = ["+", "-", "-5 to 0", "@home", "=1+1", "-SUM(A1)", "é"]
    rows = [f"{levels[row % 7]},{row**2 % 11},{row % 2 * -1e-7 or ''}" for row in range(28)]
    (project.folder / "d.csv").write_text("\n".join(["g,y,+/-", *rows]), "utf-8")
    (project.folder / "class.csv").write_text("id\nann\n")
    (project.folder / "hw.yaml").write_text(
        "data: {path: d.csv, filter: 'g != \"@home\" | y > 0'}\nmodel: y ~ g\nfor_each: {roster: class.csv}\n"
        "variables: {g: {baseline: '-'}}\npredict: [{g: '=1+1'}, {g: '+'}]\nresampling: {reps: 100}\n"
    )
    assert project.call("build hw.yaml --format json").exit_code == 0
    files = project.files("output/hw/ann")
    assert files["data.csv"].startswith(b"g,y,+/-\r\n+,0,NA\r\n-,1,-1e-07\r\n")
    handed = set(pd.read_csv(io.BytesIO(files["data.csv"]))["g"])
    assert handed == {"+", "-", "-5 to 0", "@home", "'=1+1", "'-SUM(A1)", "é"}
    key = json.loads(files["results.json"])
    names = {"(Intercept)", *(f"g{level}" for level in levels if level != "-")}
    assert set(key["models"]["main"]["coefficients"]) == names
    assert key["provenance"]["data_sha256"] == hashlib.sha256(files["data.csv"]).hexdigest()


def test_a_sample_cannot_outnumber_the_rows(project):
    result = build_for(project, "ann", spec=ROSTER.replace("40", "345"))
    assert result.exit_code == 2 and "hw.yaml:4:42: " in result.stderr and "344" in result.stderr


def test_each_group_is_analysed_alone(project):
    project.spec("mass.yaml", "for_each: sex")
    result = project.call("build mass.yaml --format json")
    assert result.exit_code == 0 and "11 rows" in result.stdout
    sizes = {
        sex: json.loads(project.files()[f"mass/{sex}/results.json"])["models"]["main"]["fit"]["n"]
        for sex in ("female", "male")
    }
    assert sizes == {"female": 165, "male": 168}
    assert list(pd.read_csv("output/mass/answers.csv")["sex"]) == ["female", "male"]


def test_one_group_that_fails_is_named_and_nothing_is_written(project):
    spec = project.spec("mass.yaml", "for_each: island")
    spec.write_text(spec.read_text().replace("flipper_length_mm", "species"))
    result = project.call("build mass.yaml --format json")
    assert result.exit_code == 2 and "for Torgersen: " in result.stderr
    assert not project.files()
