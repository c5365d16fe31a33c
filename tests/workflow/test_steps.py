import re

import numpy as np
import pandas as pd
import pytest

from statspec import SpecError
from statspec.workflow.kinds.kind import Kind
from tests.workflow.helpers import codes, main, run

FRAME = pd.DataFrame(
    {
        "y": [3.0, 5, 7, 8, 12, 12, 16, 17, 20, 20],
        "x": np.arange(10.0),
        "g": list("abcabcabca"),
        "same": "k",
        "gap": [1, 1, np.nan, *[1] * 7],
    }
)
TWO = {"small": "y ~ x", "large": "y ~ x + g"}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"model": "y ~ x + I(2 * x)"}, "x and I(2 * x) are aliased"),
        ({"model": "y ~ x + gap"}, "gap is constant"),
        ({"model": "y ~ factor(x)"}, "10 coefficients and only 10 rows"),
        ({"model": {"formula": "y ~ x", "exclude": [11]}}, "no row 11"),
        ({"model": {"formula": "y ~ x", "weights": "x - 1"}}, "negative in row 1"),
        ({"model": {"formula": "y ~ x", "weights": "gap"}}, "missing in row 3"),
        ({"model": {"formula": "y ~ x", "weights": "g"}}, "must be numbers"),
        ({"model": {"formula": "y ~ x", "cluster": "same"}}, "single cluster"),
        ({"model": {"formula": "I(y - 4) ~ x", "family": "poisson"}}, "negative in row 1"),
        ({"model": {"formula": "I(y / 2) ~ x", "family": "poisson"}}, "not a whole number in row 1"),
        ({"model": {"formula": "I(y > 10) ~ x", "family": "logistic", "cluster": "g"}}, "separation"),
        ({"model": {"formula": "y ~ x", "cluster": "g"}, "permutation": {"method": "shuffle"}}, "clustered"),
        ({"model": {"formula": "y ~ x", "family": "poisson"}, "bootstrap": {"method": "wild"}}, "poisson"),
        ({"model": "y ~ g", "tests": [{"term": "g", "alternative": "less"}]}, '"term: gb"'),
        ({"model": "y ~ x", "permutation": {"terms": ["(Intercept)"]}}, "cannot test the intercept"),
        ({"model": "y ~ x + g", "predict": [{"x": 1}]}, 'no value for "g"'),
        ({"model": "y ~ x", "predict": True}, "a list of rows"),
        ({"models": TWO, "bootstrap": {"terms": ["z"]}}, 'no term or coefficient "z"'),
    ],
)
def test_refusals_name_their_cause_once(keys, words):
    with pytest.raises(SpecError) as caught:
        run(FRAME, **keys)
    (mistake,) = caught.value.mistakes
    assert words in mistake.message


def test_mistakes_in_different_steps_come_together():
    with pytest.raises(SpecError) as caught:
        run(FRAME, "y ~ x", tests=["u"], bootstrap={"terms": ["v"]}, predict=[{"g": "a"}])
    assert len(caught.value.mistakes) == 3


def test_a_named_term_applies_to_the_models_that_have_it():
    found = run(FRAME, models=TWO, tests=["g"], bootstrap={"terms": ["gb"]}).results["models"]
    assert not {"tests", "bootstrap"} & set(found["small"])
    assert list(found["large"]["bootstrap"]["terms"]) == ["gb"]


@pytest.mark.parametrize(
    ("model", "step", "method", "words"),
    [
        ({"cluster": "g"}, "bootstrap", "residuals", 'clustered by "g"'),
        ({"cluster": "g"}, "permutation", "shuffle", 'clustered by "g"'),
        ({"family": "poisson"}, "bootstrap", "residuals", "this model is poisson"),
        ({"family": "poisson"}, "bootstrap", "wild", "this model is poisson"),
        ({"family": "poisson", "cluster": "g"}, "permutation", "shuffle", "this model is poisson"),
    ],
)
def test_a_method_that_ignores_the_design_is_refused(model, step, method, words):
    with pytest.raises(SpecError, match=words):
        run(FRAME, {"formula": "y ~ x"} | model, **{step: {"method": method}})


