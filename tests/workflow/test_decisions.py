"""Both outcomes of each decision, as it is stored and as it is said.

The samples are fixed. The tests that they set against each other are held to R in test_checks_against_r.py.
"""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import ndtri

from tests.workflow.helpers import codes, example, main, prose, run

FAST = {"bootstrap": False, "permutation": False, "explore": False, "effects": False}
FIRMS, VISITS = example("firms"), example("doctor-visits").head(300)
HOUSEHOLDS = example("households").sample(frac=1, random_state=1)
PENGUINS = example("penguins").dropna().sample(frac=1, random_state=1)
CLUSTERED = {"formula": "invest ~ value + firm", "cluster": "firm"}


def even(n=60, seed=10):
    """Meets every condition, with errors at the normal quantiles."""
    rng = np.random.default_rng(seed)
    x, z, e = (rng.permutation(ndtri((np.arange(n) + 0.5) / n)) for _ in range(3))
    return pd.DataFrame({"x": x, "z": z, "e": e, "y": x + e})


def only_test(frame, model, test, **keys):
    analysis = run(frame, model, tests=[test], **FAST | keys)
    return main(analysis)["tests"][0], prose(analysis), codes(analysis)


def test_a_sound_model_raises_no_doubt():
    assert codes(run(even(), "y ~ x + z")) == []


@pytest.mark.parametrize(
    ("test", "conclusion", "words"),
    [
        ({"term": "x"}, "reject", "we reject the null hypothesis"),
        ({"term": "x"}, "reject", "give evidence that mean y is higher at higher values of x"),
        ({"term": "z"}, "retain", "we do not reject the null hypothesis"),
        ({"term": "x", "value": 2}, "reject", "give evidence that the coefficient of x is less than 2"),
        ({"term": "x", "alternative": "greater"}, "reject", "lies wholly above 0"),
        ({"term": "x", "alternative": "less"}, "retain", "does not lie wholly below 0"),
        ({"term": "x", "value": 1}, "retain", "contains 1. That agrees with the test"),
        ({"term": "x", "value": -1}, "reject", "leaves out −1. That agrees with the test"),
        ({"terms": ["x", "z"]}, "reject", "give evidence that mean y varies with at least one of x and z"),
    ],
)
def test_the_usual_test_stands_where_the_check_agrees(test, conclusion, words):
    found, text, notices = only_test(even(), "y ~ x + z", test)
    assert (found["conclusion"], found["stated"]["method"]) == (conclusion, "classical")
    assert found["stated"]["p_value"] == found["p_value"] != found["check"]["p_value"]
    assert words in text
    assert "gives the same answer" in text
    assert "unsettled" not in notices


def test_a_falling_slope_is_called_lower():
    assert "evidence that mean y is lower at higher" in only_test(even().eval("y = -y"), "y ~ x", "x")[1]


def test_a_check_that_is_notably_wider_is_stated():
    found, text, notices = only_test(HOUSEHOLDS, "food ~ income", "income")
    assert (found["conclusion"], found["stated"]) == ("reject", found["check"])
    assert "The usual test gives the same answer" in text
    assert "unsettled" not in notices


def test_tests_that_disagree_settle_nothing():
    found, text, notices = only_test(HOUSEHOLDS, "food ~ income", {"term": "income", "value": 0.55})
    assert (found["conclusion"], found["stated"]) == ("split", found["check"])
    assert found["p_value"] < 0.05 < found["check"]["p_value"]
    assert "the usual test rejects the null hypothesis (p < 0.0001), but the jackknife test does not" in text
    assert "unsettled" in notices


def test_a_check_can_also_reject_where_the_usual_test_does_not():
    """The small group varies little, so the pooled variance overstates the error."""
    frame = pd.DataFrame({"g": [0] * 50 + [1] * 10, "y": [7, 13] * 25 + [11.4, 11.6] * 5})
    found, text, _ = only_test(frame, "y ~ g", "g")
    assert found["conclusion"] == "split"
    assert "the usual test does not reject the null hypothesis" in text
    assert "but the jackknife test does (" in text


