"""A mixed model's report: R's numbers in each step, and both outcomes of each decision."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose

import statspec
from tests.models.mixed.cases import HERE, MADE, REFERENCE
from tests.workflow.helpers import codes, main, prose, run

R = json.loads((HERE / "steps.json").read_text())
WIDE = "y ~ x * kind + class * kind + (x | school)"
BASE = "y ~ x + kind + (1 | school)"


def study(seed=1, groups=30, size=8, slopes=0.0, context=0.0, serial=0.0):
    """`context` is what a group's mean of x adds to its level, and `serial` the errors' autocorrelation."""
    rng = np.random.default_rng(seed)
    centres, errors = rng.normal(size=(groups, 1)), rng.normal(size=(groups, size))
    x = centres + rng.normal(size=(groups, size))
    for step in range(1, size):
        errors[:, step] += serial * errors[:, step - 1]
    y = (
        (1 + slopes * rng.normal(size=(groups, 1))) * x
        + context * centres
        + rng.normal(size=(groups, 1))
        + errors
    )
    return pd.DataFrame({"g": np.repeat(np.arange(groups), size), "x": x.ravel(), "y": y.ravel()})


def refusal(frame, model, **keys):
    with pytest.raises(statspec.SpecError) as caught:
        run(frame, model, **keys)
    return str(caught.value)


@pytest.mark.parametrize("name", [name for name, case in REFERENCE.items() if case["data"] == "made"])
def test_every_structure_gets_a_whole_report(name):
    r = REFERENCE[name]
    analysis = run(MADE, {"formula": r["formula"]} | ({"weights": r["weights"]} if r["weights"] else {}))
    results = main(analysis)
    assert_allclose([each["df"] for each in results["coefficients"].values()], r["df"], rtol=2e-4)
    for term, covariance in r["covariances"].items():
        sd = list(results["fit"]["random"][term]["sd"].values())
        assert_allclose(np.square(sd), covariance[:: len(sd) + 1], rtol=2e-4, atol=1e-9)
    assert ("singular_fit" in codes(analysis)) == r["singular"]
    assert "intraclass correlation is" in prose(analysis)
    assert not re.search(r"\b(nan|None|inf)\b", prose(analysis))


def test_the_intraclass_correlation():
    analysis, r = run(MADE, REFERENCE["intercept"]["formula"]), REFERENCE["intercept"]
    (between,) = r["covariances"]["school"]
    icc = between / (between + r["sigma"] ** 2)
    assert main(analysis)["fit"]["icc"] == pytest.approx(icc, rel=1e-4)
    assert f"the 16 groups of school make up {icc:.1%} of the variance of y that the fixed" in prose(analysis)


def test_a_variance_of_zero_is_said_plainly():
    analysis = run(MADE, REFERENCE["zero"]["formula"])
    assert main(analysis)["fit"]["icc"] == 0
    assert "between groups of school is estimated at zero" in prose(analysis)
    assert "perfectly correlated" in prose(run(MADE, REFERENCE["perfect_correlation"]["formula"]))


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_analysis_of_variance(kind):
    rows = main(run(MADE, WIDE, anova={"type": kind}))["anova"].values()
    keys = ("sum_sq", "mean_sq", "df", "df_denominator", "statistic", "p_value")
    assert_allclose([[row[key] for key in keys] for row in rows], R["anova"][kind - 1], rtol=1e-3)


def test_means_and_inflation():
    levels = main(run(MADE, BASE, means="kind"))["means"]["kind"]["levels"].values()
    assert_allclose(
        [[each[key] for key in ("estimate", "std_error", "df")] for each in levels], R["means"], 1e-4
    )
    terms = main(run(MADE, "y ~ x + z + size + kind + (1 | school)"))["collinearity"].values()
    assert_allclose([each["vif"] for each in terms], R["vif"], rtol=1e-5)


def test_predictions_for_a_known_group_and_a_new_one():
    row = {"x": 1, "kind": "q", "class": "a"}
    analysis = run(MADE, WIDE, predict=[row | {"school": 12}, row, row | {"school": 99}])
    known, new, unknown = main(analysis)["predict"]
    assert_allclose([known["estimate"], new["estimate"]], [R["known"], R["average"]], rtol=1e-5)
    assert (known["groups"], new["groups"]) == ({"school": "12"}, {"school": None})
    assert known["stated"]["ci"] == known["ci"] and unknown["pi"] == new["pi"]
    assert np.ptp([*known["pi"]["95"].values()]) < np.ptp([*new["pi"]["95"].values()])
    assert prose(analysis).count("is from a new school") == 2
    assert codes(analysis).count("unknown_group") == 1


def test_a_table_is_predicted_as_its_rows_are():
    formula = "y ~ kind + (x | school) + (1 | school:class)"
    rows = [{"x": 1, "kind": "q", "class": "a", "school": school} for school in (12, 99)]
    rows.append({"x": 0, "kind": "p", "class": "unheard of", "school": 16})
    analysis = run(MADE, formula, predict=rows)
    table = analysis.predict(pd.DataFrame(rows))
    expected = [[row["estimate"], *row["pi"]["95"].values()] for row in main(analysis)["predict"]]
    assert_allclose(table[["estimate", "pi_95_low", "pi_95_high"]], expected)
    assert table.new_group.tolist() == [False, True, True]
    assert_allclose(analysis.predict(MADE).estimate, analysis.rows.fitted)
    assert_allclose(analysis.predict(MADE[["x", "kind"]]).estimate, analysis.rows.fitted_fixed)


@pytest.mark.parametrize(
    ("name", "small", "large"),
    [
        ("fixed", "y ~ x + (1 | school)", BASE),
        ("slope", BASE, "y ~ x + kind + (x | school)"),
        ("none", "y ~ x + kind", BASE),
    ],
)
def test_comparison_by_maximum_likelihood(name, small, large):
    analysis = run(MADE, models={"large": large, "small": small})
    found, r = analysis.results["compare"], R[name]
    (test,) = found["tests"]
    assert_allclose([test["statistic"], test["df"], test["p_value"]], r["test"], rtol=1e-4)
    for key in ("aic", "bic"):
        assert_allclose([found["models"][model][key] for model in ("small", "large")], r[key], rtol=1e-7)
    assert test["conclusion"] == "reject"
    assert (test["stated"]["method"] == "likelihood-ratio") == (name != "fixed")
    assert ("on the cautious side" in prose(analysis)) == (name != "fixed")


@pytest.mark.parametrize("other", ["y ~ x + kind + (x | rater)", "y ~ x + z + size + class + (1 | school)"])
def test_models_that_are_not_nested_get_no_test(other):
    assert run(MADE, models={"one": BASE, "other": other}).results["compare"]["tests"] == []


def test_a_needed_random_term_settles_the_comparison():
    analysis = run(study(), models={"plain": "y ~ x", "mixed": "y ~ x + (1 | g)"})
    assert "not settled" not in prose(analysis).split("plain against mixed")[-1]


def test_a_needless_random_term_is_not_preferred():
    found = run(MADE, models={"plain": "alike ~ x", "mixed": "alike ~ x + (1 | school)"}).results["compare"]
    assert (found["tests"][0]["conclusion"], found["rivals"][0]["lowest_aic"]) == ("retain", "plain")


@pytest.mark.parametrize(
    ("code", "fault", "words"),
    [
        ("varying_slopes", {"slopes": 1}, "y ~ x + (1 + x | g)"),
        ("within_and_between", {"context": 2}, "blends two that differ"),
        ("serial_in_groups", {"serial": 0.7}, "more similar residuals than the random effects account for"),
    ],
)
def test_the_conditions_on_groups(code, fault, words):
    sound, faulty = (run(frame, "y ~ x + (1 | g)") for frame in (study(), study(**fault)))
    assert codes(sound) == [] and words not in prose(sound)
    assert code in codes(faulty) and words in prose(faulty)
    assert "not settled" not in prose(faulty)


def test_a_series_across_groups_is_not_checked():
    """Neighbours in time are in different groups, which the jackknife takes as independent."""
    frame = study(serial=0.9, groups=1, size=240).assign(g=np.arange(240) % 30)
    assert "autocorrelation" in codes(run(frame, "y ~ x + (1 | g)"))


def test_a_missing_slope_widens_the_stated_interval():
    frame = study(slopes=1)
    methods = [
        main(run(frame, f"y ~ x + ({each} | g)"))["coefficients"]["x"]["stated"]["method"] for each in "1x"
    ]
    assert methods == ["jackknife", "satterthwaite"]


def test_the_joint_check_is_hotellings_test_in_a_balanced_design():
    frame = study(groups=7, size=6, slopes=1).assign(level=list("abc") * 14)
    means = frame.pivot_table("y", "g", "level").to_numpy()
    gaps = means[:, 1:] - means[:, :1]
    squared = 7 * gaps.mean(axis=0) @ np.linalg.solve(np.cov(gaps.T), gaps.mean(axis=0))
    analysis = run(frame, "y ~ level + (1 | g)")
    check = main(analysis)["tests"][0]["check"]
    assert_allclose([check["statistic"], check["df1"], check["df2"]], [squared * 5 / 12, 2, 5])
    assert "7 groups are too few to resample" in prose(analysis)


def test_a_joint_check_needs_more_groups_than_coefficients():
    analysis = run(study(groups=7).assign(level=list("abcdefgh") * 7), "y ~ level + (1 | g)")
    assert main(analysis)["tests"][0]["check"]["p_value"] is None
    assert "No robust test can be made here" in prose(analysis)


def test_the_coefficient_within_groups_is_that_of_fixed_effects():
    frame = study(context=2)
    (found,) = main(run(frame, "y ~ x + (1 | g)"))["conditions"]["within_and_between"]
    means = frame.groupby("g").transform("mean")
    assert found["within"] == pytest.approx(np.polyfit(frame.x - means.x, frame.y - means.y, 1)[0])
    assert found["between"] == pytest.approx(np.polyfit(means.x, means.y, 1)[0])


def test_an_influential_group():
    frame = study(groups=10)
    assert "No g has a Cook’s distance above 1" in prose(run(frame, "y ~ x + (1 | g)"))
    analysis = run(frame.assign(y=frame.y + 12 * frame.x * (frame.g == 4)), "y ~ x + (1 | g)")
    assert main(analysis)["influence"]["groups"]["g"]["influential"] == ["4"]
    assert "The fit depends heavily on g 4" in prose(analysis)


def test_the_bootstrap_draws_whole_groups():
    """In a balanced design the estimate is the mean of the groups' means, whatever the variances."""
    frame = study()
    found = main(run(frame, "y ~ 1 + (1 | g)", resampling={"reps": 20_000}))["bootstrap"]["terms"][
        "(Intercept)"
    ]
    assert found["std_error"] == pytest.approx(frame.groupby("g").y.mean().std(ddof=0) / 30**0.5, rel=0.02)


