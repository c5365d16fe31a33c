"""Series in time, absorbed effects, and the doubts about dependence. dependence.R gives the answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx

import statspec
from tests.workflow.helpers import codes, main, prose, run

R = json.loads(Path(__file__).with_name("dependence.json").read_text())
SERIES, PANEL = pd.DataFrame(R["series"]), pd.DataFrame(R["panel"])
HAC = {"formula": "y ~ x + z", "time": "t", "covariance": "HAC"}
FIXED = {"formula": "y ~ x + kind", "absorb": ["firm", "year"]}


def assert_table(rows, expected):
    for key in ("estimate", "std_error", "p_value"):
        assert [row[key] for row in rows] == approx(expected[key], rel=1e-6)


def refusal(frame, model, **keys):
    with pytest.raises(statspec.SpecError) as caught:
        run(frame, model, **keys)
    return str(caught.value)


def notice(analysis, code):
    return next(each.message for each in analysis.notices if each.code == code)


def remedy(analysis, code):
    """The model that the notice advises."""
    message = notice(analysis, code)
    return yaml.safe_load(message[message.index("model: {") : message.rindex("}") + 1])["model"]


@pytest.mark.parametrize(
    ("name", "keys"),
    {
        "default": {},
        "none": {"lags": 0},
        "long": {"lags": 30},
        "weighted": {"lags": 5, "weights": "w"},
        "poisson": {"lags": 5, "formula": "count ~ x + z", "family": "poisson"},
    }.items(),
)
def test_newey_west_errors_are_sandwichs_on_shuffled_rows(name, keys):
    analysis = run(SERIES, HAC | keys)
    assert_table(main(analysis)["coefficients"].values(), R["newey"][name])
    assert f"Newey–West standard errors with {keys.get('lags', 3)} lags" in prose(analysis)


def test_a_series_is_checked_by_cosines_and_never_resampled():
    analysis = run(SERIES, HAC)
    found = main(analysis)
    assert_table([row["check"] for row in found["coefficients"].values()], R["cosine"])
    assert found["fit"]["overall"]["check"]["p_value"] == approx(R["cosine"]["joint"])
    assert not {"bootstrap", "permutation"} & found.keys()
    assert "The bootstrap step is left out, since it would take the rows as independent" in prose(analysis)
    assert "a series in time" in refusal(SERIES, HAC, permutation=True)


@pytest.mark.parametrize(
    "times",
    [
        lambda t: pd.Timestamp("2020-01-01") + pd.to_timedelta(t, "h"),
        lambda t: (2000 + t // 12).astype(str) + "M" + (t % 12 + 1).astype(str),
    ],
)
def test_time_may_be_a_date_or_a_period(times):
    found = main(run(SERIES.assign(t=times(SERIES.t)), HAC))
    assert_table(found["coefficients"].values(), R["newey"]["default"])


def test_text_has_an_order_only_from_its_levels():
    frame = SERIES.assign(t="s" + SERIES.t.astype(str) + "x")
    assert "levels: [...]" in refusal(frame, HAC)
    found = main(run(frame, HAC, variables={"t": {"levels": [f"s{t}x" for t in range(1, 81)]}}))
    assert_table(found["coefficients"].values(), R["newey"]["default"])


def test_without_time_the_files_order_counts():
    analysis = run(SERIES.sort_values("t"), {"formula": "y ~ x + z", "covariance": "HAC"})
    assert_table(main(analysis)["coefficients"].values(), R["newey"]["default"])
    assert "autocorrelation" not in codes(analysis)
    shuffled = run(SERIES, {"formula": "y ~ x + z", "covariance": "HAC"})
    assert remedy(shuffled, "autocorrelation") == HAC


def test_a_row_with_no_time_is_dropped_and_a_repeated_time_refused():
    analysis = run(SERIES.assign(t=SERIES.t.where(SERIES.t > 2)), HAC)
    assert main(analysis)["fit"]["n"] == 78
    assert "Missing values cost 2 rows" in notice(analysis, "missing_values")
    assert '"t" is 2 in row 21' in refusal(SERIES.assign(t=SERIES.t.clip(2)), HAC)


@pytest.mark.parametrize(
    ("frame", "model", "words"),
    [
        (SERIES, HAC | {"lags": 80}, "at most 79"),
        (SERIES, {"formula": "y ~ x", "lags": 2}, "covariance: HAC"),
        (PANEL, FIXED | {"formula": "y ~ x + region"}, "all the variation in region"),
        (PANEL, FIXED | {"formula": "y ~ x + I(firm + year)"}, "all the variation in I(firm + year)"),
        (PANEL, FIXED | {"formula": "y ~ 0 + x"}, "intercept's place"),
        (PANEL, FIXED | {"formula": "y ~ 1"}, "needs a predictor"),
        (PANEL, FIXED | {"family": "poisson"}, "only for least squares"),
        (PANEL, FIXED | {"covariance": "HC3"}, "Write HC1"),
        (SERIES, {"formula": "y ~ x", "absorb": "t"}, "every row is alone"),
        (PANEL, {"formula": "y ~ x", "instruments": "w"}, "Instrumental variables"),
        (PANEL, "y ~ 1 | firm | x ~ w", "Instrumental variables"),
        (PANEL, "y ~ x | w", "Instrumental variables"),
    ],
)
def test_what_cannot_be_done_is_refused(frame, model, words):
    assert words in refusal(frame, model)


@pytest.mark.parametrize(
    "keys",
    [{"covariance": word} for word in ("HC4", "CR2", "HC", "HC1m")]
    + [{"family": word} for word in ("probit", "gamma", "zipoisson", "quasibinomial", "inverse-gaussian")]
    + [{"formula": f"y ~ {word}(x)"} for word in ("lag", "tanh", "logit")],
)
def test_another_method_is_never_offered_as_a_spelling(keys):
    assert "Did you mean" not in refusal(PANEL, {"formula": "y ~ x"} | keys)


def test_a_slip_is_still_corrected():
    assert 'Did you mean "poisson"?' in refusal(PANEL, {"formula": "y ~ x", "family": "poison"})
    assert 'Did you mean "sqrt"?' in refusal(PANEL, "y ~ sqtr(x)")


@pytest.mark.parametrize(
    ("name", "keys"),
    {
        "one": {"absorb": "firm"},
        "two": {},
        "three": {"absorb": ["firm", "year", "shift"]},
        "robust": {"covariance": "HC1"},
        "weighted": {"weights": "w"},
        "own_cluster": {"absorb": "firm", "cluster": "firm"},
        "two_clustered": {"cluster": "firm", "weights": "w"},
        "wider_cluster": {"cluster": "region"},
        "other_cluster": {"absorb": "firm", "cluster": "shift"},
        "nested": {"absorb": ["firm", "region"]},
        "nested_clustered": {"absorb": ["firm", "region"], "cluster": "region"},
    }.items(),
)
@pytest.mark.parametrize("most_dense", [0, 300])
def test_absorbed_effects_are_fixests(name, keys, most_dense, monkeypatch):
    monkeypatch.setattr("statspec.models.absorption.MOST_DENSE", most_dense)
    found, expected = main(run(PANEL, FIXED | keys)), R["absorbed"][name]
    assert list(found["coefficients"]) == ["x", "kindb", "kindc"]
    assert_table(found["coefficients"].values(), expected)
    ours = [found["fit"][key] for key in ("n", "r_squared", "adj_r_squared", "within_r_squared")]
    assert ours == approx([expected[key] for key in ("n", "r2", "ar2", "wr2")])


def test_the_steps_of_an_absorbed_model_are_those_of_indicators_or_are_left_out():
    analysis = run(PANEL, FIXED)
    found, text = main(analysis), prose(analysis)
    assert found["fit"]["aic"] == approx(R["dummies"]["aic"])
    assert [found["anova"][term]["sum_sq"] for term in ("x", "kind")] == approx(R["dummies"]["sum_sq"])
    assert found["conditions"]["linearity"]["by_predictor"]["x"]["p_value"] == approx(R["dummies"]["bend"])
    assert "rows 27, 117, 118 and 119" in notice(analysis, "singletons")
    for step in ("effects", "influence", "bootstrap", "permutation"):
        assert step not in found
        assert step in text.partition("left out")[0][-40:] + text.partition("left out")[2]
    assert "cannot apply" in refusal(PANEL, FIXED, predict=[{"x": 1, "kind": "a"}])


def test_a_response_that_the_effects_and_slopes_explain_is_a_perfect_fit():
    frame = PANEL.assign(y=PANEL.x + np.sin(PANEL.firm) + PANEL.year**2)
    assert "perfect_fit" in codes(run(frame, FIXED))


def test_effects_that_are_barely_connected_are_still_removed():
    """Each worker links two neighbouring firms, so the groups form one long chain."""
    rng = np.random.default_rng(1)
    worker = np.repeat(np.arange(150), 4)
    frame = pd.DataFrame({"worker": worker, "firm": worker + np.tile([0, 0, 1, 1], 150)})
    frame["x"] = rng.normal(size=600) + frame.firm
    frame["y"] = rng.normal(size=600) + frame.worker
    X = np.column_stack([frame.x, pd.get_dummies(frame.worker), pd.get_dummies(frame.firm)]).astype(float)
    found = main(run(frame, {"formula": "y ~ x", "absorb": ["worker", "firm"]}))
    assert found["coefficients"]["x"]["estimate"] == approx(np.linalg.lstsq(X, frame.y)[0][0], rel=1e-8)


@pytest.mark.parametrize("interval", ["percentile", "bca"])
def test_clusters_with_an_indicator_each_are_resampled_as_if_absorbed(interval):
    frame, keys = PANEL[PANEL.groupby("firm").x.transform("size") > 1], {"bootstrap": {"interval": interval}}
    analysis = run(frame, {"formula": "y ~ x + factor(firm)", "cluster": "firm"}, **keys)
    indicators = main(analysis)["bootstrap"]
    absorbed = main(run(frame, {"formula": "y ~ x", "absorb": "firm", "cluster": "firm"}, **keys))
    assert (indicators["used"], list(indicators["terms"])) == (99, ["x"])
    assert indicators["terms"]["x"]["ci"]["95"] == approx(absorbed["bootstrap"]["terms"]["x"]["ci"]["95"])
    assert "Each cluster that is drawn keeps its own coefficients" in prose(analysis)


def made(seed, n=240, **effects):
    """y is x, noise, and an effect for each value of each further column."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.normal(size=n), **effects})
    frame["y"] = frame.x + rng.normal(size=n)
    for name in effects:
        groups = pd.factorize(frame[name])[0]
        frame["y"] += rng.normal(size=groups.max() + 1)[groups]
    return frame


