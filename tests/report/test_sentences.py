"""The figures in these sentences are R's, from confint() and summary() on the same models."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

from statspec.report.phrases import singular
from tests.workflow.helpers import example, main, prose, run

DESCRIBED = {
    "observations": "penguins",
    "variables": {
        "body_mass_g": {"label": "body mass", "unit": "grams"},
        "flipper_length_mm": {"label": "flipper length", "unit": "millimetres"},
    },
}
FULL = "body_mass_g ~ flipper_length_mm + species + sex"


def says(model, frame="penguins", **keys):
    return prose(
        run(frame, model, **(DESCRIBED if isinstance(frame, str) and frame == "penguins" else {}) | keys)
    )


def test_intervals_follow_the_sign_and_name_what_is_held():
    text = says(FULL)
    assert (
        "mean body mass is 20.02 grams higher for each further millimetre of flipper length, among penguins "
        "of the same species and sex. With 95% confidence, it is 14.43 to 25.62 grams higher."
    ) in text
    assert "With 95% confidence, it is anything from 178.8 grams lower to 3.5" in text
    assert "No row of the data is like that" in text
    assert "it is 456.0 to 604.8 grams lower" in says(
        FULL, variables=DESCRIBED["variables"] | {"sex": {"baseline": "male"}}
    )


def test_conclusions_name_their_model_and_never_accept_or_claim_a_cause():
    text = says(FULL, tests=["sex", "speciesChinstrap"])
    assert (
        "is higher where sex is male than where it is female, in the model that also includes flipper length"
        in text
    )
    assert "That does not show the null hypothesis to be true" in text
    assert not re.search(r"\baccept|\bcaused\b|leads to|effect of|p = 0\.0+\b", text)


def test_a_main_effect_holds_only_where_its_partner_is_at_baseline_or_zero():
    text = says("body_mass_g ~ flipper_length_mm * species", tests=["species"])
    assert "Where species is Chinstrap, it is 34.57 grams higher" in text
    assert "with species, for penguins where flipper length is 0" in text
    assert "The data have no row where flipper length is 0" in text


@pytest.mark.parametrize("curve", ["poly(income, 2)", "income + I(income^2)", "income + square"])
def test_a_polynomial_is_never_read_as_a_slope(curve):
    text = says(f"food ~ {curve}", "households", data={"derive": {"square": "income^2"}})
    assert "each increase of" not in text
    assert "The slope of income is not constant" in text


def test_unequal_variance_adds_the_robust_interval():
    assert "0.3429 to 0.6274 higher, without assuming equal variance" in says("food ~ income", "households")


def test_tests_that_disagree_are_both_given():
    text = says("food ~ income", "households", tests=[{"term": "income", "value": 0.55}])
    assert "test rejects the null hypothesis (p < 0.0001), but the jackknife test does not" in text
    assert "rests on equal variance" in text


def test_glms_speak_of_odds_and_rates_and_not_of_least_squares():
    logistic = says({"formula": "sex ~ body_mass_g", "family": "logistic"})
    assert "each further 100 grams of body mass goes with" in logistic
    assert "times the odds that sex is male" in logistic
    rates = says(
        {"formula": "visits ~ health + offset(log(disease + 1))", "family": "poisson"}, "doctor-visits"
    )
    assert "times the rate of visits" in rates
    assert not re.search("R²|Shapiro|Breusch|east squares|equal variance", logistic + rates)


def test_each_remedy_is_a_line_that_builds():
    frame = example("households").rename(columns={"income": "net income, francs"})
    page = run(frame, "food ~ `net income, francs`").html
    lines = [line.replace("&#39;", "'") for line in re.findall(r"<code>(model: [^<]*)</code>", page)]
    remedies = [yaml.safe_load(line)["model"] for line in lines if "COLUMN" not in line]
    assert len(remedies) >= 4
    for remedy in remedies:
        assert (
            run(frame, remedy, questions=[{"id": "1", "fit": True}]).results["questions"]["1"]["fit"]["n"]
            > 230
        )


def test_many_terms_get_prose_for_those_named():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 13))).add_prefix("x")
    text = says("x0 ~ .", frame, tests=["x11"], bootstrap=False)
    assert "x11 With the usual standard errors" in text
    assert "x1 With the usual standard errors" not in text
    assert "and 7 other predictors" in text


def test_users_text_stays_text():
    hostile = "<img src=x> {{ 7 * 7 }} $a_b$ \x1b[31m<!--0-->"
    keys = {
        "title": hostile,
        "observations": hostile,
        "variables": {"food": {"label": hostile, "unit": hostile}},
    }
    page = run("households", "food ~ income", **keys).html
    assert "&lt;img src=x&gt; {{ 7 * 7 }} $a_b$" in page
    assert not re.search("<img|\x1b|<!--", page)


@pytest.mark.parametrize(
    "pair",
    [
        "months:month",
        "square feet:square foot",
        "inches:inch",
        "miles per hour:mile per hour",
        "degrees Celsius:degree Celsius",
        "thousands of dollars:thousand dollars",
        "pennies:penny",
        "ms:ms",
        "m/s:m/s",
        "gauss:gauss",
    ],
)
def test_one_of_a_unit(pair):
    plural, one = pair.split(":")
    assert singular(plural) == one


def test_a_prediction_adds_the_robust_interval_too():
    """From checks.R."""
    assert "1303 to 1903, without assuming equal variance" in says(
        "food ~ income", "households", predict=[{"income": 3000}]
    )


@pytest.mark.parametrize("style", ["worked", "brief"])
def test_a_hypothesis_is_about_coefficients_and_gives_its_interval(style):
    keys = {
        "tests": [{"hypothesis": "income = 0.1"}],
        "confidence": 0.9,
        "inference": "textbook",
        "report": {"style": style},
    }
    text = says("food ~ income", "households", **keys)
    assert "evidence that the coefficient satisfies income > 0.1" in text
    assert "estimated at 0.4852, with a 90% interval of 0.4615 to 0.5089" in text


def test_group_means_that_differ_from_zero_are_no_evidence_about_the_groups():
    frame = pd.DataFrame({"g": list("aaabbb"), "y": [9.0, 10, 11] * 2})
    assert "not enough evidence of a difference" in says("y ~ 0 + g", frame)


def test_the_best_of_many_null_levels_is_no_finding():
    frame = pd.DataFrame({"g": [f"L{i % 40}" for i in range(400)]})
    frame["y"] = np.random.default_rng(3).normal(size=400)
    analysis = run(frame, "y ~ g", bootstrap=False, permutation=False)
    assert min(each["p_value"] for each in list(main(analysis)["coefficients"].values())[1:]) < 0.05
    assert (
        "not enough evidence that mean y varies with g"
        in prose(analysis).partition("These findings describe")[0]
    )


def test_overdispersion_is_not_taken_for_influence_or_a_bend():
    """With R's quasipoisson, the largest Cook's distance is 0.19."""
    model = {"formula": "visits ~ coinsurance + disease + health", "family": "poisson"}
    analysis = run("doctor-visits", model, bootstrap=False)
    assert "The fit depends" not in prose(analysis)
    assert main(analysis)["conditions"]["bins_outside"] <= 4  # 5% of 31 are expected


def test_a_low_threshold_does_not_make_influence_heavy():
    assert "The fit depends most on" in says(FULL, influence={"cooks_distance": 0.01})


def test_differently_weighted_errors_are_not_compared():
    models = {"plain": "food ~ income", "weighted": {"formula": "food ~ income", "weights": "1 / income"}}
    assert "Leave-one-out error" not in says(None, "households", models=models)


@pytest.mark.parametrize("terms", ["a * b", "a + a:b"])
def test_each_groups_difference_is_that_of_its_cell_means_however_it_is_coded(terms):
    frame = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuvvuuvv"), "y": [0.0, 2, 9, 11, 3, 5, 4, 6]})
    analysis = run(frame, f"y ~ {terms}", bootstrap=False)
    assert main(analysis)["coefficients"]["aq"]["reading"]["by_group"]["v"]["estimate"] == pytest.approx(-5)


def test_influence_in_long_data_is_not_rounded_to_zero():
    """With no predictor and residuals of ±1, every row's leverage is 1/n."""
    text = says("y ~ 1", pd.DataFrame({"y": np.tile([1.0, 3.0], 2_500)}), bootstrap=False)
    assert "the largest is 0.00020" in text