@pytest.mark.parametrize(("value", "disputed"), [(0.55, True), (0, False)])
def test_textbook_inference_concludes_from_the_table(value, disputed):
    test = {"term": "income", "value": value}
    found, text, notices = only_test(HOUSEHOLDS, "food ~ income", test, inference="textbook")
    assert (found["conclusion"], found["stated"]["p_value"]) == ("reject", found["p_value"])
    assert ("would decide otherwise" in text) == ("unsettled" in notices) == disputed
    assert "ackknife" not in text


@pytest.mark.parametrize(("inference", "conclusion"), [(None, "reject"), ("careful", "split")])
def test_assignments_are_textbook_unless_they_say(inference, conclusion):
    questions = [{"id": "1", "tests": [{"term": "income", "value": 0.55}]}]
    found = run(HOUSEHOLDS, "food ~ income", questions=questions, inference=inference).results
    assert found["questions"]["1"]["tests"][0]["conclusion"] == conclusion


def test_with_clusters_the_check_decides_alone():
    found, text, notices = only_test(FIRMS, CLUSTERED, "value")
    assert found["p_value"] < 0.05 < found["check"]["p_value"]
    assert (found["conclusion"], found["stated"]) == ("retain", found["check"])
    assert "we do not reject the null hypothesis (p = 0.143)" in text
    assert "unsettled" not in notices
    assert only_test(FIRMS, CLUSTERED, {"term": "value", "value": 5})[0]["conclusion"] == "reject"


@pytest.mark.parametrize(("clusters", "conclusion"), [(11, "reject"), (4, "split")])
def test_a_joint_test_on_clusters_needs_the_flips_too(clusters, conclusion):
    frame = even(220).assign(site=np.arange(220) % clusters)
    found, _, _ = only_test(frame, {"formula": "y ~ x + z", "cluster": "site"}, {"terms": ["x", "z"]})
    assert (found["conclusion"], found["check"]["p_value"]) == (conclusion, found["cluster_p_value"])


@pytest.mark.parametrize(("spread", "method"), [(True, "jackknife"), (False, "likelihood-ratio")])
def test_counts_go_by_the_check_only_if_overdispersed(spread, method):
    frame = VISITS if spread else VISITS.assign(visits=np.random.default_rng(2).poisson(3, 300))
    found, text, notices = only_test(frame, {"formula": "visits ~ disease", "family": "poisson"}, "disease")
    assert found["stated"]["method"] == method
    assert ("overdispersion" in notices) == ("The counts are overdispersed" in text) == spread


def test_a_glm_states_walds_test_only_under_textbook_inference():
    model = {"formula": "sex ~ bill_depth_mm", "family": "logistic"}
    careful, textbook = (
        only_test(PENGUINS, model, "bill_depth_mm", inference=each)[0] for each in ("careful", "textbook")
    )
    assert careful["stated"]["p_value"] == approx(careful["likelihood_ratio"]["p_value"])
    assert textbook["stated"]["p_value"] == textbook["p_value"] == textbook["wald"]["p_value"]
    assert careful["check"]["method"] == "firth"


@pytest.mark.parametrize(("events", "method"), [(1_999, "firth"), (2_000, None)])
def test_firths_check_is_skipped_where_events_are_plentiful(events, method):
    frame = pd.DataFrame({"y": np.arange(4_100) < events, "x": np.arange(4_100) % 7})
    check = only_test(frame, {"formula": "y ~ x", "family": "logistic"}, "x", conditions=False)[0]["check"]
    assert (check and check["method"]) == method