def test_a_studentized_bootstrap_is_near_the_t_interval():
    results = main(
        run(
            study(groups=100),
            "y ~ x + (1 | g)",
            bootstrap={"interval": "studentized"},
            resampling={"reps": 2000},
        )
    )
    ours, check = results["bootstrap"]["terms"]["x"]["ci"]["95"], results["coefficients"]["x"]["check"]
    assert_allclose([*ours.values()], [*check["ci"]["95"].values()], atol=0.3 * check["std_error"])


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("y ~ x + (1 | school) + (1 | rater)", "the groupings cross"),
        ("y ~ x + (1 | class)", "3 groups are too few"),
    ],
)
def test_resampling_needs_independent_groups(formula, reason):
    analysis = run(MADE, formula)
    assert "bootstrap" not in main(analysis) and reason in prose(analysis)
    assert main(analysis)["coefficients"]["x"]["check"] is None
    assert ("few_groups" in codes(analysis)) == ("few" in reason)
    assert reason in refusal(MADE, formula, permutation=True)


def test_held_out_rows_are_whole_groups():
    frame = study()
    rows = statspec.run({"data": {"split": 0.8}, "model": "y ~ x + (1 | g)", "bootstrap": False}, frame).rows
    assert frame.g.iloc[rows.row - 1].value_counts().tolist() == [8] * 24
    assert "the groupings cross" in refusal(MADE, "y ~ x + (1 | school) + (1 | rater)", validate=True)


