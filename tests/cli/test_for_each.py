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