def dependence(analysis):
    return {"autocorrelation", "repeated_units"}.intersection(codes(analysis))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "dta"])
def test_an_unused_column_of_units_is_noticed_and_its_remedy_builds(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    frame = made(1, name=[f"n{row % 30}" for row in range(240)]).sample(frac=1, random_state=1)
    path = tmp_path / f"data.{suffix}"
    if suffix == "dta":
        frame.to_stata(path, write_index=False)
    else:
        (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False)
    spec = {"data": path.name, "model": "y ~ x", "resampling": {"reps": 99}}
    analysis = statspec.run(spec)
    assert "30 different values" in notice(analysis, "repeated_units")
    assert "the same answer" not in prose(analysis)
    assert "That is not settled" in prose(analysis)
    assert remedy(analysis, "repeated_units") == {"formula": "y ~ x", "cluster": "name"}
    assert not dependence(statspec.run(spec | {"model": remedy(analysis, "repeated_units")}))


@pytest.mark.parametrize(
    ("column", "values", "noticed"),
    [
        ("subject", np.arange(240) % 8, True),
        ("No", np.arange(240) % 8, True),
        ("who", np.arange(240) // 6, True),
        ("island", np.repeat(["a", "b", "c"], 80), False),
        ("month", np.random.default_rng(0).integers(12, size=240), False),
    ],
)
def test_units_are_told_from_an_ordinary_category(column, values, noticed):
    assert dependence(run(made(2, **{column: values}), "y ~ x")) == ({"repeated_units"} if noticed else set())


@pytest.mark.parametrize("name", ["no", "Number", "num_child", "index", "child"])
def test_a_count_that_is_left_out_is_no_unit(name):
    counts = np.random.default_rng(0).poisson(4, 240)
    frame = made(3).assign(**{name: counts})
    assert ("repeated_units" in codes(run(frame.assign(y=frame.y + counts), "y ~ x"))) == (name == "child")


def test_a_measurement_that_is_left_out_is_no_unit():
    frame = made(3).assign(age=np.arange(240) // 6)
    assert "repeated_units" not in codes(run(frame.assign(y=frame.y + frame.age / 9), "y ~ x"))


@pytest.mark.parametrize("seed", range(5))
def test_independent_rows_raise_no_doubt(seed):
    frame = made(seed).assign(subject=np.arange(240) // 4, day=np.arange(240))
    analysis = run(frame, "y ~ x")
    assert not dependence(analysis)
    assert not dependence(run(frame.drop(columns="day").sort_values("y"), "y ~ x"))
    assert not dependence(run(frame, {"formula": "y ~ x", "absorb": "subject"}))
    assert "That is not settled" not in prose(analysis)


def test_a_file_that_is_nearly_sorted_by_its_response_is_no_series():
    frame = made(1).sort_values("y")
    in_parts = pd.concat([frame[100:], frame[:50], frame[80:100], frame[50:80]])
    assert not dependence(run(in_parts, "y ~ x"))


@pytest.mark.parametrize(("column", "noticed"), [("girth", set()), ("time", {"autocorrelation"})])
def test_a_file_sorted_by_a_measurement_that_is_left_out_is_no_series(column, noticed):
    frame = made(1)
    frame[column] = (frame.y + np.random.default_rng(2).normal(0, 0.4, len(frame))).round(2)
    assert dependence(run(frame.sort_values(column), "y ~ x")) == noticed


@pytest.mark.parametrize("growth", [0, 1.7])
def test_two_random_walks_are_noticed_though_they_nearly_always_rise(growth):
    walks = np.random.default_rng(1).normal(growth, size=(200, 2)).cumsum(axis=0)
    assert dependence(run(pd.DataFrame(walks, columns=[*"xy"]), "y ~ x")) == {"autocorrelation"}


def test_serial_correlation_is_found_by_an_unused_date_in_shuffled_rows():
    days = (pd.Timestamp("2020-01-01") + pd.to_timedelta(SERIES.t, "D")).dt.strftime("%Y-%m-%d")
    frame = SERIES.drop(columns="t").assign(when=days)
    analysis = run(frame, "y ~ x + z")
    assert remedy(analysis, "autocorrelation") == HAC | {"time": "when"}
    assert not dependence(run(frame, remedy(analysis, "autocorrelation")))
    assert not dependence(run(frame.drop(columns="when"), "y ~ x + z"))
    in_order = run(frame.sort_values("when").drop(columns="when"), "y ~ x + z")
    assert remedy(in_order, "autocorrelation") == {"formula": "y ~ x + z", "covariance": "HAC"}


def test_newey_west_errors_do_not_settle_two_random_walks():
    walks = pd.DataFrame(np.random.default_rng(1).normal(size=(200, 3)).cumsum(axis=0), columns=[*"xyz"])
    assert "random walk" in notice(run(walks.assign(t=range(200)), HAC), "autocorrelation")


def test_dependence_that_outlasts_the_absorbed_effects_is_noticed():
    x, y = np.random.default_rng(1).normal(size=(2, 40, 12)).cumsum(axis=2).reshape(2, -1)
    frame = pd.DataFrame({"x": x, "y": y, "firm": np.arange(480) // 12}).sample(frac=1, random_state=1)
    assert remedy(run(frame, {"formula": "y ~ x", "absorb": "firm"}), "repeated_units")["cluster"] == "firm"


def test_one_leverage_point_does_not_make_the_spread_unequal():
    frame = made(4, 50)
    frame.loc[7, ["x", "y"]] = 7, -2
    analysis = run(frame, "y ~ x")
    found = main(analysis)["conditions"]
    assert found["breusch_pagan"]["p_value"] < 0.001
    assert (found["unequal_variance"], found["spread_rests_on"]) == (False, 8)
    assert "unequal_spread" not in codes(analysis)
    assert "That comes from row 8 alone" in prose(analysis)
    fan = made(4)
    fan["y"] = fan.x + (fan.y - fan.x) * np.exp(fan.x)
    assert "unequal_spread" in codes(run(fan, "y ~ x"))


def test_an_absorbed_model_has_the_sums_of_squares_of_one_with_indicators():
    frame, keys = PANEL[PANEL.groupby("firm").x.transform("size") > 1], {"anova": {"type": 3}}
    absorbed = main(run(frame, {"formula": "y ~ x * kind", "absorb": "firm", "weights": "w"}, **keys))
    indicators = main(run(frame, {"formula": "y ~ x * kind + factor(firm)", "weights": "w"}, **keys))
    for key in ("sum_sq", "df"):
        assert absorbed["fit"][key] == approx(indicators["fit"][key])
    for term in ("x", "kind", "x:kind"):
        assert absorbed["anova"][term] == approx(indicators["anova"][term])


def test_named_units_are_the_better_account_where_their_rows_follow_each_other_in_time():
    assert dependence(run(made(5, subject=np.arange(240) // 8).assign(t=range(240)), "y ~ x")) == {
        "repeated_units"
    }


@pytest.mark.parametrize(
    "cells", [[[1], [2]], [1, {"a": 1}], [None, None], [None, "2020-01-01"], [np.inf, 1]]
)
def test_an_unused_column_may_hold_anything(cells):
    assert not dependence(run(made(0).assign(time=cells * 120), "y ~ x"))