def test_a_mixed_model_is_a_remedy_for_repeated_units():
    frame = study().rename(columns={"g": "subject"})
    (notice,) = (each for each in run(frame, "y ~ x").notices if each.code == "repeated_units")
    remedy = yaml.safe_load(re.findall(r'"(model: [^"]*\|[^"]*)"', notice.message)[0])
    assert codes(run(frame, **remedy, data={"id": "subject"})) == []


def test_a_missing_grouping_is_noticed():
    assert "y ~ x + (1 | rater) + (1 | school)" in prose(run(MADE, "y ~ x + (1 | rater)"))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({"formula": "I(y > 10) ~ x + (1 | school)", "family": "logistic"}, "generalized linear mixed model"),
        ({"formula": "kind ~ x + (1 | school)", "family": "logistic"}, "generalized linear mixed model"),
        ({"formula": BASE, "cluster": "school"}, '"cluster" cannot go with random terms'),
        ({"formula": BASE, "covariance": "HC3"}, '"covariance" cannot go with random terms'),
        ({"formula": BASE, "select": "backward"}, '"select" cannot go with random terms'),
        ("y ~ rater + (1 | rater)", "Keep rater in only one"),
        ("y ~ (1 | school) + (x | school)", "(1 | school) and (1 + x | school) cannot be told apart"),
        ("y ~ (I(size > 0) | school)", "only if its predictor varies within them"),
        ("size ~ x + (1 | school)", "no residual variance"),
    ],
)
def test_refusals(model, words):
    assert words in refusal(MADE, model)


@pytest.mark.parametrize("family", ["gaussian", "logistic", "poisson", "multinomial", "ordinal"])
def test_a_text_response_gets_one_error(family):
    (line,) = refusal(MADE, {"formula": "kind ~ x + (1 | school)", "family": family}).splitlines()
    assert ("is a category" if family == "gaussian" else "generalized linear mixed model") in line


def test_a_fit_that_does_not_converge_is_not_reported(monkeypatch):
    monkeypatch.setattr("statspec.models.mixed.search.MOST_ITERATIONS", 1)
    assert "does not converge" in refusal(MADE, "y ~ x + (x | school)")


def test_other_models_do_not_load_it():
    code = (
        "import sys, statspec.workflow, statspec.report.charts; print('statspec.models.mixed' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("model", "errors"),
    [("y ~ x", ["HC3"]), ({"formula": "y ~ x", "absorb": "g"}, ["HC1"]), ("y ~ x + (1 | g)", [])],
)
def test_a_summary_advises_only_robust_errors_that_the_model_takes(model, errors):
    frame = study()
    frame["y"] = 3 * frame.x + np.exp(frame.x / 2) * np.random.default_rng(2).normal(size=len(frame))
    notices = run(frame, model, report={"style": "summary"}).notices
    (message,) = (each.message for each in notices if each.code == "unequal_spread")
    assert re.findall(r"covariance: (\w+)", message) == errors