def test_one_hypothesis_has_one_verdict_however_it_is_asked():
    frame = even().eval("y = 0.3 * x + e * abs(x)")
    tests = ["x", {"terms": ["x"]}, {"hypothesis": "2 * x = 0"}]
    results = run(frame, models={"small": "y ~ 1", "main": "y ~ x"}, tests=tests, **FAST).results
    found = results["models"]["main"]
    verdicts = [
        *found["tests"],
        found["fit"]["overall"],
        found["coefficients"]["x"],
        results["compare"]["tests"][0],
    ]
    verdicts.append(found["findings"]["variables"]["x"]["test"])
    assert len({each["conclusion"] for each in verdicts}) == 1
    assert [each["stated"]["p_value"] for each in verdicts] == approx([verdicts[0]["stated"]["p_value"]] * 7)


def test_a_wide_model_gives_the_full_check_to_what_it_says_in_words():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2_000, 131))).add_prefix("x")
    found = main(run(frame, "x0 ~ .", focus="x77", conditions=False, **FAST))["coefficients"]
    assert [found[name]["check"]["method"] for name in ("x77", "x78")] == ["jackknife", "HC3"]


@pytest.mark.parametrize(
    ("name", "conclusion", "words"), [("x", "reject", "we reject"), ("z", "retain", "we do not reject")]
)
@pytest.mark.parametrize("method", ["freedman-lane", "wild"])
def test_a_permutation_test_that_agrees_concludes(name, conclusion, words, method):
    analysis = run(
        even(), "y ~ x + z", **FAST | {"permutation": {"terms": name, "method": method}, "tests": False}
    )
    assert main(analysis)["permutation"]["terms"][name]["conclusion"] == conclusion
    assert words in prose(analysis).partition("gives the null distribution")[2]


@pytest.mark.parametrize(("inference", "conclusion"), [("careful", "split"), ("textbook", "reject")])
def test_a_permutation_test_never_stands_against_the_check_unremarked(inference, conclusion):
    frame = HOUSEHOLDS.eval("food = food - 0.55 * income")
    analysis = run(
        frame, "food ~ income", inference=inference, **FAST | {"permutation": {"method": "shuffle"}}
    )
    assert main(analysis)["permutation"]["terms"]["income"]["conclusion"] == conclusion
    said = "this test rejects the null hypothesis" if inference == "careful" else "would decide otherwise"
    assert said in prose(analysis).partition("gives the null distribution")[2]
    assert "unsettled" in codes(analysis)


@pytest.mark.parametrize(("reps", "too_few"), [(18, True), (19, False)])
def test_too_few_replicates_cannot_reject(reps, too_few):
    assert ("few_replicates" in codes(run(even(), "y ~ x", resampling={"reps": reps}))) == too_few


@pytest.mark.parametrize(("method", "narrow"), [("residuals", True), ("wild", False)])
def test_a_bootstrap_interval_can_be_too_narrow(method, narrow):
    frame = even(400).eval("y = x + e * abs(x)")
    analysis = run(frame, "y ~ x", **FAST | {"bootstrap": {"method": method}, "resampling": {"reps": 999}})
    assert main(analysis)["bootstrap"]["terms"]["x"]["too_narrow"] is narrow
    assert ("and so is too narrow" in prose(analysis)) == ("narrow_bootstrap" in codes(analysis)) == narrow


def far_out(frame, x, y):
    return pd.concat([frame, pd.DataFrame({"x": [x], "z": [0], "y": [y]})], ignore_index=True)


@pytest.mark.parametrize(
    ("code", "frame", "words"),
    [
        ("bent", even().eval("y = y + x**2"), "The residuals bend along x"),
        ("unequal_spread", even().eval("y = x + e * exp(x)"), "The spread looks unequal"),
        ("not_normal", even().eval("y = x + exp(e)"), "They do not look normal"),
        ("influential_rows", far_out(even(), 9, -9), "The fit depends heavily on row 61"),
        ("outliers", far_out(even(), 0, 7), "The model misses row 61 by far"),
        ("collinear", even().eval("z = x + z / 10"), "The predictors overlap strongly"),
        ("two_outcomes", even().eval("y = 1 * (y > 0)"), "suits a logistic model"),
        ("perfect_fit", even().eval("y = x + z"), "No conclusion is drawn"),
    ],
)
def test_every_doubt_is_a_notice_and_a_sentence(code, frame, words):
    analysis = run(frame, "y ~ x + z", **FAST)
    assert code in codes(analysis)
    assert words in prose(analysis)
    assert words not in prose(run(even(), "y ~ x + z", **FAST))


