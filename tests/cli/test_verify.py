import json

import pytest

from statspec.publishing.drift import moved


def coefficient(estimate, std_error):
    statistic = std_error and estimate / std_error
    return {"estimate": estimate, "std_error": std_error, "statistic": statistic, "n": 12}


def anova(sum_sq):
    return {"z": {"sum_sq": sum_sq, "statistic": sum_sq / 2}, "Residuals": {"sum_sq": 20.0}}


@pytest.mark.parametrize(
    ("stored", "rebuilt"),
    [
        (coefficient(2.0, 0.5), coefficient(2.0 + 1e-9, 0.5)),
        (coefficient(1e-17, 0.5), coefficient(-3e-16, 0.5)),
        (
            [coefficient(0.3, None), coefficient(4e-20, None)],
            [coefficient(0.3, None), coefficient(0.0, None)],
        ),
        (anova(3e-39), anova(1e-39)),
        ({"min": -2.0, "median": 1e-16}, {"min": -2.0, "median": 0.0}),
        ({"p_value": 5.143454e-84}, {"p_value": 5.143472e-84}),
        ([{"code": "a", "message": "0.15"}], [{"code": "a", "message": "0.14"}]),
    ],
)
def test_rounding_is_no_difference(stored, rebuilt):
    assert not list(moved(stored, rebuilt))


@pytest.mark.parametrize(
    ("stored", "rebuilt"),
    [
        (coefficient(2.0, 0.5), coefficient(2.0001, 0.5)),
        (
            [coefficient(2e-12, 1e-12), coefficient(2e12, 1e12)],
            [coefficient(4e-12, 2e-12), coefficient(2e12, 1e12)],
        ),
        ({"sigma": 1e-12, "aic": -500.0}, {"sigma": 2e-12, "aic": -500.0}),
        ({"p_value": 1e-30}, {"p_value": 1e-20}),
        ({"n": 10_000_000}, {"n": 10_000_001}),
        ({"rows": [4, 9]}, {"rows": []}),
        ({"vif": None}, {"vif": 1.0}),
        ({"a": {"n": 1}}, {}),
        ({}, {"a": {"n": 1}}),
    ],
)
def test_a_change_is_one_in_any_units(stored, rebuilt):
    assert list(moved(stored, rebuilt))


def test_verify_says_what_changed_and_what_moved_and_writes_nothing(project):
    project.spec("mass.yaml")
    assert project.call("verify mass.yaml").exit_code == 2
    project.call("build mass.yaml --format json")
    stored = project.folder / "output/mass/results.json"
    results = json.loads(stored.read_text("utf-8"))
    results["provenance"]["versions"]["numpy"] = "1.0"
    stored.write_text(json.dumps(results))
    before = project.files()

    project.spec("mass.yaml", "# a comment")
    result = project.call("verify mass.yaml")
    assert (
        result.exit_code == 0
        and "the spec changed" in result.stdout
        and "numpy changed from 1.0" in result.stdout
    )

    project.spec("mass.yaml")
    data = project.folder / "penguins.csv"
    data.write_text(data.read_text().replace("3750", "3950", 1))
    result = project.call("verify mass.yaml")
    assert (
        result.exit_code == 1 and "the data changed" in result.stderr and "spec changed" not in result.stderr
    )
    assert "models.main.coefficients.flipper_length_mm.estimate was 49.6855" in result.stderr
    assert project.files() == before

    stored.write_text("[1")
    assert project.call("verify mass.yaml").exit_code == 2
