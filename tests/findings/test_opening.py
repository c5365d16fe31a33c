"""What the Findings say. Each response is an exact function plus errors that no model can see."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from statspec import SpecError
from tests.workflow.helpers import main, prose, run

FAST = {"bootstrap": False, "permutation": False, "conditions": False, "explore": False}


def study(response, noise=0.5, **values):
    """Every combination of the values twice, once above the response and once below it."""
    frame = pd.MultiIndex.from_product([*values.values(), [noise, -noise]], names=[*values, "e"]).to_frame(
        index=False
    )
    return frame.assign(y=response(frame) + frame.pop("e"))


def opening(frame, model=None, **keys):
    text = prose(run(frame, model, **FAST | keys))
    return re.split("Findings ", text.partition("These findings describe")[0])[-1].replace("−", "-")


X = np.arange(-10.0, 11)


@pytest.mark.parametrize(("slope", "way"), [(2, "higher"), (-2, "lower")])
def test_a_slope_gives_its_estimate_first(slope, way):
    variables = {"x": {"label": "depth", "unit": "metres"}, "y": {"label": "yield", "unit": "tonnes"}}
    frame = study(lambda d: slope * d.x + d.z, x=X, z=[0, 3, 4])
    text = opening(frame, "y ~ x + z", variables=variables, observations="plots")
    assert text.startswith(
        f"Mean yield was 2.000 tonnes {way} for each further metre of depth (95% interval 1.98"
    )
    assert "; p < 0.0001), among plots alike in z." in text
    assert "not enough" not in text


def test_no_slope_is_no_evidence():
    text = opening(study(lambda d: 0.001 * d.x, x=X), "y ~ x")
    assert "lower to" in text
    assert "not enough evidence of a difference either way" in text


@pytest.mark.parametrize("formula", ["x + I(x^2)", "poly(x, 2)", "x + square", "x + centred"])
@pytest.mark.parametrize(
    ("sign", "shape"), [(-1, "rises with x to a peak"), (1, "falls with x to its lowest")]
)
def test_a_curve_is_one_variable_with_a_turning_point(formula, sign, shape):
    frame = study(lambda d: sign * (d.x - 2) ** 2, x=X)
    frame = frame.assign(square=(frame.x**2 / 100).round(2), centred=(frame.x - 3) ** 2)
    text = opening(frame, f"y ~ {formula}")
    assert f"{shape} at about 2," in text
    assert "there is evidence that mean y varies with x" in text
    assert not re.search("not enough|square|centred|turn clearly", text)


def test_a_turn_that_the_data_do_not_show_is_said_to_be_unclear():
    assert "do not show that turn clearly" in opening(
        study(lambda d: (d.x + 7) ** 2, 40, x=X), "y ~ poly(x, 2)"
    )


@pytest.mark.parametrize(
    ("curve", "formula", "words"),
    [
        (lambda d: d.x**2, "I(x^2)", "rises with x, more steeply at high values"),
        (lambda d: 50 / d.x, "I(1 / x)", "falls with x, more steeply at low values"),
        (lambda d: (d.x - 11) ** 3 - 40 * d.x, "poly(x, 3)", "turns more than once"),
        (lambda d: 10 * np.log(d.x), "log2(x)", "was 0.953 higher for each 10% increase in x"),
        (lambda d: 3 * d.x, "I(x / 1000)", "was 3.000 higher for each increase of 1 in x"),
    ],
)
def test_each_form_has_its_reading(curve, formula, words):
    assert words in opening(study(curve, x=X + 11), f"y ~ {formula}")


@pytest.mark.parametrize("formula", ["a * b", "a + b + both"])
@pytest.mark.parametrize("extra", [3, 0])
def test_a_difference_in_differences(formula, extra):
    frame = study(lambda d: 2 * d.a + d.b + extra * d.a * d.b, a=[0, 1], b=[0, 1], copy=range(5))
    text = opening(frame.assign(both=frame.a * frame.b), f"y ~ {formula}")
    assert "Where b is 0, mean y was 2.00 higher where a is 1 than where it is 0" in text
    assert f"Where b is 1, it was {2 + extra}.00 higher" in text
    assert len(re.findall(rf"in differences, the second less the first, is {extra}.000? \(95%", text)) == 1
    assert f"There is {'' if extra else 'not enough '}evidence that this relation depends on b" in text


def test_a_category_gives_its_clearest_pair_even_without_the_baseline():
    frame = study(lambda d: d.g.map({"a": 0, "b": -1, "c": 2}), g=list("abc"), copy=range(4))
    assert "was 3.00 higher where g is c than where it is b" in opening(frame, "y ~ g")


def test_labels_name_the_groups_and_the_event():
    # 30 of 40 against 20 of 40 is an odds ratio of 3.
    frame = pd.DataFrame({"smoke": [1] * 40 + [0] * 40, "low": [1] * 30 + [0] * 30 + [1] * 20})
    variables = {"smoke": {"labels": {0: "non-smokers", 1: "smokers"}}, "low": "low birth weight"}
    text = opening(frame, {"formula": "low ~ smoke", "family": "logistic"}, variables=variables)
    assert text.startswith(
        "Smokers had 3.0 times the odds of low birth weight of non-smokers (95% interval 1.2 to"
    )
    assert "a chance 25 percentage points higher" in text


def test_a_label_for_no_level_is_refused():
    with pytest.raises(SpecError, match='no level "bb"'):
        run(study(lambda d: 0, g=list("ab")), "y ~ g", variables={"g": {"labels": {"bb": "bees"}}})


def test_the_focus_comes_first_and_the_others_get_a_line():
    frame = study(lambda d: d.x + 5 * d.z, x=X, z=[1, 2, 4], w=[1, 2, 4])
    text = opening(frame, "y ~ x + w + z", focus="z")
    assert text.count("95% interval ") == 1
    assert "for each increase of 1 in z" in text
    assert "there is evidence that mean y varies with x, but not enough for w" in text
    assert opening(frame, "y ~ x + w + z", tests=["w"]).partition("(")[0].endswith(" in w ")
    with pytest.raises(SpecError, match='Did you mean "z"'):
        run(frame, "y ~ x + z", focus="zz")


def test_the_focus_is_followed_from_crude_to_adjusted():
    frame = study(lambda d: 4 * d.z, z=[1, 2, 3], gap=[-1, 0, 1]).eval("x = z + gap")
    text = opening(frame, models={"adjusted": "y ~ z + x", "crude": "y ~ x"}, focus="x")
    assert re.search(r"In model crude, mean y was 2\.00 higher.*In model adjusted, mean y was 0\.000 ", text)


def test_dummies_for_many_groups_are_one_line():
    frame = study(lambda d: d.x + 10 * d.person, person=range(100, 140), x=[1, 2, 4])
    analysis = run(frame, "y ~ factor(person) + x", **FAST)
    assert opening(frame, "y ~ factor(person) + x").startswith(
        "Mean y was 1.000 higher for each increase of 1 in x"
    )
    assert "allows for differences among the 40 levels of person" in prose(analysis)
    assert (
        "factor(person)139"
        not in prose(analysis).partition("Coefficients The")[2].partition("Analysis of")[0]
    )
    assert "factor(person)139" in main(analysis)["coefficients"]


def test_a_trend_in_a_date_is_read_by_the_year_and_apart_from_its_season():
    start = pd.Timestamp("2020-01-15")
    days = pd.date_range(start, periods=48, freq="31D")
    frame = study(lambda d: (d.day - start).dt.days / 365.25 * 6 + 20 * (d.day.dt.month % 2), day=days)
    text = prose(run(frame, "y ~ day + factor(month(day))", **FAST))
    assert "was 6.000 higher for each year later in day" in text
    assert "at the same point in the season" in text
    assert "The slope of day is not constant" not in text


@pytest.mark.parametrize("base", [10, 0.5])
def test_a_logarithms_base_never_reverses_higher(base):
    frame = study(lambda d: 50 + 3 * d.x, x=X)
    text = prose(run(frame, f"log(y, {base}) ~ x", **FAST))
    assert "median y is higher at higher values of x" in text
    assert "% lower" not in text


def test_the_authors_own_test_takes_the_place_of_the_usual_one():
    text = opening(
        study(lambda d: 2 * d.x, x=X), "y ~ x", tests=[{"term": "x", "value": 3, "alternative": "less"}]
    )
    assert "There is evidence that the coefficient of x is less than 3" in text
    assert text.count("p <") == 1


def test_doubts_are_ranked_merged_and_linked():
    frame = study(lambda d: d.x**2, x=X, z=[1, 2, 4]).sample(frac=1, random_state=1)
    frame.iloc[0, 0] = np.nan
    analysis = run(frame, models={"one": "y ~ x", "two": "y ~ x + z"}, bootstrap=False, permutation=False)
    box = analysis.html.partition("Read these findings with care")[2].partition("</ul>")[0]
    first, *_, last = box.split("<li>")[1:]
    assert "Models one and two: The residuals bend along x" in first
    assert "Missing values" in last
    assert all(f'id="{anchor}"' in analysis.html for anchor in re.findall(r'href="#([^"]+)"', box))
    assert 'href="#conditions"' in first


def test_a_summary_has_the_findings_one_figure_and_one_table():
    analysis = run("penguins", "body_mass_g ~ flipper_length_mm + species", report={"style": "summary"})
    assert (analysis.html.count("<figure"), analysis.html.count("<table")) == (1, 1)
    assert "species: Gentoo against Adelie" in prose(analysis)
    assert "model:" not in prose(analysis)
    assert "bootstrap" in main(analysis)


def test_the_printed_equation_gives_the_fitted_values():
    frame = study(lambda d: (d.year - 1985.3) ** 2 / 37, year=range(1950, 2021))
    equation = re.search(
        r"predicted y = (\S+) − (\S+) year \+ (\S+) I", prose(run(frame, "y ~ year + I(year^2)", **FAST))
    )
    a, b, c = (float(text.replace(",", "")) for text in equation.groups())
    assert a - b * 2020 + c * 2020**2 == approx(34.7**2 / 37, abs=0.05)


def test_a_chance_is_never_written_as_certain():
    frame = pd.DataFrame({"x": np.tile(X, 2), "y": np.r_[X > 2, X > -2]})
    text = prose(run(frame, {"formula": "y ~ x", "family": "logistic"}, predict=[{"x": 900}], **FAST))
    assert "confidence it is over 0.9999" in text
    assert "1.000 to 1.000" not in text


@pytest.mark.parametrize(("rows", "matters"), [(slice(None), False), (slice(1, None), True)])
def test_the_order_of_terms_matters_only_without_balance(rows, matters):
    frame = study(lambda d: d.a == "p", a=list("pq"), b=list("uvw"))[rows]
    assert ("changes with their order" in prose(run(frame, "y ~ a * b", **FAST))) == matters


@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(8, 60))
def test_unrelated_columns_never_follow_each_other(seed, rows):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"y": rng.normal(size=rows), "a": rng.normal(size=rows), "b": rng.lognormal(size=rows)}
    )
    frame["near"] = frame.a + rng.normal(size=rows) / 1e4
    found = main(run(frame, "y ~ a + b + near", questions=None, **FAST))["findings"]["variables"]
    assert list(found) == ["a", "b", "near"]


def test_an_effect_is_net_of_an_offset_unless_that_makes_it_a_rate():
    # y rises by 0.4 with x, which is 0.6 less than the offset does.
    frame = study(lambda d: 0.4 * d.x + 9, x=X)
    text = opening(frame, "y ~ x + offset(x)")
    assert re.match(
        r"Mean y was 0.60+ lower for each increase of 1 in x \(.*?\), net of the offset x\.", text
    )
    counts = {"formula": "round(y) ~ x + offset(log(x + 20))", "family": "poisson"}
    assert "offset" not in opening(frame, counts)


def test_the_figure_is_of_the_first_response():
    frame = study(lambda d: d.x, x=X).assign(z=lambda d: d.y**3)
    assert "The fitted y by x in model a" in opening(frame, models={"a": "y ~ x", "b": "z ~ x"})


def test_a_model_with_the_lowest_aic_is_named_with_its_twin():
    models = {"a": "y ~ x", "b": "y ~ x + z", "c": "y ~ z + x"}
    text = opening(study(lambda d: d.x + d.z, x=X, z=[0, 3, 4]), models=models)
    assert "b has the lowest AIC and BIC. Models b and c are one and the same" in text


@pytest.mark.parametrize(("shift", "said"), [(0, False), (15, True)])
def test_groups_compared_beyond_their_rows_are_an_extrapolation(shift, said):
    frame = study(lambda d: d.x * (d.g == "b"), g=list("ab"), x=X)
    frame = frame.assign(x=frame.x + shift * (frame.g == "b"))
    assert ("partly an extrapolation" in opening(frame, "y ~ g * x", focus="g")) == said


def chances(start=0):
    """The odds are 1/3, 1 and 3 at three values of x, in each of two groups."""
    y = [1] * 10 + [0] * 30 + [1] * 20 + [0] * 20 + [1] * 30 + [0] * 10
    return pd.DataFrame(
        {"x": np.tile(np.repeat([0, 1, 2], 40), 2) + start, "g": np.repeat([*"ab"], 120), "y": y * 2}
    )


@pytest.mark.parametrize(("sign", "way"), [(1, "rose"), (-1, "fell")])
def test_an_average_slope_is_a_rate_and_no_difference(sign, way):
    # log 3 × the mean of 3/16, 1/4 and 3/16 is 0.229.
    text = opening(chances().eval(f"x = {sign} * x"), {"formula": "y ~ x + g", "family": "logistic"})
    assert f"the chance {way} at a rate of 23 percentage points for such an increase" in text
    assert ") ," not in text


@pytest.mark.parametrize(("start", "listed"), [(0, True), (2000, False)])
def test_a_summary_has_no_odds_ratio_for_the_year_0(start, listed):
    model = {"formula": "y ~ g * x", "family": "logistic"}
    text = opening(chances(start), model, report={"style": "summary"})
    assert bool(re.search(r"p-value g: b against a 1", text)) == listed
    assert ("outside the data is left out" in text) != listed


def test_the_clearest_pair_is_clearest_by_the_check_too():
    # c is far from a, but its three rows vary widely; b is near and sure.
    y = [*np.tile([-1, 1], 30), *np.tile([0, 2], 30), -4, 6, 16]
    frame = pd.DataFrame({"g": np.repeat([*"abc"], [60, 60, 3]), "y": y})
    assert "was 1.00 higher where g is b than where it is a" in opening(frame, "y ~ g")


def test_an_unsettled_variable_is_named_once():
    frame = study(lambda d: 0, x=np.arange(1.0, 21))
    frame.loc[len(frame)] = 1e5, 9
    (message,) = (
        each.message for each in run(frame, "y ~ log(x)", **FAST).notices if each.code == "unsettled"
    )
    assert message.startswith("The evidence on log(x) is not settled")


def test_beside_a_dummy_for_each_cluster_every_listed_interval_is_the_jackknifes(monkeypatch):
    monkeypatch.setattr("statspec.models.covariances.jackknife.QUICK_WORK", 0)
    frame = study(lambda d: np.sin(d.person * d.year), person=range(40), year=range(8))
    model = {"formula": "y ~ factor(year) + factor(person)", "cluster": "person"}
    found = main(run(frame, model, **FAST))["coefficients"]
    assert {found[f"factor(year){year}"]["stated"]["method"] for year in range(1, 8)} == {"jackknife"}


def test_the_figures_caption_names_what_its_colours_show():
    frame = study(lambda d: d.x * d.z, x=X, z=X)
    assert "The fitted y by x and, in colours, z, with 95% intervals" in opening(frame, "y ~ x * z")
    assert "The fitted y by x, with 95% intervals" in opening(frame, "y ~ x + z")


def test_a_textbook_finding_concludes_as_the_tables_z_does():
    # 5 of 6 against 2 of 7: z = log 12.5 / √(1/5 + 1 + 1/2 + 1/5) = 1.832, but the likelihood ratio is 4.16.
    frame = pd.DataFrame({"x": [1] * 6 + [0] * 7, "y": [1] * 5 + [0] * 6 + [1] * 2})
    text = opening(frame, {"formula": "y ~ x", "family": "logistic"}, inference="textbook")
    assert "p = 0.067)" in text
    assert "not enough evidence of a difference either way. The interval comes from the likelihood" in text
    assert "Wald" not in opening(chances(), {"formula": "y ~ x", "family": "logistic"}, inference="textbook")


@pytest.mark.parametrize(("levels", "word"), [(5, "clearest"), (31, "largest")])
def test_among_very_many_levels_the_pair_is_only_the_largest(levels, word):
    text = opening(study(lambda d: d.g, g=range(levels)), "y ~ factor(g)")
    assert f"That is the {word} of the {levels * (levels - 1) // 2} differences" in text


def test_a_gap_that_all_models_share_is_not_why_their_rows_differ():
    frame = study(lambda d: d.x, x=X, z=[0.0, 3, 4])
    frame.loc[0, "y"] = frame.loc[9, "z"] = np.nan
    assert "because of missing values in z." in opening(frame, models={"a": "y ~ x", "b": "y ~ x + z"})


def test_the_summary_gives_a_ratio_for_a_step_that_can_be_read():
    model = {"formula": "sex ~ body_mass_g + bill_depth_mm", "family": "logistic"}
    analysis = run(
        "penguins", model, report={"style": "summary"}, variables={"body_mass_g": {"unit": "grams"}}
    )
    per_gram = main(analysis)["coefficients"]["body_mass_g"]["stated_ratio"]["estimate"]
    shown = re.search(r"body_mass_g, per 100 grams ([\d.]+)", prose(analysis))
    assert float(shown[1]) == approx(per_gram**100, abs=0.001)


@pytest.mark.parametrize("adjust", ["tukey", "bonferroni"])
def test_the_clearest_pair_has_the_interval_of_the_means(adjust):
    frame = study(lambda d: d.g.map({"a": 0, "b": -1, "c": 2}), 4, g=list("abc"), copy=range(4))
    means = {"of": "g", "adjust": adjust}
    found = main(run(frame, "y ~ g", means=means, **FAST))["means"]["g"]["contrasts"]["c - b"]["stated"]
    ends = re.search(r"interval ([\d.]+)(?: lower)? to ([\d.]+)", opening(frame, "y ~ g", means=means))
    assert float(ends[2]) == approx(found["ci"]["95"]["high"], abs=0.05)


def test_a_turning_point_is_given_to_three_digits_of_the_range():
    assert "at about 2.35," in opening(study(lambda d: (d.x - 2.35) ** 2, x=range(8)), "y ~ poly(x, 2)")


@pytest.mark.parametrize("extra", [0, 3])
def test_slopes_within_groups_are_compared(extra):
    frame = study(lambda d: d.x + extra * d.x * (d.g == "b"), x=X, g=list("ab"))
    text = opening(frame, "y ~ g + g:x", focus="x")
    assert f"There is {'' if extra else 'not enough '}evidence that this relation depends on g" in text


@pytest.mark.parametrize("rows", [15, 32, 5000])
def test_the_findings_and_the_effects_share_their_quartiles(rows):
    frame = pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, 3)), columns=["x", "z", "w"])
    frame = frame.eval("y = x * z + exp(w / 2) + sin(99 * x) / 99")
    found = main(run(frame, "y ~ x * z + exp(w / 2)", **FAST))
    read, effects = found["findings"]["variables"], found["effects"]["predictors"]
    low, _, high = (trace["group"] for trace in effects["x"]["traces"])
    assert [each["where"]["value"] for each in read["x"]["comparisons"]] == [low, high]
    assert [(frame.z < low).mean(), (frame.z <= high).mean()] == approx([0.25, 0.75], abs=0.06)
    (curve,) = read["w"]["comparisons"]
    assert [curve["that"]["value"], curve["this"]["value"]] == list(effects["w"]["quartiles"])


def test_rows_that_the_models_share_are_told_once():
    frame = study(lambda d: d.x + d.z, x=range(5), z=range(4))
    models = {"none": "y ~ 1", "a": "y ~ x", "b": {"formula": "y ~ x + z"}}
    text = opening(frame, models=models)
    assert (
        "Models none, a and b are fitted to the same 40 observations. Model none describes mean y, with"
        in text
    )
    assert "Model b accounts for 92.9% of the variation in y." in text  # 3.25 of 3.5
    assert text.count("fitted to") == 1
    models = {"a": {"formula": "y ~ x", "exclude": [1]}, "b": {"formula": "y ~ x + z", "exclude": [2]}}
    assert opening(frame, models=models).count("is fitted to 39 observations and accounts for") == 2


def test_a_model_is_named_before_more_is_said_of_it():
    frame = study(lambda d: d.x + d.z, noise=3, x=range(5), z=range(4))
    models = {name: {"formula": f"I(y > 3) ~ {name}", "family": "logistic"} for name in ("x", "x + z")}
    text = opening(frame, models={"a": models["x"], "b": models["x + z"]}, focus="x")
    assert "the same 40 observations. Model b has 2 predictors. With the other predictors held equal" in text


@pytest.mark.parametrize("threshold", [5, 9])
def test_an_effect_that_starts_at_a_threshold_is_read_only_beyond_it(threshold):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"age": np.arange(200) % 11.0, "dose": rng.normal(size=200)})
    frame["y"] = frame.age + 3 * frame.dose * (frame.age > threshold) + rng.normal(0, 1e-4, 200)
    text = opening(frame, f"y ~ age + I(dose * (age > {threshold}))")
    assert f"Where age is {8 if threshold == 5 else 10}, mean y was 3.00 higher" in text
    assert " 0 higher" not in text
    assert "The gap" not in opening(frame.assign(on=frame.dose > 0), "y ~ age + I(on * (age > 9))")


@pytest.mark.parametrize("others", ["age", "dose"])
def test_an_effect_within_a_band_is_read_within_it(others):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"age": np.arange(200) % 11.0, "dose": rng.normal(size=200)})
    frame["y"] = 3 * frame.dose * (frame.age == 5) + rng.normal(0, 1e-4, 200)
    text = opening(frame, f"y ~ {others} + I(dose * (age > 4 & age < 6))")
    assert re.search(r"Where age is 5, (mean y|it) was 3.00 higher", text)


@pytest.mark.parametrize("family", ["logistic", "poisson", "negative-binomial", "ordinal", "multinomial"])
@pytest.mark.parametrize("treatment", ["dose", "treated"])
def test_no_family_tests_the_zero_below_a_threshold(family, treatment):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"age": np.arange(600) % 11.0, "dose": rng.normal(size=600)})
    frame["treated"] = 1 * (frame.dose > 0)
    frame["y"] = rng.integers(2 if family == "logistic" else 3, size=600)
    model = {"formula": f"y ~ age + I({treatment} * (age > 8))", "family": family}
    analysis = run(frame, model, **FAST)
    read = main(analysis)["findings"]["variables"][treatment]["comparisons"]
    assert [each["where"]["value"] for each in read] == ([] if family == "multinomial" else [10])
    assert "interval 1 to 1" not in prose(analysis)


@pytest.mark.parametrize(("hinge", "pair"), [(5, "8 in place of 2"), (8, "10 in place of 0")])
def test_chances_are_compared_across_a_hinge(hinge, pair):
    frame = pd.DataFrame({"age": np.arange(600) % 11.0, "y": np.random.default_rng(2).integers(3, size=600)})
    model = {"formula": f"y ~ I(pmax(age - {hinge}, 0))", "family": "multinomial"}
    assert f"with age set to {pair}" in opening(frame, model)