@pytest.mark.parametrize("formula", ["y ~ 0 + x + z", "y ~ 0 + g + x + z"])
@pytest.mark.parametrize(("z", "overlap"), [("z + 100", False), ("x + z / 20", True)])
def test_without_an_intercept_large_means_are_no_overlap(formula, z, overlap):
    frame = even().eval("x = x + 100").eval(f"z = {z}").assign(g=["a", "b", "b"] * 20)
    analysis = run(frame, formula, **FAST)
    assert main(analysis)["collinearity"]["x"]["high"]
    assert ("collinear" in codes(analysis)) == ("much the same information" in prose(analysis)) == overlap
    assert ("does not show an overlap" in prose(analysis)) == (not overlap or "g" in formula)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("power", [160, -170])
@pytest.mark.parametrize("family", ["gaussian", "logistic"])
def test_units_whose_squares_overflow_change_no_finding(family, power):
    frame = even().eval("y = 1 * (x + 2 * e > 0)") if family == "logistic" else even()
    model = {"formula": "y ~ x + z", "family": family}
    usual, scaled = (run(frame.assign(x=frame.x * unit), model, **FAST) for unit in (1, 10.0**power))
    assert scaled.coefficients.p_value.tolist() == pytest.approx(usual.coefficients.p_value.tolist())
    assert codes(scaled) == codes(usual) and "increase of 1 × 10" in prose(scaled)


@pytest.mark.parametrize(("slope", "doubted"), [(0.0, True), (9.0, False)])
def test_weak_rejections_among_many_tests_are_doubted(slope, doubted):
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(200, 21))).add_prefix("x")
    frame["x0"] += slope * frame.drop(columns="x0").sum(axis=1)
    assert ("many_tests" in codes(run(frame, "x0 ~ .", conditions=False, **FAST))) == doubted


@pytest.mark.parametrize(
    ("slope", "aic", "bic", "words"),
    [
        (0.0, "small", "small", "small has the lowest AIC and BIC"),
        (0.23, "large", "small", "large has the lowest AIC and small the lowest BIC"),
        (1.0, "large", "large", "large has the lowest AIC and BIC"),
    ],
)
def test_the_lowest_criterion_wins(slope, aic, bic, words):
    frame = even()
    X = np.column_stack([np.ones(60), frame.x, frame.z])
    frame["y"] += (slope - np.linalg.lstsq(X, frame.y)[0][2]) * frame.z
    analysis = run(frame, models={"small": "y ~ x", "large": "y ~ x + z"}, **FAST)
    (rivals,) = analysis.results["compare"]["rivals"]
    assert (rivals["lowest_aic"], rivals["lowest_bic"]) == (aic, bic)
    assert words in prose(analysis)
    assert ("The data give evidence that model large describes y better" in prose(analysis)) == (slope == 1)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("y ~ I(2 * x)", "Models one and other give the same fit"),
        ("y ~ z", "No model is a special case of another"),
        ({"formula": "y ~ x + z", "weights": "exp(z)"}, "No model is a special case of another"),
        ("I(2 * y) ~ x + z", "No model is a special case of another"),
        ("y ~ x + z", "Model one is a special case of model other"),
    ],
)
def test_only_nested_models_are_tested(other, words):
    assert words in prose(run(even(), models={"one": "y ~ x", "other": other}, **FAST))