def test_a_question_runs_only_its_steps_and_a_model_is_fitted_once(monkeypatch):
    fits, fit = [], Kind.fit
    monkeypatch.setattr(Kind, "fit", lambda *arguments: fits.append(1) or fit(*arguments))
    questions = [
        {"id": "a", "model": "small", "fit": True},
        {"id": "b", "model": "small", "coefficients": True, "confidence": 0.8},
        {"id": "c", "compare": True},
    ]
    results = run(FRAME, models=TWO, questions=questions).results
    assert [list(steps) for steps in results["questions"].values()] == [
        ["fit"],
        ["coefficients"],
        ["compare"],
    ]
    assert list(results["questions"]["b"]["coefficients"]["x"]["ci"]) == ["80"]
    assert len(fits) == 2


def test_asking_for_more_changes_no_other_number():
    few = main(run(FRAME, "y ~ x + g", bootstrap={"terms": ["x"]}, permutation=False))
    many = main(run(FRAME, "y ~ x + g"))
    assert few["bootstrap"]["terms"]["x"] == many["bootstrap"]["terms"]["x"]


def test_rows_of_weight_zero_or_no_cluster_are_dropped_with_a_notice():
    weighted = run(FRAME, {"formula": "y ~ x", "weights": "x"})
    assert (main(weighted)["fit"]["n"], codes(weighted)[0]) == (9, "zero_weights")
    gappy = FRAME.assign(site=[None, *"aabbccdde"])
    assert "site in 1" in run(gappy, {"formula": "y ~ x", "cluster": "site"}).notices[0].message


def test_a_perfect_fit_keeps_its_estimates_and_withholds_its_tests():
    found = main(run(FRAME.assign(y=2 * FRAME.x + 1), "y ~ x"))
    assert found["coefficients"]["x"]["estimate"] == pytest.approx(2)
    assert (found["tests"][0]["p_value"], found["tests"][0]["conclusion"]) == (None, "withheld")


def test_large_data_are_resampled_only_on_request():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(4_000, 101))).add_prefix("x")
    keys = {"resampling": {}, "permutation": False, "effects": False, "explore": False}
    analysis = run(frame, "x0 ~ .", **keys)
    assert "bootstrap" not in main(analysis)
    assert "resampling_skipped" in codes(analysis)


def test_a_conclusion_holds_its_level_under_unequal_variance():
    """The classical test alone rejects about a quarter of these true nulls."""
    rng = np.random.default_rng(1)
    only_tests = {"inference": "careful", "questions": [{"id": "t", "tests": True}]}
    outcomes = []
    for _ in range(150):
        x = rng.normal(size=40)
        frame = pd.DataFrame({"x": x, "y": np.abs(x) * rng.normal(size=40)})
        outcomes.append(run(frame, "y ~ x", **only_tests).results["questions"]["t"]["tests"][0]["conclusion"])
    assert outcomes.count("reject") / 150 < 0.11 < outcomes.count("split") / 150


def test_a_term_with_no_variance_to_test_by_gets_a_notice():
    analysis = run(FRAME, {"formula": "y ~ g", "cluster": "half"}, data={"derive": {"half": "x > 4"}})
    assert main(analysis)["permutation"]["untestable"] == ["g"]
    assert "untestable" in codes(analysis)


@pytest.mark.parametrize("response", ["sex", "species", "cbind(year, year)"])
@pytest.mark.parametrize(
    ("terms", "keys", "ending"),
    [
        ("", {}, r'(logistic"|ordered)\.$'),
        (" + (1 | island)", {}, 'also take them out, and allow for the groups with "cluster"'),
        ("", {"absorb": "island"}, "also move its columns to the formula"),
    ],
)
def test_advice_on_the_family_says_what_else_must_change(response, terms, keys, ending):
    with pytest.raises(SpecError) as raised:
        run("penguins", {"formula": f"{response} ~ body_mass_g{terms}"} | keys)
    (mistake,) = raised.value.mistakes
    assert "family: " in mistake.message and re.search(ending, mistake.message)
