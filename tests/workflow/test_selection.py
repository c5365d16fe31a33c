"""`select`, from the spec to the sentences. choosing.R makes R's answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from statspec import SpecError
from tests.workflow.helpers import codes, example, main, prose, run

R = json.loads((Path(__file__).parent / "choosing.json").read_text())
PENGUINS = example("penguins").assign(
    count=lambda rows: rows.body_mass_g // 25 % 7 * (rows.flipper_length_mm // 10 - 16)
)
ROWS = pd.DataFrame(np.random.default_rng(5).normal(size=(80, 4)), columns=["a", "b", "c", "y"])
ROWS["y"] += 2 * ROWS.a + ROWS.b


def selected(select, formula="y ~ a + b + c", rows=ROWS, **keys):
    return run(rows, {"formula": formula, "select": select}, **keys)


@pytest.mark.parametrize("r", R["selections"], ids=lambda r: r["family"])
def test_the_chosen_model_is_r_s_with_its_names_and_order(r):
    model = {"formula": r["formula"], "family": r["family"], "select": r["method"]}
    found = main(run(PENGUINS, model, bootstrap=False, permutation=False))
    assert list(found["coefficients"]) == list(r["coefficients"])
    estimates = [each["estimate"] for each in found["coefficients"].values()]
    assert estimates == pytest.approx(list(r["coefficients"].values()), rel=1e-5)
    assert found["selection"]["criterion"] == pytest.approx(r["aic"]) == found["fit"]["aic"]


@pytest.mark.parametrize("method", ["forward", "backward", "both", "best"])
@pytest.mark.parametrize("by", ["aic", "bic", "adj_r_squared"])
@pytest.mark.parametrize(
    "formula", ["y ~ a * g + c + offset(b)", "y ~ 0 + g + h + a", "y ~ a:g + a:h + (b > 0)"]
)
def test_the_criterion_is_that_of_the_model_fitted(method, by, formula):
    rows = ROWS.assign(g=list("pqrs") * 20, h=np.where(ROWS.b > 0, "u", "v"))
    model = {"formula": formula, "weights": "exp(c)", "select": {"method": method, "by": by}}
    found = run(rows, model, questions=[{"id": "1", "selection": True, "fit": True}]).results["questions"][
        "1"
    ]
    assert found["selection"]["criterion"] == pytest.approx(found["fit"][by])


def test_careful_inference_concludes_nothing_of_a_selected_term_but_tests_a_kept_one():
    analysis = selected({"method": "backward", "by": "bic", "keep": "b"}, permutation=True)
    found, text = main(analysis), prose(analysis)
    assert (found["selection"]["left_out"], found["selection"]["kept"]) == (["c"], ["b"])
    assert [test["conclusion"] for test in found["tests"]] == ["withheld", "reject"]
    assert [term["conclusion"] for term in found["permutation"]["terms"].values()] == ["withheld", "reject"]
    assert found["fit"]["overall"]["conclusion"] == found["coefficients"]["a"]["conclusion"] == "withheld"
    assert "after_selection" in codes(analysis) and "No evidence is claimed for a selected term" in text
    assert text.count("No conclusion is drawn, because these same rows chose") == 3


def test_textbook_inference_concludes_as_the_table_does_and_warns():
    analysis = selected("backward", inference="textbook")
    assert main(analysis)["tests"][0]["conclusion"] == "reject" and "after_selection" in codes(analysis)
    assert "No evidence is claimed" not in prose(analysis)


def test_nothing_is_in_doubt_when_no_term_was_selected():
    analysis = selected({"method": "forward", "by": "bic", "keep": ["a", "b"]})
    assert (
        "after_selection" not in codes(analysis)
        and main(analysis)["fit"]["overall"]["conclusion"] == "reject"
    )


def test_a_model_is_not_tested_against_its_own_selection():
    models = {
        "all": "y ~ a + b + c",
        "few": {"formula": "y ~ a + b + c", "select": {"method": "best", "by": "bic"}},
    }
    assert run(ROWS, models=models).results["compare"]["tests"][0]["conclusion"] == "withheld"


def test_the_chosen_model_keeps_the_rows_of_all_candidates():
    analysis = selected({"method": "both", "by": "bic"}, rows=ROWS.assign(c=ROWS.c.mask(ROWS.index < 7)))
    assert main(analysis)["fit"]["formula"] == "y ~ a + b" and main(analysis)["fit"]["n"] == 73
    assert "c in 7" in prose(analysis)


@pytest.mark.parametrize(
    ("select", "words"),
    [
        ({"method": "forward"}, "1 add a 2"),
        ({"method": "forward", "by": "bic"}, "Selection by BIC kept 2 of 3 candidate terms"),
        ({"method": "backward", "by": "bic"}, "1 drop c 3"),
        ({"method": "backward", "by": "bic"}, "The best further change, to drop b, would give"),
        ({"method": "best", "by": "adj_r_squared"}, "A higher adjusted R² is better"),
        ({"method": "best", "by": "bic"}, "The best model of 3 terms comes next"),
    ],
)
def test_the_path_is_told(select, words):
    assert words in prose(selected(select))


@pytest.mark.parametrize(("by", "close"), [("aic", True), ("bic", False)])
def test_a_rival_within_2_is_about_as_good(by, close):
    assert ("about as good" in prose(selected({"method": "forward", "by": by}))) == close


def test_forward_selection_takes_more_candidates_than_rows_and_noise_may_leave_none():
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(20, 40))).add_prefix("x")
    found = main(selected("forward", "y ~ .", wide.assign(y=wide.x3 - wide.x30)))
    assert sorted(found["selection"]["terms"]) == ["x3", "x30"]
    assert main(selected({"method": "both", "by": "bic"}, "c ~ a + b"))["fit"]["formula"] == "c ~ 1"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"model": {"formula": "y ~ a + b", "select": {"method": "both", "keep": "z"}}},
            'no term or coefficient "z"',
        ),
        (
            {"model": {"formula": "y ~ a + b + I(a + b)", "select": "backward"}},
            r"a, b and I\(a \+ b\) are aliased",
        ),
        (
            {"model": {"formula": "y ~ (a + b + c + sin(a) + sin(b))^3 + cos(c)", "select": "best"}},
            "among 25 terms",
        ),
        ({"model": {"formula": "abs(y) ~ a", "family": "quasipoisson", "select": "best"}}, "no likelihood"),
        (
            {
                "model": {
                    "formula": "y > 0 ~ a",
                    "family": "logistic",
                    "select": {"method": "best", "by": "adj_r_squared"},
                }
            },
            "no adjusted R²",
        ),
        ({"model": {"formula": "c ~ 0 + b", "select": {"method": "both", "by": "bic"}}}, "leaves no term"),
        (
            {"model": {"formula": "y ~ a + b + c", "select": "both"}, "tests": ["c"]},
            "The selection left out c",
        ),
        ({"model": "y ~ a", "selection": True}, "Give the model"),
    ],
)
def test_mistakes_are_explained(keys, message):
    with pytest.raises(SpecError, match=message):
        run(ROWS, **keys)


@pytest.mark.parametrize(
    ("keys", "permuted"),
    [({}, 1), ({"permutation": True}, 2), ({"inference": "textbook"}, 2)],
)
def test_a_chosen_term_is_permuted_only_on_request(keys, permuted):
    model = {
        "formula": "body_mass_g ~ sex + flipper_length_mm",
        "select": {"method": "backward", "keep": ["sex"]},
    }
    found = main(run("penguins", model, **keys))
    assert list(found["permutation"]["terms"]) == ["sex", "flipper_length_mm"][:permuted]