@pytest.mark.parametrize(
    ("model", "instead"),
    [
        ({"formula": "y ~ x"}, None),
        ({"formula": "I(y > 0) ~ x", "family": "logistic"}, "sign-flip"),
        ({"formula": "cut(y, 3) ~ x", "family": "multinomial"}, "sign-flip"),
        ({"formula": "y ~ x", "cluster": "g"}, "wild cluster bootstrap"),
        ({"formula": "y ~ x + (1 | g)"}, "wild cluster bootstrap"),
    ],
)
@pytest.mark.parametrize("named", [{}, {"method": "freedman-lane"}])
def test_a_test_in_place_of_the_one_named_is_said_to_be_so(model, instead, named):
    question = {"id": "1", "permutation": {"terms": "x"} | named}
    frame = even().assign(g=np.arange(60) // 5)
    for steps in ({"questions": [question]}, FAST | {"permutation": question["permutation"]}):
        analysis = run(frame, model, **steps)
        said = f"Freedman–Lane method was asked for, but a {instead} test was run" in prose(analysis)
        assert said == ("other_method" in codes(analysis)) == bool(named and instead)


LABELS = {"x": {"label": "dose"}, "z": {"label": "age"}, "g": {"label": "group", "labels": {"c": "controls"}}}


@pytest.mark.parametrize(
    ("code", "frame", "formula", "words"),
    [
        (
            "unsettled",
            even().eval("y = x + e * x * z"),
            "y ~ x * z",
            "the dose × age interaction",
        ),
        (
            "unit_leverage",
            even().assign(g=[*"ab" * 29, "a", "c"]),
            "y ~ x + g",
            "Without it group (controls) cannot",
        ),
        ("missing_values", even().eval("x = x ** 0.5"), "y ~ x", "): dose in 30."),
        ("bent", even().eval("y = x**2 + e").eval("x = exp(x)"), "y ~ log(x)", "bend along log(dose)"),
    ],
)
def test_notices_use_the_labels(code, frame, formula, words):
    notice, *_ = (
        each
        for each in run(
            frame, formula, variables={k: LABELS[k] for k in LABELS if k in frame}, **FAST
        ).notices
        if each.code == code
    )
    assert words in notice.message


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + (1 | g)"])
@pytest.mark.parametrize(("data", "words"), [({}, "row 61 by far"), ({"id": "name"}, "row 61 (p60) by far")])
def test_an_outlier_is_named_by_its_id(formula, data, words):
    frame = far_out(even(), 0, 7).assign(name=[f"p{row}" for row in range(61)], g=np.arange(61) % 20)
    model = {"formula": formula, "exclude": [2]}
    assert f"The model misses {words}" in prose(run(frame, model, data=data, **FAST))


def alternating(size, **values):
    """Every combination twice, with errors of this size above and below y = x."""
    frame = pd.MultiIndex.from_product([*values.values(), [1, -1]], names=[*values, "sign"]).to_frame(
        index=False
    )
    return frame.assign(y=frame.x + frame.pop("sign") * size(frame))


@pytest.mark.parametrize(
    ("size", "words"),
    [
        (
            lambda d: 1 + (d.x > 5),
            "2.0 times as large in the highest third of the fitted values as in the lowest",
        ),
        (lambda d: 1 + 2 * (d.z > 3), "3.0 times as large in the highest third of z as in the lowest"),
        (lambda d: d.g.map({"a": 2, "b": 4, "c": 1}), "4.0 times as large where g is b as where g is c"),
        (lambda d: 1 + (d.b == 0), "2.0 times as large where b is 0 as where b is 1"),
        (lambda d: 1 + d.x / 200, "about one size, so what the test finds is slight"),
    ],
)
def test_unequal_spread_is_shown_where_it_lies(size, words):
    analysis = run(
        alternating(size, x=range(9), z=range(6), g=[*"abc"], b=[0, 1]), "y ~ x + z + g + b", **FAST
    )
    assert "unequal_spread" in codes(analysis)
    assert words in prose(analysis) and "1.0 times as large" not in prose(analysis)
